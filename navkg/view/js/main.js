// Show the page that the address names, and start everything.

const PAGES = { overview: overviewPage, search: resultsPage, note: notePage, graph: graphPage, health: healthPage };
let latestShowing = 0;

async function show() {
  const showing = ++latestShowing;
  const route = currentRoute();
  const { title, page, scrollTo } = await (Object.hasOwn(PAGES, route.section)
    ? PAGES[route.section](route)
    : notFound());
  if (showing !== latestShowing) return;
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
  if (document.activeElement !== searchBox || route.section !== "search") main.focus({ preventScroll: true });
  if (scrollTo) scrollTo.scrollIntoView();
  else window.scrollTo(0, history.state?.scrolled ?? 0);
}

function onTyping() {
  const { section, options } = currentRoute();
  const isSearching = section === "search";
  // One search is one step back, however many letters it took.
  history[isSearching ? "replaceState" : "pushState"](
    null,
    "",
    searchAddress({ ...(isSearching && options), q: searchBox.value }),
  );
  show();
}

history.scrollRestoration = "manual";
addEventListener("hashchange", show);
addEventListener("keydown", onKey);
addEventListener("click", (event) => event.target.closest("a") && history.replaceState({ scrolled: scrollY }, ""));
searchBox.addEventListener("input", onTyping);
prefersDark.addEventListener("change", recolourCanvases);
byId("theme").addEventListener("click", toggleTheme);
byId("show-keys").addEventListener("click", SHORTCUTS["?"]);
byId("keys").addEventListener("click", () => byId("keys").close());
setTheme(rememberedTheme());
show();
indexText().then(async () => {
  const { section, options } = currentRoute();
  if (section === "search" && options.q) await show();
  document.body.dataset.ready = "";
});
