// Finding notes by their words. A scan of the text is fast enough that the page needs no index of words.

const STOP_WORDS = new Set(
  "a an and are as at be by can did do does for from how i in is it of on or that the this to was we what when where which why with".split(
    " ",
  ),
);
const MOST_TERMS = 12;
const WEIGHTS = { titleWord: 6, title: 3, labels: 3, body: 1 };

/** Without accents, at the same length, so that a position in it is one in the original. Patterns ignore case. */
const folded = (text) => text.replace(/[\u00c0-\u00d6\u00d8-\u024f]/g, (letter) => letter.normalize("NFD")[0]);

let indexedBlocks = 0;
let lastSearch = {};

const textIsSearchable = () => indexedBlocks === project.blocks.length;

async function indexText() {
  for (const block of project.blocks.keys()) {
    for (const node of await unpackBlock(block)) {
      const { body = "", fields = [] } = node.details;
      node.foldedBody = folded(body);
      node.foldedFields = folded(fields.map(([, value]) => value).join("\n"));
    }
    indexedBlocks++;
  }
}

/** A pattern for each word that matters. A "quoted phrase" stays whole. */
function termsOf(query) {
  const words = [
    ...folded(query)
      .toLowerCase()
      .matchAll(/"([^"]+)"|[^\s"]+/g),
  ];
  const meant = words.filter(([word]) => !STOP_WORDS.has(word));
  const sources = (meant.length ? meant : words).map(([word, phrase]) =>
    phrase ? escapedPattern(phrase).replace(/\s+/g, "\\s+") : wordPattern(word.replace(/(?<=.)[?!,;:.]+$/, "")),
  );
  return [...new Set(sources)].slice(0, MOST_TERMS).map((source) => new RegExp(source, "i"));
}

/** `retries` finds `retry`, and `user` finds `getUserById`; but `db` doesn't find `feedback`. */
function wordPattern(word) {
  if (/^[a-z]{1,2}$/.test(word)) return `${word}(?<![a-z]${word})`;
  const [, stem, ending] = word.match(/^([a-z]{4,}?)(ying|ies|ied|y|ing|ed|es|s)$/) ?? [];
  if (!stem) return escapedPattern(word);
  return /^(?:y|ie)/.test(ending) ? `${stem}(?:y|ie[sd])` : stem;
}

function weightIn(node, term, startsWord) {
  node.foldedTitle ??= folded(node.title);
  if (term.test(node.foldedTitle)) return startsWord.test(node.foldedTitle) ? WEIGHTS.titleWord : WEIGHTS.title;
  node.foldedLabels ??= folded(labelsOf(node).join("\n"));
  if (term.test(node.foldedLabels)) return WEIGHTS.labels;
  const inText = term.test(node.foldedBody ?? "") || term.test(node.foldedFields ?? "");
  // Every path holds `knowledge` or `tasks`, so a path counts only for a term that looks like one.
  return inText || (/[/.]/.test(term.source) && term.test(folded(node.path ?? ""))) ? WEIGHTS.body : 0;
}

function labelsOf(node) {
  const described = node.kind === "concept" ? [node.summary, ...(node.aliases ?? [])] : [];
  return [node.id, ...described, ...node.concepts.map((concept) => concept.id), ...node.anchors.map(anchorName)];
}

/** The nodes that have every term, best first; if none does, those that have the most, and `partial` is true. */
function search(query) {
  if (lastSearch.query === query && lastSearch.blocks === indexedBlocks) return lastSearch;
  const terms = termsOf(query);
  const scores = new Float32Array(nodes.length);
  const matched = new Uint8Array(nodes.length);
  for (const term of terms) {
    const startsWord = new RegExp(`(?<![a-z0-9])${term.source}`, "i");
    const weights = nodes.map((node) => weightIn(node, term, startsWord));
    const rarity = Math.log(1 + nodes.length / (1 + weights.filter(Boolean).length));
    weights.forEach((weight, at) => {
      scores[at] += weight * rarity;
      matched[at] += weight > 0;
    });
  }
  const most = matched.reduce((a, b) => Math.max(a, b), 1);
  const whole = folded(query.trim()).toLowerCase();
  const hits = nodes.filter((node) => matched[node.position] === most);
  for (const node of hits) {
    const exact = node.id.toLowerCase() === whole ? 100 : node.foldedTitle.toLowerCase().includes(whole) ? 1.5 : 1;
    // Of equal matches, a short title is more about the words than a long one.
    scores[node.position] *= (exact * (node.resolved ? 0.6 : 1)) / (1 + node.title.length / 1000);
  }
  hits.sort((a, b) => scores[b.position] - scores[a.position]);
  return (lastSearch = { query, blocks: indexedBlocks, terms, hits, partial: most < terms.length });
}

/** `text` with each term, to the end of its word, marked. */
function highlighted(text, terms) {
  if (!terms.length) return text;
  const pieces = [];
  let end = 0;
  for (const match of folded(text).matchAll(
    new RegExp(`(?:${terms.map((term) => term.source).join("|")})[a-z]*`, "gi"),
  )) {
    pieces.push(text.slice(end, match.index));
    end = match.index + match[0].length;
    pieces.push(el("mark", text.slice(match.index, end)));
  }
  return [pieces, text.slice(end)];
}

/** The passage around a term that the title doesn't show. */
function excerpt(node, terms) {
  const hidden = terms.filter((term) => !term.test(node.foldedTitle));
  const at = hidden.map((term) => node.foldedBody?.search(term) ?? -1).find((found) => found >= 0);
  if (at === undefined) return null;
  const start = Math.max(0, at - 60);
  const passage = node.details.body
    .slice(start, at + 140)
    .replace(/[*`#|]+|-{3,}/g, "")
    .replace(/\s+/g, " ");
  const opened = start ? passage.replace(/^\S{0,20} /, "… ") : passage;
  return highlighted(at + 140 < node.details.body.length ? opened.replace(/ \S{0,20}$/, " …") : opened, terms);
}
