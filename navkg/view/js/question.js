// One line of text as weighted words, as navkg/search/question.py and synonyms.py read it.

let lexicon; // see `numbered` in navkg/view/terms.py

const countOf = (term) => lexicon.counts[lexicon.numbers.get(term)] ?? 0;
const rarityOf = (count) => SEARCH.MIN_RARITY + Math.log((lexicon.notes + SEARCH.PRIOR_NOTES) / (count + 1));
const sum = (figures) => figures.reduce((a, b) => a + b, 0);

/** `words` are those worth seeking, each with its `forms` and their strengths; `weight` is that of them all. */
function questionOf(text) {
  const asked = readWords(text);
  const synonyms = otherNames(text);
  const question = weigh(asked, synonyms);
  const mended = question.words.filter(mayBeTypo).slice(0, SEARCH.TYPOS_MENDED).map(nearTerms);
  return mended.length ? weigh(asked, new Map([...mended, ...synonyms])) : question;
}

function readWords(text) {
  const typed = splitWords(text);
  const grammar = otherGrammar(typed);
  const meant = typed.filter((word) => !grammar.includes(word.toLowerCase()) && analyse(word).main.length);
  const run = meant.length
    ? meant.flatMap((word) => wordsOf(word, analyse(word).main, false))
    : typed.flatMap((word) => wordsOf(word, [...analyse(word).main, ...analyse(word).minor], true));
  const repeats = new Map(tally(run, (word) => [word.term]));
  const best = new Map();
  for (const word of run) if (!(best.get(word.term)?.share >= word.share)) best.set(word.term, word);
  const stress = (times) => (times * (1 + SEARCH.REPEATS_SATURATION)) / (times + SEARCH.REPEATS_SATURATION);
  const pairs = run.slice(1).flatMap((word, at) => (run[at].term === word.term ? [] : [[run[at], word]]));
  return {
    words: [...best.values()]
      .slice(0, SEARCH.WORDS_READ)
      .map((word) => ({ ...word, share: word.share * stress(repeats.get(word.term)) })),
    neighbours: [...new Map(pairs.map((pair) => [`${pair[0].term} ${pair[1].term}`, pair])).values()],
  };
}

function wordsOf(typed, terms, isGrammar) {
  return terms.map((term, at) => {
    const everyday = isGrammar || isEveryday(term);
    const ofSeveral = isUnspaced(term) ? SEARCH.CHARACTER_PAIR_SHARE : at ? 1 / (terms.length - 1) : SEARCH.JOINED_SHARE;
    const share = (terms.length > 1 ? ofSeveral : 1) * (everyday ? SEARCH.EVERYDAY_SHARE : 1);
    return { typed: isUnspaced(term) ? term : typed, term, share, everyday };
  });
}

function isEveryday(term) {
  if (isAscii(term)) return SEARCH.EVERYDAY.has(term) || /^(?:.|\d\d)$/.test(term);
  return [...term].some((letter) => SEARCH.PARTICLES.has(letter)) || /^[\u3040-\u309f]+$/.test(term);
}

function otherGrammar(typed) {
  const distinct = new Set(typed.map((word) => word.toLowerCase()));
  const english = [...distinct].filter((word) => SEARCH.STOP_WORDS.has(word)).length;
  const shared = SEARCH.GRAMMAR_WORDS.map((listed) => listed.split(" ").filter((word) => distinct.has(word)));
  const [best] = shared.sort((a, b) => b.length - a.length);
  return best.length >= Math.max(2, english) || (best.length > english && !isAscii(typed.join(""))) ? best : [];
}

function weigh({ words, neighbours }, synonyms) {
  const compounds = neighbours.slice(0, SEARCH.WORDS_WIDENED).flatMap(([a, b]) => {
    const joined = (a.typed + b.typed).toLowerCase();
    const isWord = a.typed !== b.typed && /^(?!\d+$)[a-z\d]+$/.test(joined) && countOf(stem(joined));
    return isWord ? { term: stem(joined), parts: [a.term, b.term] } : [];
  });
  const weighed = words.flatMap((word, place) => {
    const forms = new Map([[word.term, 1]]);
    const offer = (term, strength) => forms.has(term) || forms.set(term, strength);
    for (const { term, parts } of compounds) if (parts.includes(word.term)) offer(term, 1);
    for (const term of synonyms.get(word.term) ?? []) offer(term, SEARCH.SYNONYM_STRENGTH);
    for (const term of place < SEARCH.WORDS_WIDENED ? relatives(word) : []) offer(term, SEARCH.RELATIVE_STRENGTH);
    const count = countOf(word.term) || Math.max(...[...forms.keys()].map(countOf));
    if (!count && forms.size === 1 && /\d/.test(word.term)) return [];
    return { ...word, count, forms, rarity: rarityOf(count) / rarityOf(0), weight: rarityOf(count) * word.share };
  });
  const kept = weighed.toSorted((a, b) => !a.count - !b.count || b.weight - a.weight).slice(0, SEARCH.WORDS_KEPT);
  return {
    words: weighed.filter((word) => kept.includes(word)),
    neighbours,
    weight: sum(weighed.map((word) => word.weight)),
  };
}

function relatives({ term, everyday }) {
  if (everyday || !/^\p{L}{4,}$/u.test(term)) return [];
  return startingWith(term.slice(0, 6))
    .filter((other) => other !== term)
    .slice(0, SEARCH.RELATIVES_KEPT);
}

/** The notes' terms with this start, the commonest first. */
function startingWith(start) {
  const found = (lexicon.byInitial.get(start[0]) ?? []).filter((term) => term.startsWith(start));
  return found.sort((a, b) => countOf(b) - countOf(a) || compare(a, b));
}

/** For each term of a concept's name in `text`, all that concept's names. */
function otherNames(text) {
  const typed = splitWords(text);
  const found = new Map();
  for (const start of typed.keys()) {
    for (let end = start + 1; end <= Math.min(start + SEARCH.MAX_NAME_IN_WORDS_LENGTH, typed.length); end++) {
      const name = typed.slice(start, end).join(" ");
      const concept = lexicon.registered.get(nameKey(name));
      if (!concept) continue;
      const names = [concept.id, ...(concept.aliases ?? [])].map((other) => termsIn(other).join(" "));
      for (const term of termsIn(name)) found.set(term, names.filter(Boolean));
    }
  }
  return found;
}

const mayBeTypo = ({ typed, term, everyday, share, count }) =>
  /^[a-z]+$/i.test(typed) && !everyday && share >= 1 && !count && SEARCH.TYPO_LENGTHS.includes(term.length);

/** A word's term, and the notes' terms that are one slip of the keyboard away from it. */
function nearTerms({ typed, term }) {
  const word = typed.toLowerCase();
  const slips = [...word].flatMap((_, at) => {
    const [head, tail] = [word.slice(0, at + 1), word.slice(at + 1)];
    const others = [...SEARCH.LETTERS].flatMap((letter) => [letter + tail, letter + tail.slice(1)]);
    return [tail.slice(1), tail.slice(1, 2) + tail.slice(0, 1) + tail.slice(2), ...others].map((end) => head + end);
  });
  return [term, [...new Set(slips.map(stem))].filter((near) => near[0] === term[0] && countOf(near)).sort()];
}
