// How well each note answers a question: `judge` in navkg/search/scoring.py, over the terms' numbers.

const NOWHERE = [];
const saturate = (frequency) => frequency / (frequency + SEARCH.SATURATION);

/** Each node's score, by position. */
function scoresFor(question) {
  const numbersOf = (phrase) => phrase.split(" ").map((term) => lexicon.numbers.get(term));
  const words = question.words.map((word) => ({
    ...word,
    isName: /^\p{Lu}/u.test(word.typed) && !word.everyday,
    forms: [...word.forms].map(([term, strength]) => ({ term, strength, numbers: numbersOf(term) })),
  }));
  const byTerm = new Map(words.map((word) => [word.term, word]));
  const phrases = question.neighbours
    .map((pair) => pair.map(({ term }) => byTerm.get(term)))
    .filter((pair) => pair.every(Boolean))
    .map(([first, second]) => ({ first, second, numbers: numbersOf(`${first.term} ${second.term}`) }));
  const sought = new Uint8Array(lexicon.terms.length);
  for (const { numbers } of words.flatMap((word) => word.forms)) if (numbers[0] !== undefined) sought[numbers[0]] = 1;
  const scale = SEARCH.FULL_MATCH * question.weight || 1;
  return Float64Array.from(nodes, (node) => {
    const fields = [0, 1, 2].map((field) => placesIn(3 * node.position + field, sought));
    if (!fields.some((field) => field.places)) return 0;
    return (points(words, phrases, fields, node.kind === "memory") / scale) * (node.weight ?? 1);
  });
}

/** Where the sought terms stand in one field of a note. */
function placesIn(field, sought) {
  const { run, ends } = lexicon;
  const start = ends[field];
  const end = ends[field + 1];
  let places = null;
  for (let at = start; at < end; at++) {
    if (!sought[run[at]]) continue;
    places ??= new Map();
    if (!places.get(run[at])?.push(at - start)) places.set(run[at], [at - start]);
  }
  return { start, length: end - start, places };
}

function find({ start, length, places }, numbers) {
  const found = places?.get(numbers[0]) ?? NOWHERE;
  if (numbers.length === 1) return found;
  const isAt = (at) => numbers.every((number, step) => lexicon.run[start + at + step] === number);
  return found.filter((at) => at + numbers.length <= length && isAt(at));
}

function points(words, phrases, [summary, tags, body], isStatement) {
  const has = ({ numbers }) => find(body, numbers).length || find(summary, numbers).length || find(tags, numbers).length;
  const held = new Map();
  for (const word of words) {
    const form = word.forms.find(has);
    if (form) held.set(word, form);
  }
  const summaryLength = 0.9 + (0.1 * summary.length) / SEARCH.USUAL_SUMMARY_TERMS;
  const bodyLength = Math.max(1, 0.4 + (0.6 * body.length) / SEARCH.USUAL_BODY_TERMS);
  const tagsBonus = isStatement ? SEARCH.TAGS_BONUS : SEARCH.DOCUMENT_TAGS_BONUS;
  const inPassage = bestPassage(body, held);
  let [total, said] = [0, 0];
  for (const [word, { term, strength, numbers }] of held) {
    const inSummary = find(summary, numbers).length / summaryLength;
    const inTags = find(tags, numbers).length > 0;
    const inBody = find(body, numbers);
    const opening = inBody.length && SEARCH.OPENING_WEIGHT / (1 + inBody[0] / SEARCH.OPENING_TERMS);
    const frequency = SEARCH.SUMMARY_WEIGHT * inSummary + SEARCH.TAGS_WEIGHT * inTags + inBody.length / bodyLength;
    const bonus = SEARCH.SUMMARY_BONUS * saturate(inSummary) + tagsBonus * inTags;
    const own = saturate(frequency + opening) + bonus + SEARCH.PASSAGE_BONUS * inPassage.includes(term);
    const asSubject = isStatement && word.isName && numbers.length === 1 && find(summary, numbers)[0] === 0;
    total += (word.weight * own + SEARCH.SUBJECT_POINTS * word.share * asSubject) * strength;
    if (inSummary) said += word.rarity * strength;
  }
  for (const { first, second, numbers } of phrases) {
    if (held.get(first)?.term !== first.term || held.get(second)?.term !== second.term) continue;
    const frequency =
      (SEARCH.SUMMARY_WEIGHT * find(summary, numbers).length) / summaryLength + find(body, numbers).length / bodyLength;
    total += SEARCH.PHRASE_BONUS * Math.min(first.weight, second.weight) * saturate(frequency);
  }
  return total * (1 + said / (summary.length + 2));
}

/** The weightiest terms that stand close together. */
function bestPassage(body, held) {
  const terms = new Map();
  for (const [word, { term, strength, numbers }] of held)
    terms.set(term, { places: find(body, numbers), weight: word.weight * strength });
  const weights = new Map();
  const stepOf = (at) => Math.floor(at / SEARCH.PASSAGE_STEP);
  let [best, most] = [0, 0];
  for (const { places, weight } of terms.values()) {
    let next = 0;
    for (const at of places) {
      // A term is in the passages that end with its step and with the next, and counts once in each.
      for (next = Math.max(next, stepOf(at)); next <= stepOf(at) + 1; next++) {
        const together = (weights.get(next) ?? 0) + weight;
        weights.set(next, together);
        if (together > most) [best, most] = [next, together];
      }
    }
  }
  const isInside = (at) => stepOf(at) === best || stepOf(at) + 1 === best;
  return [...terms.keys()].filter((term) => terms.get(term).places.some(isInside));
}
