// A note's markdown as elements. markdown-it only parses; its HTML renderer is never used.

const EXTERNAL = /^(?:https?:\/\/|mailto:)/i;
// HTML is parsed only to tell comments and line breaks from the rest, which stays text.
const [parser, blockContentParser] = [[], ["html_block"]].map((without) => {
  const made = markdownit({ html: true, linkify: true }).disable(without);
  made.linkify.set({ fuzzyLink: false, fuzzyEmail: false }); // or `setup.py` would be a site in Paraguay
  made.validateLink = (url) => EXTERNAL.test(url) || !/^[^/?#]*:/.test(url);
  return made;
});

function tokensOf(body) {
  const references = {};
  return parser
    .parse(body, references)
    .flatMap((token) =>
      token.type === "html_block" ? blockContentParser.parse(token.content.replace(COMMENTS, ""), references) : token,
    );
}

/** `mentions` maps what the text calls a note (see navkg/notes/markdown) to that note's position. */
function renderedMarkdown(note, body, mentions = {}) {
  const targets = new Map(Object.entries(mentions).map(([name, position]) => [name, nodes[position]]));
  const ids = [...targets.keys()].filter((name) => !/^[[/]/.test(name)).sort((a, b) => b.length - a.length);
  const idPattern = ids.length ? `|(?<![\\w-])(?:${ids.map(escapedPattern).join("|")})(?![-.]?\\w)` : "";
  const mentionPattern = new RegExp(`\\[\\[([^[\\]|#\\n]+)[^[\\]|\\n]*(?:\\|([^[\\]\\n]+))?\\]\\]${idPattern}`, "g");
  const root = el(".prose", { dir: "auto" });
  const open = [root];

  function withMentions(text) {
    if (open.at(-1).closest("a")) return text;
    const pieces = [];
    let end = 0;
    for (const { 0: whole, 1: name, 2: label, index } of text.matchAll(mentionPattern)) {
      const target = targets.get(name ? `[[${name.trim()}]]` : whole);
      if (!target || target === note) continue;
      pieces.push(
        text.slice(end, index),
        el("a", { href: nodeAddress(target), title: target.title }, label ?? name ?? whole),
      );
      end = index + whole.length;
    }
    return [pieces, text.slice(end)];
  }

  function link(href, ...content) {
    if (EXTERNAL.test(href)) return el("a.external", { href, rel: "noopener noreferrer", target: "_blank" }, content);
    if (href.startsWith("#"))
      return el("a", { href: address(nodePath(note), { at: decoded(href.slice(1)) }) }, content);
    const [path, heading = ""] = href.split("#").map(decoded);
    const target = targets.get(pathFromRoot(note.path ?? "", path));
    if (target) return el("a", { href: address(nodePath(target), { at: heading }), title: target.title }, content);
    return el("span.unlinked", { title: path }, content);
  }

  function opening(token) {
    if (token.type === "link_open") return link(token.attrGet("href"));
    if (token.hidden) return el("span");
    const align = token.attrGet("style")?.split(":")[1];
    // The page has its own h1.
    const tag = token.tag.replace(/^h(\d)$/, (_, level) => `h${Math.min(6, Math.max(2, level))}`);
    return el(tag, { start: token.attrGet("start"), style: align && { "text-align": align } });
  }

  function leaf(token) {
    if (token.type === "code_inline") return el("code", withMentions(token.content));
    if (token.type === "fence" || token.type === "code_block") return el("pre", el("code", token.content));
    if (token.type === "html_inline" && token.content.startsWith("<!--")) return null;
    if (token.type === "html_inline" && /^<br\s*\/?>$/i.test(token.content)) return el("br");
    if (token.type === "softbreak") return "\n";
    if (token.type === "hardbreak" || token.type === "hr") return el(token.tag);
    if (token.type === "image") return link(token.attrGet("src"), `[image: ${token.content || token.attrGet("src")}]`);
    const box = !open.at(-1).firstChild && open.at(-2)?.tagName === "LI" && token.content.match(/^\[([ xX])\] (.*)/s);
    if (!box) return withMentions(token.content);
    return [el("input", { type: "checkbox", disabled: true, checked: box[1] !== " " }), withMentions(box[2])];
  }

  const tokens = tokensOf(body);
  const heading = tokens[0]?.tag === "h1" && withoutOwnId({ id: note.id, summary: tokens[1].content });
  const repeatsTitle = heading && heading.toLowerCase() === withoutOwnId(note).toLowerCase();
  for (const token of tokens
    .slice(repeatsTitle ? 3 : 0)
    .flatMap((token) => (token.type === "inline" ? token.children : token))) {
    if (token.nesting > 0) open.push(open.at(-1).appendChild(opening(token)));
    else if (token.nesting < 0) open.pop();
    else {
      // `**Label**: value` lines are how task files state their facts, one to a line.
      if (token.type === "softbreak" && startsWithLabel(open.at(-1))) fill(open.at(-1), el("br"));
      fill(open.at(-1), leaf(token));
    }
  }
  // As on GitHub, the second heading of a name ends in `-1`. The title is the first of its name.
  const taken = new Set(repeatsTitle ? [slugOf(tokens[1].content)] : []);
  for (const section of root.querySelectorAll("h2, h3, h4, h5, h6")) {
    const plain = slugOf(section.textContent);
    let slug = plain;
    for (let repeat = 1; taken.has(slug); repeat++) slug = `${plain}-${repeat}`;
    taken.add((section.dataset.slug = slug));
  }
  return root;
}

const slugOf = (heading) =>
  heading
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

function startsWithLabel({ firstChild: first }) {
  return (
    first?.tagName === "STRONG" && (first.textContent.endsWith(":") || first.nextSibling?.textContent.startsWith(":"))
  );
}

function pathFromRoot(from, relative) {
  const parts = relative.startsWith("/") ? [] : from.split("/").slice(0, -1);
  for (const part of relative.split("/")) {
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return `/${parts.join("/")}`;
}
