// A sentence with its arcs above and its tags and layers below. Words that do not fit are folded.

import { svg } from "./dom.js";

const LEVEL = 20;
const ROW = 15;
const FOLD = 56;

function levels(arcs) {
  const spans = arcs
    .map((arc) => ({ ...arc, left: Math.min(arc.from, arc.to), right: Math.max(arc.from, arc.to) }))
    .sort((a, b) => a.right - a.left - (b.right - b.left));
  spans.forEach((arc, at) => {
    const under = spans.slice(0, at).filter((other) => other.left < arc.right && arc.left < other.right);
    arc.level = 1 + Math.max(0, ...under.map((other) => other.level));
  });
  return spans;
}

function notes(word) {
  const scores = Object.entries(word.scores).filter(([name, value]) => Math.abs(value) >= 0.05 && !name.startsWith("strength."));
  const short = (name) => name.split(".").pop();
  return [word.upos, word.lemma, ...scores.map(([name, value]) => `${short(name)} ${value}`), ...word.spans.map(short)];
}

// The runs of words that are shown or folded: [first, last, shown].
function runs(count, shown) {
  const found = [];
  for (let at = 0; at < count; at++) {
    if (!shown.has(at) && found.at(-1)?.[2] === false) found.at(-1)[1] = at;
    else found.push([at, at, shown.has(at)]);
  }
  return found;
}

// The `wanted` words in their order, then those that tie them and lie near, while there is room.
function fitting(words, widths, wanted, room) {
  const width = (shown) => runs(words.length, shown).reduce((sum, [at, , seen]) => sum + (seen ? widths[at] : FOLD), 4);
  const all = new Set(words.keys());
  if (!wanted.flat().length || width(all) <= room) return all;
  let shown = new Set(wanted[0]);
  const add = (more) => {
    const larger = new Set([...shown, ...more]);
    if (width(larger) <= room) shown = larger;
  };
  wanted.slice(1, 20).forEach(add);
  const core = [...shown];
  const distance = (at) => Math.min(...core.map((other) => Math.abs(at - other) + 100 * (words[at].sentence !== words[other].sentence)));
  for (const at of core) if (words[at].head >= 0) add([words[at].head]);
  const near = [...all].filter((at) => distance(at) < 100).sort((a, b) => distance(a) - distance(b));
  for (const at of near.slice(0, 40)) if (shown.has(at - 1) || shown.has(at + 1)) add([at]);
  return shown;
}

// `labels` has lines to put under words. `wanted` has groups of words to keep in view, the most
// wanted first; with a `room` of Infinity nothing is folded.
export function drawTree(words, { labels, picked, wanted, room, onPick, onUnfold }) {
  const widths = words.map((word, at) => {
    const under = [...notes(word), ...(labels.get(at) ?? [])];
    return 12 + Math.max(44, 8.5 * word.form.length, ...under.map((note) => 6.4 * note.length));
  });
  const shown = fitting(words, widths, wanted, room);
  const arcs = levels([...shown].map((to) => ({ to, from: words[to].head, label: words[to].deprel })).filter((arc) => shown.has(arc.from)));
  const base = LEVEL * Math.max(1, ...arcs.map((arc) => arc.level)) + 12;
  const rows = Math.max(0, ...[...shown].map((at) => notes(words[at]).length));
  const height = 26 + ROW * (rows + Math.max(1, ...[...labels.values()].map((lines) => lines.length)));
  const middles = new Map();
  let right = 2;
  const pressable = (act) => ({ role: "button", tabindex: 0, onclick: act, onkeydown: (event) => [" ", "Enter"].includes(event.key) && (event.preventDefault(), act()) });
  const drawn = runs(words.length, shown).map(([at, last, seen]) => {
    const width = seen ? widths[at] : FOLD;
    const x = (right += width) - width / 2;
    const box = svg("rect", { x: right - width + 2, y: base + 2, width: width - 4, height });
    if (!seen) {
      const label = `${last - at + 1} more`;
      const hidden = svg("title", {}, words.slice(at, last + 1).map((word) => word.form).join(" "));
      const texts = [svg("text", { class: "form", x, y: base + 20 }, "…"), svg("text", { x, y: base + 37 }, label)];
      return svg("g", { class: "word fold", "aria-label": label, ...pressable(onUnfold) }, hidden, box, texts);
    }
    const word = words[at];
    middles.set(at, x);
    const state = picked.has(at) ? " picked" : labels.has(at) ? " bound" : "";
    const layers = [...Object.entries(word.scores).map((pair) => pair.join(" ")), ...word.spans];
    return svg(
      "g",
      { class: `word${state}`, "data-word": at, "aria-label": word.form, "aria-pressed": picked.has(at), ...pressable(() => onPick(at)) },
      svg("title", {}, [`deprel=${word.deprel}`, `xpos=${word.xpos}`, word.feats, ...layers].join("\n")),
      box,
      svg("text", { class: "form", x, y: base + 20 }, word.form),
      notes(word).map((note, row) => svg("text", { x, y: base + 37 + ROW * row }, note)),
      (labels.get(at) ?? []).map((line, row) => svg("text", { class: "name", x, y: base + 38 + ROW * (rows + row) }, line)),
    );
  });
  const lines = arcs.flatMap(({ from, to, level, label }) => {
    const start = middles.get(from) + (to > from ? 6 : -6);
    const end = middles.get(to);
    const top = base - LEVEL * level;
    const bend = Math.sign(end - start) * 8;
    const path = `M${start} ${base}V${top + 8}q0 -8 ${bend} -8H${end - bend}q${bend} 0 ${bend} 8V${base}`;
    return [
      svg("path", { class: "arc", d: path }),
      svg("path", { class: "tip", d: `M${end} ${base + 1}l-3.5 -7h7z` }),
      svg("text", { class: "relation", x: (start + end) / 2, y: top + 4 }, label),
    ];
  });
  return svg("svg", { width: right + 2, height: base + height + 6 }, lines, drawn);
}
