"""What one summary claims, and whether another denies or repeats it.

Sharing words is no contradiction: two claims conflict only where they are the same but for one thing that can't be
both ways, which is a negation, a figure, a pair of opposites, a choice or an order.
"""

import re
from binascii import crc32
from functools import cache, lru_cache, reduce
from itertools import chain, compress, count, pairwise, product, repeat, starmap
from operator import or_
from typing import NamedTuple

from navkg.prose.word_classes import EXCLUSIVE, NEGATED_VERBS, NEGATING, OCCASIONS, ORDERING, REJECTING, either, phrases
from navkg.prose.words import stem

CONFLICT, DUPLICATE = "conflict", "duplicate"

_NEGATIONS = frozenset(word.replace("'", "") for word in phrases(NEGATING, NEGATED_VERBS, "avoid shouldn't mustn't"))
_CHOOSING = frozenset({"use", "uses", "using", "prefer", "choose", "chose", "adopt", "adopted", "default", "defaults"})
_FILLER = (_CHOOSING - {"default", "defaults"}) | frozenset({
    "a", "an", "the", "and", "or", "of", "to", "in", "on", "at", "by", "for", "from", "with", "as", "is", "are", "was",
    "be", "it", "its", "this", "that", "we", "you", "our", "so", "always", "do", "does", "should", "must", "can", "may",
    "will", "now", "longer", "anymore", "too", "also", "every", "each", "all", "any", "has", "have", "need", "needs",
    "put", "belong", "belongs", "happen", "happens",
})  # fmt: skip
_OPPOSITES = frozenset(
    frozenset((stem(one), stem(other))) for row in EXCLUSIVE for one in row.split() for other in row.split()
)
_NEGATING_PREFIXES = ("un", "non", "non-", "in", "im", "a", "dis")
_NUMBER_WORDS = {
    word: str(value)
    for value, word in enumerate(("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 2)
}
_UNITS = {
    name: (unit, size)
    for names, unit, size in (
        ("ms millisecond milliseconds", "ms", 1),
        ("s sec secs second seconds", "ms", 1_000),
        ("min mins minute minutes", "ms", 60_000),
        ("h hour hours", "ms", 3_600_000),
        ("day days", "ms", 86_400_000),
        ("week weeks", "ms", 604_800_000),
        ("kb kib", "kb", 1),
        ("mb mib", "kb", 1_024),
        ("gb gib", "kb", 1_024**2),
    )
    for name in names.split()
}
# A number after one of these says which thing is meant, or what once happened, and not how much.
_LABELS = frozenset({
    "pr", "issue", "ticket", "bug", "task", "step", "phase", "stage", "tier", "pid", "id", "error", "code", "line",
    "http", "rfc", "adr", "sprint", "in", "on", "since", "took", "was", "were", "had",
})  # fmt: skip
_SETTING = phrases(OCCASIONS, "with without under")
_ORDERING = tuple(map(stem, phrases(ORDERING, "over")))
_TOKEN = re.compile(r"[\u3040-\u9fff]|#?[^\W\u3040-\u9fff]+(?:[./-][^\W\u3040-\u9fff]+)*")
_FIGURE = re.compile(r"(\d{1,15}(?:\.\d{1,15}){0,3})-?([a-z]{0,12})")
_ASIDE = re.compile(r"[,;] | (?:because|since|while|so|—|-) ")
_REJECTED = re.compile(rf" {either(REJECTING)} \S+")
_SAME_WORDS = 0.6
_LONG = 8  # shared words
_PHRASE = 3  # words
_MARK_BITS = 480


class Claim(NamedTuple):
    """`terms` are the stems of `text` in order. `mark` has a bit for each, which a few other words have too."""

    text: str
    terms: tuple[str, ...]
    words: frozenset[str]
    figures: tuple[str, ...]
    negated: bool
    mark: int

    @property
    def names(self) -> frozenset[str]:
        """The words that say which thing is meant."""
        return frozenset(filter(_is_name, self.terms))


# What is worked out for a word is kept, so that a summary is read with no loop in Python.
_stem = cache(stem)  # also makes the claims share their words
_figure = cache(lambda token: figure.groups() if (figure := _FIGURE.fullmatch(token)) else ())
_bit = cache(lambda term: 1 << crc32(ascii(term).encode()) % _MARK_BITS)


def claims(summary: str) -> tuple[Claim, ...]:
    """The whole summary; then, where that is less, its main clause without the reason or the rejected choice."""
    text = " ".join(summary.casefold().replace("'", "").replace("’", "").split())
    main = _REJECTED.sub("", text if text.partition(" ")[0] in _SETTING else _ASIDE.split(text, 1)[0])
    return (_claim(text),) if main == text else (_claim(text), _claim(main))


def by_words(first: tuple[Claim, ...], second: tuple[Claim, ...]) -> str | None:
    """None unless two of the claims differ in at most two words, or in a quarter of all that they have."""
    one, other = first[0], second[0]
    if first == second and len(first) == 1:
        return DUPLICATE if one.terms else None
    if any(starmap(_denies, product(first, second))):
        return CONFLICT
    if one.negated != other.negated:
        return None
    ours, theirs = one.words, other.words
    shared = len(ours & theirs)
    if not shared or shared < _SAME_WORDS * (len(ours) + len(theirs) - shared):
        return None
    says_more = shared in (len(ours), len(theirs))
    is_repeated = ours == theirs or ((says_more or shared >= _LONG) and not _is_template(one, other))
    return DUPLICATE if is_repeated and _agree(one, other) else None


def by_meaning(first: tuple[Claim, ...], second: tuple[Claim, ...]) -> str | None:
    """For two that the model finds very close, as it also does opposites, and like sentences on different things."""
    one, other = first[0], second[0]
    if _is_template(one, other) or (one.names - other.names and other.names - one.names):
        return None
    if one.figures and other.figures and one.figures != other.figures and one.negated == other.negated:
        return CONFLICT if len(one.figures) == len(other.figures) == 1 else None
    return DUPLICATE if _agree(one, other) else None


def _denies(one: Claim, other: Claim) -> bool:
    if one.negated == other.negated and (one.mark ^ other.mark).bit_count() > 2:  # with no look at their words
        return False
    ours, theirs = one.words - other.words, other.words - one.words
    if one.negated != other.negated and bool(ours) != bool(theirs):
        return _rules_out(one, other) if one.negated else _rules_out(other, one)
    if len(ours) != len(theirs) or len(ours) > 1 or not one.words & other.words:
        return False
    if one.figures != other.figures:
        comparable = len(one.figures) == len(other.figures) and one.negated == other.negated
        return comparable and not ours and sorted(one.figures) != sorted(other.figures)
    if not ours:
        return (one.negated != other.negated) != _is_reversed(one, other)
    if one.negated or other.negated:
        return False
    return (ours <= _chosen(one) and theirs <= _chosen(other)) or _are_opposites(*ours, *theirs)


def _rules_out(denial: Claim, claim: Claim) -> bool:
    """So "needs no build" denies "needs a full build". Words added at either end may be the harm that it warns of."""
    same_ends = denial.terms[:1] + denial.terms[-1:] == claim.terms[:1] + claim.terms[-1:]
    is_narrower = denial.words < claim.words and len(denial.words) > 2 * len(claim.words - denial.words)
    return same_ends and is_narrower and denial.figures == claim.figures


def _agree(one: Claim, other: Claim) -> bool:
    ours, theirs = one.words - other.words, other.words - one.words
    return (
        one.negated == other.negated
        and not (any(map(_is_name, ours)) and any(map(_is_name, theirs)))
        and not _is_reversed(one, other)
        and (set(one.figures) <= set(other.figures) or set(other.figures) <= set(one.figures))
        and not any(_are_opposites(word, another) for word in ours for another in theirs)
    )


def _are_opposites(word: str, other: str) -> bool:
    shorter, longer = sorted((word, other), key=len)
    is_negated = len(shorter) > 3 and longer.endswith(shorter) and longer.removesuffix(shorter) in _NEGATING_PREFIXES
    return is_negated or frozenset((word, other)) in _OPPOSITES


def _is_reversed(one: Claim, other: Claim) -> bool:
    """A before B, and B before A."""
    pivot = next(filter(set(one.terms[1:]).intersection(other.terms[1:]).__contains__, _ORDERING), None)
    if pivot is None:
        return False
    here, there = one.terms.index(pivot), other.terms.index(pivot)
    ahead, behind = set(one.terms[:here]), set(one.terms[here + 1 :])
    return bool((ahead - behind) & set(other.terms[there + 1 :]) and (behind - ahead) & set(other.terms[:there]))


def _is_template(one: Claim, other: Claim) -> bool:
    """One sentence with other words in its slots, which is how people write about two things, not one."""
    letters, theirs = _spelled(other.terms)
    return _has_slots("".join(map(letters.get, one.terms, repeat(" "))), theirs)


@lru_cache(maxsize=1)  # one claim is compared with several in a row
def _spelled(terms: tuple[str, ...]) -> tuple[dict[str, str], str]:
    letters = dict(zip(terms, map(chr, count(ord(" ") + 1)), strict=False))
    return letters, "".join(map(letters.__getitem__, terms))


@lru_cache(maxsize=50_000)
def _has_slots(one: str, other: str) -> bool:
    """Each word is a letter, or a space if `other` lacks it. So all the pairs from one template are compared once.

    They are lined up as difflib would, which takes five times as long: by the longest run, then on each side of it.
    """
    kept, changes, swaps, parts = 0, 0, [], [(one, other)]
    for ours, theirs in parts:
        if ours and theirs and (run := _longest_run(ours, theirs)):
            kept += len(run)
            parts += zip(ours.split(run, 1), theirs.split(run, 1), strict=True)
        elif ours or theirs:
            changes += 1
            swaps += [max(len(ours), len(theirs))] if ours and theirs else []
    is_swapped = bool(swaps) and (2 * len(swaps) >= changes or max(swaps) >= _PHRASE)
    return is_swapped and 2 * kept >= min(len(one), len(other))


def _longest_run(ours: str, theirs: str) -> str:
    if (run := max(ours.split(" "), key=len)) in theirs:
        return run
    start, longest = 0, ""
    for end in range(1, len(ours) + 1):
        if (run := ours[start:end]) in theirs:
            longest = run
        else:
            start += 1
    return longest


def _claim(text: str) -> Claim:
    tokens = _tokens(text)
    negated, figures = not _NEGATIONS.isdisjoint(tokens), _take_figures(tokens)
    words = frozenset(terms := tuple(chain.from_iterable(map(_terms, tokens))))
    return Claim(text, terms, words, figures, negated, reduce(or_, map(_bit, words), 0))


def _tokens(text: str) -> list[str]:
    return list(chain.from_iterable(map(_tokens_in, text.split())))


@cache
def _tokens_in(word: str) -> tuple[str, ...]:
    return tuple(map(_NUMBER_WORDS.get, tokens := _TOKEN.findall(word), tokens))


@cache
def _terms(token: str) -> tuple[str, ...]:
    if not token or token in _NEGATIONS or token in _FILLER:
        return ()
    return (token,) if _is_name(token) or token.startswith("non-") else tuple(map(_stem, token.split("-")))


@cache
def _is_name(token: str) -> bool:
    return not token.replace("-", "").isalpha() or token.count("-") > 1


def _take_figures(tokens: list[str]) -> tuple[str, ...]:
    """The amounts. Their tokens are left empty."""
    figures, around = [], ["", *tokens, ""]
    for at in compress(count(), map(_figure, tokens)):
        (number, unit), before, after = _figure(tokens[at]), around[at], around[at + 2]
        if after in _UNITS or unit in _UNITS or not (unit or _is_label(before, after)):
            if not unit and after in _UNITS:
                unit, tokens[at + 1] = after, ""
            figures.append(_amount(number, unit))
            tokens[at] = ""
    return tuple(figures)


def _is_label(before: str, after: str) -> bool:
    return before in _LABELS or before.endswith("ed") or after in ("is", "are", "means")


def _amount(number: str, unit: str) -> str:
    """The same for 60 seconds and 1 minute."""
    if unit not in _UNITS or number.count(".") > 1:
        return number
    return f"{float(number) * _UNITS[unit][1]:.3f} {_UNITS[unit][0]}"


def _chosen(claim: Claim) -> set[str]:
    """The X of "use X for Y", "the default Y is X" and "Y is hashed with X"."""
    words = [token for token in _tokens(claim.text) if token not in ("a", "an", "the")]
    picked = [word for before, word in pairwise(words) if before in _CHOOSING and before != "default"]
    match words:
        case [*start, "is" | "are" | "to", last] if any(word.startswith(("default", "switch")) for word in start):
            picked.append(last)
        case [*_, verb, "with" | "as", last] if verb.endswith("ed"):
            picked.append(last)
    return {*picked, *map(_stem, picked)}
