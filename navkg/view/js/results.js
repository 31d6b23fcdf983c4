// The list of notes, narrowed by words and filters.

const RESULTS_AT_ONCE = 40;
const CHOICES_AT_ONCE = 10;
const STATES = {
  live: ["Live", (note) => note.live],
  broken: ["Broken", (note) => note.broken],
  changed: ["Doubted", isDoubted],
  stale: ["Not confirmed lately", (note) => note.stale],
  anchored: ["Anchored to code", (note) => note.anchors.length > 0],
  closed: ["Resolved or closed", (note) => !note.live],
};
const FILTERS = {
  type: {
    label: "Type",
    valuesOf: (note) => (note.kind === "memory" ? ["memory", note.family] : [note.family]),
    name: familyName,
  },
  state: {
    label: "State",
    valuesOf: (note) => Object.keys(STATES).filter((key) => STATES[key][1](note)),
    name: (key) => STATES[key]?.[0] ?? key,
  },
  status: {
    label: "Status",
    valuesOf: (note) => (note.status ? [note.status] : []),
    name: (key) => capitalised(spaced(key)),
  },
  concept: { label: "Concept", valuesOf: (note) => note.concepts.map((concept) => concept.id), name: (key) => key },
};
const ORDERS = { pressing: pressingFirst, newest: newestFirst, confidence: (a, b) => (b.confidence ?? 0) - (a.confidence ?? 0) };

function resultsPage({ options }) {
  const query = options.q?.trim() ?? "";
  const { hits: all = nodes, terms = new Set(), isUnfinished } = query ? search(query) : {};
  // As for `navkg query`, a concept is among the notes only if it is an entity or is asked for.
  const isListed = (node) => node.kind !== "concept" || options.type === "concept" || (query && node.type);
  const hits = all.filter(isListed);
  const topics = query ? all.filter((node) => !isListed(node)).slice(0, CHOICES_AT_ONCE) : [];
  const filters = remembered({ open: matchMedia("(min-width: 761px)").matches });
  const active = Object.keys(FILTERS).filter((key) => options[key]);
  const passing = (except) =>
    hits.filter((note) => active.every((key) => key === except || FILTERS[key].valuesOf(note).includes(options[key])));
  const order = Object.hasOwn(ORDERS, options.sort) ? options.sort : query ? "" : "pressing";
  const found = order ? passing().sort(ORDERS[order]) : passing();
  const sorted = (value, text) => [value, text, searchAddress({ ...options, sort: value })];
  const hasConfidence = order === "confidence" || hits.some((note) => note.kind === "memory");
  const orders = [
    ...(query ? [sorted("", "Best match")] : []),
    sorted("pressing", "Pressing"),
    sorted("newest", "Newest"),
    ...(hasConfidence ? [sorted("confidence", "Confidence")] : []),
  ];
  const remark = isUnfinished && found.length > 0 && "with a word that starts so";
  const clear = (key) =>
    el(
      "a.chip",
      { href: searchAddress({ ...options, [key]: "" }), title: "Remove this filter" },
      FILTERS[key].name(options[key]),
      " ×",
    );
  const page = el(
    ".results",
    el(
      "details.filters",
      { open: filters.open, ontoggle: (event) => (filters.open = event.target.open) },
      el("summary", "Filters"),
      Object.keys(FILTERS).map((key) => filter(key, passing(key), options)),
    ),
    el(
      "section",
      el(
        ".toolbar",
        el("h1", { role: "status" }, plural(found.length, "note"), remark && el("span.muted", ` ${remark}`)),
        active.map(clear),
        switcher("Order", orders, order),
      ),
      topics.length > 0 && el(".chips", el("span.muted", "Concepts"), topics.map(conceptChip)),
      el(
        ".card",
        found.length ? paged(found, RESULTS_AT_ONCE, (note) => result(note, terms)) : nothingFound(query, hits.length),
      ),
    ),
  );
  return { title: query || "Notes", page };
}

function nothingFound(query, unfiltered) {
  if (unfiltered)
    return empty("No note passes these filters. ", el("a", { href: searchAddress({ q: query }) }, "Remove them"));
  return empty(query ? `No note has “${query}”.` : "There are no notes yet.");
}

/** Each choice counts the notes that pass every other filter. */
function filter(key, candidates, options) {
  const { label, valuesOf, name } = FILTERS[key];
  const counts = tally(candidates, valuesOf);
  const choice = ([value, count]) => {
    const chosen = options[key] === value;
    const isColoured = key === "type" && value !== "memory";
    return el(
      `a.choice${isColoured ? ".key" : ""}`,
      {
        href: searchAddress({ ...options, [key]: chosen ? "" : value }),
        "aria-current": chosen && "true",
        ...(isColoured && tinted(value)),
      },
      el("span", key === "type" && !isColoured ? "Any memory" : name(value)),
      el("b", number(count)),
    );
  };
  return (
    counts.length > 0 &&
    el("section", el("h2", label), paged(counts, key === "type" ? 20 : CHOICES_AT_ONCE, choice, 50))
  );
}

function result(note, terms = new Set()) {
  const mark = (text) => highlighted(text, terms);
  const details = [
    badge(note.family),
    flags(note),
    note.kind === "concept" ? el("span", plural(note.tagged.length, "note")) : el("span.path", mark(note.id)),
    note.created && el("span", day(note.created)),
    note.concepts.slice(0, 4).map((concept) => el("span.tag", mark(concept.id))),
  ];
  return row(note, details, titleOf(note, mark), excerpt(note, terms));
}
