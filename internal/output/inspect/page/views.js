"use strict";
// The views. In the data, an absent value is undefined and one that is not statically known is null.

// A number that a double would round keeps its digits.
const data = JSON.parse(document.getElementById("data").textContent,
  (_, v, context) => (Math.abs(v) > Number.MAX_SAFE_INTEGER && typeof v === "number" && context?.source ? JSON.rawJSON(context.source) : v));

// h makes an element from "tag.class". Strings become text nodes, so nothing in the data is ever markup.
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.className = classes.join(" ");
  for (const child of children.flat(Infinity)) {
    if (child) element.append(child);
  }
  return element;
}

// An entry is an operation, a prompt, a resource or a command. Its subject is what findings name, and its id is unique.
const entries = new Map();
function enter(subject, item, parent) {
  let id = subject;
  for (let n = 2; entries.has(id); n++) id = `${subject}/${n}`;
  const entry = { id, item, parent, findings: [], subject, kind: subject.split("/")[0] };
  entries.set(id, entry);
  return entry;
}
function enterCommand(command, parent) {
  const entry = enter("command/" + command.path, command, parent);
  entry.children = (command.commands ?? []).map((child) => enterCommand(child, entry));
  return entry;
}
const operations = data.operations.map((o) => enter("operation/" + o.name, o));
const prompts = data.prompts.map((p) => enter("prompt/" + p.name, p));
const resources = data.resources.map((r) => enter("resource/" + (r.uri ?? ""), r));
const size = (command) => (command.commands ?? []).reduce((n, child) => n + size(child), 1);
const roots = data.commands.sort((a, b) => size(b) - size(a)).map((c) => enterCommand(c));
const bySubject = Map.groupBy(entries.values(), (entry) => entry.subject);
for (const finding of data.findings) {
  for (const entry of finding.about.flatMap((subject) => bySubject.get(subject) ?? [])) entry.findings.push(finding);
}

const where = (at) => `${at.file}:${at.line}`;
const nameOf = (entry) => entry.item.path || entry.item.uri || entry.item.name || "(unknown name)";
const projects = (command, o) => command.projection?.operation === o.name && where(command.projection.operation_at) === where(o);
const projectionsOf = (o) => (o.commands ?? []).flatMap((path) => bySubject.get("command/" + path)).filter((c) => projects(c.item, o));
const operationOf = (command) => (bySubject.get("operation/" + command.projection.operation) ?? []).find((o) => projects(command, o.item));

const anchor = (element, id) => Object.assign(element, { href: "#" + encodeURIComponent(id).replaceAll("%2F", "/") });
const link = (entry, text = nameOf(entry)) => anchor(h("a", h("code", text)), entry.id);
const tag = (text, tone = "plain") => h("span.tag." + tone, text);
const row = (...children) => h("div.row", children);
const value = (v) => h("code.value", JSON.stringify(v));
const place = (at) => h("code.faint", where(at));
const unknown = (what) => h("i.faint", what + " not statically known");
const prose = (text) => (text === null ? unknown("description") : text && h("div.prose", text));
const section = (title, ...children) => children.flat(Infinity).some(Boolean) && [h("h2", title), children];
const table = (heads, rows) => rows.length > 0 &&
  h("table", h("thead", h("tr", heads.map((head) => h("th", head)))), h("tbody", rows.map((cells) => h("tr", cells.map((cell) => h("td", cell))))));
const block = (text, what) => (text === null ? unknown(what) : text && h("pre", text.replace(/^\s*\n/, "").trimEnd()));
const fallback = (v) => v !== undefined && (v === null ? unknown("default") : h("span", h("span.faint", "default "), value(v)));

function findingNote(finding, links) {
  return h("div.note." + finding.severity,
    h("b", finding.code, " "), finding.message,
    row(place(finding), links && finding.about.slice(0, 5).map((subject) => entries.has(subject) && link(entries.get(subject)))),
    (finding.related ?? []).map((related) => h("div.faint", related.message, " ", place(related))));
}

const unresolvedNote = (u, entry) => h("div.note.warning", h("b", "Unresolved "), entry && [link(entry), ": "], u.why, " ", place(u));
const notes = (entry) => [entry.findings.map((f) => findingNote(f)), (entry.item.unresolved ?? []).map((u) => unresolvedNote(u))];

function hints(o) {
  const a = o.annotations ?? {};
  return [
    a.readOnlyHint && tag("read-only"), !a.readOnlyHint && a.destructiveHint && tag("destructive", "error"),
    a.idempotentHint && tag("idempotent"), a.openWorldHint && tag("open world"),
  ];
}

function typeOf(s) {
  if (s === false) return "never";
  if (typeof s?.$ref === "string") return s.$ref.split("/").pop();
  const union = s?.anyOf ?? s?.oneOf;
  if (!s?.type && Array.isArray(union)) return union.map(typeOf).join(" | ");
  const one = (type) => {
    if (type === "array" && s.items) return /\|/.test(typeOf(s.items)) ? `(${typeOf(s.items)})[]` : typeOf(s.items) + "[]";
    return type === "object" && s.additionalProperties?.type ? `map of ${typeOf(s.additionalProperties)}` : String(type);
  };
  return [s?.type ?? "any"].flat().sort((a, b) => (a === "null") - (b === "null")).map(one).join(" | ");
}

const limits = ["const", "format", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "minItems", "maxItems", "uniqueItems"];
function constraints(s) {
  if (!s || typeof s !== "object") return [];
  return [
    Array.isArray(s.enum) && [h("span.faint", "one of"), s.enum.map(value)],
    limits.filter((key) => key in s).map((key) => h("span", h("span.faint", key + " "), value(s[key]))),
    constraints(s.items),
  ];
}

// propertyRows lists an object's properties, the required ones first, each followed by its own.
function propertyRows(s, depth = 0) {
  const required = (key) => Array.isArray(s.required) && s.required.includes(key);
  return Object.entries(s?.properties ?? {}).sort(([a], [b]) => required(b) - required(a)).flatMap(([key, p]) => [
    [
      h("code.name", depth > 0 && h("span.faint", "  ".repeat(depth - 1) + "└ "), key), h("code.type", typeOf(p)), required(key) && tag("required"),
      [typeof p?.description === "string" && prose(p.description), row(constraints(p), p?.default !== undefined && h("span", h("span.faint", "default "), value(p.default)))],
    ],
    ...propertyRows(p?.items ?? p, depth + 1),
  ]);
}

function schemaView(s) {
  if (s === null) return unknown("schema");
  return [
    table(["Key", "Type", "", "Description"], propertyRows(s)) || h("p.faint", typeOf(s), ", with no listed properties"),
    h("details", h("summary", "JSON Schema"), h("pre", JSON.stringify(s, null, 2))),
  ];
}

function usage(command) {
  const word = (o) => {
    const text = o.positional ? o.spellings[0] : o.spellings[0] + (o.type === "boolean" && !o.parsed ? "" : " …");
    return (o.required ? text : `[${text}]`) + (o.repeated ? "..." : "");
  };
  const options = command.projection.options;
  return [command.path, ...options.filter((o) => !o.positional).map(word), ...options.filter((o) => o.positional).map(word)].join(" ");
}

function projectionView(command, title) {
  const p = command.projection;
  const optionRow = (o, i) => [
    h("code.name", o.key), h("code.spelling", o.spellings.join(", ")), h("code.type", o.type + (o.repeated ? "[]" : "")),
    row(o.positional && tag(`positional ${i + 1}`, "cli"), o.required && tag("required"), o.relaxed && tag("relaxed", "warning"),
      o.inherited && tag("inherited"), o.parsed && tag("parsed"), o.split && h("span", h("span.faint", "split on "), value(o.split)),
      o.choices && [h("span.faint", "one of"), o.choices.map(value)], fallback(o.default), o.env && h("code.value", "$" + o.env)),
  ];
  return h("div.card",
    row(title, p.map_input ? tag("maps input", "cli") : tag("input as given"), p.confirm && tag("confirms", "warning"), p.exit_code && tag("sets exit status", "cli"), place(p)),
    h("pre.usage", usage(command)),
    table(["Key", "Option", "Type", ""], [
      ...p.options.map(optionRow),
      ...(p.automatic ?? []).map((f) => ["", h("code.spelling", "--" + f.name), h("code.type", "boolean"), row(tag("built in"), h("span.faint", f.usage))]),
    ]));
}

const aliases = (command) => command.aliases && [h("span.faint", "also"), command.aliases.map((alias) => h("code.value", alias))];

function operationView(entry) {
  const o = entry.item, title = o.title ?? o.annotations?.title;
  return [
    h("h1", nameOf(entry)),
    row(o.surfaces.map((surface) => tag(surface.toUpperCase(), surface)), hints(o), tag(o.library), tag(o.tokens + " tokens"), place(o)),
    h("p", typeof title === "string" && h("b", title), prose(o.description)),
    notes(entry),
    section("Command line", projectionsOf(o).map((c) => projectionView(c.item, [link(c), aliases(c.item)]))),
    section("Input", schemaView(o.input)),
    section("_meta", o.meta !== undefined && block(o.meta && JSON.stringify(o.meta, null, 2), "_meta")),
    section("Result", o.output !== undefined && schemaView(o.output)),
    section("Errors", table(["Code", "Exit status", "Message"], (o.errors ?? []).map((e) => [h("code.name", e.code), String(e.exit), e.message])) ||
      h("p.faint", "It declares no errors.")),
  ];
}

function primitiveView(entry) {
  const p = entry.item;
  return [
    h("h1", nameOf(entry)),
    row(tag(entry.kind + (p.template ? " template" : ""), "mcp"), p.uri && h("code", p.name), p.mime_type && tag(p.mime_type), tag(p.library), place(p)),
    h("p", p.title && h("b", p.title), prose(p.description)),
    notes(entry),
    section("Arguments", table(["Name", "", "Description"], (p.arguments ?? []).map((a) => [h("code.name", a.name), a.required && tag("required"), prose(a.description)]))),
  ];
}

function spellings(command, flag) {
  const dashed = (name) => (command.one_dash ? "-" : "--") + name;
  return [flag.letter ? "-" + flag.name : dashed(flag.name), ...(flag.aliases ?? []).map(dashed), ...(flag.short ? ["-" + flag.short] : [])];
}

// inheritedBy lists the flags that each ancestor passes down, without those that a nearer command overrides.
function inheritedBy(entry) {
  const taken = new Set((entry.item.flags ?? []).map((f) => f.name)), levels = [];
  for (const o of entry.item.projection?.options ?? []) {
    if (!o.inherited) taken.add(o.spellings[0].replace(/^--/, ""));
  }
  for (let above = entry.parent; above; above = above.parent) {
    const flags = (above.item.flags ?? []).filter((f) => f.persistent && !taken.has(f.name));
    for (const f of flags) taken.add(f.name);
    if (flags.length > 0) levels.push({ above, flags });
  }
  return levels;
}

const standing = (item) => [item.hidden && tag("hidden"), item.deprecated && [tag("deprecated", "warning"), h("span.faint", item.deprecated)]];
const groupWords = { exclusive: "at most one of", together: "all or none of", one_required: "at least one of" };

function arity(args) {
  const count = args.max === undefined ? `${args.min} or more` : args.max === 0 ? "none" : args.max === args.min ? String(args.min) : `${args.min} to ${args.max}`;
  return row(h("span", count + (args.except ? ", but not " + args.except.join(", ") : "")),
    args.choices && [h("span.faint", "one of"), args.choices.map(value)], args.partial && tag("checked further"));
}

const flagTable = (command, flags) => table(["Name", "Type", "Description"], flags.map((f) => [
  Object.assign(h("code.spelling", flags === command.arguments ? `<${f.name}>` : spellings(command, f).join(", ")), { title: where(f) }), h("code.type", f.type ?? "?"),
  [prose(f.usage), row(f.required && tag("required"), f.repeated && tag("repeats"), f.persistent && tag("persistent"), f.builtin && tag("built in"), standing(f),
    f.choices && [h("span.faint", "one of"), f.choices.map(value)], fallback(f.default), f.implied && [h("span.faint", "alone"), value(f.implied)],
    f.env?.map((name) => h("code.value", "$" + name)))],
]));

const commandTable = (list) => table(["Command", "Subcommands", "Flags", "Description"], list.map((entry) => {
  const c = entry.item, figure = (n) => n > 0 && h("span.faint", String(n));
  return [link(entry), figure(size(c) - 1), figure((c.flags?.length ?? 0) + (c.projection?.options.length ?? 0)), prose(c.description)];
}));

function commandView(entry) {
  const c = entry.item, operation = c.projection && operationOf(c);
  return [
    h("h1", nameOf(entry)),
    row(tag(c.library, "cli"), aliases(c), standing(c), c.runs === undefined && entry.children.length > 0 && tag("group"), c.raw_args && tag("parses no flags"),
      c.unknown_flags && tag("accepts unknown flags"), c.flags_first && tag("flags first"), place(c)),
    h("p", prose(c.description)),
    c.help && c.help !== c.description && h("p", prose(c.help.trim())),
    c.usage && !c.projection && h("pre.usage", c.usage),
    notes(entry),
    section("Projects", c.projection && projectionView(c, operation ? link(operation) : h("code", c.projection.operation))),
    section("Arguments", c.args && arity(c.args), flagTable(c, c.arguments ?? [])),
    section("Flags", flagTable(c, c.flags ?? []), (c.groups ?? []).map((g) => row(h("span.faint", groupWords[g.rule]), g.flags.map((name) => h("code.spelling", spellings(c, { name })))))),
    section("Inherited flags", inheritedBy(entry).map(({ above, flags }) => h("details", h("summary", `${flags.length} from ${nameOf(above)}`), flagTable(above.item, flags)))),
    section("Examples", block(c.example, "examples")),
    section("Commands", commandTable(entry.children)),
  ];
}

// results shows what a search has found, the best first.
function results(found) {
  const summary = (item) => item.annotations?.title ?? item.description;
  return [
    h("h1", "Search"),
    table(["Name", "Kind", "Description"], found.map((entry) => [link(entry), h("span.faint", entry.kind), summary(entry.item)?.split?.("\n")[0]])) || h("p.faint", "No matches"),
  ];
}

function overview() {
  const count = (n, noun, tone) => h("div." + (n > 0 && tone || "plain"), h("b", String(n)), noun + (n === 1 || noun === "unresolved" ? "" : "s"));
  const none = () => h("span.faint", "–");
  const matrix = operations.map((entry) => {
    const o = entry.item, commands = projectionsOf(o), summary = o.annotations?.title ?? o.description;
    return [
      link(entry), o.surfaces.includes("mcp") ? tag("tool", "mcp") : none(), commands.length > 0 ? commands.map((c) => h("div", link(c))) : none(),
      row(typeof summary === "string" && h("span", summary.split("\n")[0]), hints(o)),
    ];
  });
  return [
    h("h1", "Overview"),
    data.incomplete && h("div.note.error.prose", h("b", "Incomplete "), data.incomplete),
    h("div.counts", count(data.counts.operations, "operation"), prompts.length > 0 && count(prompts.length, "prompt"),
      resources.length > 0 && count(resources.length, "resource"), count(data.counts.commands, "command"), count(data.counts.flags, "flag"),
      count(data.findings.length, "finding", "error"), count(data.counts.unresolved, "unresolved", "warning")),
    section("Findings", data.findings.map((f) => findingNote(f, true))),
    section("Unresolved", data.unresolved.map((u) => unresolvedNote(u)),
      [...entries.values()].map((entry) => (entry.item.unresolved ?? []).map((u) => unresolvedNote(u, entry)))),
    section("Operations and their surfaces", table(["Operation", "MCP", "Command line", ""], matrix)),
    section("Prompts", table(["Prompt", "Arguments", "Description"], prompts.map((entry) => [
      link(entry), row((entry.item.arguments ?? []).map((a) => h("code.value", a.required ? a.name : `[${a.name}]`))), prose(entry.item.description),
    ]))),
    section("Resources", table(["URI", "Name", "Description"], resources.map((entry) => [
      [link(entry), entry.item.template && tag("template")], entry.item.name, prose(entry.item.description),
    ]))),
    // The top two levels are enough to find one's way.
    section("Commands", commandTable([...entries.values()].filter((entry) => entry.children && !entry.parent?.parent))),
  ];
}
