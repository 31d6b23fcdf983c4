// What both graphs share: a Cytoscape canvas in the page's colours, with hover, click and zoom.

const canvases = [];
const PADDING = 20;
const NARROW = 600;

/**
 * `draw(cy, size)` adds placed elements, and runs again when the width changes; it may return the height that it
 * needs. `style(colour)` gives Cytoscape rules. An `embedded` canvas can't be moved or zoomed.
 */
function graphCanvas({ label, embedded, style, draw, onChoose }) {
  const container = el(".canvas", { role: "img", "aria-label": label });
  const canvas = { cy: null, width: 0 };
  // The drawing comes after the paint. With its last height, the page can be scrolled to the reader's place at once.
  const state = remembered({ height: "" });
  container.style.height = state.height;
  const zoom = (factor) => () =>
    canvas.cy.zoom({
      level: canvas.cy.zoom() * factor,
      renderedPosition: { x: canvas.cy.width() / 2, y: canvas.cy.height() / 2 },
    });
  const button = (text, name, onclick) => el("button.icon", { "aria-label": name, title: name, onclick }, text);
  const controls = el(
    ".zoom",
    button("+", "Zoom in", zoom(1.25)),
    button("−", "Zoom out", zoom(0.8)),
    button("⤢", "Fit", () => fit(canvas.cy)),
  );
  canvas.element = el(`.graph${embedded ? ".embedded" : ""}`, container, !embedded && controls);
  // Cytoscape would keep a swipe or the wheel from scrolling the page. A tap still reaches it, as a click.
  for (const type of ["touchstart", "touchmove", "touchend", "pointerdown", "wheel"])
    canvas.element.addEventListener(type, keepFromCytoscape, { capture: true, passive: true });
  canvas.restyle = () => canvas.cy?.style([...baseStyle(colourOf), ...style(colourOf)]);
  canvas.redraw = () => {
    const scrolled = scrollY;
    canvas.cy.elements().remove();
    container.style.removeProperty("height");
    const height = draw(canvas.cy, { width: container.clientWidth, height: container.clientHeight }) + 2 * PADDING;
    const isSnug = embedded || container.clientWidth <= NARROW;
    if (height && (isSnug || height > container.clientHeight)) container.style.height = `${height}px`;
    state.height = container.style.height;
    if (scrollY !== scrolled) scrollTo(0, scrolled);
    canvas.cy.resize();
    fit(canvas.cy);
  };
  canvas.observer = new ResizeObserver(() => {
    if (!container.clientWidth || container.clientWidth === canvas.width) return;
    canvas.width = container.clientWidth;
    // After the paint, so that the rest of the page waits neither for Cytoscape to load nor for a layout.
    parsed.then(() => setTimeout(() => container.isConnected && start(canvas, container, embedded, onChoose)));
  });
  canvas.observer.observe(container);
  canvases.push(canvas);
  return canvas;
}

/** The wheel with Ctrl zooms, and so does a pinch on a touchpad, which browsers report as that. */
function keepFromCytoscape(event) {
  if (event.type !== "wheel" || !(event.ctrlKey || event.metaKey)) event.stopPropagation();
}

function start(canvas, container, embedded, onChoose) {
  if (!canvas.cy) {
    const isMovable = !embedded && container.clientWidth > NARROW;
    const cy = (canvas.cy = cytoscape({
      container,
      pixelRatio: Math.max(2, devicePixelRatio),
      minZoom: 0.2,
      maxZoom: 2.5,
      autounselectify: true,
      boxSelectionEnabled: false,
      userZoomingEnabled: isMovable,
      userPanningEnabled: isMovable,
      autoungrabify: !isMovable,
    }));
    canvas.restyle();
    cy.on("tap", "node", (event) => onChoose(event.target.data()));
    cy.on("mouseover", "node", ({ target }) => {
      cy.elements().difference(target.closedNeighborhood()).addClass("dim");
      target.connectedEdges().addClass("lit");
      container.title = target.data("hint") ?? "";
      container.classList.add("pointing");
    });
    cy.on("mouseout", "node", () => {
      cy.elements().removeClass("dim lit");
      container.title = "";
      container.classList.remove("pointing");
    });
  }
  canvas.redraw();
}

/** Shrinks to fit, but never enlarges: the text stays the size of the page's. */
function fit(cy) {
  cy.fit(undefined, PADDING / 2);
  cy.zoom(Math.min(1, cy.zoom()));
  cy.center();
}

function closeDetachedCanvases() {
  for (const canvas of canvases.splice(0)) {
    if (canvas.element.isConnected) canvases.push(canvas);
    else {
      canvas.observer.disconnect();
      canvas.cy?.destroy();
    }
  }
}

const colours = new Map();

/** A canvas can't use CSS variables, so ask the browser what one comes to in this theme. */
function colourOf(name) {
  if (!colours.has(name)) {
    const probe = document.body.appendChild(el("span", { style: { color: `var(--${name})` } }));
    colours.set(name, getComputedStyle(probe).color);
    probe.remove();
  }
  return colours.get(name);
}

function recolourCanvases() {
  colours.clear();
  for (const canvas of canvases) canvas.restyle();
}

// Cytoscape refuses some quoting that browsers put in a font list.
const graphFont = () => getComputedStyle(document.body).fontFamily.replaceAll('"', "");

function baseStyle(colour) {
  const plate = {
    "text-background-color": colour("surface"),
    "text-background-opacity": 1,
    "text-background-padding": 2,
  };
  return [
    { selector: "core", style: { "active-bg-opacity": 0 } },
    { selector: "node, edge", style: { "font-family": graphFont(), "overlay-opacity": 0 } },
    { selector: "node", style: { label: "data(label)", color: colour("text"), "font-size": 12.5, "text-events": "yes" } },
    {
      selector: "edge",
      style: { width: 1.25, "line-color": colour("edge"), color: colour("muted"), "font-size": 11, ...plate },
    },
    {
      selector: "edge",
      style: { "source-arrow-color": colour("edge"), "target-arrow-color": colour("edge"), "arrow-scale": 0.9 },
    },
    { selector: ".dim", style: { opacity: 0.25 } },
    {
      selector: "edge.lit",
      style: {
        "line-color": colour("accent"),
        "source-arrow-color": colour("accent"),
        "target-arrow-color": colour("accent"),
      },
    },
  ];
}
