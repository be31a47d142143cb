// A text area with line numbers, marks, and a history for each file.
// The browser's own history spans all fields of the page and is lost when a script sets the text.

import { $, html } from "./dom.js";

const source = $("source");
const LINE = 20;
const PAUSE = 700;
const MOST_STEPS = 200;
let file, onEdit, typedAt = 0, tabLeaves = false;

function follow() {
  $("gutter").scrollTop = $("backdrop").scrollTop = source.scrollTop;
  $("backdrop").scrollLeft = source.scrollLeft;
}

// Each mark is a place with a kind, and runs to the end of its line.
export function mark(marks = []) {
  const lines = source.value.split("\n");
  $("gutter").textContent = lines.map((_, at) => at + 1).join("\n");
  const here = new Map(marks.filter((place) => place.file === file.name).map((place) => [place.line - 1, place]));
  const drawn = lines.slice(0, Math.max(-1, ...here.keys()) + 1).flatMap((line, at) => {
    if (!here.has(at)) return [`${line}\n`];
    const { column, kind } = here.get(at);
    const characters = Array.from(line);
    return [characters.slice(0, column - 1).join(""), html("span", { class: kind }, characters.slice(column - 1).join("") || " "), "\n"];
  });
  const rest = lines.slice(Math.max(-1, ...here.keys()) + 1).join("\n");
  $("backdrop").replaceChildren(...drawn, rest);
  follow();
}

const lineAt = (offset) => source.value.slice(0, offset).split("\n").length;
export const cursorLine = () => lineAt(source.selectionStart);

function reveal(first, last = first) {
  const [top, bottom] = [(first - 1) * LINE, (last + 2) * LINE];
  source.scrollTop = Math.min(top, Math.max(source.scrollTop, bottom - source.clientHeight));
  follow();
}

export function goTo({ line, column = 1 }) {
  const before = source.value.split("\n").slice(0, line - 1);
  const at = before.join("\n").length + (line > 1) + column - 1;
  source.setSelectionRange(at, at);
  reveal(line, line + 8);
}

function showButtons() {
  $("undo").disabled = !file.past.length;
  $("redo").disabled = !file.future.length;
}

export function open(chosen) {
  if (file) file.view = [source.selectionStart, source.scrollTop];
  file = chosen;
  file.past ??= [];
  file.future ??= [];
  source.value = file.source;
  const [cursor, top] = file.view ?? [0, 0];
  source.setSelectionRange(cursor, cursor);
  source.scrollTop = top;
  typedAt = 0;
  mark();
  showButtons();
}

// Record a file's new text as one step that can be undone.
export function remember(changed, text, merged = false) {
  if (!merged) changed.past = [...(changed.past ?? []), changed.source].slice(-MOST_STEPS);
  changed.future = [];
  changed.source = text;
}

// Show the file's text, with the cursor at the end of what differs, and that in view.
export function show() {
  const [old, text] = [source.value, file.source];
  let start = 0, tail = 0;
  while (start < old.length && old[start] === text[start]) start++;
  while (tail < Math.min(old.length, text.length) - start && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  const end = start + text.slice(start, text.length - tail).replace(/\n[ -]*$/, "").length;
  const top = source.scrollTop;
  source.value = text;
  source.setSelectionRange(end, end);
  source.scrollTop = top;
  typedAt = 0;
  mark();
  reveal(lineAt(start), lineAt(end));
  showButtons();
}

function travel(from, to) {
  if (!file[from].length) return;
  file[to].push(file.source);
  file.source = file[from].pop();
  show();
  onEdit();
}

function typed(event) {
  const letter = /^(insertText|deleteContent)/.test(event?.inputType ?? "") && Math.abs(source.value.length - file.source.length) < 3;
  remember(file, source.value, letter && Date.now() - typedAt < PAUSE);
  typedAt = letter ? Date.now() : 0;
  mark();
  showButtons();
  onEdit();
}

function insert(text) {
  source.setRangeText(text, source.selectionStart, source.selectionEnd, "end");
  typed();
  reveal(cursorLine());
}

function indent(outwards) {
  const { selectionStart, selectionEnd, value } = source;
  if (selectionStart === selectionEnd && !outwards) return insert("  ");
  const start = value.slice(0, selectionStart).lastIndexOf("\n") + 1;
  const lines = value.slice(start, selectionEnd).split("\n");
  const moved = lines.map((line) => (outwards ? line.replace(/^ {1,2}/, "") : line && `  ${line}`));
  source.setRangeText(moved.join("\n"), start, selectionEnd, selectionStart === selectionEnd ? "end" : "select");
  typed();
}

// What parts the columns of the open lexicon.
function delimiter() {
  const header = source.value.split("\n").find((line) => line.trim() && !line.startsWith("#")) ?? "";
  return ["\t", ";", ","].find((each) => header.includes(each)) ?? "\t";
}

function pressed(event) {
  const leaves = tabLeaves;
  tabLeaves = event.key === "Escape" || (leaves && event.key === "Shift");
  const command = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  if (event.isComposing) return;
  if (command === "z" && !event.shiftKey) travel("past", "future");
  else if (command === "z" || command === "y") travel("future", "past");
  else if (event.key === "Tab" && !leaves && file.kind === "rules") indent(event.shiftKey);
  else if (event.key === "Tab" && !leaves && !event.shiftKey) insert(delimiter());
  else if (event.key === "Enter" && file.kind === "rules") {
    const line = source.value.slice(0, source.selectionStart).split("\n").pop();
    insert(`\n${line.match(/^ *(- )?/)[0].replace("-", " ")}${/: *[|>]?$/.test(line) ? "  " : ""}`);
  } else return;
  event.preventDefault();
}

export function startEditor(edited) {
  onEdit = edited;
  source.addEventListener("scroll", follow);
  source.addEventListener("input", typed);
  source.addEventListener("keydown", pressed);
  source.addEventListener("beforeinput", (event) => {
    const way = { historyUndo: ["past", "future"], historyRedo: ["future", "past"] }[event.inputType];
    if (way) (event.preventDefault(), travel(...way));
  });
  $("undo").addEventListener("click", () => (travel("past", "future"), source.focus()));
  $("redo").addEventListener("click", () => (travel("future", "past"), source.focus()));
}
