// A note's neighbourhood as a tree of cards, which can't tangle: what links to it on the left, what it links to on
// the right. Only so many fit; a "more" card stands for the rest.

const CARD = { width: 206, height: 46, gap: 10, reach: 108 };
const MOST_BRANCHES = 14;
const MOST_LEAVES = 22;

/** Everything one step from a node, the most telling first. `way` is where its arrow points, if it has one. */
function stepsFrom(node) {
  const linked = (links, way) => links.map((link) => ({ ...link, way }));
  const closeness = (step) => (step.type === "references" ? 1 : step.type ? 0 : 2);
  const linkedNotes = [...linked(node.links, "out"), ...linked(node.backlinks, "in")];
  const steps = [...linkedNotes, ...node.tagged.map((note) => ({ node: note }))].sort(
    (a, b) => foremostFirst(a.node, b.node) || closeness(a) - closeness(b) || pressingFirst(a.node, b.node),
  );
  const isStated = (step) => step.node.kind === "memory" && !closeness(step);
  return [
    ...steps.filter(isStated),
    ...node.anchors.map((anchor) => ({ anchor })),
    ...node.concepts.slice(0, 4).map((concept) => ({ node: concept })),
    ...steps.filter((step) => !isStated(step)),
    ...node.concepts.slice(4).map((concept) => ({ node: concept })),
  ];
}

/** Branches with their own `leaves`. No note appears twice. */
function neighbourhood(centre, depth, most) {
  const seen = new Set([centre]);
  const take = (steps, count) => {
    const taken = [];
    for (const step of steps) {
      if (taken.length >= count) break;
      if (!seen.has(step.node ?? step.anchor)) taken.push({ ...step, leaves: [] });
      seen.add(step.node ?? step.anchor);
    }
    return taken;
  };
  const steps = stepsFrom(centre);
  const branches = take(steps, most);
  const leftOut = new Set(steps.map((step) => step.node ?? step.anchor).filter((other) => !seen.has(other)));
  for (const other of leftOut) seen.add(other);
  const each = depth > 1 ? Math.min(4, Math.max(1, Math.floor(MOST_LEAVES / branches.length))) : 0;
  for (const branch of branches) if (branch.node && each) branch.leaves = take(stepsFrom(branch.node), each);
  return leftOut.size ? [...branches, { more: leftOut.size, leaves: [] }] : branches;
}

/** Two sides, about even where the arrows leave a choice. */
function inColumns(branches) {
  const rowsOf = (list) => list.reduce((sum, branch) => sum + Math.max(1, branch.leaves.length), 0);
  const [left, right] = ["in", "out"].map((way) => branches.filter((branch) => branch.way === way));
  for (const branch of branches) if (!branch.way) (rowsOf(left) < rowsOf(right) ? left : right).push(branch);
  const pitch = CARD.height + CARD.gap;
  for (const [side, list] of [
    [-1, left],
    [1, right],
  ]) {
    let y = (-(rowsOf(list) - 1) * pitch) / 2;
    for (const branch of list) {
      const rows = rowsOf([branch]);
      const reach = side * (CARD.width + CARD.reach);
      branch.position = { x: reach, y: y + ((rows - 1) * pitch) / 2 };
      branch.leaves.forEach((leaf, at) => (leaf.position = { x: reach * 1.9, y: y + at * pitch }));
      y += rows * pitch;
    }
  }
}

/** One indented column, for a phone. */
function inOutline(branches) {
  let y = 0;
  for (const branch of branches) {
    for (const step of [branch, ...branch.leaves])
      step.position = { x: step === branch ? 44 : 88, y: (y += CARD.height + CARD.gap) };
  }
}

function cardData({ node, anchor, more }) {
  if (more) return { label: `${number(more)} more`, shape: "more", colour: "muted", more };
  if (anchor) {
    const colour = anchor.doubted ? doubtTone(anchor) : "muted";
    const now = anchor.now ?? anchor;
    const label = now.symbol ?? (now.path.length > 28 ? `…${now.path.slice(-27)}` : now.path);
    return { label: revealed(shortened(label, 28)), hint: anchorName(now), shape: "code", colour, anchor };
  }
  const isConcept = node.kind === "concept";
  return {
    label: revealed(isConcept ? shortened(node.title, 28) : inTwoLines(node.title.replaceAll("`", ""))),
    hint: `${familyName(node.family)} ${node.id}${isConcept ? "" : `\n${node.title}`}`,
    shape: isConcept ? "concept" : node.resolved ? "resolved" : "note",
    colour: isFamily(node.family) ? node.family : "task",
    position: node.position,
  };
}

const ruler = document.createElement("canvas").getContext("2d");

function inTwoLines(text) {
  ruler.font = `500 12.5px ${getComputedStyle(document.body).fontFamily}`;
  const fitting = (letters) => {
    let count = Math.min(letters.length, 60);
    const ending = () => (count < letters.length ? "…" : "");
    while (ruler.measureText(letters.slice(0, count).join("") + ending()).width > CARD.width - 16) count--;
    return count;
  };
  const letters = [...text];
  const room = fitting(letters);
  if (room === letters.length) return text;
  const gap = letters.findLastIndex((letter, at) => at < room + (letter === " ") && " -_/".includes(letter));
  const end = gap > room / 4 ? gap + 1 : room;
  const rest = letters.slice(end);
  const second = rest.slice(0, fitting(rest));
  return `${letters.slice(0, end).join("").trimEnd()}\n${second.join("").trimEnd()}${second.length < rest.length ? "…" : ""}`;
}

function neighbourElements(centre, branches, isNarrow) {
  const elements = [
    { data: { id: "centre", ...cardData({ node: centre }) }, position: { x: 0, y: 0 }, classes: "centre" },
  ];
  const add = (step, parent, from) => {
    const id = `card-${elements.length}`;
    const side = Math.sign(step.position.x);
    const type = !step.type || step.type === "references" || isNarrow ? "" : shortened(spaced(step.type), 14);
    const ends = isNarrow ? { from: "-42% 50%", to: "-50% 0%" } : { from: `${side * 50}% 0%`, to: `${side * -50}% 0%` };
    elements.push(
      { data: { id, ...cardData(step) }, position: step.position },
      {
        data: { source: parent, target: id, type, ...ends },
        classes: `${step.way ?? "loose"} ${isNarrow ? "outline" : "sideways"} ${from}`,
      },
    );
    for (const leaf of step.leaves) add(leaf, id, "leaf");
  };
  for (const branch of branches) add(branch, "centre", "branch");
  return elements;
}

function neighbourStyle(colour) {
  const tint = (node) => colour(node.data("colour"));
  const box = {
    shape: "round-rectangle",
    "corner-radius": 8,
    width: CARD.width,
    height: CARD.height,
    "border-width": 1.25,
  };
  const text = { "text-valign": "center", "text-wrap": "wrap", "text-max-width": 1000, "line-height": 1.25 };
  return [
    {
      selector: "node",
      style: {
        ...box,
        ...text,
        "background-color": tint,
        "background-opacity": 0.1,
        "border-color": tint,
        "border-opacity": 0.7,
      },
    },
    { selector: "[shape='concept']", style: { "corner-radius": 16, height: 32, color: tint, "font-weight": 500 } },
    {
      selector: "[shape='code']",
      style: {
        "corner-radius": 3,
        height: 32,
        "font-family": "ui-monospace, Menlo, Consolas, monospace",
        "font-size": 11.5,
      },
    },
    {
      selector: "[shape='resolved'], [shape='more']",
      style: { "border-style": "dashed", "background-opacity": 0, color: colour("muted") },
    },
    { selector: "[shape='more']", style: { height: 32 } },
    {
      selector: ".centre",
      style: { "border-width": 2.5, "border-opacity": 1, "background-opacity": 0.2, "font-weight": 500 },
    },
    {
      selector: "edge",
      style: {
        "curve-style": "round-taxi",
        "taxi-radius": 10,
        "source-endpoint": "data(from)",
        "target-endpoint": "data(to)",
      },
    },
    {
      selector: "edge.sideways",
      style: {
        "taxi-direction": "horizontal",
        "taxi-turn": 22,
        "target-label": "data(type)",
        "target-text-offset": 48,
      },
    },
    { selector: "edge.leaf.sideways", style: { "taxi-turn": 12, "target-text-offset": 38, "font-size": 10 } },
    {
      selector: "edge.outline",
      style: { "curve-style": "round-segments", "edge-distances": "endpoints", "segment-radii": 8, ...corner() },
    },
    { selector: "edge.out", style: { "target-arrow-shape": "triangle" } },
    { selector: "edge.in", style: { "source-arrow-shape": "triangle" } },
    { selector: "edge.loose", style: { "line-style": "dashed", "line-dash-pattern": [3, 3] } },
  ];
}

/** Down from the parent, then across: Cytoscape wants that corner as a distance along and off the straight line. */
function corner() {
  const span = (edge) => {
    const [from, to] = [edge.source(), edge.target()];
    const x = to.position("x") - CARD.width / 2 - (from.position("x") - CARD.width * 0.42);
    return { x, y: to.position("y") - from.position("y") - from.height() / 2 };
  };
  const at = (formula) => (edge) => formula(span(edge));
  return {
    "segment-weights": at(({ x, y }) => (y * y) / (x * x + y * y)),
    "segment-distances": at(({ x, y }) => (x * y) / Math.hypot(x, y)),
  };
}

/** On the graph page a click moves the centre; in a note's page it opens the note. `onDrawn` hears of the nodes. */
function neighbourGraph(centre, { depth, embedded, onDrawn }) {
  const state = remembered({ most: embedded ? MOST_BRANCHES - 4 : MOST_BRANCHES });
  const canvas = graphCanvas({
    label: `The notes, concepts and code around ${centre.title}`,
    embedded,
    style: neighbourStyle,
    draw(cy, { width }) {
      const branches = neighbourhood(centre, depth, state.most);
      onDrawn?.([centre, ...branches.flatMap((branch) => [branch, ...branch.leaves]).flatMap((step) => step.node ?? [])]);
      const isNarrow = width < (depth > 1 ? 1100 : 700); // where columns would shrink the text by over a quarter
      (isNarrow ? inOutline : inColumns)(branches);
      const { w, h } = cy
        .add(neighbourElements(centre, branches, isNarrow))
        .nodes()
        .boundingBox();
      return h * Math.min(1, width / w);
    },
    onChoose({ more, anchor, position }) {
      const node = nodes[position];
      if (more) {
        state.most += MOST_BRANCHES;
        canvas.redraw();
      } else if (anchor) go(searchAddress({ q: `"${anchor.path}"` }));
      else go(embedded || node === centre ? nodeAddress(node) : graphAddress(node, { depth }));
    },
  });
  return canvas;
}
