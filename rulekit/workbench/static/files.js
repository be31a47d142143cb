// The open files: which one is shown, saving, and changes on disk.

import { ask } from "./api.js";
import { $, button, html } from "./dom.js";
import * as editor from "./editor.js";

const files = [];
let onChange, turn = Promise.resolve();

export const current = () => files[$("file").selectedIndex];
export const ruleFile = () => (current().kind === "rules" ? current() : files.find((file) => file.kind === "rules"));
export const hasChains = () => files.some((file) => file.kind === "lexicon" && /\bchain\b/.test(file.source));
const named = (name) => files.find((file) => file.name === name);
const edited = (file) => file.source !== file.saved;

// The server reads the other files from disk, so what it shows is never stale.
export const sources = () => Object.fromEntries(files.filter(edited).map((file) => [file.name, file.source]));

export function showState(word = "") {
  files.forEach((file, at) => ($("file").options[at].label = file.name + (edited(file) ? " •" : "")));
  $("saved").textContent = edited(current()) ? "Not saved" : word;
  $("conflicts").replaceChildren(...files.filter((file) => file.disk).map(conflict));
}

function conflict(file) {
  const choose = (theirs) => () => {
    const { disk } = file;
    Object.assign(file, { stamp: disk.stamp, saved: disk.source, disk: null });
    if (theirs) write(file, disk.source);
    notify("save");
    showState();
    onChange();
  };
  const text = `${file.name} has changed on disk. The results are those of your text here. `;
  return html("p", { class: "warning" }, text, button("Load it from disk", choose(true)), " ", button("Keep mine", choose(false)));
}

// A message stays until it is dismissed, or the same kind of action is tried again.
export function notify(kind, message, look = "fault") {
  $("notices").querySelector(`[data-kind=${kind}]`)?.remove();
  if (!message) return;
  const notice = html("p", { class: look, "data-kind": kind }, `${message} `, button("Dismiss", () => notice.remove()));
  $("notices").append(notice);
}

export function choose(name) {
  if (!named(name) || name === current().name) return;
  $("file").value = name;
  editor.open(current());
  showState();
}

function write(file, text) {
  editor.remember(file, text);
  if (file === current()) editor.show();
}

export function replace(name, text) {
  choose(name);
  write(current(), text);
  showState();
}

function adopt(found) {
  for (const disk of found) {
    const file = named(disk.name);
    if (!file) {
      files.push({ ...disk, saved: disk.source });
      $("file").append(html("option", { value: disk.name }, disk.name));
    } else if (disk.stamp === file.stamp || disk.source === file.saved || disk.source === file.source) {
      Object.assign(file, { stamp: disk.stamp, saved: disk.source, disk: null });
    } else if (edited(file)) {
      file.disk = disk;
    } else {
      Object.assign(file, { stamp: disk.stamp, saved: disk.source, disk: null });
      write(file, disk.source);
      notify("disk", `${file.name} changed on disk, and was read again.`, "note");
    }
  }
}

// Saving and looking at the disk take turns, or a save could be taken for another's change.
const inTurn = (work) => () => (turn = turn.then(work).catch(() => {}));
let seen;

const look = inTurn(async () => {
  const stamps = JSON.stringify((await ask("stamps")).stamps);
  if (stamps === seen) return;
  adopt((await ask("files")).files);
  seen = stamps;
  showState($("saved").textContent === "Saved" ? "Saved" : "");
  onChange();
});

const save = inTurn(async () => {
  const file = current();
  const { name, source, stamp } = file;
  try {
    Object.assign(file, await ask("save", { name, source, stamp }), { saved: source });
    notify("save");
    showState("Saved");
  } catch (fault) {
    notify("save", `Not saved: ${fault.message}`);
  }
  look();
});

export async function startFiles(changed) {
  onChange = changed;
  seen = JSON.stringify((await ask("stamps")).stamps);
  const { files: found, ...facts } = await ask("files");
  adopt(found);
  editor.open(current());
  $("file").addEventListener("change", () => (editor.open(current()), showState()));
  $("save").addEventListener("click", save);
  addEventListener("keydown", (event) => {
    if (event.key === "s" && (event.ctrlKey || event.metaKey)) (event.preventDefault(), save());
  });
  addEventListener("beforeunload", (event) => files.some(edited) && event.preventDefault());
  addEventListener("focus", look);
  const watch = async () => (document.hidden || (await look()), setTimeout(watch, 1500));
  setTimeout(watch, 1500);
  return facts;
}
