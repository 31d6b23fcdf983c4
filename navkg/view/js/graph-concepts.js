// The map of concepts. It stays readable by drawing only the most used ones, each with its strongest ties.

const TIES_EACH = 2;
const LABEL_LENGTH = 24;

const conceptsByUse = () =>
  concepts.toSorted((a, b) => b.tagged.length + b.links.length - a.tagged.length - a.links.length);

/** A dot with its label takes about 75 pixels down and 7 across for each letter, and needs as much again around it. */
function conceptsThatFit(most, { width, height }) {
  let area = width * height;
  const fits = ({ id }) => (area -= 2.2 * 75 * Math.max(60, 14 + 7 * Math.min(id.length, LABEL_LENGTH))) > 0;
  return conceptsByUse().slice(0, most).filter(fits);
}

/** Stated links, and for each concept the others that most often share a note with it, allowing for their size. */
function conceptTies(shown) {
  const isShown = new Set(shown);
  const ties = new Map();
  const tie = (a, b, data) => {
    const key = [a.position, b.position].sort().join();
    if (!ties.has(key)) ties.set(key, { source: a.position, target: b.position, ...data });
  };
  for (const concept of shown) {
    for (const { node, type } of concept.links)
      if (isShown.has(node)) tie(concept, node, { type: spaced(type), strength: 0.3 });
  }
  for (const concept of shown) {
    tally(concept.tagged, (note) => note.concepts.filter((other) => other !== concept && isShown.has(other)))
      .map(([other, shared]) => [other, shared / Math.sqrt(concept.tagged.length * other.tagged.length)])
      .sort((a, b) => b[1] - a[1])
      .slice(0, TIES_EACH)
      .forEach(([other, strength]) => tie(concept, other, { strength }));
  }
  return [...ties.values()];
}

function conceptDot(concept, mostUse) {
  const families = new Map(tally(concept.tagged, (note) => [note.family]));
  const shares = Object.keys(FAMILIES).map((family) => [
    family,
    (100 * (families.get(family) ?? 0)) / (concept.tagged.length || 1),
  ]);
  return {
    data: {
      id: concept.position,
      position: concept.position,
      label: revealed(shortened(concept.id, LABEL_LENGTH)),
      hint: `${concept.id}: ${plural(concept.tagged.length, "note")}`,
      size: 16 + 34 * Math.sqrt(concept.tagged.length / mostUse),
      ...Object.fromEntries(shares),
    },
  };
}

function conceptStyle(colour) {
  const slices = Object.keys(FAMILIES).flatMap((family, at) => [
    [`pie-${at + 1}-background-color`, colour(family)],
    [`pie-${at + 1}-background-size`, (dot) => dot.data(family)],
  ]);
  const disc = {
    width: "data(size)",
    height: "data(size)",
    "background-color": colour("surface"),
    "border-width": 1,
    "border-color": colour("edge"),
  };
  const label = {
    "text-valign": "bottom",
    "text-margin-y": 4,
    "font-weight": 500,
    "text-outline-color": colour("surface"),
    "text-outline-width": 3,
  };
  return [
    { selector: "node", style: { ...disc, ...label, "pie-hole": "55%", ...Object.fromEntries(slices) } },
    { selector: "node[size > 16]", style: { "border-width": 0 } },
    {
      selector: "edge",
      style: { "curve-style": "straight", width: "mapData(strength, 0, 1, 1, 4)", "line-opacity": 0.7 },
    },
    { selector: "edge[type]", style: { "target-arrow-shape": "triangle", "line-opacity": 1 } },
    { selector: "edge[type].lit", style: { label: "data(type)" } },
  ];
}

/** `onDrawn` hears how many concepts there was room for. */
function conceptGraph({ most, embedded, onDrawn }) {
  return graphCanvas({
    label: "A map of the most used concepts, joined where they share notes",
    embedded,
    style: conceptStyle,
    draw(cy, size) {
      const shown = conceptsThatFit(most, size);
      const mostUse = Math.max(1, ...shown.map((concept) => concept.tagged.length));
      const dots = cy.add(shown.map((concept) => conceptDot(concept, mostUse)));
      const ties = cy.add(conceptTies(shown).map((data) => ({ data })));
      const sizes = dots.map((dot) => dot.boundingBox()).map(({ w, h }) => ({ x: w + 14, y: h + 8 }));
      const pairs = ties.map((tie) => [dots.indexOf(tie.source()), dots.indexOf(tie.target())]);
      const margin = embedded ? PADDING : 4 * PADDING; // clear of the zoom buttons
      const places = placeDots(sizes, pairs, {
        x: size.width - (size.width > NARROW ? margin : PADDING),
        y: size.height - margin / 2,
      });
      dots.positions((_, at) => ({ x: places[at].x, y: places[at].y }));
      onDrawn?.(shown.length);
    },
    onChoose: ({ position }) => go(graphAddress(nodes[position])),
  });
}
