"use strict";
// Each chart takes a section's rows, and gives Plotly's traces and layout. A point's customdata is its row.
const BLUE = "#0b5c9e", ORANGE = "#e8862e", GREY = "#aeb5bd";

// Plotly reads tags in labels, so users' text goes in as entities.
const label = (text, most = 24) => {
  const letters = [...String(text)];
  const cut = letters.length > most ? letters.slice(0, most - 1).join("") + "…" : letters.join("");
  return cut.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
};
const nameOf = row => Object.values(row.cells)[0];
const column = (rows, name) => rows.map(row => row.cells[name]);
const places = rows => rows.map((_, at) => at);
const hover = (rows, ...names) => ({
  customdata: places(rows),
  hoverinfo: "text",
  hovertext: rows.map(row => [label(nameOf(row), 60), ...names.map(n => `${n}: ${row.cells[n] ?? "none"}`)].join("<br>")),
});
const listed = rows => ({
  height: 95 + 26 * rows.length,
  yaxis: {tickvals: places(rows), ticktext: rows.map(row => label(nameOf(row), innerWidth < 600 ? 16 : 28)),
          range: [rows.length - 0.5, -0.5], zeroline: false, showgrid: false, ticklabelstandoff: 6},
});
const MARKERS = {
  positive: {color: BLUE},
  negative: {color: ORANGE, pattern: {shape: "/", size: 6, solidity: 0.25, fillmode: "overlay"}},
  neutral: {color: GREY},
  conflict: {color: "#5b5148"},
};
const bars = (rows, name, look = name) => ({
  type: "bar", orientation: "h", name, x: column(rows, name), y: places(rows), marker: MARKERS[look], ...hover(rows, name),
});
const interval = rows => ({
  array: rows.map(({cells}) => cells["% high"] - cells["% positive"]),
  arrayminus: rows.map(({cells}) => cells["% positive"] - cells["% low"]),
  color: "#58616b", thickness: 1.2, width: 3,
});
const shares = rows => ({
  mode: "markers", x: column(rows, "% positive"), y: places(rows), error_x: interval(rows), showlegend: false,
  marker: {color: "#1b1f24", size: 8}, cliponaxis: false, ...hover(rows, "% positive", "% low", "% high"),
});

function volumeAndShare(rows) {
  const present = Object.keys(MARKERS).filter(name => column(rows, name).some(Boolean));
  return [[...present.map(name => bars(rows, name)), {...shares(rows), xaxis: "x2"}], {
    ...listed(rows), barmode: "stack", showlegend: true,
    xaxis: {domain: [0, 0.56], title: {text: "opinions"}},
    xaxis2: {domain: [0.64, 1], range: [-3, 103], tickvals: [0, 50, 100], title: {text: "% positive"}, fixedrange: true, zeroline: false},
  }];
}

// A label is left out where it would cover that of an earlier, and so more important, row.
function pointLabels(rows, x, y) {
  const scaled = (name, size) => {
    const values = column(rows, name), low = Math.min(...values), span = Math.max(...values) - low || 1;
    return values.map(value => (value - low) / span * size);
  };
  const across = scaled(x, Math.min(innerWidth, 1056) - 170), up = scaled(y, 290), shown = [];
  return rows.map((row, at) => {
    const width = Math.min(nameOf(row).length, 16) * 4;
    if (shown.some(([other, wide]) => Math.abs(across[at] - across[other]) < width + wide && Math.abs(up[at] - up[other]) < 14)) return "";
    shown.push([at, width]);
    return label(nameOf(row), 16);
  });
}

function scatter(rows, x, y) {
  return [[{
    mode: "markers+text", x: column(rows, x), y: column(rows, y), text: pointLabels(rows, x, y),
    textposition: "top center", cliponaxis: false, marker: {color: BLUE, size: 11}, ...hover(rows, x, y),
  }], {height: 420, margin: {t: 30, r: 36, b: 10, l: 10}, xaxis: {title: {text: x}, zeroline: false}, yaxis: {title: {text: y}, zeroline: false}}];
}

const phrases = look => rows => [[bars(rows, "opinions", look)], {...listed(rows), xaxis: {title: {text: "opinions"}}}];

const CHARTS = {
  aspects: rows => volumeAndShare(rows.slice(0, 20)),
  shares: volumeAndShare,
  negative: phrases("negative"),
  positive: phrases("positive"),
  importance: rows => scatter(rows, "% positive", "importance"),
  ratings: rows => scatter(rows, "rating", "weight"),
  products(rows) {
    return [[bars(rows, "wins", "positive"), bars(rows, "losses", "negative"), bars(rows, "ties", "neutral")],
            {...listed(rows), barmode: "stack", showlegend: true, xaxis: {title: {text: "comparisons, strongest product first"}}}];
  },
  trend(all) {
    const rows = all.filter(row => nameOf(row) !== "(empty)"), x = rows.map(nameOf);
    return [[
      {type: "bar", x, y: column(rows, "reviews"), yaxis: "y2", marker: {color: GREY}, ...hover(rows, "reviews")},
      {mode: "lines+markers", x, y: column(rows, "% positive"), error_y: interval(rows), line: {color: BLUE},
       ...hover(rows, "% positive", "% low", "% high")},
    ], {
      height: 400, xaxis: {type: "category", anchor: "y2", nticks: 12},
      yaxis: {domain: [0.33, 1], title: {text: "% positive"}, zeroline: false},
      yaxis2: {domain: [0, 0.25], title: {text: "reviews"}, fixedrange: true, automargin: true},
    }];
  },
};

function draw(box, [traces, layout], choose) {
  for (const axis of ["xaxis", "yaxis"]) layout[axis] = {automargin: true, fixedrange: true, ...layout[axis]};
  const base = {
    font: {family: "system-ui, sans-serif", size: 13, color: "#1b1f24"}, margin: {t: 30, r: 12, b: 10, l: 10},
    showlegend: false, hovermode: "closest", dragmode: false,
    legend: {orientation: "h", traceorder: "normal", x: 0, y: 1, yanchor: "bottom", itemclick: false, itemdoubleclick: false},
  };
  Plotly.newPlot(box, traces, {...base, ...layout}, {displayModeBar: false, responsive: true});
  box.on("plotly_click", ({points: [point]}) => choose(point.customdata, point.data.name));
}
