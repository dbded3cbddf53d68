// What a search finds, and in which order.

// flagsOf lists every way to type a flag of a command: its own, and those that it inherits.
function flagsOf(entry) {
  const { item } = entry;
  if (entry.kind !== "command") return { own: [], inherited: [] };
  return entry.flags ??= {
    own: [[...(item.flags ?? []), ...(item.projection?.automatic ?? [])].map((flag) => spellings(item, flag)), (item.projection?.options ?? []).map((o) => o.spellings)].flat(Infinity),
    inherited: inheritedBy(entry).flatMap(({ above, flags }) => flags.flatMap((flag) => spellings(above.item, flag))),
  };
}

const keysOf = (s) => Object.entries(s?.properties ?? {}).map(([key, p]) => [key, keysOf(p?.items ?? p)]);

// wordsOf is all the text that a search looks at.
function wordsOf(entry) {
  const { item } = entry;
  return entry.words ??= [
    nameOf(entry), item.name, item.aliases, item.title, item.annotations?.title, item.description, item.commands?.filter((path) => typeof path === "string"),
    keysOf(item.input), keysOf(item.output), item.errors?.map((e) => e.code), item.arguments?.map((a) => a.name),
    flagsOf(entry).own, item.flags?.map((flag) => flag.env), item.projection?.operation, item.projection?.options.map((o) => [o.key, o.env]),
    entry.findings.map((f) => f.code), item.unresolved && "unresolved",
  ].flat(Infinity).filter((word) => typeof word === "string").join(" ").toLowerCase();
}

// types tells if a word is a flag, or its beginning. A shorthand counts only whole and in its own case.
const types = (word, flags) => flags.some((flag) => (/^-[^-]$/.test(word) ? flag === word : flag.startsWith(word)));

// rank is 0 for an entry that does not match the query, and otherwise the greater the better it does.
function rank(entry, query) {
  const words = query.split(/\s+/).filter(Boolean), { own, inherited } = flagsOf(entry);
  const flags = words.filter((word) => word.startsWith("-")), texts = words.filter((word) => !word.startsWith("-")).map((word) => word.toLowerCase());
  if (!flags.every((word) => types(word, own) || types(word, inherited)) || !texts.every((word) => wordsOf(entry).includes(word))) return 0;
  const wanted = texts.join(" "), full = nameOf(entry).toLowerCase(), name = (entry.item.name ?? "").toLowerCase();
  const tests = [
    full === wanted, entry.parent && full.slice(full.indexOf(" ") + 1) === wanted, name === wanted || full.endsWith(" " + wanted),
    entry.item.aliases?.includes(wanted), name.startsWith(wanted), texts.every((word) => full.includes(word)),
    flags.every((word) => own.includes(word)), flags.every((word) => types(word, own)),
  ];
  return tests.reduce((n, passed) => 2 * n + (passed ? 1 : 0), 1);
}
