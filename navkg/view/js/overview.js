// The first page: what needs a person, then what a lead wants to know.

const ROWS_IN_A_CARD = 4;
const OPEN = ["blocked", "in_progress", "open"];
const PERIODS = 16;
const DAY = 24 * 3600 * 1000;

function overviewPage() {
  const place = [project.branch, project.commit].filter(Boolean).join(" at ");
  const counts = [
    plural(notes.length, "note"),
    plural(concepts.length, "concept"),
    plural(project.links.length, "link"),
  ];
  const heading = el(
    "header.heading",
    el("h1", project.name),
    el(
      "p.details",
      [counts.join(", "), place, day(project.made)].map((text) => text && el("span", text)),
    ),
  );
  if (!nodes.length) return { page: [heading, firstSteps(), project.activity.folders.length > 0 && blindSpotsCard()] };
  const cards = [constraintsCard(), noDoubtCard(), latelyCard(), conceptsCard(), blindSpotsCard(), tasksCard()].filter(
    Boolean,
  );
  const hasNothing = (found) => found.querySelector(".empty");
  return {
    page: [
      heading,
      attentionCard(),
      el(".tiles", healthTile(), makeUpTile(), paceTile()),
      project.happened.length > 0 && happenedCard(),
      el(
        ".cards",
        cards.filter((found) => !hasNothing(found)),
      ),
      el(".cards.quiet", cards.filter(hasNothing)),
    ],
  };
}

function firstSteps() {
  return el(
    ".notice",
    el("h2", "Nothing has been captured yet"),
    el(
      "p",
      "Write down one thing that the next person, or agent, should know. Then run ",
      shell("navkg view"),
      " again.",
    ),
    shell('navkg capture --type pitfall "What went wrong, and how to avoid it"'),
  );
}

function happenedCard() {
  const lines = project.happened.map((line) => el("li", line));
  const basis = el("p.footnote", "Only what navkg observed in this worktree. A page that you write out leaves it off.");
  const found = card("In the last 30 days", 0, el("ul", lines), basis);
  found.classList.add("happened");
  return found;
}

function healthTile() {
  return el("a.card.tile.health", { href: "#/health" }, healthRing(), el("div", el("h2", "Health"), healthVerdict()));
}

/** The live memories by type or, in a project of tasks alone, those by status. */
function makeUpTile() {
  const isTasks = !liveMemories.length && notes.some((note) => note.kind === "task");
  const counted = isTasks ? notes.filter((note) => note.kind === "task") : liveMemories;
  const parts = tally(counted, (note) => [isTasks ? note.status : note.family]).map(([key, count]) =>
    isTasks
      ? {
          count,
          name: capitalised(spaced(key)),
          tint: `var(--${STATUS_TONES[key] ?? (key === "open" ? "task" : "edge")})`,
          filters: { type: "task", status: key },
        }
      : { count, name: familyName(key), tint: familyColour(key), filters: { type: key, state: "live" } },
  );
  const segment = ({ count, tint }) => el("span", { style: { "--tint": tint, "flex-grow": count } });
  const key = ({ count, name, tint, filters }) =>
    el("a.key", { href: searchAddress(filters), style: { "--tint": tint } }, name, el("b", number(count)));
  const what = isTasks ? plural(counted.length, "task") : plural(counted.length, "live memory", "live memories");
  return el("section.card.tile", figure(what), el(".bar", parts.map(segment)), el(".legend", parts.map(key)));
}

/** Notes by week or, where those weeks were quiet, by month. */
function paceTile() {
  const today = Date.parse(project.made);
  const ages = notes.map((note) => (today - Date.parse(note.created)) / DAY).filter((age) => age >= 0);
  const [unit, days] = ages.some((age) => age < 7 * PERIODS) ? ["week", 7] : ["month", 30.44];
  const counts = Array(PERIODS).fill(0);
  for (const age of ages) if (age < days * PERIODS) counts[PERIODS - 1 - Math.floor(age / days)]++;
  const column = (count, at) =>
    el("span", {
      title: `${plural(count, "note")} in the ${unit} to ${day(today - (PERIODS - 1 - at) * days * DAY)}`,
      style: { "--share": count / Math.max(1, ...counts) },
    });
  return el(
    "section.card.tile",
    figure(
      `${plural(
        counts.reduce((a, b) => a + b),
        "note",
      )} written in the last ${PERIODS} ${unit}s`,
    ),
    el(
      ".columns",
      { role: "img", "aria-label": `Notes written per ${unit}: ${counts.join(", ")}` },
      counts.map(column),
    ),
  );
}

/** A heading whose first word, a number, is large. */
function figure(text) {
  const space = text.indexOf(" ");
  return el("h2", el("strong", text.slice(0, space)), text.slice(space));
}

function listCard(title, listed, { details, all, none, counted = true }) {
  if (!listed.length) return card(title, 0, empty(none));
  return card(
    title,
    counted && listed.length,
    el(
      ".rows",
      listed.slice(0, ROWS_IN_A_CARD).map((note) => row(note, details(note))),
    ),
    listed.length > ROWS_IN_A_CARD && moreLink(searchAddress(all), `All ${number(listed.length)}`),
  );
}

function constraintsCard() {
  const isScoped = (note) => note.anchors.length + note.concepts.length > 0;
  const scope = ({ anchors, concepts: tags }) =>
    anchors.length
      ? el("span.path", anchors.map(anchorScope).join(", "))
      : el("span", tags.map((tag) => tag.id).join(", ") || "whole project");
  const constraints = liveMemories.filter((note) => note.type === "constraint");
  return listCard(
    "Constraints",
    constraints.sort((a, b) => foremostFirst(a, b) || isScoped(a) - isScoped(b) || pressingFirst(a, b)),
    {
      details: (note) => [flags(note), scope(note), note.agent && flag("plain", `for ${note.agent}`)],
      all: { type: "constraint", state: "live" },
      none: ["None yet. ", shell("navkg capture --type constraint"), " records a rule that always surfaces."],
    },
  );
}

function noDoubtCard() {
  if (doubtedNotes.length) return null;
  const anchored = liveMemories.filter((note) => note.anchors.length).length;
  const words = anchored
    ? `No doubt about the ${plural(anchored, "anchored memory", "anchored memories")}.`
    : ["No memory is anchored to code. ", shell("navkg anchor suggest"), " offers anchors."];
  return card("Doubted memories", 0, empty(words));
}

function latelyCard() {
  return listCard("Learned lately", liveMemories.toSorted(newestFirst), {
    details: (note) => [badge(note.family), note.created && el("span", day(note.created))],
    all: { type: "memory", state: "live", sort: "newest" },
    none: ["No memories yet. ", shell("navkg capture"), " writes one."],
    counted: false,
  });
}

function tasksCard() {
  const open = notes.filter((note) => note.kind === "task" && note.live && OPEN.includes(note.status));
  if (!open.length) return null;
  return listCard(
    "Open tasks",
    open.sort(pressingFirst),
    {
      details: (task) => [flags(task), el("span.path", task.id)],
      all: { type: "task", state: "live" },
    },
  );
}

function blindSpotsCard() {
  const { folders, commits, since, unavailable } = project.activity;
  const title = "Busy folders with no knowledge";
  if (!folders.length) {
    return card(
      title,
      0,
      empty(unavailable ? `Unknown: ${unavailable}.` : `None found in ${plural(commits, "recent commit")}.`),
    );
  }
  const folder = (found) =>
    el(
      ".folder",
      {
        style: { "--share": found.commits / folders[0].commits },
        title: `${plural(found.files, "file")} changed, last on ${day(found.last)}`,
      },
      el("span.path", `${found.path}/`),
      el("span", plural(found.commits, "commit")),
    );
  const basis = `Of ${plural(commits, "commit")} since ${day(since)}. No note is anchored there, or names a file in it.`;
  return card(title, 0, el(".folders", folders.map(folder)), el("p.footnote", basis));
}

function conceptsCard() {
  if (concepts.length < 2) return null;
  const found = card(
    "Concepts",
    concepts.length,
    conceptGraph({ most: 16, embedded: true }).element,
    moreLink(graphAddress(), "Explore"),
  );
  found.classList.add("wide");
  return found;
}
