// Every string goes in as a text node, so nothing in a review or a rule can become markup.

export const $ = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat());
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const number = (count, noun, nouns = `${noun}s`) => `${count.toLocaleString("en")} ${count === 1 ? noun : nouns}`;

export const button = (label, onclick) => html("button", { type: "button", onclick }, label);

// A text with parts marked and labelled. Their offsets count code points, from `offset`.
export function marked(text, parts, offset = 0) {
  const characters = Array.from(text);
  const pieces = [];
  let done = 0;
  for (const { label, start, end } of parts.toSorted((a, b) => a.start - b.start)) {
    const [from, to] = [start, end].map((at) => Math.max(done, at - offset));
    pieces.push(characters.slice(done, from).join(""));
    pieces.push(html("mark", {}, characters.slice(from, to).join(""), label ? html("sub", {}, label) : []));
    done = to;
  }
  return html("span", {}, pieces, characters.slice(done).join(""));
}
