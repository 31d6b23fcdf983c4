// The pieces that several pages share.

// Each has a colour of the same name in theme.css.
const FAMILIES = {
  constraint: "Constraint",
  pitfall: "Pitfall",
  decision: "Decision",
  pattern: "Pattern",
  learning: "Learning",
  fact: "Fact",
  outcome: "Outcome",
  task: "Task",
  sop: "Procedure",
  system: "Document",
  marker: "Marker",
  turn: "Turn",
  concept: "Concept",
};
const FRESHNESS = {
  fresh: ["good", "code unchanged"],
  moved: ["plain", "code moved"],
  changed: ["warn", "code changed"],
  gone: ["bad", "code gone"],
};
const STATUS_TONES = { in_progress: "accent", blocked: "bad", done: "good" };

const isFamily = (family) => Object.hasOwn(FAMILIES, family);
const familyName = (family) => (isFamily(family) ? FAMILIES[family] : capitalised(family ?? "memory"));
const familyColour = (family) => `var(--${isFamily(family) ? family : "task"})`;
const tinted = (family) => ({ style: { "--tint": familyColour(family) } });

const badge = (family) => el("span.badge", tinted(family), familyName(family));
const flag = (tone, text) => el(`span.flag.${tone}`, text);
/** Of a note or an anchor. Code that changed around the evidence gets no colour. */
const doubtTone = (each) => (!each.doubted ? "plain" : each.freshness === "gone" ? "bad" : "warn");
const conceptChip = (concept) => el("a.chip", { href: nodeAddress(concept) }, concept.id);
const empty = (...words) => el("p.empty", words);
const moreLink = (href, text) => el("a.more", { href }, text, " →");

function flags(note) {
  return [
    note.resolved && flag("plain", note.superseded_by ? "superseded" : "resolved"),
    note.status && flag(STATUS_TONES[note.status] ?? "plain", spaced(note.status)),
    note.broken && flag("bad", "broken"),
    isDoubted(note) && flag(doubtTone(note), "doubted"),
    note.broken_link && flag("bad", "file missing"),
  ];
}

/** A text with its `backticked` parts as code. `mark` decorates each piece of text. */
function withCode(text, mark = (piece) => piece) {
  return text.split(/`([^`]+)`/).map((piece, at) => (at % 2 ? el("code", mark(piece)) : mark(piece)));
}

const titleOf = (note, mark) => withCode(note.title, mark);

/** A note in a list: its title over a line of details. */
function row(note, details, title = titleOf(note), excerpt = null) {
  return el(
    `a.row${note.resolved ? ".resolved" : ""}`,
    { href: nodeAddress(note), ...tinted(note.family) },
    el("span.title", { dir: "auto" }, title),
    excerpt && el("span.excerpt", { dir: "auto" }, excerpt),
    el("span.details", details),
  );
}

function card(title, count, ...content) {
  return el("section.card", el("h2", title, count > 0 && el("span.count", number(count))), content);
}

/** The first `size` items, and a button that shows more. */
function paged(items, size, render, step = size) {
  const list = el(".rows");
  const state = remembered({ shown: size });
  let shown = 0;
  const extend = (count) => {
    const added = items.slice(shown, (shown += count)).map(render);
    state.shown = shown;
    fill(list, added);
    button.textContent = `Show more (${number(items.length - shown)} left)`;
    button.hidden = shown >= items.length;
    return added;
  };
  const button = el("button.more", { onclick: () => extend(step)[0].focus({ preventScroll: true }) });
  extend(state.shown);
  return [list, button];
}

/** A shell command; one click selects all of it. */
const shell = (command) => el("code.command", command);

/** For an id in a command that the reader may paste. */
const shellWord = (word) => (/^[\w.,:@%+=/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function switcher(label, choices, chosen) {
  const link = ([value, text, href]) => el("a", { href, "aria-current": value === chosen && "true" }, text);
  return el(".switcher", { role: "group", "aria-label": label }, choices.map(link));
}

function notFound(wanted) {
  const page = el(
    ".notice",
    el("h1", "Not in this page"),
    el("p", wanted ? ["Nothing here has the id ", el("code", wanted), "."] : "There is no such address."),
    wanted ? moreLink(searchAddress({ q: wanted }), "Search for it") : moreLink("#/", "Go to the overview"),
  );
  return { title: "Not found", page };
}
