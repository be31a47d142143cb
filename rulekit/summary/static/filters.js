// The form that chooses reviews. Each filter has a control, and gives a test while it is set.

const MOST_LISTED = 300;
const filters = [];
const ORDERS = {">=": (a, b) => a >= b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, "<": (a, b) => a < b};
const numberOf = text => text.trim() ? Number(text.replace(",", ".")) : NaN;
const byName = new Intl.Collator("en", {numeric: true}).compare;

// Every word must occur. Quotation marks keep words together.
function searchPatterns(query) {
  const terms = [...query.matchAll(/["“”]([^"“”]+)["“”]|[^\s"“”]+/g)].map(match => match[1] ?? match[0]);
  const literal = term => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/['’]/g, "['’]").replace(/\s+/g, "\\s+");
  return terms.map(term => new RegExp(literal(term), "i"));
}

function typedFilter(label, type, test, more = {}) {
  const input = make("input", {type, ...more});
  return {element: labelled(label, input), input, test: () => input.value.trim() && test(input.value.trim()),
          says: () => `${label}: ${input.value.trim()}`};
}

function listFilter(label, options, test) {
  const element = choice(label, [["", "All"], ...options], "", () => {}), select = element.lastChild;
  return {element, test: () => select.value && test(Number(select.value)), says: () => `${label}: ${select.selectedOptions[0].text}`};
}

function starsFilter({values, top}) {
  const step = top > 10 ? top / 10 : 1, bins = values.map(value => value === null ? null : Math.round(value / step) * step);
  const boxes = [...new Set(bins)].filter(bin => bin !== null).sort((a, b) => a - b).map(value => make("input", {type: "checkbox", value}));
  const ticked = () => boxes.filter(box => box.checked).map(box => Number(box.value));
  return {
    element: make("fieldset", {}, make("legend", {}, "Stars"), boxes.map(box => make("label", {}, box, make("span", {}, box.value)))),
    test: (wanted = new Set(ticked())) => wanted.size && (review => wanted.has(bins[review])),
    says: () => `Stars: ${ticked().join(", ")}`,
  };
}

function columnFilter({name, values, codes}) {
  const numeric = values.length > 20 && values.every(value => !value || !Number.isNaN(numberOf(value)));
  if (values.length <= MOST_LISTED && !numeric) {
    const options = values.map((value, code) => [code, value || "(empty)"]).sort((a, b) => byName(a[1], b[1]));
    return listFilter(name, options, code => row => codes[row] === code);
  }
  return typedFilter(name, "search", typed => {
    const [, sign, bound] = typed.match(/^([<>]=?)(.+)/) ?? [], wanted = typed.toLowerCase();
    const passes = values.map(value => sign ? ORDERS[sign](numberOf(value), numberOf(bound))
      : numeric ? numberOf(value) === numberOf(typed) : value.toLowerCase().includes(wanted));
    return row => passes[codes[row]];
  }, {placeholder: numeric ? "such as >=3" : "contains"});
}

function buildFilters(form, changed) {
  const {stars, dates, texts, columns, breakdowns} = data.reviews, {topic, side, kind} = data.findings;
  const search = typedFilter("Search", "search", query => {
    const patterns = searchPatterns(query);
    return review => texts[review] !== null && patterns.every(pattern => pattern.test(texts[review]));
  }, {placeholder: "Words in the reviews", id: "search"});
  const dated = (label, holds) => typedFilter(label, "date", iso => {
    const day = dayOf(iso);
    return review => dates.days[review] !== null && holds(dates.days[review], day);
  });
  const topics = [...new Set(topic)].map(at => [at, data.topics[at]]).sort((a, b) => byName(a[1], b[1]));
  const kinds = [...SIDES, "judgement", "event"];
  const ofFindings = [
    listFilter(capital(data.topicWord), topics, wanted => at => topic[at] === wanted),
    listFilter("Kind", kinds.map((name, at) => [at, name]), wanted => wanted < SIDES.length
      ? at => side[at] === wanted : at => data.kinds[kind[at]] === kinds[wanted]),
  ].map(filter => ({...filter, ofFindings: true}));
  const kept = columns.filter(({name, values}) => values.length > 1 && name !== stars?.name && name !== dates?.name)
    .sort((a, b) => breakdowns.includes(b.name) - breakdowns.includes(a.name)).map(columnFilter);
  kept.push(...data.findingColumns.map(column => ({...columnFilter(column), ofFindings: true})));
  const main = [...stars ? [starsFilter(stars)] : [], ...dates ? [dated("From", ORDERS[">="]), dated("To", ORDERS["<="])] : [], ...ofFindings];
  filters.push(search, ...main, ...kept);
  const more = button("Filters", () => more.setAttribute("aria-expanded", form.classList.toggle("open")), "more");
  more.setAttribute("aria-expanded", false);
  const tucked = kept.slice(2).map(filter => Object.assign(filter.element, {className: "tucked"}));
  form.classList.toggle("long", tucked.length > 0);
  search.element.className = "search";
  form.append(...filters.map(filter => filter.element), more);
  form.oninput = changed;
  form.onsubmit = event => event.preventDefault();
}

const capital = text => text[0].toUpperCase() + text.slice(1);

function filtered() {
  const set = filters.map(filter => ({...filter, passes: filter.test()})).filter(filter => filter.passes);
  const tests = ofFindings => set.filter(filter => !!filter.ofFindings === ofFindings).map(filter => filter.passes);
  return {...choose(tests(false), tests(true)), conditions: set.map(filter => filter.says())};
}
