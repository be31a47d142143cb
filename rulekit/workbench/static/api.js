// Requests to the server. A refusal is thrown as a Fault.

export class Fault extends Error {
  constructor({ error, file, line, column }) {
    super(line ? `${file}:${line}:${column}: ${error}` : error);
  }
}

export async function ask(action, body = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${action}`, request).catch(() => null);
  if (!response) throw new Fault({ error: "The workbench does not answer. Is it still running? Your edits are kept here." });
  const answer = await response.json().catch(() => ({ error: `The request failed: ${response.statusText}.` }));
  if (answer.error) throw new Fault(answer);
  return answer;
}

// The place that a message starts with, as in "mine.yaml:8:23: ...".
export function placeOf(message) {
  const [, file, line, column] = message.match(/^(.+?):(\d+):(?:(\d+):)? /) ?? [];
  return file ? { file, line: Number(line), column: Number(column ?? 1) } : null;
}
