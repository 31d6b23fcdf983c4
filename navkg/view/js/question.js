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
  const typos = question.words.filter(mayBeTypo).slice(0, SEARCH.TYPOS_MENDED);
  const mended = typos.map((word) => [word.term, meantBy(word)]);
  return mended.length ? weigh(asked, new Map([...mended, ...synonyms])) : question;
}

function readWords(text) {
  const typed = splitWords(text.replace(/\bmem-(?=\w)/gi, ""));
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

function mayBeTypo({ typed, term, everyday, share, forms }) {
  const isPlain = /^[a-z]+$/i.test(typed) && !everyday && share >= 1;
  const isKnown = [...forms].some(([form, strength]) => strength > SEARCH.RELATIVE_STRENGTH && countOf(form));
  if (!isPlain || isKnown || !SEARCH.TYPO_LENGTHS.includes(typed.length)) return false;
  return term.length > SEARCH.SHORT_TERM || !(typed === typed.toUpperCase() || SEARCH.SHORT_WORDS.has(term));
}

/** The notes' terms that the likeliest kind of slip explains. */
function meantBy({ typed, count }) {
  for (const slips of slipsOf(typed.toLowerCase()).slice(0, count ? 1 : undefined)) {
    const near = new Set(slips.map(stem).filter((term, at) => term[0] === slips[at][0]));
    const found = [...near].filter((term) => countOf(term) && !SEARCH.STOP_WORDS.has(term));
    const longest = Math.max(...found.map((term) => term.length));
    if (found.length) return found.filter((term) => term.length >= longest - SEARCH.STEMS_DIFFER).sort();
  }
  return [];
}

function slipsOf(word) {
  const cuts = [...word].map((_, at) => [word.slice(0, at + 1), word.slice(at + 1)]);
  const swapped = cuts.map(([head, tail]) => head + tail.slice(1, 2) + tail.slice(0, 1) + tail.slice(2));
  const doubled = cuts.map(([head, tail]) => head + (tail[0] === head.at(-1) ? tail.slice(1) : head.at(-1) + tail));
  const dropped = cuts.flatMap(([head, tail]) => [...SEARCH.LETTERS].map((letter) => head + letter + tail));
  if (word.length < SEARCH.SHORT_TERM) return [[...swapped, ...doubled], dropped];
  const wrong = cuts.flatMap(([head, tail]) => ["", ...SEARCH.LETTERS].map((letter) => head + letter + tail.slice(1)));
  return [[...swapped, ...doubled], [...dropped, ...wrong], [word[1] + word[0] + word.slice(2)]];
}
