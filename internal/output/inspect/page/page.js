// Navigation and the keyboard.

const [search, nav, main] = ["search", "nav", "main"].map((id) => document.getElementById(id));
const home = anchor(h("a", h("span", "Overview")), "");
const nothing = h("p.faint.nothing", "No matches");
const pageTitle = document.title;

function navItem(entry) {
  const { item, findings, children = [] } = entry;
  entry.link = anchor(h("a.item", h("span", item.name || nameOf(entry)),
    findings.length > 0 && tag(String(findings.length), findings.some((f) => f.severity === "error") ? "error" : "warning"),
    item.unresolved && tag("?", "warning"), item.projection && tag("op", "mcp")), entry.id);
  entry.link.title = nameOf(entry);
  entry.element = h("li", entry.link, children.length > 0 && h("ul", children.map(navItem)));
  return entry.element;
}

const groups = [["Operations", operations], ["Prompts", prompts], ["Resources", resources], ["Commands", roots]]
  .map(([title, list]) => ({ list, element: h("div", h("h2", title), h("ul", list.map(navItem))) }));
nav.append(home, nothing, ...groups.map((group) => group.element));

const byHash = new Map([...entries.values()].map((entry) => [entry.link.hash, entry]));
const current = () => byHash.get(location.hash);
const matches = (entry) => entry.rank > 0;
const ranked = () => [...entries.values()].filter(matches).sort((a, b) => b.rank - a.rank);

function filter() {
  for (const entry of entries.values()) entry.rank = search.value.trim() ? rank(entry, search.value) : 1;
  // A command stays as the context of those below it that match.
  const keep = (entry) => {
    const hit = matches(entry), below = (entry.children ?? []).filter(keep).length > 0;
    entry.link.classList.toggle("context", !hit);
    entry.element.hidden = !hit && !below;
    return hit || below;
  };
  for (const group of groups) group.element.hidden = group.list.filter(keep).length === 0;
  const found = ranked().length;
  nothing.hidden = found > 0 || !search.value;
  document.getElementById("matches").textContent = search.value ? `${found} of ${entries.size} match` : "";
}

const views = { operation: operationView, command: commandView, prompt: primitiveView, resource: primitiveView };

function address() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1);
  }
}

function show() {
  const entry = current(), selected = entry?.link ?? home;
  const view = entry ? views[entry.kind](entry) : search.value.trim() ? results(ranked()) : overview();
  const missing = !entry && address() && h("div.note.warning", h("b", "Not found "), "This page has no ", h("code", address()), ".");
  main.replaceChildren(...h("div", missing, view).childNodes);
  main.scrollTop = 0;
  document.title = entry ? `${nameOf(entry)} · ${pageTitle}` : pageTitle;
  // The list is one stop for Tab, and the arrows move within it.
  for (const a of nav.querySelectorAll("a")) {
    a.tabIndex = a === selected ? 0 : -1;
    a.ariaCurrent = a === selected ? "page" : null;
  }
  selected.scrollIntoView({ block: "nearest" });
}

// browsing is set while the arrows move through the list, all of which is one step of the history.
let browsing = false;

function go(link) {
  if (link.hash !== location.hash) history[browsing ? "replaceState" : "pushState"](null, "", link.hash || "#");
  show();
}

function step(by) {
  const links = [home, ...[...entries.values()].filter(matches).map((entry) => entry.link)];
  const next = links[Math.max(0, links.indexOf(current()?.link ?? home)) + by];
  if (!next) return;
  go(next);
  browsing = true;
  if (document.activeElement !== search) next.focus();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const typing = event.target === search, reading = main.contains(event.target);
  if (event.key === "/" && !typing) {
    search.focus();
    search.select();
  } else if ((event.key === "ArrowDown" || event.key === "ArrowUp") && !reading) {
    step(event.key === "ArrowDown" ? 1 : -1);
  } else if (event.key === "Enter" && (typing || event.target.ariaCurrent)) {
    if (typing && !browsing && search.value.trim()) {
      if (ranked().length === 0) return;
      go(ranked()[0].link);
    }
    browsing = false;
    main.focus();
  } else if (event.key === "Escape") {
    if (!reading || current()?.element.hidden) {
      search.value = "";
      filter();
      show();
    }
    (current()?.link ?? home).focus();
  } else {
    return;
  }
  event.preventDefault();
});

search.addEventListener("input", () => {
  browsing = false;
  filter();
  if (!current()) show();
});
document.getElementById("theme").addEventListener("click", () => {
  const theme = document.documentElement.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme === "dark" ? "light" : "dark";
});
addEventListener("hashchange", () => {
  browsing = false;
  show();
});
filter();
show();
current()?.link.scrollIntoView({ block: "center" });
