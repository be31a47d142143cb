// A text area with line numbers, and a backdrop that marks a place in it.

import { $, html } from "./dom.js";

const source = $("source");

function follow() {
  $("gutter").scrollTop = $("backdrop").scrollTop = source.scrollTop;
  $("backdrop").scrollLeft = source.scrollLeft;
}

export function mark(place, kind) {
  const lines = source.value.split("\n");
  $("gutter").textContent = lines.map((_, at) => at + 1).join("\n");
  if (place?.line <= lines.length) {
    const line = Array.from(lines[place.line - 1]);
    const before = [...lines.slice(0, place.line - 1), line.slice(0, place.column - 1).join("")];
    const marked = html("span", { class: kind }, line.slice(place.column - 1).join("") || " ");
    $("backdrop").replaceChildren(before.join("\n"), marked, "\n", lines.slice(place.line).join("\n"));
  } else {
    $("backdrop").replaceChildren();
  }
  follow();
}

export const cursorLine = () => source.value.slice(0, source.selectionStart).split("\n").length;

source.addEventListener("scroll", follow);
source.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  const line = source.value.slice(0, source.selectionStart).split("\n").pop();
  // execCommand is the one way to insert text that Undo can take back.
  document.execCommand("insertText", false, "\n" + line.match(/^ *(- )?/)[0].replace("-", " "));
});
