// A typed word as terms, as navkg/index/words.py makes them. Python has done this for the notes' own words.

const stemmer = new EnglishStemmer();
const analysed = new Map();
let SEARCH; // the figures, patterns and word lists of navkg/search and navkg/index, under their names there

function useConstants(given) {
  const sets = ["STOP_WORDS", "CONTRACTIONS", "EVERYDAY", "PARTICLES", "SHORT_WORDS"].map((name) => [
    name,
    new Set(given[name]),
  ]);
  const patterns = ["WORD", "PART_BOUNDARY", "UNSPACED_RUN", "OPTIONAL_MARKS"].map((name) => [
    name,
    new RegExp(given[name], "g"),
  ]);
  SEARCH = { ...given, ...Object.fromEntries([...sets, ...patterns]) };
  SEARCH.BASE_FORMS = new Map(Object.entries(given.BASE_FORMS));
}

const splitWords = (text) => text.match(SEARCH.WORD) ?? [];
const isAscii = (text) => /^[\0-\x7f]*$/.test(text);
const isUnspaced = (term) => term.search(SEARCH.UNSPACED_RUN) === 0;
const caseFolded = (text) => text.toUpperCase().toLowerCase().replaceAll("ς", "σ");
const stem = (word) => stemmer.stemWord((SEARCH.BASE_FORMS.get(word) ?? word).slice(0, SEARCH.MAX_TERM_LENGTH));
const termsIn = (text) => splitWords(text).flatMap((word) => analyse(word).main);
const nameKey = (name) => caseFolded(name.normalize("NFKC")).replace(/[\s_-]/g, "");

/** A word's `main` terms, and its `minor` ones: grammar words, and lone characters of unspaced scripts. */
function analyse(word) {
  if (!analysed.has(word)) {
    const runs = isAscii(word) ? [word] : plainLetters(word).split(SEARCH.UNSPACED_RUN);
    const found = runs.flatMap((run, at) => (at % 2 ? analyseUnspaced(run) : splitWords(run).map(analyseSpaced)));
    analysed.set(word, { main: found.flatMap(({ main }) => main), minor: found.flatMap(({ minor }) => minor) });
  }
  return analysed.get(word);
}

function analyseSpaced(typed) {
  const [, base, ending] = typed.match(/^(.*)'(.*)$/) ?? [];
  let word = SEARCH.CONTRACTIONS.has(ending?.toLowerCase()) ? base : typed;
  const isGrammar = (part) => SEARCH.STOP_WORDS.has(part);
  if (isGrammar(word.toLowerCase())) return { main: [], minor: [word.toLowerCase().replaceAll("'", "")] };
  word = word.replaceAll("'", "_").replace(/^v(?=\d.*\.)/i, "");
  const parts = word.split(SEARCH.PART_BOUNDARY).map(caseFolded);
  const whole = parts.length > 1 ? [caseFolded(word.replaceAll("_", ""))] : [];
  return { main: [...whole, ...parts.filter((part) => !isGrammar(part))].map(stem), minor: parts.filter(isGrammar) };
}

function analyseUnspaced(run) {
  const pairs = Array.from({ length: Math.max(run.length - 1, 1) }, (_, start) => run.slice(start, start + 2));
  return { main: pairs, minor: [...run] };
}

function plainLetters(word) {
  return word
    .replaceAll("’", "'")
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .replace(SEARCH.OPTIONAL_MARKS, "")
    .replace(/[^\0-\x7f]/gu, (letter) => {
      const plain = SEARCH.PLAIN_LETTERS[letter.codePointAt(0)] ?? (/[\p{L}\p{M}\p{N}]/u.test(letter) ? letter : " ");
      return typeof plain === "number" ? String.fromCodePoint(plain) : plain;
    });
}
