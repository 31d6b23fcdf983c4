// Finding notes, in the order of `navkg query`. tests/view/test_search.py holds the two together.

const COMPLETIONS = 20;
let searchable;
let lastSearch = {};

/** Resolves once the terms, and the text that excerpts come from, are unpacked. */
function prepareSearch() {
  return (searchable ??= (async () => {
    lexicon = await (await unpacked("lexicon")).json();
    useConstants(lexicon.constants);
    lexicon.run = new (lexicon.width === 2 ? Uint16Array : Uint32Array)(await (await unpacked("terms")).arrayBuffer());
    lexicon.numbers = new Map(lexicon.terms.map((term, number) => [term, number]));
    lexicon.byInitial = Map.groupBy(lexicon.terms.filter(countOf), (term) => term[0]);
    const registered = concepts.filter((concept) => concept.registered);
    const aliases = registered.flatMap((concept) => (concept.aliases ?? []).map((name) => [nameKey(name), concept]));
    lexicon.registered = new Map([...aliases.reverse(), ...registered.map((concept) => [nameKey(concept.id), concept])]);
    for (const block of project.blocks.keys()) await unpackBlock(block);
  })());
}

/** `hits` are the nodes that match, best first, and `terms` what counts as a match. */
function search(query) {
  if (lastSearch.query === query) return lastSearch;
  const phrase = query.match(/^["“]([^"”]+)["”]$/)?.[1];
  let question = questionOf(query);
  let scores = scoresFor(question);
  let hits = phrase ? withPhrase(phrase) : nodes.filter((node) => scores[node.position]);
  const [first, last] = phrase ? [[], []] : [namedBy(query, hits.length > 0), taggedBy(query)];
  // Where the command would find nothing, the reader may be in the middle of a word.
  const isUnfinished = !phrase && !hits.length && !first.length && !last.length && question.words.length > 0;
  if (isUnfinished) {
    question = completed(question);
    scores = scoresFor(question);
    hits = nodes.filter((node) => scores[node.position]);
  }
  hits.sort(
    (a, b) =>
      scores[b.position] - scores[a.position] || (b.confidence ?? 0) - (a.confidence ?? 0) || compare(a.id, b.id),
  );
  const terms = new Set(question.words.flatMap((word) => [...word.forms.keys()].flatMap((form) => form.split(" "))));
  return (lastSearch = { query, terms, isUnfinished, hits: [...new Set([...first, ...hits, ...last])] });
}

/** A query that is just an id, its start, or a name of an entity wants that note, however many others cite it. */
function namedBy(query, hasHits) {
  const id = query.toLowerCase();
  const note = notes.find((other) => other.id.toLowerCase() === id) ?? lexicon.registered.get(nameKey(query));
  if (note) return [note];
  const isStart = /^[\p{L}\p{N}-]*[\p{L}\p{N}]$/u.test(id) && id.replaceAll("-", "").length >= SEARCH.SHORTEST_ID_START;
  if (!isStart || (hasHits && /^\p{L}+$/u.test(id))) return [];
  const starts = id.includes("-") ? [`mem-${id}`, id] : [`mem-${id}`];
  return notes
    .filter((other) => starts.some((start) => other.id.toLowerCase().startsWith(start)) && !other.id.includes("#"))
    .sort((a, b) => isDoubted(a) - isDoubted(b) || compare(a.id, b.id));
}

/** The notes of the concept that the query is a name of. */
function taggedBy(query) {
  const key = nameKey(query);
  const meant = Object.hasOwn(lexicon.shortForms, key) ? lexicon.shortForms[key] : key;
  const concept = lexicon.registered.get(meant) ?? concepts.find(({ id }) => nameKey(id) === meant);
  return concept?.tagged.toSorted((a, b) => (b.confidence ?? 0) - (a.confidence ?? 0) || compare(a.id, b.id)) ?? [];
}

function withPhrase(phrase) {
  const edge = (letter) => (/\w/.test(letter) ? "\\b" : "");
  const words = escapedPattern(phrase).replace(/\s+/g, "\\s+");
  const pattern = new RegExp(edge(phrase[0]) + words + edge(phrase.at(-1)), "i");
  return nodes.filter(({ id, summary, path, anchors, details: { body, fields = [] } }) =>
    [id, summary, path, body, ...anchors.map(anchorName), ...fields.map(([, value]) => value)].some(
      (text) => text && pattern.test(text),
    ),
  );
}

function completed(question) {
  const word = question.words.at(-1);
  const forms = new Map(
    startingWith(word.term)
      .slice(0, COMPLETIONS)
      .map((term) => [term, 1]),
  );
  return { ...question, words: [{ ...word, forms }] };
}
