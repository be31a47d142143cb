// The reviews behind a figure: quoted, whole, and as CSV.

const PAGE = 30;

// Offsets count code points, as in the results.
function marked(letters, marks, start = 0, end = letters.length) {
  const cuts = [...new Set([start, end, ...marks.flatMap(mark => mark.slice(0, 2))])].filter(cut => start <= cut && cut <= end).sort((a, b) => a - b);
  return cuts.slice(1).map((cut, at) => {
    const text = letters.slice(cuts[at], cut).join(""), mark = marks.find(([from, to]) => from <= cuts[at] && cut <= to);
    return mark ? make("mark", {className: mark[2]}, text) : text;
  });
}

const spansOf = at => data.findings.spans.slice(6 * at, 6 * at + 6);
function marksOf(at) {
  const [aspectStart, aspectEnd, start, end] = spansOf(at);
  return [[start, end, SIDES[data.findings.side[at]] ?? "neither"], [aspectStart, aspectEnd, "aspect"]];
}

function findingsOf(view, review, has) {
  const found = [], {first, fit} = data.findings;
  for (let at = first[review]; at < first[review + 1]; at++) if (view.marks[at] && has(at)) found.push(at);
  return found.sort((a, b) => fit[b] - fit[a]);
}

function about(review) {
  const {stars, dates} = data.reviews, given = stars?.values[review] ?? null, day = dates?.days[review] ?? null;
  return [given !== null && `${given}${stars.top === 5 ? "" : `/${stars.top}`}★`, day !== null && longDate(day)].filter(Boolean).join(" · ");
}

// A typical finding whose passage says more than its heading, and little else.
function quoteOf(view, {reviews, has, name}) {
  const {texts} = data.reviews;
  let best, most = -Infinity;
  for (const review of reviews.filter(review => texts[review] !== null).slice(-150)) {
    const [at] = findingsOf(view, review, has), [, , , , start, end] = spansOf(at), size = end - start;
    const opens = /^\p{Lu}\P{Lu}/u.test(texts[review].slice(start, start + 2));
    const beside = findingsOf(view, review, other => !has(other) && spansOf(other)[4] === start).length;
    const merit = data.findings.fit[at] + 4 * opens - 5 * beside - Math.max(name.length + 25 - size, 0) / 2 - Math.max(size - 100, 0) / 4;
    if (merit > most) [best, most] = [{review, at}, merit];
  }
  if (!best) return "";
  const [, , , , start, end] = spansOf(best.at), letters = [...texts[best.review]];
  const blank = at => /\s/.test(letters[at]);
  let [from, to] = [start, end];
  while (from < to && blank(from)) from++;
  while (from < to && blank(to - 1)) to--;
  const cutBefore = from > 0 && /\p{Ll}/u.test(letters[from]), cutAfter = to < letters.length && /[\p{L}\p{N},]/u.test(letters[to - 1]) && letters[to] !== "\n";
  return make("p", {className: "quote"},
    make("q", {dir: "auto"}, cutBefore && "…", marked(letters, marksOf(best.at), from, to), cutAfter && "…"), " ", small(about(best.review)));
}

function reviewBlock(review, marks, findings) {
  const {ids, texts, columns, stars, dates} = data.reviews, letters = [...texts[review]];
  const found = searchPatterns(document.getElementById("search").value).flatMap(pattern => {
    const match = pattern.exec(texts[review]), start = match && [...texts[review].slice(0, match.index)].length;
    return match ? [[start, start + [...match[0]].length, "found"]] : [];
  });
  const fields = columns.filter(({name, values, codes}) => values[codes[review]] && name !== stars?.name && name !== dates?.name)
    .map(({name, values, codes}) => make("bdi", {}, `${name}: ${values[codes[review]]}`));
  for (const {name, values, codes} of data.findingColumns) {
    const given = [...new Set(findings.map(at => values[codes[at]]))].filter(Boolean);
    if (given.length) fields.push(make("bdi", {}, `${name}: ${given.join(", ")}`));
  }
  return make("article", {},
    make("p", {className: "fields"}, make("b", {}, about(review)), make("bdi", {}, `id: ${ids[review]}`), fields),
    make("p", {dir: "auto"}, marked(letters, [...marks, ...found])));
}

// A spreadsheet would run a cell that starts as a formula does.
function csvCell(text) {
  const guarded = /^'*(?:[\t\r]|[\s\0-\x1f\u200b]*(?:[=@\uff1d\uff20]|[+\-\uff0b\uff0d](?![\d.,]*$)))/.test(text) ? `'${text}` : text;
  return `"${guarded.replaceAll('"', '""')}"`;
}

function saveReviews(title, reviews) {
  const {ids, texts, columns} = data.reviews;
  const rows = [["id", ...columns.map(column => column.name), "text"],
    ...reviews.map(review => [ids[review], ...columns.map(({values, codes}) => values[codes[review]]), texts[review]])];
  const file = new Blob(["\ufeff", ...rows.map(row => row.map(csvCell).join(",") + "\r\n")], {type: "text/csv"});
  const href = URL.createObjectURL(file), name = title.replace(/[^\p{L}\p{M}\p{N}]+/gu, " ").trim().slice(0, 60);
  make("a", {href, download: `${name || "reviews"}.csv`}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// `has` says which findings are highlighted, or else `marks` gives a review's highlights.
function read(view, title, reviews, {has = () => true, marks, trend} = {}) {
  const {texts, dates, stars} = data.reviews, dialog = document.querySelector("dialog");
  const whole = reviews.filter(review => texts[review] !== null), list = make("div", {className: "reviews"});
  const fit = review => data.findings.fit[findingsOf(view, review, has)[0]] ?? 0;
  const orders = {"Most typical": review => -fit(review), ...dates && {Newest: review => -(dates.days[review] ?? -1e6)},
                  ...stars && {"Fewest stars": review => stars.values[review] ?? 1e6}, "As in the file": review => review};
  const more = button("Show more", () => show());
  let ordered;
  function show() {
    const next = ordered.slice(list.children.length, list.children.length + PAGE);
    for (const review of next) {
      const findings = findingsOf(view, review, has);
      list.append(reviewBlock(review, marks?.(review) ?? findings.flatMap(marksOf), findings));
    }
    more.hidden = list.children.length === ordered.length;
  }
  function order(name) {
    ordered = whole.map(review => [orders[name](review), review]).sort((a, b) => a[0] - b[0]).map(pair => pair[1]);
    list.replaceChildren();
    show();
  }
  order("Most typical");
  const sampled = whole.length < reviews.length ? ` This page holds the text of ${count(whole.length)} of them, drawn at random.` : "";
  dialog.replaceChildren(
    make("header", {}, make("h2", {id: "reading", dir: "auto"}, title), button("Close", () => dialog.close())),
    make("div", {className: "body"},
      make("div", {className: "controls"},
        note(`${counted(reviews.length, "review")}${view.conditions.map(text => ` · ${text}`).join("")}.${sampled}`),
        choice("Order", Object.keys(orders).map(name => [name, name]), "Most typical", order),
        button("Save as CSV", () => saveReviews(title, ordered))),
      trend && view.periods?.length > 1 && trendChart(view, title, reviews, has), list, more));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}
