// Navigation, search and the keyboard.

const [search, nav, main] = ["search", "nav", "main"].map((id) => document.getElementById(id));
const home = anchor(h("a", h("span", "Overview")), "");

function navItem(entry) {
  const { item, findings, children = [] } = entry;
  entry.link = anchor(h("a.item", h("span", item.name || "(unknown name)"),
    findings.length > 0 && tag(String(findings.length), findings.some((f) => f.severity === "error") ? "error" : "warning"),
    item.unresolved && tag("?", "warning"), item.projection && tag("op", "mcp")), entry.id);
  entry.link.title = nameOf(entry);
  entry.element = h("li", entry.link, children.length > 0 && h("ul", children.map(navItem)));
  return entry.element;
}

const groups = [["Operations", operations], ["Commands", roots]].map(([title, list]) => ({ list, element: h("div", h("h2", title), h("ul", list.map(navItem))) }));
nav.append(home, ...groups.map((group) => group.element));

// wordsOf is all that a search looks at.
function wordsOf(entry) {
  const { item } = entry;
  return entry.words ??= [
    nameOf(entry), item.aliases, item.description, item.commands?.filter((path) => typeof path === "string"), Object.keys(item.input?.properties ?? {}),
    item.flags?.map((flag) => spellings(item, flag)), item.projection?.operation, item.projection?.options.map((o) => [o.key, o.spellings]),
    entry.findings.map((f) => f.code), item.unresolved && "unresolved",
  ].flat(Infinity).join(" ").toLowerCase();
}

const matches = (entry) => search.value.toLowerCase().split(/\s+/).every((word) => !word || wordsOf(entry).includes(word));
const current = () => [...entries.values()].find((entry) => entry.link.hash === location.hash);

function filter() {
  let found = 0;
  // A command stays as the context of those below it that match.
  const keep = (entry) => {
    const hit = matches(entry), below = (entry.children ?? []).filter(keep).length > 0;
    found += hit;
    entry.link.classList.toggle("context", !hit);
    entry.element.hidden = !hit && !below;
    return hit || below;
  };
  for (const group of groups) group.element.hidden = group.list.filter(keep).length === 0;
  document.getElementById("matches").textContent = search.value ? `${found} of ${entries.size} match` : "";
}

function show() {
  const entry = current(), selected = entry?.link ?? home;
  const view = !entry ? overview(matches, search.value !== "") : entry.children ? commandView(entry) : operationView(entry);
  main.replaceChildren(...h("div", view).childNodes);
  main.scrollTop = 0;
  // The list is one stop for Tab, and the arrows move within it.
  for (const a of nav.querySelectorAll("a")) {
    a.tabIndex = a === selected ? 0 : -1;
    a.ariaCurrent = a === selected ? "page" : null;
  }
  selected.scrollIntoView({ block: "nearest" });
}

function step(by) {
  const links = [home, ...[...entries.values()].filter(matches).map((entry) => entry.link)];
  const next = links[Math.max(0, links.indexOf(current()?.link ?? home)) + by];
  if (!next) return;
  history.replaceState(null, "", next.hash || "#"); // browsing with the arrows leaves no trail
  show();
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
    if (typing && !(current() && matches(current()))) step(1);
    main.focus();
  } else if (event.key === "Escape") {
    if (!reading) {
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
  filter();
  if (!current()) show();
});
document.getElementById("theme").addEventListener("click", () => {
  const theme = document.documentElement.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme === "dark" ? "light" : "dark";
});
addEventListener("hashchange", show);
filter();
show();
current()?.link.scrollIntoView({ block: "center" });
