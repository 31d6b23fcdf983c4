"""What an output must hold for a symptom, or an error that a note quotes, to have come again."""

import re
from collections.abc import Iterator

from navkg.failures.lines import failures, is_specific, phrase, tells_of_trouble
from navkg.failures.reading import Cue, stem
from navkg.failures.words import ABSENCE, BOILERPLATE, FILLER, GAP, STOCK, TELLING, words
from navkg.notes.markdown import fenced_blocks, without_code
from navkg.prose.word_classes import CONDITIONS, either

MOST_SYMPTOMS = 50
MOST_QUOTES = 500
QUOTED_CHARACTERS = 100_000
_QUOTE = re.compile(
    r"``(.{8,400}?)``|`([^`]{1,400})`|“([^”]{8,400})”|\"(?<!\w.)([^\"]{1,400})\"|'(?<!\w.)(.{1,400}?)'(?!\w)"
)
_BARE_ERROR = re.compile(r"\b(?:[A-Z]\w{0,60}(?:Error|Exception)|fatal|error|ERROR): [^\n`]{4,300}")
_CLAUSE = rf"(?i) {either(CONDITIONS, 'whenever until once even although')} |[;,] "
_CIRCUMSTANCE = rf"{_CLAUSE}| (?:while|means|on|in|[-\u2013\u2014]) |\. "
_CODE = r"^(?:\$ |(?:if|return|const|let|var|def|class|import|from|try|catch|await|export)\b)|=>|[;{(,]$|\w\(['\"]"
_ANNOUNCING = ("fails with", "failed with", "dies with", "error", "says", "throws", "threw")
_STATED, _QUOTED, _TOLD = 1.0, 0.7, 0.5


def cues_of(symptoms: list[str], summary: str, body: str) -> list[Cue]:
    """Any one of them is enough."""
    found = [cue for symptom in symptoms[:MOST_SYMPTOMS] for cue in _stated(symptom.strip())]
    quoted = list(dict.fromkeys(_quoted(f"{summary}\n\n{body[:QUOTED_CHARACTERS]}")))
    return list(dict.fromkeys(found + quoted[:MOST_QUOTES]))


def heading_cues(heading: str) -> list[Cue]:
    """A troubleshooting page often heads an entry with its error, in no quotes."""
    bare = re.sub(r"(?i)^(?:[\W\d]|(?:problem|issue|symptom):)*+", "", heading).strip('`"')
    return list(_cue([said], _QUOTED)) if tells_of_trouble(bare) and _is_quotable(said := phrase(bare), bare) else []


def _stated(symptom: str) -> Iterator[Cue]:
    if "\n" in symptom:
        lines = [each for line in symptom.split("\n") if (each := phrase(line))]
        for phrases in failures(symptom) or [lines[:3]]:
            yield from _cue(phrases, _STATED)
        return
    yield from _cue([phrase(symptom)], _STATED)
    yield from _told(symptom)


def _told(symptom: str) -> Iterator[Cue]:
    """Of a sentence about an error: what it quotes, and the words of its main clause in any order."""
    said = words(symptom)
    if TELLING.isdisjoint(said) and not {"when", "after", "because"} & set(said):
        return
    yield from _quoted(symptom)
    for clause in re.split(_CLAUSE, symptom)[:2]:
        said = words(clause)
        verb = next((place for place, word in enumerate(said) if word in TELLING), -1)
        # Who fails is seldom in the output, so what follows the verb will do if it says enough.
        for part in (said, said[verb + 1 :]):
            content = tuple(dict.fromkeys(word for word in part if word not in FILLER and word != GAP))
            if len(content) == 1 and not ABSENCE.isdisjoint(part):
                content += ("missing",)
            if len(content) >= 2 and is_specific(content):
                yield Cue((tuple(map(stem, content)),), False, _TOLD, stem(_key(content)))
        if verb >= 0:
            return


def _quoted(text: str) -> Iterator[Cue]:
    for block in fenced_blocks(text):
        for phrases in failures(block) if tells_of_trouble(block) and not _is_program(block) else ():
            if _is_quotable(sum(phrases, ()), block):
                yield from _cue(phrases, _QUOTED)
    for paragraph in without_code(text).split("\n\n"):
        for quote in _quotes(paragraph):
            if not re.search(_CODE, quote) and _is_quotable(said := phrase(quote), quote):
                yield from _cue([said], _QUOTED)


def _quotes(paragraph: str) -> Iterator[str]:
    for match in _QUOTE.finditer(paragraph.replace("\n", " ")):
        quote = match[match.lastindex or 0].strip()
        before = paragraph[max(0, match.start() - 20) : match.start()].rstrip(": ")
        if " " in quote and (tells_of_trouble(quote) or before.endswith(_ANNOUNCING)):
            yield quote
    for line in paragraph.split("\n"):
        if line.startswith(("> ", "    ")) and tells_of_trouble(line):
            yield line.lstrip("> ")
    for match in _BARE_ERROR.finditer(paragraph) if ": " in paragraph else ():
        if paragraph[match.start() - 1 : match.start()] not in ("`", '"', "'") and paragraph[match.end() :][:1] != "`":
            yield re.split(_CIRCUMSTANCE, match[0], maxsplit=1)[0]


def _is_program(block: str) -> bool:
    lines = [line.strip() for line in block.split("\n") if line.strip()]
    return sum(bool(re.search(_CODE, line)) or line in ("}", "})") for line in lines) * 2 > len(lines)


def _is_quotable(said: tuple[str, ...], text: str) -> bool:
    """A note that quotes `permission denied` is not about every refusal."""
    is_labelled = any(label in text for label in ("rror: ", "xception: ", "fatal: ", " fault"))
    return is_specific(said) and len(said) - said.count(GAP) >= (2 if is_labelled else 3)


def _cue(phrases: list[tuple[str, ...]], trust: float) -> Iterator[Cue]:
    said = tuple(word for each in phrases for word in each if word != GAP)
    names_a_tool = "found" in said and "command" in said and not {"npm", "make"}.isdisjoint(said)  # else boilerplate
    if names_a_tool or not BOILERPLATE.issuperset(said):
        yield Cue(tuple(phrases), True, trust, stem(_key(said)))


def _key(said: tuple[str, ...]) -> str:
    """The word to file it under. Errors of one kind tend to differ in their last words."""
    return next((word for word in reversed(said) if word not in STOCK), max(said, key=len))
