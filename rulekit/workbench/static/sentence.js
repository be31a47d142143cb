// The sentence at hand: its tree, the words picked for a draft, and what the rule makes of it.

import { $, button, html } from "./dom.js";
import { findingList } from "./findings.js";
import { drawTree } from "./tree.js";

const ROLES = ["aspect", "opinion", "condition"];
// `review` is the number of an opened review, and `spots` the characters that it was opened at.
const state = { review: null, spots: [], shown: null, picked: new Map(), line: null, unfolded: false };

export const subject = () => ({ text: $("text").value, review: state.review });
export const picks = () => [...state.picked];

export function setSentence(text, { review = null, id = "", spots = [] } = {}) {
  if (text !== null) $("text").value = text;
  Object.assign(state, { review, spots, picked: new Map(), line: null, unfolded: false, fresh: true });
  $("origin").textContent = review === null ? "" : `Review ${id}, with the tree that it has in the corpus.`;
}

const spotted = () => state.spots.map((spot) => state.shown.words.findIndex((word) => word.end > spot)).filter((at) => at >= 0);

// Groups of words to keep in view, the most wanted first.
function wanted() {
  const groups = state.shown.bindings.map(Object.values);
  const spots = spotted();
  const opened = spots.length ? (groups.find((group) => spots.every((at) => group.includes(at))) ?? spots) : null;
  return [groups[state.line] ?? opened, ...groups].filter((group) => group?.length);
}

export const wordsInFocus = () => wanted()[0] ?? [];

function labels() {
  if (state.picked.size) return new Map(picks().map(([word, role]) => [word, [role]]));
  const { bindings, roles, miss } = state.shown;
  const names = new Map();
  for (const binding of state.line === null ? bindings.slice(0, miss ? 1 : undefined) : [bindings[state.line]]) {
    for (const [name, word] of Object.entries(binding)) names.set(word, new Set(names.get(word)).add(name[0] === "*" ? "[]" : name));
  }
  return new Map([...names].map(([word, found]) => [word, [[...found].join(" "), ...new Set([...found].flatMap((name) => roles[name] ?? []))]]));
}

function pick(word) {
  const { upos, listed } = state.shown.words[word];
  const isAspect = ["NOUN", "PROPN"].includes(upos) && ![...state.picked.values()].includes("aspect");
  if (!state.picked.delete(word)) {
    if (!isAspect && ![...state.picked.values()].includes("opinion")) $("polarity").value = listed ? "" : "negative";
    state.picked.set(word, isAspect ? "aspect" : "opinion");
  }
  showTree();
  $("tree").querySelector(`[data-word="${word}"]`)?.focus({ preventScroll: true });
}

export function clearPicks() {
  state.picked = new Map();
  showTree();
}

function showPicks() {
  const chip = ([word, role]) => {
    const { form } = state.shown.words[word];
    const onchange = (event) => (state.picked.set(word, event.target.value), showTree());
    const choice = html("select", { "aria-label": `Role of ${form}`, onchange }, ROLES.map((name) => html("option", {}, name)));
    choice.value = role;
    return html("label", {}, html("b", {}, `${form} `), choice);
  };
  $("picks").replaceChildren(...picks().map(chip));
  $("drafting").hidden = !state.picked.size;
  $("hint").hidden = Boolean(state.picked.size);
}

export function showTree(scroll = false) {
  if (!state.shown) return;
  const unfold = (unfolded) => () => ((state.unfolded = unfolded), showTree(true));
  const tree = $("tree");
  const groups = wanted();
  const room = state.unfolded ? Infinity : tree.clientWidth;
  const kept = groups.length && state.picked.size ? [[...groups[0], ...state.picked.keys()], ...groups] : groups;
  const left = tree.scrollLeft;
  tree.replaceChildren(drawTree(state.shown.words, { labels: labels(), picked: state.picked, wanted: kept, room, onPick: pick, onUnfold: unfold(true) }));
  tree.classList.toggle("missed", Boolean(state.shown.miss));
  const first = tree.querySelector(`[data-word="${Math.min(...(groups[0] ?? [0]))}"]`);
  tree.scrollLeft = scroll && first ? first.getBBox().x - 120 : left;
  const folds = tree.querySelector(".fold");
  $("folding").replaceChildren(folds ? button("Show every word", unfold(true)) : state.unfolded ? button("Fold to the rule's words", unfold(false)) : "");
  showPicks();
}

function account(rule, { miss, lines, bindings, effect }) {
  const focus = (at) => () => {
    state.line = state.line === at ? null : at;
    $("account").querySelectorAll(".lines li").forEach((item, index) => item.classList.toggle("chosen", index === state.line));
    showTree(true);
  };
  const list = html("ul", { class: "lines" }, lines.map((line, at) => html("li", bindings[at] ? { onclick: focus(at) } : {}, line)));
  if (miss) return [html("h2", {}, `Why ${rule} misses`), html("code", {}, miss.clause), list];
  if (!bindings.length) return [html("h2", {}, `${rule} does not match`), list];
  const change = effect.length ? findingList(effect) : html("p", { class: "quiet" }, "The output is the same without this rule.");
  return [html("h2", {}, `${rule} matches`), list, html("div", { id: "effect" }, html("h2", {}, "What it adds and removes"), change)];
}

export function showSentence(rule, shown) {
  const moved = state.fresh || JSON.stringify(shown.bindings) !== JSON.stringify(state.shown?.bindings);
  if (state.review !== null) $("text").value = shown.text;
  Object.assign(state, { shown, line: null, fresh: false });
  showTree(moved);
  $("account").replaceChildren(...(rule ? account(rule, shown) : []));
  $("output").replaceChildren(shown.output.length ? findingList(shown.output) : "Nothing is found.");
  $("left-out").hidden = !shown.dropped.length;
  $("left-out").firstElementChild.textContent = `${shown.dropped.length} left out`;
  $("dropped").replaceChildren(findingList(shown.dropped));
}
