// Building elements and formatting values. Nothing here parses HTML, so a note's text can only ever be text.

// Direction overrides and Unicode tags would make a note read differently from what it says.
const HIDDEN_CHARACTERS = /[\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

const byId = (id) => document.getElementById(id);
const revealed = (text) => String(text).replace(HIDDEN_CHARACTERS, "\ufffd");
const isNothing = (value) => value === null || value === undefined || value === false || value === "";

/** el("a.row.big", { href, onclick, style: { "--share": 1 } }, ...children). Children may be nested lists, or nothing. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (isNothing(value)) continue;
    if (name === "style") for (const [key, setting] of Object.entries(value)) element.style.setProperty(key, setting);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  return fill(element, children);
}

function fill(element, children) {
  for (const child of [children].flat(Infinity)) {
    if (!isNothing(child)) element.append(child instanceof Node ? child : revealed(child));
  }
  return element;
}

const number = (count) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");
const plural = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const percent = (share) => `${Math.round(share * 100)}%`;
const shortened = (text, length) => (text.length <= length ? text : `${text.slice(0, length - 1).trimEnd()}…`);
const spaced = (name) => name.replace(/[_-]/g, " ");
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const escapedPattern = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
const compare = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

function day(moment) {
  const date = new Date(moment);
  return Number.isNaN(+date) ? moment : `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}`;
}

/** How often each key occurs, most frequent first. */
function tally(items, keysOf) {
  const counts = new Map();
  for (const item of items) for (const key of keysOf(item)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}
