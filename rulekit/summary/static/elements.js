// Making elements and writing numbers. Users' text enters the page only as text nodes.

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(child => child || child === 0));
  return element;
}

function drawn(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat());
  return element;
}

const button = (text, onclick, className = "") => make("button", {type: "button", className, onclick}, text);
const link = (text, onclick) => Object.assign(button(text, onclick, "link"), {dir: "auto"});
const note = (...text) => make("p", {className: "note"}, ...text);
const small = text => make("small", {}, text);

function choice(label, options, value, onchange) {
  const select = make("select", {onchange: () => onchange(select.value)},
    options.map(([value, text]) => make("option", {value}, text)));
  select.value = value;
  return labelled(label, select);
}

function labelled(label, control) {
  control.setAttribute("aria-label", label);
  return make("label", {}, make("span", {dir: "auto"}, label), control);
}

const WHOLE = new Intl.NumberFormat("en");
const count = number => WHOLE.format(number);
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const fixed = (number, digits) => Number.isFinite(number) ? number.toFixed(digits) : "–";
const percent = share => Number.isFinite(share) ? `${fixed(100 * share, share && share < 0.0995 ? 1 : 0)}%` : "–";
const DAY = 86400000;
const isoDate = day => new Date(day * DAY).toISOString().slice(0, 10);
const DATES = new Intl.DateTimeFormat("en-GB", {dateStyle: "medium", timeZone: "UTC"});
const longDate = day => DATES.format(day * DAY);
const dayOf = iso => Date.parse(iso) / DAY;
const range = size => Array.from({length: size}, (_, at) => at);
const greatest = numbers => numbers.reduce((most, number) => number > most ? number : most, 0);
