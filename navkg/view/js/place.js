// The reader's place in each step of the history: what was unfolded, scrolled and focused. Back and reload restore it.

const PLACES_KEPT = 100;
const PLACES_KEY = `navkg-places ${location.pathname}`;
const places = new Map(storedPlaces());
let place = null;
let partsBuilt = 0;
let lastFocused = null;

const newStep = () => ({ key: `${Date.now()} ${Math.random()}` });
const focusable = () => [...byId("main").querySelectorAll("a, button, summary, [tabindex]")];
const scrollable = () => [...byId("main").querySelectorAll(".explorer aside .card, pre, table")];

function storedPlaces(entries) {
  try {
    if (entries) sessionStorage.setItem(PLACES_KEY, JSON.stringify(entries));
    return JSON.parse(sessionStorage.getItem(PLACES_KEY));
  } catch {
    return null; // a sandboxed frame has no storage
  }
}

/** Call before building a page. A step of the history that is new gets a key, and starts at the top. */
function enterPlace() {
  if (!history.state?.key) history.replaceState(newStep(), "");
  if (!places.has(history.state.key)) places.set(history.state.key, { parts: [] });
  if (places.size > PLACES_KEPT) places.delete([...places.keys()].find((key) => key !== history.state.key));
  place = places.get(history.state.key);
  partsBuilt = 0;
}

/** State that a part of the page may change, and finds again. A page always builds its parts in the same order. */
const remembered = (initial) => (place.parts[partsBuilt++] ??= initial);

function notePlace() {
  if (!place) return;
  place.scrolled = scrollY;
  place.inner = scrollable().map((box) => [box.scrollLeft, box.scrollTop]);
  place.focused = focusable().indexOf(lastFocused);
}

function restorePlace() {
  for (const [at, box] of scrollable().entries()) if (place.inner?.[at]?.some(Boolean)) box.scrollTo(...place.inner[at]);
  scrollTo(0, place.scrolled ?? 0);
}

function restoreFocus() {
  (focusable()[place.focused] ?? byId("main")).focus({ preventScroll: true });
}

function keepPlaces() {
  history.scrollRestoration = "manual";
  // Not every browser focuses a link that is clicked or tapped.
  addEventListener("click", (event) => (lastFocused = event.target.closest("a") ?? lastFocused), true);
  addEventListener("focusin", (event) => (lastFocused = event.target));
  const store = () => (notePlace(), storedPlaces([...places]));
  addEventListener("pagehide", store);
  document.addEventListener("visibilitychange", store); // a phone may drop a hidden tab without a word
}
