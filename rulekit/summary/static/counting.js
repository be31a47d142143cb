// The figures for a choice of reviews. They are those that the command writes to .json.

const COMPLAINT = 0, REQUEST = 1, PRAISE = 2, SIDES = ["complaint", "request", "praise"];
let data;

// What the filters let through: `reviews`, each text once, and a mark on each of their findings.
function choose(reviewTests, findingTests) {
  const {original, read} = data.reviews, {first} = data.findings;
  const seen = new Uint8Array(original.length), marks = new Uint8Array(first.at(-1));
  const view = {reviews: [], marks, repeated: 0, unread: 0};
  for (let review = 0; review < original.length; review++) {
    if (!reviewTests.every(test => test(review))) continue;
    let any = !findingTests.length;
    for (let at = first[review]; at < first[review + 1]; at++) {
      if (!findingTests.length || findingTests.every(test => test(at))) marks[at] = any = 1;
    }
    if (!any) continue;
    if (seen[original[review]]) view.repeated++;
    else if (read[review]) view.reviews.push(review);
    else view.unread++;
    seen[original[review]] = 1;
  }
  return view;
}

// For each of `size` keys, the reviews that have a finding with it. `lost` sums hundredths of stars.
function tally(view, size, keyOf, reviews = view.reviews) {
  const {first, lost} = data.findings, last = new Int32Array(size).fill(-1), {marks} = view;
  const found = range(size).map(key => ({key, reviews: [], lost: 0}));
  for (const review of reviews) {
    for (let at = first[review]; at < first[review + 1]; at++) {
      const key = marks[at] ? keyOf(at) : -1;
      if (key < 0 || last[key] === review) continue;
      last[key] = review;
      found[key].reviews.push(review);
      if (lost) found[key].lost += lost[at];
    }
  }
  return found;
}

function meanStars(reviews) {
  const values = data.reviews.stars?.values ?? [];
  let total = 0, rated = 0;
  for (const review of reviews) if (typeof values[review] === "number") { total += values[review]; rated++; }
  return {mean: total / rated, rated};
}

// For each of `size` values, those of the reviews that have it.
function split(reviews, size, codes) {
  const parts = range(size).map(() => []);
  for (const review of reviews) parts[codes[review]]?.push(review);
  return parts;
}

function summarise(view) {
  const {issue, side} = data.findings, {rated} = meanStars(view.reviews);
  const issues = tally(view, data.issues.length, at => issue[at]).filter(row => row.reviews.length).map(row => ({
    ...data.issues[row.key], ...row, has: at => issue[at] === row.key,
    lost: data.findings.lost && rated && data.issues[row.key].side === COMPLAINT ? Math.max(row.lost, 0) / 100 / rated : undefined,
  }));
  const rounded = row => Math.round(1e4 * (row.lost ?? 0));
  issues.sort((a, b) => rounded(b) - rounded(a) || b.reviews.length - a.reviews.length);
  const sides = tally(view, 4, at => side[at]).map(row => row.reviews);
  const complains = new Uint8Array(data.reviews.read.length);
  for (const review of sides[COMPLAINT]) complains[review] = 1;
  const periods = data.reviews.dates && split(view.reviews, data.reviews.dates.labels.length, data.reviews.dates.period);
  return {...view, issues, sides, complains, periods, rated};
}

function wilson(hits, size) {
  const share = hits / size, z2 = 1.96 ** 2, middle = (share + z2 / (2 * size)) / (1 + z2 / size);
  const reach = 1.96 * Math.sqrt(share * (1 - share) / size + z2 / (2 * size) ** 2) / (1 + z2 / size);
  return [Math.max(middle - reach, 0), middle + reach];
}

const logFactorials = [0];
function logChoose(size, some) {
  while (logFactorials.length <= size) logFactorials.push(logFactorials.at(-1) + Math.log(logFactorials.length));
  return logFactorials[size] - logFactorials[some] - logFactorials[size - some];
}

// Fisher's exact test, with the smaller tail doubled.
function chanceOf(these, others, [size, otherSize]) {
  const both = these + others;
  let below = 0, above = 0;
  for (let hits = Math.max(0, both - otherSize); hits <= Math.min(both, size); hits++) {
    const chance = Math.exp(logChoose(size, hits) + logChoose(otherSize, both - hits) - logChoose(size + otherSize, both));
    if (hits <= these) below += chance;
    if (hits >= these) above += chance;
  }
  return Math.min(2 * below, 2 * above, 1);
}

// Each issue's reviews on two sides, 0 and 1. Of many tests some come out by luck, so each chance is
// multiplied by their number.
function changes(summary, sideOf) {
  const parted = reviews => [0, 1].map(side => reviews.filter(review => sideOf(review) === side));
  const sizes = parted(summary.reviews).map(part => part.length);
  const rows = !sizes.every(Boolean) ? [] : summary.issues.map(issue => ({issue, parts: parted(issue.reviews)}))
    .filter(({parts}) => parts[0].length + parts[1].length >= data.fewestTested)
    .map(row => ({...row, shares: row.parts.map((part, side) => part.length / sizes[side])}));
  for (const row of rows) {
    row.gap = row.shares[0] - row.shares[1];
    row.real = chanceOf(row.parts[0].length, row.parts[1].length, sizes) * rows.length < data.chance;
  }
  return {sizes, rows: rows.sort((a, b) => b.real - a.real || Math.abs(b.gap) - Math.abs(a.gap))};
}

// The start of the period in which the latest third of the reviews begins.
function recentDay(reviews) {
  const {days, starts} = data.reviews.dates;
  const sorted = Int32Array.from(reviews.filter(review => days[review] !== null), review => days[review]).sort();
  const from = starts.findLastIndex(start => start <= sorted[Math.floor(sorted.length * 2 / 3)]);
  return starts.slice(from).find(start => sorted[0] < start && start <= sorted.at(-1));
}

// Each product's chance to beat an average one, by Bradley and Terry's model.
function strengths(contests) {
  let power = new Map(contests.flatMap(({winner, loser}) => [[winner, 1], [loser, 1]]));
  for (let round = 0, moved = 1; round < 200 && moved > 1e-4; round++) {
    const sums = new Map([...power].map(([name, own]) => [name, {won: 1, played: 2 / (own + 1)}]));
    for (const {winner, loser, tie} of contests) {
      const share = 1 / (power.get(winner) + power.get(loser));
      for (const [name, won] of [[winner, tie ? 0.5 : 1], [loser, tie ? 0.5 : 0]]) {
        sums.get(name).won += won;
        sums.get(name).played += share;
      }
    }
    const next = new Map([...sums].map(([name, {won, played}]) => [name, won / played]));
    moved = greatest([...next].map(([name, own]) => Math.abs(Math.log(own / power.get(name)))));
    power = next;
  }
  return new Map([...power].map(([name, own]) => [name, own / (own + 1)]));
}
