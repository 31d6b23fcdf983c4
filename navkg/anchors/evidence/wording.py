"""What a memory's text says of code: the names, strings and numbers in it, and its words."""

import re

from navkg.prose.word_classes import FORBIDDING, NEGATING, ORDERING, REJECTING, either
from navkg.prose.words import analyse, split

CHARACTERS_READ = 4_000
_URL = re.compile(r"\b\w++://\S+")
_NAME = re.compile(r"(`?)(?<![\w/.-])([^\W\d]\w*(?:(?:\.|::|#)[^\W\d]\w*)*)(\(|`)?")
_CODE_SPELLING = re.compile(r"[_.]|[a-z][A-Z]|[A-Z]{2}[a-z]{2}")
_QUOTED = re.compile(r"""(?<!\w)(?:"([^"\n]{2,80})"|'([^'\n]{2,80})'|“([^”\n]{2,80})”|`([^`\n]{2,80})`)(?!\w)""")
_NUMBER = re.compile(r"(?<![\w.#])\d[\d_]*+(?:[.,]\d++)*+")
_WARNED_OFF = re.compile(rf"(?i)\b{either(NEGATING, FORBIDDING, REJECTING, 'avoid without')}\b[^.;:,]{{0,30}}$")
_RULES_OUT = rf"(?i)\b{either(NEGATING, 'none nothing only without default* exactly')}\b|n['’]t\b"


def without_urls(text: str) -> str:
    return _URL.sub(" ", text)


def code_names(text: str) -> list[str]:
    """Only words that are written as code: any plain one is also some function's name."""
    found = []
    for opening, name, closing in _NAME.findall(without_urls(text)):
        name = re.sub("::|#", ".", name)
        if closing == "(" or (opening and closing) or _CODE_SPELLING.search(name):
            found.append(name)
    return list(dict.fromkeys(found))


def capitalised(text: str) -> list[str]:
    """The words that have a capital in mid-sentence, as a class has."""
    return re.findall(r"(?<=[a-z,] )[A-Z]\w+", text)


def rules_out(text: str) -> bool:
    """Whether it says what is not there, so that any addition might make it false."""
    return re.search(_RULES_OUT, text) is not None


def speaks_of_order(text: str) -> bool:
    return re.search(rf"(?i)\b{either(ORDERING, 'first last order then')}\b", text) is not None


def quoted(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, ("".join(found).strip() for found in _QUOTED.findall(text)))))


def numbers(text: str) -> set[str]:
    return {re.sub(r"[_,]|\.0+$", "", number) for number in _NUMBER.findall(text)}


def stems(text: str) -> set[str]:
    """Of prose, and of the words that names are made of."""
    return {stem for word in split(text) for stem in analyse(word)[0].split() if not stem[0].isdigit()}


def is_warned_off(name: str, text: str) -> bool:
    """Whether the text speaks of it as something not to use, which the code may well lack."""
    at = text.find(name)
    return _WARNED_OFF.search(text[max(0, at - 45) : at]) is not None
