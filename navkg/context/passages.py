"""The few lines of a note that are worth an agent's tokens: a lesson's remedy, or the section that matches."""

import math
import re
from itertools import pairwise, takewhile

from navkg.context.formats import Passage
from navkg.model import Note, symptoms_of
from navkg.notes import markdown
from navkg.prose.english import STOP_WORDS
from navkg.prose.word_classes import ADVISING, FORBIDDING, phrases

_CHARACTERS_READ = 100_000
_WORDS_SOUGHT = 80
_WORD_START = 5  # of a word that is sought, so that its other endings count too
_HEADING_WEIGHT = 2
# The likeliest first. Left as text: most notes are short enough to be given whole.
_REMEDIES = (
    r"(?:the |suggested |recommended )?(?:solution|fix|remedy|resolution|workaround)\b",
    r"what (?:to do|fixed|worked)|do this|do instead|how to (?:apply|fix|avoid)|recommend|guidance|decision\b",
    r"prevention|takeaway|(?:\w+ )?(?:lessons?|rule)\b",
)
_DECISIONS = ("decision", "decision outcome")  # the headings that make a document the record of one
_ORDERS = phrases(FORBIDDING, ADVISING, "always use run set call make_sure ensure pass add keep fix instead")
_ORDER = rf"(?:{'|'.join(map(str.capitalize, _ORDERS))})\b"


def best_passage(note: Note, whole: str, asked: str, characters: int) -> Passage:
    """Of `whole`, what the note says beyond its line: its remedy, or else its part that is most like `asked`."""
    sections = _sections(whole)
    is_lesson = note.kind == "memory" or "problem_type" in note.fields or bool(note.part_of or symptoms_of(note))
    is_lesson = is_lesson or any(_is_heading(lines[0]) and _label(lines[0]) in _DECISIONS for lines in sections)
    remedy = _remedy(sections) if is_lesson else None
    if not remedy and len(whole) <= characters:
        return Passage(text=whole)
    return Passage(text=_cut(remedy or _matching(sections, asked, characters), characters), partial=True)


def _sections(text: str) -> list[list[str]]:
    """Each starts with its heading, but for the first. A heading with nothing under it joins the next."""
    lines = text.split("\n")
    starts = [at for at in _outside_code(lines) if at and _is_heading(lines[at]) and not _is_heading(lines[at - 1])]
    return [lines[start:end] for start, end in pairwise([0, *starts, len(lines)])]


def _is_heading(line: str) -> bool:
    return bool(markdown.line_heading(line, ""))


def _remedy(sections: list[list[str]]) -> list[str] | None:
    """Under a heading or a label that announces one; failing that, from the first line that gives an order."""
    prose = [(lines, at) for lines in sections for at in _outside_code(lines)]
    labels = [(label, lines, at) for lines, at in prose if (label := _label(lines[at]))]
    for words in _REMEDIES:
        for label, lines, at in labels:
            if re.match(words, label):
                below = takewhile(lambda part: part[0].startswith("###"), sections[sections.index(lines) + 1 :])
                return lines[at:] + ([line for part in below for line in part] if lines[at][:3] == "## " else [])
    return next((lines[at:] for lines, at in prose if re.match(_ORDER, lines[at].removeprefix("- "))), None)


def _label(line: str) -> str:
    label, colon, _ = line[:60].lstrip("#*_->0123456789. ").partition(":")
    label, bold, _ = label.partition(".**")
    return label.lower() if (colon or bold or _is_heading(line)) and len(label) < 40 else ""


def _outside_code(lines: list[str]) -> list[int]:
    fenced = markdown.fenced_lines(lines)
    return [at for at in range(len(lines)) if at not in fenced]


def _matching(sections: list[list[str]], asked: str, characters: int) -> list[str]:
    """The section with the rarest of the words. If that is long, its heading and then from its best line on."""
    words = (word for word in re.findall(r"\w{3,}", asked[:_CHARACTERS_READ].lower()) if word not in STOP_WORDS)
    starts = list(dict.fromkeys(word[:_WORD_START] for word in words))[:_WORDS_SOUGHT]
    texts = ["\n".join(lines).lower() for lines in sections]
    counts = {start: sum(start in text for text in texts) for start in starts}
    weights = {start: math.log(1 + len(texts) / count) for start, count in counts.items() if count}

    def worth(text: str) -> float:
        return sum(weight for start, weight in weights.items() if start in text)

    def section_worth(at: int) -> float:
        heading = sections[at][0].lower() if _is_heading(sections[at][0]) else ""
        return worth(texts[at]) / math.pow(max(1.0, len(texts[at]) / characters), 0.25) + _HEADING_WEIGHT * worth(
            heading
        )

    lines = sections[max(range(len(sections)), key=section_worth)]
    best = max(range(len(lines)), key=lambda at: worth(lines[at].lower()))
    if sum(len(line) + 1 for line in lines[: best + 1]) <= characters:
        return lines
    return [*filter(_is_heading, lines[:1]), *lines[best:]]


def _cut(lines: list[str], characters: int) -> str:
    """At the end of a line where that keeps half or more, else of a word. A fence that is left open is closed."""
    text = "\n".join(line.lstrip("# ") + ":" if _is_heading(line) and not at else line for at, line in enumerate(lines))
    if len(text) > characters:
        line_end = text.rfind("\n", 0, characters)
        text = text[:line_end] if line_end > characters // 2 else text[:characters].rsplit(" ", 1)[0] + " …"
    kept = text.split("\n")
    unquoted = (fence for fence in markdown.fences(kept) if ">" not in kept[fence.span.start].partition(fence.mark)[0])
    return "\n".join([text, *(fence.mark for fence in unquoted if not fence.is_closed)])
