// What needs a person: rules that the code breaks, and doubted notes with their evidence.

const CASES_AT_ONCE = 3;
const BREACHES_IN_BRIEF = 3;
const brokenRules = notes.filter((note) => note.broken).sort(pressingFirst);
const doubtedNotes = notes.filter(isDoubted).sort(pressingFirst);

/** Such as "1 broken rule" and "2 doubted memories". */
function attentionCounts() {
  const noun = doubtedNotes.every((note) => note.kind === "memory") ? ["memory", "memories"] : ["note", "notes"];
  return [
    brokenRules.length > 0 && plural(brokenRules.length, "broken rule"),
    doubtedNotes.length > 0 && plural(doubtedNotes.length, ...noun.map((form) => `doubted ${form}`)),
  ].filter(Boolean);
}

function attentionCard() {
  const cases = [...new Set([...brokenRules, ...doubtedNotes])];
  if (!cases.length) return null;
  const found = card(
    "Needs a person",
    cases.length,
    el("p.muted", "The code has changed under these notes. Decide for each whether it still holds."),
    paged(cases, CASES_AT_ONCE, attentionCase, 12),
  );
  found.classList.add("attention");
  return found;
}

function attentionCase(note) {
  const anchor = !note.broken && note.anchors.find(isDoubted);
  const [commit] = anchor?.commits ?? [];
  return el(
    ".case",
    { tabindex: -1 },
    el(
      ".claim",
      row(note, [badge(note.family), flags(note)]),
      note.broken
        ? el("p.muted", breachSummary(note), " ", breachRemedy(note))
        : el("p.muted", !showsChange(anchor?.lines) && withCode(`${note.reason}. `), doubtRemedy(note)),
    ),
    el(
      ".proof",
      note.broken && breachLines(note, BREACHES_IN_BRIEF),
      anchor && [
        el("span.path", anchorName(anchor)),
        evidence(anchor),
        commit && el("p.muted", `${day(commit[0])}, ${commit[1]}: ${commit[3]}`),
      ],
    ),
  );
}

const showsChange = (lines = []) => lines.some((line) => /^[-+]/.test(line));
const breachSummary = ({ broken }) => `${plural(broken, "forbidden line has", "forbidden lines have")} been added.`;
const remedyLine = (words, command) => el("span.remedy", words, shell(command));
const breachRemedy = ({ id }) =>
  remedyLine("Mend the code or, if the rule is over: ", `navkg resolve ${shellWord(id)}`);

function breachLines({ breaches, broken }, most = breaches.length) {
  const shown = breaches.slice(0, most);
  return [
    shown.map(({ path, line, text }) => [
      el("span.path", `${path}:${line}`),
      el("pre.diff", el("code", el("span.removed", text))),
    ]),
    broken > shown.length && el("p.muted", `And ${plural(broken - shown.length, "more line")}.`),
  ];
}

function doubtRemedy(note) {
  if (note.fix) return remedy(note.fix);
  const id = shellWord(note.id);
  const gone = note.anchors
    .filter((anchor) => anchor.doubted && anchor.freshness === "gone")
    .map((anchor) => shellWord(anchorName(anchor)))
    .join(" ");
  const keep = gone ? `navkg anchor add ${id} PATH && navkg anchor remove ${id} ${gone}` : `navkg confirm ${id}`;
  return [remedyLine("If it still holds: ", keep), remedyLine("If not: ", `navkg resolve ${id}`)];
}

/** The lines that an anchor rests on, as they were and as they are; or why they can't be compared. */
function evidence({ now, lines, no_diff: cause, doubted, freshness }) {
  const sides = { "-": ["span.removed", "before"], "+": ["span.added", "now"] };
  const isRemoval = showsChange(lines) && !lines.some((line) => /^[+…]/.test(line));
  const shown = (line) => {
    const [selector, side] = sides[line[0]] ?? ["span", showsChange(lines) && " "];
    return el(selector, { "data-side": side }, line.replace(/^[-+ ] /, ""), "\n");
  };
  const isUnharmed = !doubted && ["changed", "gone"].includes(freshness);
  const gone = isRemoval && el("span.muted", { "data-side": "now" }, "gone");
  return [
    now && el("p.muted", "Now at ", el("span.path", anchorName(now))),
    lines && el("pre.diff", el("code", lines.map(shown), gone)),
    cause && el("p.muted", `No ${doubted ? "before and after" : "commits are listed"}: ${cause}.`),
    isUnharmed && el("p.muted", "The note is not doubted for this change."),
  ];
}
