// The corpus: the rule's matches, and what the edits gain and lose.
// Each view takes `asking`, which throws once a newer edit has made its answer useless.

import { $, button, html, marked, number } from "./dom.js";
import { sign, statement } from "./findings.js";

const PAGE = 50;
const FEW = 5;
const LEAST_CHECKED = 200;
const MOST_CHECKED = 1000;
let open, sentences, guarded;

export const startCorpus = (given) => ({ open, sentences, guarded } = given);

function entry(review, id, spots, ...content) {
  const act = () => open({ review, id, spots });
  return html("li", { tabindex: 0, onclick: act, onkeydown: (event) => event.key === "Enter" && act() }, html("small", {}, `${id} `), content);
}

function hitLine({ review, id, offset, sentence, words }) {
  const parts = Object.entries(words).map(([label, [start, end]]) => ({ label, start, end }));
  return entry(review, id, parts.map(({ start }) => offset + start), marked(sentence, parts));
}

const more = (label, panel, work) => button(label, (event) => ((event.target.disabled = true), guarded(panel, work)));

export async function showMatches(asking, rule, start = 0) {
  const { matches, hits, counts, names } = await asking("search", { rule, count: [$("count").value], start });
  $("matches").textContent = `${rule}: ${number(matches, "match", "matches")} in ${number(sentences, "sentence")}`;
  const counted = $("count").value;
  $("count").replaceChildren(...["", ...names].map((name) => html("option", {}, name)));
  $("count").value = counted;
  $("counting").hidden = false;
  $("counts").replaceChildren(...counts.map(([lemmas, count]) => html("span", {}, `${lemmas[0]} `, html("b", {}, `${count}`))));
  $("hits")[start ? "append" : "replaceChildren"](...hits.map(hitLine));
  const shown = start + hits.length;
  const next = () => showMatches(asking, rule, shown);
  $("more-hits").replaceChildren(shown < matches ? more(`Show more (${(matches - shown).toLocaleString("en")} left)`, "search", next) : "");
}

export async function showSilent(asking, start = 0, until = start + LEAST_CHECKED) {
  const { items, done, total } = await asking("silent", { start });
  $("matches").textContent = "Reviews in which no rule finds an opinion";
  $("counting").hidden = true;
  $("counts").replaceChildren();
  $("hits")[start ? "append" : "replaceChildren"](...items.map(({ review, id, text }) => entry(review, id, [0], text)));
  const looked = html("small", {}, ` Looked at ${done.toLocaleString("en")} of ${number(total, "review")}.`);
  $("more-hits").replaceChildren(done < total ? more("Look further", "search", () => showSilent(asking, done)) : "", looked);
  $("search").classList.remove("stale");
  if (done < Math.min(total, until) && $("hits").children.length < FEW) await showSilent(asking, done, until);
}

function changeLine(change) {
  const { review, id, roles, text, offset } = change;
  return entry(review, id, roles.map(({ start }) => start), sign(change), statement(change), html("div", { class: "quiet" }, marked(text, roles, offset)));
}

export async function showChanges(asking) {
  const items = [];
  let drawn = PAGE;
  const draw = () => {
    // Losses are the fewer and the more surprising, so they come first.
    $("changes").replaceChildren(...items.toSorted((a, b) => a.gained - b.gained).slice(0, drawn).map(changeLine));
    $("more-changes").replaceChildren(items.length > drawn ? button("Show more", () => ((drawn += PAGE), draw())) : "");
  };
  const check = async (start, all) => {
    const { items: found, done, likely, total } = await asking("changes", { against: $("against").value, start });
    items.push(...found);
    const gained = items.filter((item) => item.gained).length;
    $("balance").textContent = total ? `${gained} gained, ${items.length - gained} lost` : "No change in the corpus";
    const goesOn = done < (all ? total : Math.min(total, Math.max(LEAST_CHECKED, Math.min(likely, MOST_CHECKED))));
    const touched = done < likely ? `the edits match ${likely.toLocaleString("en")}` : "these include all that the edits match";
    const checked = done < total ? `Checked ${done.toLocaleString("en")} of ${number(total, "review")}; ${touched}. ` : total ? `Checked all ${number(total, "review")}.` : "";
    $("checked").replaceChildren(checked, !goesOn && done < total ? more("Check the rest", "effects", () => check(done, true)) : "");
    draw();
    $("effects").classList.remove("stale");
    if (goesOn) await check(done, all);
  };
  await check(0, false);
}
