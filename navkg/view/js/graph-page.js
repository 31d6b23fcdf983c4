// The graph at full size. Beside it the same nodes are a list, for the keyboard and for screen readers.

const MOST_CONCEPTS = 40;

function graphPage({ node, wanted, options }) {
  if (wanted) return node ? neighboursPage(node, options.depth === "2" ? 2 : 1) : notFound(wanted);
  if (concepts.length) return conceptsPage();
  const [hub] = notes.toSorted((a, b) => b.links.length + b.backlinks.length - a.links.length - a.backlinks.length);
  if (hub?.links.length || hub?.backlinks.length) return neighboursPage(hub, 1);
  const advice = [
    "Give notes concepts with ",
    shell("navkg edit ID --concepts NAME"),
    ", or join two with ",
    shell("navkg link A B"),
    ".",
  ];
  return { title: "Graph", page: el(".notice", el("h1", "Nothing to draw yet"), el("p", advice)) };
}

/** `legend` with a key for each family of the `drawn` nodes. */
function withKeys(legend, drawn) {
  const families = Object.keys(FAMILIES).filter((family) => drawn.some((node) => node.family === family));
  legend.replaceChildren(...families.map((family) => el("span.key", tinted(family), familyName(family))));
  return legend;
}

function graphFrame(toolbar, canvas, legend, list) {
  return el(".explorer", el(".toolbar", toolbar), el(".card.stage", canvas.element, legend), el("aside", list));
}

function conceptsPage() {
  const caption = el("span.muted");
  const onDrawn = (count) => {
    const which = count < concepts.length ? `The ${count} most used of ${number(concepts.length)}` : `All ${count}`;
    caption.textContent = `${which}. Size shows use; a line joins concepts that share notes.`;
  };
  const entry = (concept) =>
    el("a.choice", { href: graphAddress(concept) }, el("span", concept.id), el("b", number(concept.tagged.length)));
  const list = card("Most used", 0, paged(conceptsByUse(), MOST_CONCEPTS, entry));
  const tagged = notes.filter((note) => note.concepts.length);
  const legend = withKeys(el(".legend"), tagged);
  return {
    title: "Concepts",
    page: graphFrame([el("h1", "Concepts"), caption], conceptGraph({ most: MOST_CONCEPTS, onDrawn }), legend, list),
  };
}

function neighboursPage(centre, depth) {
  const depths = [1, 2].map((value) => [value, plural(value, "step"), graphAddress(centre, { depth: value })]);
  const toolbar = [
    concepts.length > 0 && el("a.chip", { href: graphAddress() }, "← Concepts"),
    el("h1", el("a", { href: nodeAddress(centre), title: "Open it" }, titleOf(centre))),
    switcher("Depth", depths, depth),
  ];
  const entry = ({ node, type, way }) => {
    const listed = row(node, [
      badge(node.family),
      way && el("span", way === "in" ? `${spaced(type)} this` : `this ${spaced(type)} it`),
      flags(node),
    ]);
    listed.href = graphAddress(node, { depth });
    return listed;
  };
  const steps = stepsFrom(centre).filter((step) => step.node);
  const list = card(
    "One step away",
    steps.length,
    steps.length ? paged(steps, 20, entry) : empty("No links or concepts."),
  );
  const legend = withKeys(el(".legend"), [centre]);
  const canvas = neighbourGraph(centre, { depth, onDrawn: (drawn) => withKeys(legend, drawn) });
  toolbar.push(moreLink(nodeAddress(centre), centre.kind === "concept" ? "Open concept" : "Open note"));
  const page = graphFrame(toolbar, canvas, legend, list);
  page.classList.toggle("full", depth > 1);
  return { title: `Around ${centre.title}`, page };
}
