// A sentence with its arcs above and its tags and layers below.

import { svg } from "./dom.js";

const LEVEL = 20;
const ROW = 15;

function levels(words) {
  const arcs = words
    .map((word, to) => ({ to, from: word.head, label: word.deprel }))
    .filter((arc) => arc.from >= 0)
    .map((arc) => ({ ...arc, left: Math.min(arc.from, arc.to), right: Math.max(arc.from, arc.to) }))
    .sort((a, b) => a.right - a.left - (b.right - b.left));
  arcs.forEach((arc, at) => {
    const under = arcs.slice(0, at).filter((other) => other.left < arc.right && arc.left < other.right);
    arc.level = 1 + Math.max(0, ...under.map((other) => other.level));
  });
  return arcs;
}

function notes(word) {
  const scores = Object.entries(word.scores).filter(([, value]) => Math.abs(value) >= 0.05);
  const short = (name) => name.split(".").pop();
  return [word.upos, word.lemma, ...scores.map(([name, value]) => `${short(name)} ${value}`), ...word.spans.map(short)];
}

export function drawTree(words, bindings, picked, onPick) {
  const arcs = levels(words);
  const base = LEVEL * Math.max(1, ...arcs.map((arc) => arc.level)) + 12;
  const rows = Math.max(0, ...words.map((word) => notes(word).length));
  let right = 2;
  const boxes = words.map((word) => {
    const width = 12 + Math.max(44, 8.5 * word.form.length, ...notes(word).map((note) => 6 * note.length));
    right += width;
    return { left: right - width, width, middle: right - width / 2 };
  });
  const drawn = words.map((word, index) => {
    const { left, width, middle: x } = boxes[index];
    const names = new Set(bindings.flatMap((b) => Object.keys(b).filter((name) => b[name] === index)));
    const state = `word${names.size ? " bound" : ""}${picked.includes(index) ? " picked" : ""}`;
    const layers = [...Object.entries(word.scores).map((pair) => pair.join(" ")), ...word.spans];
    const pick = () => onPick(index);
    return svg(
      "g",
      { class: state, role: "button", tabindex: 0, "aria-label": word.form, onclick: pick, onkeydown: (event) => event.key === "Enter" && pick() },
      svg("title", {}, [`xpos=${word.xpos}`, word.feats, ...layers].join("\n")),
      svg("rect", { x: left + 2, y: base + 2, width: width - 4, height: 42 + ROW * rows }),
      svg("text", { class: "form", x, y: base + 20 }, word.form),
      notes(word).map((note, row) => svg("text", { x, y: base + 37 + ROW * row }, note)),
      svg("text", { class: "name", x, y: base + 38 + ROW * rows }, [...names].join(" ")),
    );
  });
  const lines = arcs.flatMap(({ from, to, level, label }) => {
    const start = boxes[from].middle + (to > from ? 6 : -6);
    const end = boxes[to].middle;
    const top = base - LEVEL * level;
    const bend = Math.sign(end - start) * 8;
    const path = `M${start} ${base}V${top + 8}q0 -8 ${bend} -8H${end - bend}q${bend} 0 ${bend} 8V${base}`;
    return [
      svg("path", { class: "arc", d: path }),
      svg("path", { class: "tip", d: `M${end} ${base + 1}l-3.5 -7h7z` }),
      svg("text", { class: "relation", x: (start + end) / 2, y: top + 4 }, label),
    ];
  });
  return svg("svg", { width: right + 2, height: base + 48 + ROW * rows }, lines, drawn);
}
