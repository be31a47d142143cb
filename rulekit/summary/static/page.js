// Opening the page, and drawing it again when a filter changes.

function refresh() {
  const main = document.querySelector("main"), focused = main.contains(document.activeElement) && document.activeElement.ariaLabel;
  main.replaceChildren(...sections(summarise(filtered())).filter(Boolean));
  main.removeAttribute("aria-busy");
  if (focused) [...main.querySelectorAll("#changes [aria-label]")].find(control => control.ariaLabel === focused)?.focus();
}

async function unpack(text) {
  const packed = atob(text), bytes = new Uint8Array(packed.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = packed.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  Object.assign(document.getElementById("theme"), {textContent: dark ? "Light" : "Dark", onclick: () => setTheme(!dark)});
}

async function start() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)"), holder = document.getElementById("data");
  setTheme(prefersDark.matches);
  prefersDark.onchange = () => setTheme(prefersDark.matches);
  data = holder.type === "application/json" ? JSON.parse(holder.textContent) : await unpack(holder.textContent);
  buildFilters(document.getElementById("filters"), refresh);
  document.getElementById("print").onclick = () => print();
  document.querySelector("dialog").onclick = event => event.target.localName === "dialog" && event.target.close();
  for (const name of ["beforeprint", "afterprint"]) addEventListener(name, () => { printing = name === "beforeprint"; refresh(); });
  refresh();
}

start();
