// The keyboard, and the choice of light or dark.

const searchBox = byId("query");
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function rememberedTheme(theme) {
  try {
    if (theme) localStorage.setItem("navkg-theme", theme);
    return localStorage.getItem("navkg-theme");
  } catch {
    return theme; // a sandboxed frame, as CI sites use for artifacts, has no storage
  }
}

function setTheme(theme) {
  if (theme) document.documentElement.dataset.theme = theme;
  recolourCanvases();
}

function toggleTheme() {
  const current = document.documentElement.dataset.theme ?? (prefersDark.matches ? "dark" : "light");
  setTheme(rememberedTheme(current === "dark" ? "light" : "dark"));
}

/** The share of a row's height that is below the bar and inside both the window and its card, which may scroll. */
function shareInView(row) {
  const parts = [row, row.closest(".card"), document.querySelector(".top")];
  const [own, box, bar] = parts.map((part) => part.getBoundingClientRect());
  return (Math.min(own.bottom, box.bottom, innerHeight) - Math.max(own.top, box.top, bar.bottom)) / own.height;
}

/** From the focused row, unless the reader has scrolled away from it. */
function moveFocus(step) {
  const rows = [...document.querySelectorAll("main .row, .explorer .choice, .finding a")];
  const at = rows.indexOf(document.activeElement);
  if (at === -1 || shareInView(rows[at]) <= 0) {
    if (step < 0) rows.reverse();
    const isAhead = (row) => step * (row.getBoundingClientRect().top - innerHeight / 2) > 0;
    (rows.find((row) => shareInView(row) > 0.9) ?? rows.find(isAhead))?.focus();
  } else if (at + step === -1 && currentRoute().section === "search") searchBox.focus();
  else rows[at + step]?.focus();
}

const SHORTCUTS = {
  "/": () => (searchBox.focus(), searchBox.select()),
  "?": () => byId("keys").showModal(),
  j: () => moveFocus(1),
  k: () => moveFocus(-1),
  o: () => go("#/"),
  n: () => go(searchAddress()),
  h: () => go("#/health"),
  g: () => go(graphAddress(currentRoute().node)),
  t: toggleTheme,
};
const IN_A_LIST = { ArrowDown: SHORTCUTS.j, ArrowUp: SHORTCUTS.k };
const IN_THE_SEARCH_BOX = {
  ArrowDown: SHORTCUTS.j,
  Enter: () => currentRoute().section === "search" && document.querySelector(".results .row")?.click(),
  Escape: () => byId("main").focus({ preventScroll: true }),
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || byId("keys").open) return;
  const keys =
    event.target === searchBox ? IN_THE_SEARCH_BOX : { ...SHORTCUTS, ...(event.target.matches(".row") && IN_A_LIST) };
  if (!Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
}
