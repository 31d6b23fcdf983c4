"""The entries of a file that logs many lessons or decisions, one to a section, a table's row or a list's item.

Every document that is indexed passes through here, so these are patterns, as in `markdown`.
"""

import re
from binascii import crc32
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from navkg.base.text import one_line, with_plain_spaces
from navkg.notes import layout, markdown
from navkg.prose.sentences import sentences

_MAX_ENTRIES = 2_000  # any others stay part of their file
_NAME_WORDS, _CATEGORY_WORDS = 4, 5
_TITLE_CHARACTERS = 300
# The parts of one lesson or decision, as its headings, labels or columns name them.
_ERROR = r"error(?: message| output| text)?|symptoms?|message"
_TROUBLE = rf"{_ERROR}|problem|issue|mistake|bug|gotcha|pitfall|what (?:went wrong|happened)|(?:root |likely )?cause"
_REMEDY = (
    r"(?:suggested |recommended |quick )?(?:fix|solutions?|remedy|resolution|workaround|action)|what to do(?: instead)?"
    r"|do instead|how to (?:fix|apply|avoid)|prevention|correction|lesson(?: learned)?|learning|takeaway|rule"
    r"|decision(?: outcome)?"
)
_SETTING = r"context|status|rationale|reason|why|pattern|summary|consequences"
_OTHER = r"date|details|metadata|impact|notes?|source|files?|examples?|verification|alternatives(?: considered)?"
_FIELD = rf"(?i)\W*+(?:the )?(?:({_TROUBLE})|({_REMEDY})|({_SETTING})|{_OTHER})(?: ?[(/].{{0,60}}| \d)?\W*+"
_LABEL = r"[ \t]{0,4}+(?:[-*+] ++)?(?:\*\*([^*\n]{2,60}+)\*\*|([^\W\d][\w ]{1,24}+):)"
_LESSONS = r"lessons(?: learn(?:ed|t))?|learnings|gotchas|pitfalls|mistakes|corrections|napkin"
_PROBLEMS = r"troubleshooting(?: guide)?|(?:known|common) (?:issues|problems|errors)|(?:error|bug) log"
_DECISIONS = r"decisions|decisions? log"
_FURNITURE = (
    r"(?i)\W*+(?:(?:table of )?contents|index|overview|introduction|about|purpose|prerequisites|(?:entry )?format"
    r"|template|see also|references?|related(?: \w+)?|(?:getting|more|need) help|how to use.*|(?:step|phase) \d.*)\W*+"
)
_DATE = r"\d{4}-\d\d-\d\d"
_DATED = rf"\W{{0,4}}+{_DATE}"
_CODE = r"\W{0,3}+((?!UTF|SHA|HTTP)[A-Z]{1,12}+(?:-[A-Z]{1,12}+){0,6}+(?:-|(?<=ADR) )?\d++(?:-\d++)?)(?![\w-])"
_ITEM = r"(?:[-*+]|\d{1,4}[.)])[ \t]++"
_RULER = r" {0,3}+\|?[ :]*+-++[ :]*+\|[-|: ]*+"


class LogEntry(NamedTuple):
    """`lines` count from 0. `text` reads as a file of its own would, under the heading `title`.

    `name` depends on no other entry, unless two have one title. `code` is what the log calls it, such as `ADR-7`.
    """

    form: str  # section, row or item
    lines: range
    title: str
    text: str
    headings: tuple[str, ...]
    code: str = ""
    name: str = ""


class _Section(NamedTuple):
    level: int
    trail: tuple[str, ...]
    start: int
    own: range  # the lines between its heading and the next
    children: list["_Section"]

    def end(self) -> int:
        return self.children[-1].end() if self.children else self.own.stop


def entries_of_log(path: str, text: str) -> list[LogEntry]:
    """None for a guide, though a few troubles stand at its end. `text` has no header, and nothing withdrawn."""
    found = entries_in(path, text)
    covered = sum(len(entry.text) for entry in found)
    return found if found and (covered * 2 > len(text) or _named_kind(path, text)) else []


def entries_in(path: str, text: str) -> list[LogEntry]:
    """Two or more, however little of the text they are."""
    text = with_plain_spaces(text)
    kind = _named_kind(path, text)
    if not kind and not _may_have_entries(path, text):
        return []
    found = list(_Log(text, kind).entries())[:_MAX_ENTRIES]
    return _named(found) if len(found) > 1 else []


def without(text: str, entries: list[LogEntry]) -> str:
    """Every other line keeps its number."""
    gone = {at for entry in entries for at in entry.lines}
    return "\n".join("" if at in gone else line for at, line in enumerate(text.split("\n")))


def errors_of(entry: LogEntry) -> list[str]:
    """What it gives as its error or symptom: the code blocks there, or else a line of text."""
    stated = (text for label, text in _parts(entry) if re.fullmatch(rf"(?i)\W*+(?:{_ERROR})\W*+", label))
    found = (markdown.fenced_blocks(text) or [re.sub(rf"^{_ITEM}", "", text.partition("\n")[0])] for text in stated)
    return [error.strip("`> ") for errors in found for error in errors if error.strip()]


def remedy_of(entry: LogEntry) -> str:
    return next((text for label, text in _parts(entry) if text and _field(label) == "remedy"), "")


def _parts(entry: LogEntry) -> Iterator[tuple[str, str]]:
    """The text under each of its headings and labels."""
    lines = entry.text.split("\n")
    fenced = markdown.fenced_lines(lines)
    labels = {at: _label(line) for at, line in enumerate(lines) if at and at not in fenced}
    starts = [at for at, label in labels.items() if label and (lines[at][0] == "#" or _field(label))]
    for start, end in pairwise([*starts, len(lines)]):
        first = lines[start].partition(labels[start])[2].lstrip("*:. ")
        yield labels[start], "\n".join([first, *lines[start + 1 : end]]).strip()


def is_decision(path: str, entry: LogEntry) -> bool:
    is_stated = re.search(r"(?im)^[-*#\d. ]{0,9}+decision\b", entry.text)
    return bool(is_stated or entry.code.startswith("ADR") or _named_kind(path, "") == _DECISIONS)


def _named_kind(path: str, text: str) -> str:
    """What its name or its title says that it collects. A long or dated one is that of a single story."""
    title, stem = re.match(r"\s*+#\s(.{1,200})", text), layout.stem_of(path)
    names = (
        [] if re.match(_DATED, stem) else [re.findall(r"[^\W_]+", name) for name in (stem, title[1] if title else "")]
    )
    short = "\n".join(" ".join(words) for words in names if len(words) <= _NAME_WORDS)
    kinds = (_PROBLEMS,) if stem.lower() in ("readme", "index") else (_PROBLEMS, _DECISIONS, _LESSONS)
    return next((words for words in kinds if re.search(rf"(?im)^(?:{words})\b|\b(?:{words})$", short)), "")


def _may_have_entries(path: str, text: str) -> bool:
    """Rules out most documents quickly."""
    if re.search(r"(?i)change.?log|history|timeline|roadmap|release|stories", layout.stem_of(path)):
        return False
    lowered = f"\n{text.lower()}"
    signs = rf"\n[-*#> ]{{0,9}}+(?:(?:the )?(?:{_REMEDY})[ \t]*+[:*.\n(/]|(?<=[-*#] )(?:{_DATED}|adr\b))"
    heads = (
        lowered[lowered.rfind("\n", 0, ruler.start()) : ruler.start()] for ruler in re.finditer(rf"\n{_RULER}", lowered)
    )
    return len(re.findall(signs, lowered)) > 1 or any(re.search(rf"\|[ *_]*+(?:{_REMEDY})\b", head) for head in heads)


def _label(line: str) -> str:
    if line[:1] == "#":
        return line.lstrip("# ")
    found = re.match(_LABEL, line)
    return (found[1] or found[2]).partition(":")[0] if found else ""


def _field(label: str) -> str:
    """Which part of a lesson the label names, if any."""
    found = re.fullmatch(_FIELD, label[:100]) if label else None
    return ("other", "trouble", "remedy", "setting")[found.lastindex or 0] if found else ""


def _is_whole(fields: set[str]) -> bool:
    return "remedy" in fields and not fields.isdisjoint(("trouble", "setting"))


class _Log:
    """In a file that has a `kind`, a plain section or item is an entry. In any other, its form must show that."""

    def __init__(self, text: str, kind: str) -> None:
        self.kind, self.lines = kind, [line.rstrip() for line in text.split("\n")]
        fenced = markdown.fenced_lines(self.lines)
        for at, (above, line, below) in enumerate(zip(["", *self.lines], self.lines, self.lines[1:], strict=False)):
            if not above and line[:1].isalnum() and at not in fenced and re.fullmatch("={3,}|-{3,}", below):
                self.lines[at : at + 2] = f"{'#' if '=' in below else '##'} {line}", ""
        self.prose = [" `" if at in fenced else line for at, line in enumerate(self.lines)]
        labels = ((at, _label(line)) for at, line in enumerate(self.prose) if ":" in line or "**" in line)
        self.labels = {at: label.lower() for at, label in labels if _field(label)}

    def entries(self) -> Iterator[LogEntry]:
        top = self._outline()
        is_titled = len(top.children) == 1 and top.children[0].level == 1
        top = top.children[0] if is_titled else top
        headed = {_field(child.trail[-1]) for child in top.children if not child.trail[-1].endswith("tions")}
        if not _is_whole(headed):  # or all of it is one lesson
            yield from self._within(top, "")

    def _outline(self) -> _Section:
        starts = [at for at, line in enumerate(self.prose) if line[:1] == "#" and markdown.line_heading(line, "")]
        ends = [*starts, len(self.lines)]
        above = [_Section(0, (), 0, range(ends[0]), [])]
        for start, end in pairwise(ends):
            level = len(self.lines[start]) - len(self.lines[start].lstrip("#"))
            above = [section for section in above if section.level < level]
            trail = (*above[-1].trail, self.lines[start].strip("# \t"))
            above[-1].children.append(section := _Section(level, trail, start, range(start + 1, end), []))
            above.append(section)
        return above[0]

    def _within(self, section: _Section, category: str) -> Iterator[LogEntry]:
        yield from self._rows(section) or self._items(section, category)
        for child in section.children:
            heading = child.trail[-1]
            if re.fullmatch(_FURNITURE, heading[:200]):  # logs are often appended to below their "Format"
                logged = [each for each in child.children if re.match(f"{_DATED}|{_CODE}", each.trail[-1])]
                yield from self._within(child._replace(own=range(0), children=logged), "")
            elif self._is_entry(child):
                yield self._as_entry(child)
            else:
                yield from self._within(child, heading)

    def _fields(self, section: _Section) -> list[str]:
        labels = [*(self.labels.get(at, "") for at in section.own), *(child.trail[-1] for child in section.children)]
        return list(filter(None, map(_field, labels)))

    def _is_entry(self, section: _Section) -> bool:
        heading, fields = section.trail[-1], self._fields(section)
        topics = [child for child in section.children if not _field(child.trail[-1])]
        if (code := re.match(_CODE, heading)) and (self.kind or "remedy" in fields or code[1].startswith("ADR")):
            return True
        if sum("remedy" in self._fields(child) for child in topics) > 1 or self._repeats(section):
            return False
        shows_error = any(self.prose[at] == " `" for at in section.own[:3]) or re.match(_DATED, heading)
        if _is_whole(set(fields)) or ("remedy" in fields and (self.kind or shows_error or "trouble" in fields)):
            return not (len(fields) == 1 and self._items(section, heading)[1:])
        is_titled = self.kind and not _field(heading) and any(self.lines[at].strip() for at in section.own)
        return bool(is_titled and len(topics) < 2 and not (self._rows(section) or self._items(section, heading)))

    def _as_entry(self, section: _Section) -> LogEntry:
        span = range(section.start, section.end())
        is_heading = [self.prose[at].startswith("#" * section.level) for at in span]
        lines = (self.lines[at][(section.level - 1) * raised :] for at, raised in zip(span, is_heading, strict=True))
        text = "\n".join(lines).rstrip().removesuffix("\n---").rstrip()
        return LogEntry("section", span, section.trail[-1], text, section.trail)

    def _rows(self, section: _Section) -> list[LogEntry]:
        found: list[LogEntry] = []
        columns: list[str] = []
        for at in section.own:
            line = self.prose[at]
            if "|" not in line:
                columns = [] if line.strip() else columns  # people leave a blank line between rows
            elif at + 1 in section.own and re.fullmatch(_RULER, self.prose[at + 1]):
                columns = [cell.strip("*_ ") for cell in _cells(line)]
                fields = set(map(_field, columns))
                columns = columns if _is_whole(fields) or (self.kind and fields & {"remedy", "trouble"}) else []
            elif columns and re.search(r"[^\W\d_]", line):
                is_first = re.fullmatch(_RULER, self.prose[at - 1])  # it takes the table's head along
                cells = list(zip(columns, _cells(line), strict=False))
                found.append(_row(range(at - 2 if is_first else at, at + 1), cells, section.trail))
        return [row for row in found if row.title]

    def _repeats(self, section: _Section) -> list[int]:
        """Where each lesson starts, if several follow each other with nothing but their labels to part them."""
        labels = {at: self.labels[at] for at in section.own if at in self.labels}
        first = next(iter(labels.values()), "")
        starts = [at for at, label in labels.items() if label == first]
        remedies = sum(_field(label) == "remedy" for label in labels.values())
        is_opening = starts and not any(
            re.match(rf"\*\*|{_ITEM}", self.prose[at]) for at in section.own if at < starts[0]
        )
        return starts if is_opening and _field(first) == "trouble" and 1 < len(starts) <= remedies else []

    def _items(self, section: _Section, category: str) -> list[LogEntry]:
        starts = self._repeats(section) or self._item_starts(section, category)
        spans = (range(start, end) for start, end in pairwise([*starts, section.own.stop]))
        return [_item(span, self.lines[span.start : span.stop], section.trail, category) for span in spans]

    def _item_starts(self, section: _Section, category: str) -> list[int]:
        own = {at: self.prose[at] for at in section.own if self.prose[at] and at not in self.labels}
        items = {at: line[mark.end() :] for at, line in own.items() if (mark := re.match(_ITEM, line))}
        if len(dated := [at for at, item in items.items() if re.match(_DATED, item)]) * 2 > len(items):
            return list(items) if self.kind else dated
        if not self.kind:
            return []
        paragraphs = [at for at, line in own.items() if line[:1].strip() and not (at and self.prose[at - 1].strip())]
        paragraphs = [at for at in paragraphs if at not in items and own[at].strip("-*_ ")]
        if len(bold := [at for at in paragraphs if re.match(r"\*\*[^*]{20,}+\*\*", own[at])]) > 1:
            return bold
        # Under a heading that states a lesson or a trouble, the items are its reasons or steps.
        is_short = len(category.split()) <= _CATEGORY_WORDS and not re.match(rf"{_DATED}\W*+\w", category)
        is_category = (is_short and self.kind != _PROBLEMS) or re.search(rf"(?i)\b(?:{_LESSONS}|issues)\b", category)
        is_list = (len(paragraphs) < 2 or not category) and not any(
            item[:1] == "[" and "](#" in item for item in items.values()
        )
        return list(items) if is_list and (is_category or not (category or section.children)) else []


def _cells(line: str) -> list[str]:
    """A pipe in a code span is seldom escaped, and is never meant to part two cells."""
    cells = re.findall(r"((?:\\.|`[^`]{1,200}+`|[^|])*+)(?:\||$)", line.strip().removeprefix("|"))
    return [cell.strip().replace("\\|", "|") for cell in cells]


def _row(span: range, cells: list[tuple[str, str]], trail: tuple[str, ...]) -> LogEntry:
    said = [(column, cell) for column, cell in cells if re.search(r"\w", cell)]
    title = next((cell for field in ("trouble", "remedy") for column, cell in said if _field(column) == field), "")
    code = next((cell for _, cell in said[:1] if re.fullmatch(rf"{_CODE}\W*+", cell)), "")
    rest = [f"{column}: {cell}" for column, cell in said if cell not in (title, code)]
    title = title and f"{code} {title}".strip()
    return LogEntry("row", span, title, "\n".join([f"# {title}", *rest]), trail)


def _item(span: range, lines: list[str], trail: tuple[str, ...], category: str) -> LogEntry:
    """Its category goes into its title: under "What doesn't work", an item means its opposite."""
    from textwrap import dedent  # slow to import, and most writes read no log

    text = re.sub(rf"^{_ITEM}", "", lines[0]) + "\n" + dedent("\n".join(lines[1:]))
    opening = re.split(rf"\n[ \t]*+(?:{_ITEM}|```|~~~)|\n\n|\n(?={_LABEL})", text, maxsplit=1)[0]
    first, *others = sentences(one_line(opening)) or [""]
    while others and (len(first.split()) < 4 or first.count("**") % 2):
        first += f" {others.pop(0)}"
    title = ": ".join(filter(None, (category, first.replace("**", ""))))
    rest = f"{' '.join(others)}{text[len(opening) :]}".strip().removesuffix("---").rstrip()
    shown = f"# {title}" if len(title) <= _TITLE_CHARACTERS else f"# {title[:_TITLE_CHARACTERS]}…\n{first}"
    return LogEntry("item", span, shown[2:].partition("\n")[0], f"{shown}\n{rest}".rstrip(), trail)


def _named(entries: list[LogEntry]) -> list[LogEntry]:
    def digest(text: str) -> str:
        return f"{crc32(text.encode(errors='replace')) & 0xFFFF:04x}"

    named = []
    for entry in entries:
        code = found[1] if (found := re.match(_CODE, entry.title)) else ""
        words = re.sub(rf"^\d{{1,4}}[.)] |{_DATE}", "", entry.title)  # a number changes when one is put before it
        name = layout.slug(code) if code else f"{layout.slug(words, 28)}-{digest(words)}"
        named.append(entry._replace(code=code, name=name))
    uses = Counter(entry.name for entry in named)
    apart = (one._replace(name=f"{one.name}-{digest(one.text)}") if uses[one.name] > 1 else one for one in named)
    seen: Counter[str] = Counter()
    unique = []
    for entry in apart:
        seen[entry.name] += 1
        unique.append(entry._replace(name=f"{entry.name}-{seen[entry.name]}") if seen[entry.name] > 1 else entry)
    return unique
