// One note or concept: its text, facts, anchors, links and history.

function notePage({ node, wanted, options }) {
  if (!node) return notFound(wanted);
  const { details } = node;
  const isConcept = node.kind === "concept";
  const prose = renderedMarkdown(node, details.body ?? "", details.mentions);
  const isConnected = [node.links, node.backlinks, node.concepts, node.anchors, node.tagged].some(
    (list) => list.length,
  );
  const text = prose.textContent.trim() && el(".card", prose);
  const anchors = node.anchors.length > 0 && card("Anchors", 0, node.anchors.map(anchorEntry));
  const page = el(
    ".note",
    el(
      "header.heading",
      el(
        ".details",
        badge(node.family),
        !isConcept && el("span.path", node.id),
        isConcept && node.type && flag("plain", node.type),
        flags(node),
      ),
      el("h1", { dir: "auto" }, titleOf(node)),
      isConcept && node.summary !== node.id && el("p", node.summary),
      el(".chips", node.concepts.map(conceptChip)),
    ),
    el(
      "article",
      warnings(node, details),
      node.broken && card("Lines that break it", node.broken, el(".proof", breachLines(node))),
      isDoubted(node) ? [anchors, text] : [text, anchors],
      isConnected &&
        card(
          "Neighbourhood",
          0,
          neighbourGraph(node, { depth: 1, embedded: true }).element,
          moreLink(graphAddress(node), "Explore"),
        ),
      node.tagged.length > 0 && taggedCard(node),
    ),
    el(
      "aside",
      factsCard(node, details),
      linksCard("Links", node.links),
      linksCard("Backlinks", node.backlinks),
      historyCard(node, details),
    ),
  );
  const heading = [...prose.querySelectorAll("[data-slug]")].find((found) => found.dataset.slug === options.at);
  return { title: node.title, page, heading };
}

function warnings(note, { findings = [] }) {
  const successor = note.backlinks.find((link) => link.type === "supersedes")?.node;
  return [
    note.resolved &&
      el(
        "p.callout.plain",
        `Resolved${note.resolved_date ? ` on ${day(note.resolved_date)}` : ""}${note.resolved_reason ? `: ${note.resolved_reason}` : "."} `,
        successor && ["Superseded by ", el("a", { href: nodeAddress(successor) }, titleOf(successor)), "."],
      ),
    note.broken && el("p.callout.bad", "Broken: ", breachSummary(note), " ", breachRemedy(note)),
    isDoubted(note) && el(`p.callout.${doubtTone(note)}`, withCode(`Doubted: ${note.reason}. `), doubtRemedy(note)),
    findings.map(({ severity, message, fix }) =>
      el(`p.callout.${SEVERITIES[severity][0]}`, `Health: ${message}. `, remedy(fix)),
    ),
  ];
}

function factsCard(node, { fields = [] }) {
  const share = (value) =>
    value !== undefined && el("span.meter", { style: { "--share": Math.min(1, value) } }, percent(value));
  const withIds = (text) =>
    text
      .split(/([\s,]+)/)
      .map((word) =>
        word.includes("-") && named.note.has(word) ? el("a", { href: nodeAddress(named.note.get(word)) }, word) : word,
      );
  const facts = [
    ["Confidence", node.kind === "memory" && share(node.confidence)],
    ["Importance", share(node.importance)],
    ["Created", node.created && day(node.created)],
    ["Confirmed", node.last_validated && node.last_validated !== node.created && day(node.last_validated)],
    ["Entity", [node.entity_label ?? node.entity, node.aspect].filter(Boolean).join(" / ")],
    ["For agent", node.agent],
    ["Aliases", node.aliases?.join(", ")],
    [
      "File",
      node.path
        ? el(
            "span.path",
            node.path.split(/(?<=\/)/).map((part) => [part, el("wbr")]),
          )
        : node.kind === "concept"
          ? "None: a tag in use"
          : "None: only graph.json has it",
    ],
    ...fields.map(([name, value]) => [capitalised(spaced(name)), value && withIds(value)]),
  ];
  return el(
    "section.card",
    el(
      "dl.facts",
      facts.filter(([, value]) => value).map(([name, value]) => [el("dt", name), el("dd", value)]),
    ),
  );
}

function anchorEntry(anchor) {
  const { commits = [] } = anchor;
  const [usual, label] = FRESHNESS[anchor.freshness] ?? [];
  const outdated = anchor.doubted || ["changed", "gone"].includes(anchor.freshness);
  return el(
    ".anchor",
    el(".details", el("span.path", anchorScope(anchor)), label && flag(outdated ? doubtTone(anchor) : usual, label)),
    evidence(anchor),
    el(
      "div",
      commits.map((commit) => historyEvent(["changed", ...commit])),
    ),
  );
}

function linksCard(title, links) {
  const entry = ({ node, type }) => row(node, [el("span", spaced(type)), badge(node.family), flags(node)]);
  const listed = links.toSorted((a, b) => pressingFirst(a.node, b.node));
  return links.length > 0 && card(title, links.length, paged(listed, 6, entry, 30));
}

function taggedCard(concept) {
  return card(
    "Notes",
    concept.tagged.length,
    paged(concept.tagged.toSorted(pressingFirst), 10, (note) => result(note), 40),
    moreLink(searchAddress({ concept: concept.id }), "Search within them"),
  );
}

function historyEvent([action, date, author, commit, subject]) {
  return el(
    ".event",
    { tabindex: -1 },
    el("p", el("b", capitalised(action)), ` on ${day(date)}`, action !== "present" && ` by ${author}`),
    el("p.muted", el("span.path", commit), ` ${subject}`),
  );
}

function historyCard(node, { history = [] }) {
  if (!node.path) return null;
  const { unavailable } = project.activity;
  const events = history.length
    ? paged(history, 6, historyEvent, 30)
    : empty(unavailable ? `Unknown: ${unavailable}.` : "Not committed yet.");
  return card(
    "History",
    0,
    events,
    project.shallow && el("p.footnote", "This clone is shallow, so earlier commits are missing."),
  );
}
