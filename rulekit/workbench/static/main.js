// Ties the editor to the views: any change asks the server again, and only the last answer counts.

import { ask, Fault, placeOf } from "./api.js";
import { showChanges, showMatches, showSilent, startCorpus } from "./corpus.js";
import { $, html } from "./dom.js";
import * as editor from "./editor.js";
import * as files from "./files.js";
import * as sentence from "./sentence.js";

const OUTDATED = Symbol("outdated");
const PANELS = ["sentence", "search", "tests", "effects"];
const state = { own: [], corpus: false, turn: 0, follow: true, marks: [], asked: {} };
let timer;

function addMarks(marks) {
  state.marks = [...state.marks, ...marks];
  editor.mark(state.marks);
}

function visit(place) {
  files.choose(place.file);
  editor.goTo(place);
  editor.mark(state.marks);
}

function message(text, look) {
  const place = placeOf(text);
  if (place) addMarks([{ ...place, kind: look }]);
  return html("p", { class: look, onclick: () => place && (visit(place), $("source").focus()) }, text);
}

// A panel that fails shows the reason in the place of its results.
async function guarded(panel, work) {
  const problem = $(panel).querySelector(".problem");
  try {
    await work();
    problem.replaceChildren();
    $(panel).classList.remove("stale", "failed");
    return true;
  } catch (fault) {
    if (fault === OUTDATED) return false;
    if (!(fault instanceof Fault)) throw fault;
    problem.replaceChildren(message(fault.message, "fault"));
    $(panel).classList.replace("stale", "failed") || $(panel).classList.add("failed");
    return false;
  }
}

// Draw a panel, unless it already shows, or is working out, the answer to the same question.
async function view(panel, question, work) {
  const sources = files.sources();
  const key = JSON.stringify([sources, question]);
  if (state.asked[panel]?.key === key) return;
  const mine = (state.asked[panel] = { key });
  const asking = async (action, body) => {
    const answer = await ask(action, { sources, ...body }).catch((fault) => fault);
    if (state.asked[panel] !== mine) throw OUTDATED;
    if (answer instanceof Error) throw answer;
    return answer;
  };
  $(panel).classList.add("stale");
  if (!(await guarded(panel, () => work(asking))) && state.asked[panel] === mine) delete state.asked[panel];
}

const underCursor = () =>
  state.own.filter((rule) => rule.file === files.current().name && rule.line <= editor.cursorLine()).sort((a, b) => a.line - b.line).pop();

function showRules({ rules, bundled, warnings }) {
  state.own = rules;
  const own = rules.map((rule) => rule.id);
  const followed = state.follow ? underCursor()?.id : null;
  const gone = ![...own, ...bundled].includes($("rule").value) && (state.follow || $("rule").value);
  const chosen = followed ?? (gone ? (own[0] ?? "") : $("rule").value);
  const group = (label, ids) => (ids.length ? html("optgroup", { label }, ids.map((id) => html("option", {}, id))) : "");
  $("rule").replaceChildren(html("option", { value: "" }, "none"), group("Yours", own), group("Bundled", bundled));
  $("rule").value = chosen;
  $("add-test").disabled = !own.includes(chosen);
  $("welcome").hidden = Boolean(own.length) || files.current().kind !== "rules";
  $("warnings").replaceChildren(...warnings.map((text) => message(text, "warning")));
  state.follow = false;
  return chosen;
}

function showTests({ passed, failed, doubted }) {
  const open = (test) => () => (($("rule").value = test.rule), sentence.setSentence(test.text), refresh());
  const reports = (tests) => tests.map((test) => html("pre", { onclick: open(test) }, test.report));
  const doubt = doubted.length ? [html("div", { class: "quiet" }, "These pass, but extract, with its models, disagrees:"), ...reports(doubted)] : [];
  const summary = passed + failed.length ? `Tests: ${passed} passed, ${failed.length} failed` : "No tests yet";
  $("outcomes").replaceChildren(html("span", { id: "tally", class: failed.length ? "negative" : "" }, summary), ...reports(failed), ...doubt);
}

function outdate() {
  state.asked = {};
  for (const panel of PANELS) $(panel).classList.add("stale");
}

// Check the files and choose the rule. Returns whether they are sound, or null if overtaken.
async function settle() {
  clearTimeout(timer);
  const turn = ++state.turn;
  const outline = await ask("outline", { sources: files.sources() }).catch((fault) => fault);
  if (turn !== state.turn) return null;
  const faulty = outline instanceof Fault;
  state.marks = [];
  editor.mark();
  $("error").replaceChildren(faulty ? message(outline.message, "fault") : "");
  $("paused").hidden = !faulty;
  if (faulty) {
    outdate();
    $("warnings").replaceChildren();
    $("add-test").disabled = true;
  } else {
    showRules(outline);
  }
  return !faulty;
}

async function refresh() {
  if (!(await settle())) return;
  const [turn, rule] = [state.turn, $("rule").value];
  const steps = [
    () =>
      view("sentence", turn, async (asking) => {
        const shown = await asking("explain", { ...sentence.subject(), rule });
        if (turn !== state.turn) throw OUTDATED;
        sentence.showSentence(rule, shown);
        if (shown.miss) addMarks([{ ...shown.miss, kind: "missed" }]);
      }),
    () => state.corpus && rule && view("search", [rule, $("count").value], (asking) => showMatches(asking, rule)),
    () => view("tests", null, async (asking) => showTests(await asking("test"))),
    () => state.corpus && view("effects", $("against").value, showChanges),
    () => state.corpus && !rule && view("search", null, showSilent),
  ];
  for (const step of steps) if (turn === state.turn) await step();
}

function refreshSoon() {
  state.turn++;
  clearTimeout(timer);
  timer = setTimeout(refresh, 200);
}

function edited() {
  state.follow = true;
  outdate();
  files.showState();
  refreshSoon();
}

// The server writes into a rule file. Typing that is not yet checked counts, and is never lost.
const writing = (action, details) => async () => {
  if (document.body.classList.contains("writing")) return;
  document.body.classList.add("writing");
  files.notify("writing");
  let sound = null;
  while (sound === null) sound = await settle();
  if (sound) await write(action, details);
  document.body.classList.remove("writing");
  await refresh();
};

async function write(action, details) {
  const sources = files.sources();
  const { name, ...body } = details();
  try {
    const answer = await ask(action, { sources, ...sentence.subject(), ...body });
    if (JSON.stringify(sources) !== JSON.stringify(files.sources())) throw new Fault({ error: "The file changed meanwhile. Try again." });
    files.replace(name, answer.source);
    sentence.clearPicks();
    $("source").focus({ preventScroll: true });
    if (answer.rule) state.follow = true;
  } catch (fault) {
    files.notify("writing", fault.message);
  }
}

const draft = writing("draft", () => {
  const { name } = files.ruleFile();
  return { name, file: name, picks: sentence.picks(), says: { polarity: $("polarity").value, kind: $("kind").value } };
});

const addTest = writing("add_test", () => {
  const rule = $("rule").value;
  return { name: state.own.find(({ id }) => id === rule)?.file, rule, words: sentence.wordsInFocus() };
});

function followCursor() {
  const rule = underCursor();
  if (rule && rule.id !== $("rule").value) ((state.follow = true), refreshSoon());
}

function ruleChosen() {
  const rule = state.own.find(({ id }) => id === $("rule").value);
  state.follow = false;
  if (rule) visit(rule);
  refresh();
}

async function showChain() {
  const term = $("term").value;
  const { rows } = await ask("chain", { term });
  if (term !== $("term").value) return;
  const shown = rows.map((row) =>
    html("p", {}, html("code", {}, row.chain.replace(/<(\S+)/g, "←$1—")), ` ${row.polarity ?? ""} ${row.aspect ?? ""}, seen ${row.count} times: `, html("q", {}, row.example ?? "")),
  );
  $("chain").replaceChildren(...(shown.length || !term ? shown : ["No lexicon given with --lexicon has a chain for it."]));
}

function openReview(place) {
  sentence.setSentence(null, place);
  $("sentence").scrollIntoView({ block: "nearest" });
  refresh();
}

async function start() {
  editor.startEditor(edited);
  const { sentences, lang } = await files.startFiles(() => (outdate(), refresh()));
  state.corpus = sentences !== null;
  startCorpus({ sentences, guarded, open: openReview });
  $("search").hidden = $("effects").hidden = !state.corpus;
  $("no-corpus").hidden = state.corpus;
  $("learned").hidden = !files.hasChains();
  await settle();
  const example = state.own.find(({ id }) => id === $("rule").value)?.example;
  if (example || lang !== "en") sentence.setSentence(example ?? "");
  for (const name of ["click", "keyup"]) $("source").addEventListener(name, followCursor);
  $("text").addEventListener("input", () => (sentence.setSentence(null), refreshSoon()));
  $("file").addEventListener("change", () => ((state.follow = true), refresh()));
  $("rule").addEventListener("change", ruleChosen);
  for (const id of ["count", "against"]) $(id).addEventListener("change", refresh);
  $("term").addEventListener("input", () => guarded("learned", showChain));
  $("draft").addEventListener("click", draft);
  $("unpick").addEventListener("click", sentence.clearPicks);
  $("add-test").addEventListener("click", addTest);
  addEventListener("resize", () => sentence.showTree());
  await refresh();
}

start().catch((fault) => $("error").replaceChildren(html("p", { class: "fault" }, fault.message)));
