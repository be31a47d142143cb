// Tables and charts. Labels are ordinary text, which wraps and prints.

const sorting = new Map(), unfolded = new Set();
let printing = false;

// A column has a `name`, a `value` to sort by, and perhaps a `cell` to show and a `className`.
// Only the first `most` rows show, until the reader asks for the rest or prints `printed` of them.
function table(id, columns, rows, {most = 10, printed = 40} = {}) {
  columns = columns.filter(Boolean);
  const box = make("div", {className: "table"});
  function fill(focus) {
    const {name, sign} = sorting.get(id) ?? {}, by = columns.find(column => column.name === name);
    const order = (a, b) => typeof a === "string" ? byName(a, b) : (a || 0) - (b || 0);
    const ordered = by ? [...rows].sort((a, b) => sign * order(by.value(a), by.value(b))) : rows;
    const shown = unfolded.has(id) ? ordered : ordered.slice(0, printing ? Math.max(most, printed) : most);
    const heads = columns.map(column => {
      const first = typeof column.value(rows[0]) === "string" ? 1 : -1;
      // A button is not drawn again in the heading that repeats on each sheet.
      const head = make("th", {scope: "col", className: column.className ?? "number"}, printing ? column.name : button(column.name, () => {
        sorting.set(id, {name: column.name, sign: column === by ? -sign : first});
        fill(columns.indexOf(column));
      }));
      if (column === by) head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      return head;
    });
    const lines = shown.map(row => make("tr", {}, columns.map(column => {
      const cell = make("td", {className: column.className ?? "number"}, (column.cell ?? column.value)(row));
      cell.dataset.label = column.name;
      return cell;
    })));
    box.replaceChildren(make("table", {}, make("thead", {}, make("tr", {}, heads)), make("tbody", {}, lines)));
    if (rows.length > most) {
      const toggle = () => { unfolded.delete(id) || unfolded.add(id); fill(); };
      box.append(printing ? shown.length < rows.length ? note(`And ${count(rows.length - shown.length)} smaller ones.`) : ""
        : button(unfolded.has(id) ? "Show fewer" : `Show all ${count(rows.length)}`, toggle, "unfold"));
    }
    heads[focus]?.firstChild.focus();
  }
  if (rows.length) fill();
  return box;
}

function bar(share, tone, ...label) {
  const filled = make("i", {className: tone});
  filled.style.width = `${100 * (share || 0)}%`;
  return make("div", {className: "bar"}, make("span", {className: "track"}, filled), make("span", {className: "value"}, ...label));
}

// The periods from the first to the last that has any of the chosen reviews.
function periodsOf(view) {
  const filled = view.periods.map(part => part.length > 0);
  return range(filled.length).slice(filled.indexOf(true), filled.lastIndexOf(true) + 1);
}

function sparkline(view, reviews, tone) {
  const {labels, period} = data.reviews.dates, parts = split(reviews, labels.length, period);
  // A period with a handful of reviews would set the scale.
  const usual = view.reviews.length / view.periods.filter(part => part.length).length;
  const shares = periodsOf(view).map(at => parts[at].length / Math.max(view.periods[at].length, usual / 3)), top = greatest(shares) || 1;
  return drawn("svg", {class: `spark ${tone}`, viewBox: `0 0 ${shares.length} 1`, preserveAspectRatio: "none", "aria-hidden": true},
    drawn("path", {d: shares.map((share, at) => `M${at + 0.1} 1h0.8v${-Math.max(share / top, 0.03)}h-0.8z`).join("")}));
}

// A column for each period. `measure` gives its height, its label and the reviews behind it.
function columnChart(view, title, tone, measure, options) {
  const {labels} = data.reviews.dates, points = periodsOf(view).map(at => ({label: labels[at], ...measure(at)}));
  const top = greatest(points.map(point => point.height)) || 1, every = Math.ceil(points.length / 4);
  const columns = points.map((point, at) => {
    const filled = make("i", {className: tone}, make("span", {}, point.text));
    filled.style.height = `${100 * (point.height || 0) / top}%`;
    const column = button(filled, () => read(view, `${title}, ${point.label}`, point.reviews, options));
    column.title = column.ariaLabel = `${point.label}: ${point.text}, ${counted(point.reviews.length, "review")}`;
    column.classList.toggle("peak", point.height === top && points.findIndex(other => other.height === top) === at);
    return column;
  });
  const ticks = points.filter((_, at) => at % every === 0).map((point, at) => {
    const tick = make("span", {}, point.label);
    tick.style.width = `${100 * Math.min(every, points.length - at * every) / points.length}%`;
    return tick;
  });
  return make("figure", {className: points.length > 13 ? "chart dense" : "chart"}, make("figcaption", {dir: "auto"}, title),
    make("div", {className: "columns"}, columns), make("div", {className: "ticks"}, ticks));
}

function trendChart(view, title, reviews, has, tone = "plain") {
  const {labels, period, unit} = data.reviews.dates, parts = split(reviews, labels.length, period);
  const chart = columnChart(view, title, tone, at => {
    const share = parts[at].length / view.periods[at].length;
    return {height: share, text: percent(share), reviews: parts[at]};
  }, {has});
  chart.firstChild.append(small(` share of each ${unit}'s reviews`));
  return chart;
}
