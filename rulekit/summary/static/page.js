"use strict";
// Users' text enters the page only as text nodes.
const {sections, quotes} = JSON.parse(document.getElementById("data").textContent);

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
const shown = value => typeof value === "number" ? value.toLocaleString("en") : value ?? "";

function quoteBlock([id, runs, verdict, confidence, evidence]) {
  const parts = runs.map(([text, role]) => role ? make("mark", {className: role, title: role.replace("_", " ")}, text) : text);
  const about = [verdict, `review ${id}`, `confidence ${confidence}`, evidence].filter(Boolean).join(" · ");
  return make("blockquote", {className: verdict}, make("p", {dir: "auto"}, ...parts), make("p", {className: "about"}, about));
}

function showQuotes(row, first) {
  const headings = Object.keys(row.quotes).sort((a, b) => (b === first) - (a === first));
  document.getElementById("quoted").textContent = nameOf(row);
  document.getElementById("quotes").replaceChildren(...headings.flatMap(heading => {
    const count = row.quotes[heading].length, total = row.cells[heading] ?? row.cells.opinions;
    const title = total > count && heading in row.cells ? `${heading}: ${count} of ${shown(total)}` : heading;
    return [make("h3", {}, title), ...row.quotes[heading].map(number => quoteBlock(quotes[number]))];
  }), headings.length ? "" : "There is no opinion to quote.");
  const dialog = document.querySelector("dialog");
  dialog.showModal();
  dialog.scrollTop = 0;
}

function tableOf(section) {
  const kind = value => typeof value !== "string" ? "number" : value.length > 30 ? "long" : "";
  const head = Object.entries(section.rows[0].cells).map(([name, value]) => make("th", {className: kind(value)}, name));
  const rows = section.rows.map(row => make("tr", {}, ...Object.values(row.cells).map((value, at) =>
    make("td", {className: kind(value), dir: "auto"}, at ? shown(value) : make("button", {onclick: () => showQuotes(row)}, value)))));
  const rest = section.total > rows.length ? `: ${rows.length} of ${shown(section.total)} rows; -o report.xlsx has all` : "";
  const table = make("table", {}, make("thead", {}, make("tr", {}, ...head)), make("tbody", {}, ...rows));
  return make("details", {open: !section.chart || section.chart === "importance"},
              make("summary", {}, "Table" + rest), make("div", {className: "scroll"}, table));
}

// A chart is drawn when it comes near the screen, so that the page opens at once.
const waiting = new Map();
const drawWaiting = box => { waiting.get(box)?.(); waiting.delete(box); };
const watcher = new IntersectionObserver(
  seen => seen.filter(entry => entry.isIntersecting).forEach(entry => drawWaiting(entry.target)), {rootMargin: "200px"});
addEventListener("DOMContentLoaded", () => waiting.forEach((_, box) => watcher.observe(box)));
addEventListener("beforeprint", () => [...waiting.keys()].forEach(drawWaiting));

sections.forEach((section, number) => {
  const part = make("section", {id: `section-${number}`, className: section.chart}, make("h2", {}, section.title));
  if (section.note) part.append(make("p", {className: "note"}, section.note));
  if (section.chart === "totals") {
    const totals = section.rows.map(({cells}) => make("div", {}, make("dt", {}, cells.total), make("dd", {}, shown(cells.count))));
    part.append(make("dl", {}, ...totals));
    if (sections.length === 1) part.append(make("p", {}, "No opinion was found in these reviews."));
  } else {
    if (section.chart) {
      const figure = CHARTS[section.chart](section.rows), box = make("div", {className: "chart"});
      box.style.height = `${figure[1].height}px`;
      waiting.set(box, () => draw(box, figure, (at, first) => showQuotes(section.rows[at], first)));
      part.append(box);
    }
    part.append(tableOf(section));
    document.querySelector("nav").append(make("a", {href: `#${part.id}`}, section.title));
  }
  document.querySelector("main").append(part);
});
document.querySelector("dialog").addEventListener("click", event => event.target.localName === "dialog" && event.target.close());
