"""Text to search terms, in the same way for notes and for queries.

A term is a case-folded stem without accents. An identifier gives its joined form and then its parts, so `load_config`,
`loadConfig` and `config` all meet; so does a version number. Scripts written without spaces give every pair of
neighbouring characters.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from Stemmer import Stemmer

from navkg.base.text import without_accents
from navkg.prose.english import BASE_FORMS, STOP_WORDS

_MAX_TERM_LENGTH = 64
# A letter, a digit, or anything beyond ASCII: `_plain` sorts those out. Spelt as a negation, which compiles quickly.
_LETTER = r"[^\x00-/:-@\[-`{-\x7f]"
_WORD = re.compile(rf"{_LETTER}+(?:(?:[_']+|(?<=[0-9])\.(?=[0-9])){_LETTER}+)*(?:(?:\+\+|#)(?!\w))?")
# Left as text: `re` compiles them on first use, which a prompt of plain words never reaches.
_PART_BOUNDARY = r"[_.]+|(?=[A-Z])(?:(?<=[a-z])|(?<=[0-9])(?=.[a-z])|(?<=[A-Z])(?=.[a-z]{2}))"
# Thai, Lao, Burmese, Khmer, kana, Han and Hangul
_UNSPACED_RUN = "([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+)"
# What writers may leave out: the vowel points of Hebrew, Arabic and Syriac, the Arabic tatweel, the Indic nukta,
# the rarer accents, soft hyphens, joiners and variation selectors. An Indic or Thai vowel sign is a letter, and stays.
_OPTIONAL_MARKS = (
    "[\u00ad\u0483-\u0487\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670"
    "\u06d6-\u06dc\u06df-\u06e4\u06e7\u06e8\u06ea-\u06ed\u0730-\u074a\u093c\u09bc\u0a3c\u1ab0-\u1aff\u1dc0-\u1dff"
    "\u200c\u200d\u2060\ufe00-\ufe0f\ufe20-\ufe2f]"
)
# Letters that Unicode doesn't take apart, but that people type as the plain ones.
_PLAIN_LETTERS = str.maketrans("øØłŁđĐðÐħĦıŧŦأإآٱىیکةۀ", "oOlLdDdDhHitTااااييكهه") | str.maketrans(  # noqa: RUF001
    {"æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "þ": "th", "Þ": "Th"}
)
_CONTRACTIONS = frozenset({"s", "d", "ll", "m", "re", "ve"})
_NEVER_IN_A_WORD = bytes(range(33)) + b'!"$%&()*,-/:;<=>?@[\\]^`{|}~'
_TO_SPACES = bytes.maketrans(_NEVER_IN_A_WORD, b" " * len(_NEVER_IN_A_WORD))
_MOST_KNOWN = 1 << 17


class _KnownRuns(dict[bytes, str]):
    """The terms of each run of characters met so far, so that a text is read with no loop in Python.

    A space follows the main terms, and the minor ones stand between NULs, so one look-up gives both.
    """

    def __missing__(self, run: bytes) -> str:
        text = run.decode("utf-8", "surrogatepass")
        if run.isalnum() or (words := split(text)) == [text]:
            main, minor = _analyse_spaced(text) if text.isascii() else analyse(text)
            found = (main and f"{main} ") + (minor and f"\0{minor}\0")
        else:
            found = "".join([self[word.encode("utf-8", "surrogatepass")] for word in words])
        self[run] = found
        return found


_known = _KnownRuns()


def split(text: str) -> list[str]:
    """The words of `text` as they were typed."""
    return _WORD.findall(text)


def without_id_prefix(text: str) -> str:
    """Every memory's id starts with `mem-`, so that part tells none from another."""
    return re.sub(r"(?i)\bmem-(?=\w)", "", text) if "mem-" in text.lower() else text


def terms(text: str) -> list[str]:
    """What to index for `text`: its main terms in order, then each minor term once."""
    return joined_terms(text).split()


def joined_terms(text: str) -> str:
    """`terms(text)` with spaces between."""
    global _known
    if len(_known) > _MOST_KNOWN:
        _known = _KnownRuns()  # not cleared, which would pull it from under another thread
    runs = text.encode("utf-8", "surrogatepass").translate(_TO_SPACES).split()
    parts = "".join(map(_known.__getitem__, runs)).split("\0")
    main, minor = "".join(parts[::2]), " ".join(dict.fromkeys(parts[1::2]))
    return main + " ".join(dict.fromkeys(minor.split())) if minor else main[:-1]


@lru_cache(maxsize=1 << 15)
def analyse(word: str) -> tuple[str, str]:
    """A word's main terms and its minor ones (grammar words, lone characters of unspaced scripts), joined by spaces."""
    if word.isascii():
        return _analyse_spaced(word)
    analysed: list[tuple[str, str]] = []
    plain = _plain(word)
    for index, run in enumerate([plain] if plain.isascii() else re.split(_UNSPACED_RUN, plain)):
        analysed += [_analyse_unspaced(run)] if index % 2 else map(_analyse_spaced, split(run))
    return " ".join([main for main, _ in analysed if main]), " ".join([minor for _, minor in analysed if minor])


@lru_cache(maxsize=1 << 15)
def stem(word: str) -> str:
    """The term for one lower-case word."""
    # A stemmer keeps state, so threads can't share one; making one costs less than a microsecond.
    stemmed: str = Stemmer("english", 0).stemWord(BASE_FORMS.get(word, word)[:_MAX_TERM_LENGTH])
    return stemmed


def stems(words: Iterable[str]) -> list[str]:
    """`stem` of each, in a fraction of the time."""
    return list(Stemmer("english", 0).stemWords([BASE_FORMS.get(word, word)[:_MAX_TERM_LENGTH] for word in words]))


def is_unspaced(term: str) -> bool:
    """Whether a term is from a script that puts no spaces between words."""
    return not term.isascii() and re.match(_UNSPACED_RUN, term) is not None


def _analyse_spaced(word: str) -> tuple[str, str]:
    base, apostrophe, ending = word.rpartition("'")
    if apostrophe and ending.lower() in _CONTRACTIONS:
        word = base
    if word.lower() in STOP_WORDS:
        return "", word.lower().replace("'", "")
    word = word.replace("'", "_")
    if "." in word and word[0] in "vV" and word[1].isdigit():
        word = word[1:]
    if word.isalnum() and (word[1:].islower() or word.isupper() or word.isdigit() or len(word) == 1):
        plain = word.casefold()
        return ("", plain) if plain in STOP_WORDS else (stem(plain), "")
    parts = [part.casefold() for part in re.split(_PART_BOUNDARY, word)]
    whole = [stem(word.replace("_", "").casefold())] if len(parts) > 1 else []
    main = [stem(part) for part in parts if part not in STOP_WORDS]
    return " ".join(whole + main), " ".join(part for part in parts if part in STOP_WORDS)


def _analyse_unspaced(run: str) -> tuple[str, str]:
    return " ".join(run[start : start + 2] for start in range(max(len(run) - 1, 1))), " ".join(run)


def _plain(word: str) -> str:
    """`word` without accents, wide forms and ligatures, and with spaces for its symbols."""
    import unicodedata

    letters = re.sub(_OPTIONAL_MARKS, "", without_accents(word.replace("’", "'"))).translate(_PLAIN_LETTERS)
    return "".join(char if char.isascii() or unicodedata.category(char)[0] in "LMN" else " " for char in letters)
