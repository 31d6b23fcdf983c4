// Showing where a note has the terms that a search found.

const COMMENTS = /<!--[^]*?-->/g;

/** The start and end of each word of `text` that has one of `terms`; in a script without spaces, of those letters. */
function* matchesIn(text, terms) {
  if (!terms.size) return;
  for (const { 0: word, index } of text.matchAll(SEARCH.WORD)) {
    const { main, minor } = analyse(word);
    const found = (main.length ? main : minor).filter((term) => terms.has(term));
    if (found.some((term) => !isUnspaced(term))) yield [index, index + word.length];
    else if (found.length) {
      for (let at = 0; at < word.length; at++)
        if (terms.has(word.slice(at, at + 2))) yield [index + at, index + Math.min(at + 2, word.length)];
    }
  }
}

function highlighted(text, terms) {
  const pieces = [];
  let end = 0;
  for (const [from, to] of matchesIn(text, terms)) {
    pieces.push(text.slice(end, from), el("mark", text.slice(Math.max(from, end), to)));
    end = to;
  }
  return [pieces, text.slice(end)];
}

/** The passage around a term that the title doesn't show. */
function excerpt(node, terms) {
  if (!terms.size) return null;
  const inTitle = new Set(termsIn(node.title));
  // The note's own terms say whether there is one, which spares reading a long text in vain.
  const own = lexicon.run.subarray(lexicon.ends[3 * node.position + 2], lexicon.ends[3 * node.position + 3]);
  const hidden = new Set([...terms].filter((term) => !inTitle.has(term) && own.includes(lexicon.numbers.get(term))));
  const body = (node.details.body ?? "").replace(COMMENTS, "").replace(/<br ?\/?>/gi, " ");
  const [at] = matchesIn(body, hidden).next().value ?? [];
  if (at === undefined) return null;
  const start = Math.max(0, at - 60);
  const passage = body
    .slice(start, at + 140)
    .replace(/[*`#|]+|-{3,}/g, "")
    .replace(/\s+/g, " ");
  const opened = start ? passage.replace(/^\S{0,20} /, "… ") : passage;
  return highlighted(at + 140 < body.length ? opened.replace(/ \S{0,20}$/, " …") : opened, terms);
}
