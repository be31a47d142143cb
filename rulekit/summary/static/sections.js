// The page's sections, each made anew from the summary of the chosen reviews.

const section = (id, title, ...children) => make("section", {id}, make("h2", {dir: "auto"}, title), ...children);
const REVIEWS_COLUMN = {name: "Reviews", value: row => row.reviews.length, cell: row => count(row.reviews.length)};
const starsColumn = view => view.rated > 0 && {
  name: "Mean stars", value: row => row.stars ??= meanStars(row.reviews).mean, cell: row => fixed(meanStars(row.reviews).mean, 1),
};

function overview(view) {
  const {dates, stars, texts} = data.reviews, size = view.reviews.length, {side} = data.findings;
  const tile = (name, value, reviews, has) => make("div", {}, make("dt", {}, name), make("dd", {}, link(value, () => read(view, capital(name), reviews, {has}))));
  const ofSide = (name, wanted) => tile(name, percent(view.sides[wanted].length / size), view.sides[wanted], at => side[at] === wanted);
  const days = dates ? view.reviews.map(review => dates.days[review]).filter(day => day !== null) : [];
  const span = days.length > 0 && `${longDate(days.reduce((a, b) => Math.min(a, b)))} to ${longDate(days.reduce((a, b) => Math.max(a, b)))}`;
  const whole = texts.filter(text => text !== null).length;
  const notices = [
    view.repeated > 0 && `${counted(view.repeated, "repeated text")} counted once.`,
    view.unread > 0 && `${counted(view.unread, "review")} with an error or in another language left out.`,
    whole < texts.length && `The figures count every review. Quotes, search, saved files and filters on free text draw on a random sample of ${count(whole)} of the ${count(texts.length)}.`,
  ].filter(Boolean);
  const conditions = [...data.where, ...view.conditions];
  return make("div", {id: "overview"},
    make("div", {}, make("h1", {}, "What to fix first"), note([span, ...notices].filter(Boolean).join(" · ")),
      conditions.length > 0 && make("p", {className: "conditions"}, conditions.map(text => make("bdi", {}, text)),
        view.conditions.length > 0 && link("Clear filters", () => { document.getElementById("filters").reset(); refresh(); }))),
    make("dl", {}, tile("reviews", count(size), view.reviews),
      view.rated > 0 && tile(`stars out of ${stars.top}`, fixed(meanStars(view.reviews).mean, 2), view.reviews),
      ofSide("complain", COMPLAINT), ofSide("praise", PRAISE)));
}

function issueList(view, side, changed, most) {
  const rows = view.issues.filter(issue => issue.side === side).map((issue, at) => ({...issue, rank: at + 1}));
  const size = view.reviews.length, tone = SIDES[side], costs = rows[0]?.lost !== undefined;
  const largest = greatest(rows.map(row => row.reviews.length)), dearest = greatest(rows.map(row => row.lost));
  const heading = row => {
    const change = changed?.rows.find(({issue, real}) => real && issue.key === row.key);
    return [make("div", {className: "title"}, link(row.name, () => read(view, row.name, row.reviews, {has: row.has, trend: true})),
      make("span", {className: "tag", dir: "auto"}, data.topics[row.topic]),
      change && make("span", {className: `tag ${(change.gap > 0) === (side === PRAISE) ? "praise" : "complaint"}`},
        `${change.gap > 0 ? "▲" : "▼"} ${percent(change.shares[0])} ${changed.names[0]}, from ${percent(change.shares[1])}`)), quoteOf(view, row)];
  };
  const share = row => {
    const [low, high] = wilson(row.reviews.length, size);
    return [make("b", {}, percent(row.reviews.length / size)), " ", small(`${percent(low).slice(0, -1)}–${percent(high)}`)];
  };
  const list = table(tone, [
    {name: "#", className: "rank", value: row => -row.rank, cell: row => row.rank},
    {name: ["Issue", "Request", "Strength"][side], className: "name", value: row => row.name, cell: heading},
    costs && {name: "Stars lost", className: "wide", value: row => row.lost, cell: row => bar(row.lost / dearest, tone, make("b", {}, fixed(row.lost, dearest < 0.05 ? 3 : 2)))},
    costs ? REVIEWS_COLUMN : {name: "Reviews", className: "wide", value: row => row.reviews.length,
      cell: row => bar(row.reviews.length / largest, tone, make("b", {}, count(row.reviews.length)))},
    {name: "Share", className: "number share", value: row => row.reviews.length, cell: share},
    starsColumn(view),
    view.periods && periodsOf(view).length > 2 && {name: "Trend", className: "trend", cell: row => sparkline(view, row.reviews, tone),
      value: row => changed?.rows.find(({issue}) => issue.key === row.key)?.gap},
  ], rows, {most, printed: 2 * most});
  list.classList.add("issues");
  return {rows, costs, list};
}

function issueSections(view, changed) {
  const [issues, requests, praise] = [8, 5, 5].map((most, side) => issueList(view, side, changed, most));
  const top = issues.rows.slice(0, 3), touched = new Set(top.flatMap(row => row.reviews)).size;
  const lead = !top.length ? "No complaint names a particular fault."
    : `${["The top issue comes", "The top two issues come", "The top three issues come"][top.length - 1]} up in ${percent(touched / view.reviews.length)} of the reviews`
      + (issues.costs ? `, and ${top.length > 1 ? "cost" : "costs"} about ${fixed(top.reduce((sum, row) => sum + row.lost, 0), 2)} stars of the mean rating.` : ".");
  const method = (issues.costs ? "Stars lost is the part of the mean rating that goes with an issue, which does not prove the cause. " : "")
    + "Beside each share is its 95% interval.";
  return [
    make("section", {id: "issues"}, make("p", {className: "lead"}, lead), issues.list, top.length > 0 && note(method)),
    requests.rows.length > 0 && section("requests", "What people ask for", requests.list),
    praise.rows.length > 0 && section("strengths", "What people like", praise.list),
  ];
}

// `by` is "dates", "option" or a column's place. Of two segments, the second may be all the others.
const comparing = {by: undefined, day: undefined, first: undefined, second: ""};

function comparison(view) {
  const {dates, columns, breakdowns} = data.reviews;
  const ways = [...data.compare ? [["option", data.compare.name]] : [], ...dates ? [["dates", dates.name]] : [],
    ...breakdowns.map(name => [String(columns.findIndex(column => column.name === name)), name])];
  if (!ways.length) return undefined;
  const set = values => { Object.assign(comparing, values); refresh(); }, by = comparing.by ?? ways[0][0];
  const controls = [choice("Compare by", ways, by, by => set({by, first: undefined, second: ""}))];
  let names, sideOf;
  if (by === "option") {
    [names, sideOf] = [[`where ${data.compare.name}`, "elsewhere"], review => 1 - data.compare.marks[review]];
  } else if (by === "dates") {
    const day = comparing.day ?? recentDay(view.reviews) ?? dates.starts[0];
    const input = make("input", {type: "date", value: isoDate(day), onchange: () => input.valueAsNumber > 0 && set({day: dayOf(input.value)})});
    controls.push(labelled("Since", input));
    [names, sideOf] = [[`since ${longDate(day)}`, "before"], review => dates.days[review] === null ? -1 : Number(dates.days[review] < day)];
  } else {
    const {values, codes} = columns[by], parts = split(view.reviews, values.length, codes), named = code => values[code] || "(empty)";
    const options = range(values.length).sort((a, b) => parts[b].length - parts[a].length).slice(0, MOST_LISTED).map(code => [code, named(code)]);
    const first = Number(comparing.first ?? options[0][0]), second = comparing.second === "" ? -1 : Number(comparing.second);
    controls.push(choice("Set", options, first, first => set({first})), choice("Against", [["", "All others"], ...options], comparing.second, second => set({second})));
    names = [`for ${named(first)}`, second < 0 ? "for all others" : `for ${named(second)}`];
    sideOf = review => codes[review] === first ? 0 : second < 0 || codes[review] === second ? 1 : -1;
  }
  return {by, names, controls, ...changes(view, sideOf)};
}

function changeSection(view, {by, names, controls, sizes, rows}) {
  const real = rows.filter(row => row.real).length, top = greatest(rows.flatMap(row => row.shares));
  const part = side => ({name: `${capital(names[side])} (${count(sizes[side])})`, className: "wide", value: row => row.shares[side],
    cell: row => bar(row.shares[side] / top, row.real ? SIDES[row.issue.side] : "plain",
      link(percent(row.shares[side]), () => read(view, `${row.issue.name}, ${names[side]}`, row.parts[side], {has: row.issue.has})))});
  const verdict = !sizes.every(Boolean) ? "One side has no reviews, so there is nothing to compare."
    : real ? `${counted(real, "difference")} of the ${count(rows.length)} tested ${real > 1 ? "are" : "is"} more than chance explains.`
    : "No difference is more than chance explains.";
  return section("changes", by === "dates" ? "What changed" : "What differs", make("div", {className: "controls"}, controls), note(verdict),
    table("changes", [
      {name: "Finding", className: "name", value: row => row.issue.name,
       cell: row => [make("bdi", {}, row.issue.name), " ", make("span", {className: "tag"}, SIDES[row.issue.side])]},
      part(1), part(0),
      {name: "Difference", value: row => row.gap, cell: row => !row.real ? small("within chance")
        : make("b", {className: `real ${(row.gap > 0) === (row.issue.side === PRAISE) ? "praise" : "complaint"}`}, `${row.gap > 0 ? "▲" : "▼"} ${fixed(100 * Math.abs(row.gap), 1)} points`)},
    ], rows, {most: Math.max(real, 3), printed: 0}));
}

// `keys` has each finding's place in `names`.
function sidesSection(view, id, title, heading, names, keys, most) {
  const {side} = data.findings, sum = row => row.sides[COMPLAINT].length + row.sides[PRAISE].length;
  const tallies = tally(view, 4 * names.length, at => 4 * keys[at] + side[at]);
  const rows = names.map((name, key) => ({name, key, sides: SIDES.map((_, at) => tallies[4 * key + at].reviews)}))
    .filter(row => row.name !== null && row.sides.some(reviews => reviews.length))
    .sort((a, b) => (id === "topics" && b.sides[COMPLAINT].length - a.sides[COMPLAINT].length) || sum(b) - sum(a)).slice(0, 500);
  const top = greatest(rows.flatMap(row => row.sides.map(reviews => reviews.length)));
  const counter = (row, wanted) => !row.sides[wanted].length ? "0" : link(count(row.sides[wanted].length),
    () => read(view, `${row.name}: ${SIDES[wanted]}`, row.sides[wanted], {has: at => keys[at] === row.key && side[at] === wanted, trend: true}));
  const barred = (name, wanted) => ({name, className: "wide", value: row => row.sides[wanted].length,
    cell: row => bar(row.sides[wanted].length / top, SIDES[wanted], counter(row, wanted))});
  return rows.length > 0 && section(id, title, note("Numbers of reviews."), table(id, [
    {name: heading, className: "name", value: row => row.name, cell: row => make("bdi", {}, row.name)},
    barred("Complain", COMPLAINT), barred("Praise", PRAISE),
    {name: "Ask", value: row => row.sides[REQUEST].length, cell: row => counter(row, REQUEST)},
  ], rows, {most}));
}

function trendSection(view) {
  const {unit, name} = data.reviews.dates, {side} = data.findings;
  return periodsOf(view).length > 0 && section("trend", `By ${unit} of ${name}`, make("div", {className: "charts"},
    trendChart(view, "Complaints", view.sides[COMPLAINT], at => side[at] === COMPLAINT, "complaint"),
    view.rated > 0 && columnChart(view, "Mean stars", "praise", at => {
      const {mean} = meanStars(view.periods[at]);
      return {height: mean, text: fixed(mean, 1), reviews: view.periods[at]};
    }),
    columnChart(view, "Reviews", "plain", at => ({height: view.periods[at].length, text: count(view.periods[at].length), reviews: view.periods[at]}))));
}

function breakdownSection(view, name) {
  const {stars, columns} = data.reviews, ofStars = name === stars?.name, place = columns.findIndex(column => column.name === name);
  const {values, codes} = columns[place], {issue, side} = data.findings;
  const rows = split(view.reviews, values.length, codes).map((reviews, code) => ({reviews, name: values[code] || "(empty)"}))
    .filter(row => row.reviews.length).sort((a, b) => ofStars ? stars.values[a.reviews[0]] - stars.values[b.reviews[0]] : b.reviews.length - a.reviews.length);
  const complaining = row => row.complaining ??= row.reviews.filter(review => view.complains[review]);
  const worst = row => row.worst ??= tally(view, data.issues.length, at => side[at] === COMPLAINT ? issue[at] : -1, row.reviews)
    .reduce((most, one) => one.reviews.length > most.reviews.length ? one : most, {reviews: []});
  const titled = row => `${name}: ${row.name}`;
  return rows.length > 1 && section(`by-${place}`, `By ${name}`, table(`by-${place}`, [
    {name, className: "name", value: row => row.name, cell: row => link(row.name, () => read(view, titled(row), row.reviews))},
    REVIEWS_COLUMN, !ofStars && starsColumn(view),
    {name: "Complain", className: "wide", value: row => complaining(row).length / row.reviews.length, cell: row => {
      const share = complaining(row).length / row.reviews.length;
      return bar(share, "complaint", link(percent(share), () => read(view, `${titled(row)}, complaints`, complaining(row), {has: at => side[at] === COMPLAINT})));
    }},
    {name: "Commonest issue", className: "text", value: row => data.issues[worst(row).key]?.name ?? "", cell: row => {
      const {key, reviews} = worst(row);
      return reviews.length > 0 && link(`${data.issues[key].name} (${count(reviews.length)})`,
        () => read(view, `${data.issues[key].name}, ${titled(row)}`, reviews, {has: at => issue[at] === key}));
    }},
  ], rows, {most: 6, printed: 25}));
}

function productSections(view, chosen) {
  const contests = data.contests.filter(contest => chosen.has(contest.review));
  const ranked = (some, feature) => [...strengths(some)].filter(([name]) => data.products.includes(name)).sort((a, b) => b[1] - a[1])
    .map(([name, strength]) => ({name, strength, feature, some}));
  const results = {Wins: (one, name) => !one.tie && one.winner === name, Losses: (one, name) => !one.tie && one.loser === name,
                   Ties: (one, name) => one.tie && (one.winner === name || one.loser === name)};
  const columns = [
    {name: "Product", className: "name", value: row => row.name, cell: row => make("bdi", {}, row.name)},
    {name: "Chance to beat an average one", className: "wide", value: row => row.strength, cell: row => bar(row.strength, "praise", percent(row.strength))},
    ...Object.entries(results).map(([name, holds]) => {
      const of = row => row.some.filter(one => holds(one, row.name));
      const open = row => read(view, `${row.name}: ${name.toLowerCase()}`, [...new Set(of(row).map(one => one.review))],
        {marks: review => of(row).filter(one => one.review === review).flatMap(one => one.marks)});
      return {name, value: row => of(row).length, cell: row => of(row).length ? link(count(of(row).length), () => open(row)) : "0"};
    }),
  ];
  const byFeature = new Map(contests.map(one => [one.feature, []]));
  for (const one of contests) byFeature.get(one.feature).push(one);
  const features = [...byFeature].sort((a, b) => b[1].length - a[1].length)
    .filter(([feature, some]) => feature && some.length > 1).slice(0, 40).flatMap(([feature, some]) => ranked(some, feature));
  const products = ranked(contests);
  return products.length > 0 && section("products", "Which product wins", table("products", columns, products),
    features.length > 0 && table("features", [{name: "On", className: "text", value: row => row.feature}, ...columns], features, {most: 6}));
}

function ratingSection(view, chosen) {
  const rows = data.ratings.map(([name, all]) => {
    const some = all.filter(([review]) => chosen.has(review)), mean = at => some.reduce((sum, one) => sum + one[at], 0) / some.length;
    return {name, reviews: some.map(one => one[0]), rating: mean(1), weight: mean(2)};
  }).filter(row => row.reviews.length).sort((a, b) => b.weight - a.weight);
  const barred = (name, key, tone) => ({name, className: "wide", value: row => row[key],
    cell: row => bar(row[key] / greatest(rows.map(one => one[key])), tone, fixed(row[key], 2))});
  return rows.length > 0 && section("ratings", "Weight against rating", note("From the ratings model: each aspect's mean share in the overall rating, and its own rating."),
    table("ratings", [{name: "Aspect", className: "name", value: row => row.name, cell: row => link(row.name, () => read(view, row.name, row.reviews))},
      barred("Weight", "weight", "plain"), barred("Rating", "rating", "praise"), REVIEWS_COLUMN], rows));
}

function sections(view) {
  if (!view.reviews.length && view.conditions.length) return [overview(view), make("p", {className: "lead"}, "No review matches these filters.")];
  if (!view.sides.some(reviews => reviews.length)) return [overview(view), make("p", {className: "lead"}, "No opinion was found in these reviews.")];
  const {dates, stars, breakdowns} = data.reviews, {group, topic} = data.findings, changed = comparison(view);
  const [issues, ...lists] = issueSections(view, changed?.by === "dates" ? changed : undefined);
  const chosen = new Set(data.contests.length || data.ratings.length ? view.reviews : []), word = capital(data.topicWord);
  return [
    overview(view), issues, changed && changeSection(view, changed), ...lists,
    sidesSection(view, "topics", `By ${data.topicWord}`, word, data.topics, topic, 10),
    dates && trendSection(view),
    ...[...breakdowns, ...stars ? [stars.name] : []].map(name => breakdownSection(view, name)),
    ...data.findingColumns.filter(column => column.brokenDown).map(({name, values, codes}, at) =>
      sidesSection(view, `field-${at}`, `By ${name}`, name, values.map(value => value || "(empty)"), codes, 8)),
    sidesSection(view, "aspects", "What people talk about", "Aspect", data.groups, group, 8),
    ratingSection(view, chosen), productSections(view, chosen),
  ];
}
