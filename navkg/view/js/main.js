// Show the page that the address names, and start everything.

const PAGES = { overview: overviewPage, search: resultsPage, note: notePage, graph: graphPage, health: healthPage };
let latestShowing = 0;
let shown;

async function show() {
  const showing = ++latestShowing;
  const route = currentRoute();
  if (route.section === "search" && route.options.q?.trim()) await prepareSearch();
  else if (route.section === "note" && route.node) await unpackDetailsOf(route.node);
  if (showing !== latestShowing) return;
  notePlace();
  enterPlace();
  const { title, page, heading } = Object.hasOwn(PAGES, route.section) ? PAGES[route.section](route) : notFound();
  shown = { hash: location.hash, state: history.state, heading };
  const main = byId("main");
  main.replaceChildren();
  fill(main, page);
  closeDetachedCanvases();
  document.title = title ? `${title} · ${project.name}` : project.name;
  const tab = route.section === "note" ? "search" : route.section;
  for (const link of document.querySelectorAll("[data-section]"))
    link.ariaCurrent = link.dataset.section === tab ? "page" : null;
  const query = (route.section === "search" && route.options.q) || "";
  if (searchBox.value !== query) searchBox.value = query;
  if (route.section !== "search" || document.activeElement !== searchBox) restoreFocus();
  if (heading && place.scrolled === undefined) heading.scrollIntoView();
  else restorePlace();
}

function onTyping() {
  const { section, options } = currentRoute();
  // One search is one step back, however many letters it took.
  const isSameSearch = history.state?.typed;
  if (isSameSearch) places.delete(history.state.key);
  const to = searchAddress({ ...(section === "search" && options), q: searchBox.value, sort: "" });
  history[isSameSearch ? "replaceState" : "pushState"]({ ...newStep(), typed: true }, "", to);
  show();
}

/** No `hashchange` comes for another step with this address, nor for entering it again, which wipes its state. */
function onSameAddress() {
  if (location.hash !== shown?.hash) return;
  if (history.state && history.state.key !== shown.state.key) return show();
  history.replaceState(shown.state, "");
  shown.heading?.scrollIntoView();
}

keepPlaces();
addEventListener("hashchange", show);
addEventListener("popstate", onSameAddress);
addEventListener("keydown", onKey);
searchBox.addEventListener("input", onTyping);
prefersDark.addEventListener("change", recolourCanvases);
byId("theme").addEventListener("click", toggleTheme);
byId("show-keys").addEventListener("click", SHORTCUTS["?"]);
byId("keys").addEventListener("click", () => byId("keys").close());
setTheme(rememberedTheme());
Promise.all([show(), prepareSearch()]).then(() => (document.body.dataset.ready = ""));
