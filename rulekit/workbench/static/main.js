import { $, html } from "./dom.js";
import { cursorLine, mark } from "./editor.js";
import { drawTree } from "./tree.js";

const state = { files: [], bundled: [], own: [], picked: [], shown: null, sentences: null, turn: 0 };
const file = () => state.files[$("file").selectedIndex];
const sources = () => Object.fromEntries(state.files.filter((f) => f.kind === "rules").map((f) => [f.name, f.source]));
const here = (place) => (place?.file === file().name ? place : null);
const option = (name) => html("option", {}, name);

async function ask(action, body = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${action}`, request).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (!answer) throw { error: "The workbench does not answer. Is it still running? Your edits are kept here." };
  if (answer.error) throw answer;
  return answer;
}

const reporting = (work) => async (event) => {
  try {
    await work(event);
  } catch (fault) {
    $("error").hidden = false;
    $("error").textContent = fault.line ? `${fault.file}:${fault.line}:${fault.column}: ${fault.error}` : fault.error ?? fault;
    mark(here(fault), "fault");
  }
};

function showTree() {
  const pick = (word) => {
    state.picked = state.picked.includes(word) ? state.picked.filter((w) => w !== word) : [...state.picked, word];
    showTree();
  };
  $("tree").replaceChildren(drawTree(state.shown.words, state.shown.bindings, state.picked, pick));
  $("draft").disabled = !state.picked.length || file().kind !== "rules";
  $("hint").textContent = ["Click the aspect, then the opinion word.", "Now the opinion word."][state.picked.length] ?? "";
}

function showAccount(rule, { miss, lines, opinions }) {
  const list = (items) => html("ul", {}, items.map((item) => html("li", {}, item)));
  const missed = miss && [html("h2", {}, `Why ${rule} misses`), html("code", {}, miss.clause), list(miss.reasons)];
  $("account").replaceChildren(...(missed ?? (rule ? [html("h2", {}, `${rule} matches`), list(lines)] : [])));
  mark(here(miss), "missed");
  const rows = opinions.map((o) =>
    html(
      "tr",
      {},
      [o.aspect, o.opinion].map((span) => html("td", {}, span?.text ?? "–")),
      html("td", { class: o.polarity }, o.polarity),
      html("td", {}, o.confidence.toFixed(2)),
      html("td", { class: "quiet" }, o.evidence.map((item) => item.name).join(", ")),
    ),
  );
  $("opinions").replaceChildren(rows.length ? html("table", {}, rows) : "No opinion.");
}

function tryText(text) {
  $("text").value = text;
  state.picked = [];
  refresh();
}

function hitLine({ id, sentence, words }) {
  const characters = Array.from(sentence); // offsets count code points
  const parts = [];
  let done = 0;
  for (const [name, [start, end]] of Object.entries(words).sort((a, b) => a[1][0] - b[1][0])) {
    parts.push(characters.slice(done, start).join(""));
    parts.push(html("mark", {}, characters.slice(Math.max(done, start), end).join(""), html("sub", {}, name)));
    done = end;
  }
  return html("li", { onclick: () => tryText(sentence) }, html("small", {}, `${id} `), parts, characters.slice(done).join(""));
}

function showHits({ matches, hits, counts, names }) {
  $("matches").textContent = `${matches.toLocaleString("en")} matches in ${state.sentences.toLocaleString("en")} sentences`;
  const counted = $("count").value;
  $("count").replaceChildren(option(""), ...names.map(option));
  $("count").value = counted;
  $("counting").hidden = false;
  $("counts").replaceChildren(...counts.map(([lemmas, count]) => html("span", {}, `${lemmas[0]} `, html("b", {}, `${count}`))));
  $("hits").replaceChildren(...hits.map(hitLine));
}

function showTests({ passed, failed }) {
  const summary = html("span", { class: failed.length ? "failed" : "" }, `Tests: ${passed} passed, ${failed.length} failed`);
  const reports = failed.map((test) => html("pre", { onclick: () => tryText(test.text) }, test.report));
  $("tests").replaceChildren(summary, ...reports);
}

async function update(wanted) {
  const turn = ++state.turn;
  const current = () => turn === state.turn;
  const { rules } = await ask("outline", { sources: sources() });
  if (!current()) return;
  $("error").hidden = true;
  state.own = rules;
  const own = rules.map((rule) => rule.id);
  const ids = [...new Set([...own, ...state.bundled])];
  const rule = [wanted, $("rule").value, ids[0]].find((id) => ids.includes(id)) ?? "";
  $("rule").replaceChildren(...ids.map(option));
  $("rule").value = rule;
  $("add-test").disabled = !rules.some((r) => r.id === rule && here(r));
  const shown = await ask("explain", { sources: sources(), text: $("text").value, rule });
  if (!current()) return;
  state.shown = shown;
  showTree();
  showAccount(rule, shown);
  if (state.sentences !== null && rule) {
    const hits = await ask("search", { sources: sources(), rule, count: [$("count").value] });
    if (!current()) return;
    showHits(hits);
  }
  const tests = await ask("test", { sources: sources() });
  if (current()) showTests(tests);
}

const refresh = reporting((wanted) => update(typeof wanted === "string" ? wanted : undefined));
let timer;
function refreshSoon() {
  state.turn++;
  clearTimeout(timer);
  timer = setTimeout(refresh, 200);
}

function setSource(source) {
  if ($("source").value !== source) $("source").value = source;
  file().source = source;
  $("saved").textContent = file().saved === source ? "" : "Not saved";
  mark();
}

const save = reporting(async () => {
  const saving = file();
  const { name, source } = saving;
  saving.stamp = (await ask("save", { name, source, stamp: saving.stamp })).stamp;
  saving.saved = source;
  $("saved").textContent = "Saved";
  await update();
});

const edit = (action, more) =>
  reporting(async () => {
    const answer = await ask(action, { sources: sources(), name: file().name, text: $("text").value, ...more() });
    setSource(answer.source);
    state.picked = [];
    await update(answer.rule);
  });

function followCursor() {
  const rule = state.own.filter((r) => here(r) && r.line <= cursorLine()).pop();
  if (rule && rule.id !== $("rule").value) refresh(rule.id);
}

const showChain = reporting(async () => {
  const term = $("term").value;
  const { rows } = await ask("chain", { term });
  if (term !== $("term").value) return;
  const shown = rows.map((row) =>
    html("p", {}, html("code", {}, row.chain.replace(/<(\S+)/g, "←$1—")), ` ${row.polarity ?? ""} ${row.aspect ?? ""}, seen ${row.count} times: `, html("q", {}, row.example ?? "")),
  );
  $("chain").replaceChildren(...(shown.length || !term ? shown : ["No lexicon given with --lexicon has a chain for it."]));
});

$("source").addEventListener("input", () => (setSource($("source").value), refreshSoon()));
for (const name of ["click", "keyup"]) $("source").addEventListener(name, followCursor);
$("text").addEventListener("input", () => ((state.picked = []), refreshSoon()));
$("file").addEventListener("change", () => (setSource(file().source), refresh()));
for (const id of ["rule", "count"]) $(id).addEventListener("change", refresh);
$("term").addEventListener("input", showChain);
$("save").addEventListener("click", save);
$("draft").addEventListener("click", edit("draft", () => ({ words: state.picked })));
$("add-test").addEventListener("click", edit("add_test", () => ({ rule: $("rule").value })));
addEventListener("keydown", (event) => {
  if (event.key === "s" && (event.ctrlKey || event.metaKey)) (event.preventDefault(), save());
});
addEventListener("beforeunload", (event) => {
  if (state.files.some((f) => f.source !== f.saved)) event.preventDefault();
});

reporting(async () => {
  Object.assign(state, await ask("files"));
  for (const each of state.files) each.saved = each.source;
  $("file").replaceChildren(...state.files.map((each) => option(each.name)));
  if (state.sentences === null) $("matches").textContent = "Start the workbench with a file of reviews to search it.";
  setSource(file().source);
  await update();
})();
