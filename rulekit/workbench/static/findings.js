// Opinions and comparisons, each word with its role.

import { html } from "./dom.js";

export const sign = ({ gained }) => html("b", { class: gained ? "gained" : "lost" }, gained ? "+ " : "− ");

export function statement({ roles, verdict, notes }) {
  const words = roles.flatMap(({ role, text }) => [html("span", { class: "role" }, html("small", {}, role), ` ${text}`), " "]);
  return html("span", {}, words, html("span", { class: verdict }, verdict), html("small", {}, ` ${notes.join(", ")}`));
}

export function findingList(findings) {
  const item = (finding) => {
    const grounds = finding.reason ?? `${finding.confidence.toFixed(2)}: ${finding.evidence.join(", ")}`;
    return html("li", {}, "gained" in finding ? sign(finding) : [], statement(finding), html("small", { class: "grounds" }, ` ${grounds}`));
  };
  return html("ul", { class: "findings" }, findings.map(item));
}
