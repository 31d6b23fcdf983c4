"""Fit notes into a token budget and a host's cap. `context` and every hook put their text together here.

Constraints go in first, and only the cap stops them. Then every section's summaries go in, each section taking
room in proportion to its share, so that what one leaves unused passes to the others. Details fill what remains.
"""

from collections.abc import Callable, Iterable, Sequence

from navkg.base.escaping import FRAME_CLOSE, FRAME_OPEN, escape_tags
from navkg.base.record import Record
from navkg.context import formats
from navkg.context.formats import Passage
from navkg.model import Note
from navkg.prose.tokens import estimate_tokens

PREFACE = "Notes from this repository's knowledge base, as reference material."
CONSTRAINTS = "constraints"
_UNLIMITED = 1 << 60
_LEADING_PART = 0.35
_MAX_CHARACTERS_PER_TOKEN = 12
_MORE = " [more in the note]"
_REQUEST = "Check each doubted note: `navkg confirm ID` if it holds; if not, `edit` and confirm it, or `resolve` it."
_CUT = "  …\n"

Details = Callable[[Note], Passage | None]


class Section(Record):
    """`notes` has the best first. A `leading` section is the subject itself: its text is cut short, not left out."""

    name: str
    heading: str
    notes: Sequence[Note]
    share: float = 1.0
    leading: bool = False


class Placed(Record):
    """A note that went in, with as much of its details as fitted. `shortened` says that it has more."""

    note: Note
    section: str
    line: str
    details: str = ""
    shortened: bool = False
    tokens: int = 0


class Packed(Record):
    """`text` is framed and ready for an agent. `missing` counts the constraints that the cap kept out."""

    text: str
    placed: tuple[Placed, ...]
    left_out: tuple[Note, ...]
    missing: int

    @property
    def shown(self) -> tuple[Note, ...]:
        return tuple(item.note for item in self.placed)


def pack(
    constraints: Sequence[Note],
    sections: Sequence[Section] = (),
    *,
    budget: int | None = None,
    cap: int | None = None,
    format: str = "markdown",
    preface: str = PREFACE,
    footer: Callable[[Sequence[Note]], str] = lambda left_out: "",
    details: Details | None = None,
    keep_empty: bool = False,
) -> Packed:
    """`budget` is in estimated tokens and `cap` in UTF-8 bytes, both for the whole text.

    `footer` words the last lines, given the notes that found no room; it must be longest when none found any. Without
    `details`, every note is one line; with them, a line whose note has more than went in says so.
    With no note in it the text is empty, unless `keep_empty`.
    """
    sections = [section for section in sections if section.share > 0]
    binding, *others = _without_repeats(
        [Section(name=CONSTRAINTS, heading="Constraints", notes=constraints), *sections]
    )
    offered = [note for section in (binding, *others) for note in section.notes]
    frame = _framed(preface, [], _with_request(footer(offered), offered))
    # Before a constraint is lost to the cap, they all give up their paths; then room is kept for the notice.
    for style, notice in ((format, ""), ("compact", ""), ("compact", _notice(len(binding.notes)))):
        page = _Page(budget, cap, notice + frame, details)
        for note in binding.notes:
            page.add(binding, note, style, beyond_budget=True)
        if not (missing := len(binding.notes) - len(page.placed)):
            break
    if not missing:
        _fill(page, binding, others, format)
    placed = tuple(item for section in (binding, *others) for item in page.of(section))
    blocks = [_block(section, items) for section in (binding, *others) if (items := page.of(section))]
    left_out = tuple(note for note in offered if note not in page.placed)
    closing = _with_request(footer(left_out), page.placed)
    text = _framed(preface, blocks, closing) if placed or keep_empty else ""
    notice = _notice(missing) if missing else ""
    fitting = (each for each in (notice + text, notice) if cap is None or _bytes(each) <= cap)
    return Packed(text=next(fitting, "").rstrip("\n"), placed=placed, left_out=left_out, missing=missing)


def _with_request(footer: str, notes: Iterable[Note]) -> str:
    return f"{_REQUEST}\n{footer}".strip() if any(note.doubted for note in notes) else footer


class _Page:
    """What has gone in so far, and the room that is left."""

    def __init__(self, budget: int | None, cap: int | None, frame: str, details: Details | None) -> None:
        self.details = details
        self._passages: dict[Note, Passage | None] = {}
        self._counts_tokens = budget is not None
        self.tokens = _UNLIMITED if budget is None else budget - estimate_tokens(frame)
        self.bytes = _UNLIMITED if cap is None else cap - _bytes(frame)
        self.placed: dict[Note, Placed] = {}
        self.spent: dict[str, int] = {}

    def of(self, section: Section) -> list[Placed]:
        return [self.placed[note] for note in section.notes if note in self.placed]

    def passage(self, note: Note) -> Passage | None:
        if self.details and note not in self._passages:
            self._passages[note] = self.details(note)
        return self._passages.get(note)

    def add(self, section: Section, note: Note, format: str, *, beyond_budget: bool = False) -> None:
        has_more = bool((passage := self.passage(note)) and passage.text)
        line = escape_tags(formats.line(note, format)) + _MORE * has_more + "\n"
        text = line if section.name in self.spent else _block(section, []) + line
        tokens = self._cost(text)
        if (beyond_budget or tokens <= self.tokens) and _bytes(text) <= self.bytes:
            self._charge(section, tokens, _bytes(text))
            self.placed[note] = Placed(note=note, section=section.name, line=line, shortened=has_more, tokens=tokens)

    def expand(self, section: Section, note: Note, most_tokens: int = _UNLIMITED) -> None:
        """Give a note its details whole or, in a leading section, as many of their first lines as fit."""
        item, passage = self.placed[note], self.passage(note)
        if not (passage and item.shortened):
            return
        held = self._cost(item.details)
        tokens, size = min(self.tokens + held, most_tokens), self.bytes + _bytes(item.details)
        whole = escape_tags("".join(f"  {line}\n" for line in passage.text.splitlines() if line.strip()))
        hopeless = _bytes(whole) > size or len(whole) > tokens * _MAX_CHARACTERS_PER_TOKEN
        text = whole
        if hopeless or self._cost(whole) > tokens:
            text = self._beginning(whole, tokens, size) if section.leading else ""
        shortened = text != whole or passage.partial
        line = item.line if shortened else item.line.removesuffix(f"{_MORE}\n") + "\n"
        more = self._cost(text) - held + self._cost(line) - self._cost(item.line)
        self._charge(section, more, _bytes(line + text) - _bytes(item.line + item.details))
        self.placed[note] = item.replace(line=line, details=text, shortened=shortened, tokens=item.tokens + more)

    def widen(self, section: Section, note: Note) -> None:
        """Put the fuller passage in the place of the short one, if it fits."""
        item, passage = self.placed[note], self.passage(note)
        if passage and passage.fuller:
            self._passages[note] = passage.fuller
            self.expand(section, note)
            if not self.placed[note].details and item.details:
                self._passages[note] = passage
                self.expand(section, note)

    def _beginning(self, text: str, tokens: int, size: int) -> str:
        kept = []
        tokens, size = tokens - self._cost(_CUT), size - _bytes(_CUT)
        for line in text.splitlines(keepends=True):
            tokens, size = tokens - self._cost(line), size - _bytes(line)
            if tokens < 0 or size < 0:
                break
            kept.append(line)
        return "".join([*kept, _CUT]) if kept else ""

    def _cost(self, text: str) -> int:
        return estimate_tokens(text) if self._counts_tokens else len(text) // 4

    def _charge(self, section: Section, tokens: int, size: int) -> None:
        self.tokens -= tokens
        self.bytes -= size
        self.spent[section.name] = self.spent.get(section.name, 0) + tokens


def _fill(page: _Page, binding: Section, others: list[Section], format: str) -> None:
    leading = [(section, note) for section in others if section.leading for note in section.notes]
    shared = [section for section in others if not section.leading]
    for section, note in leading:
        page.add(section, note, format)
    leading = [(section, note) for section, note in leading if note in page.placed]
    if page.details:
        each = int(page.tokens * _LEADING_PART) // max(1, len(leading))
        for section, note in leading:
            page.expand(section, note, each)
    for section, note in _by_share(page, shared):
        page.add(section, note, format)
    if page.details is None:
        return
    crowded = any(note not in page.placed for section in shared for note in section.notes)
    for group in ([binding], shared):
        for section, note in _by_share(page, group):
            if note in page.placed:  # while a note is left out, no other is more than its summary
                page.expand(section, note, 0 if crowded else _UNLIMITED)
    for section, note in leading:
        page.expand(section, note)
    for section, note in () if crowded else _by_share(page, [binding, *shared]):
        if note in page.placed:
            page.widen(section, note)


def _by_share(page: _Page, sections: list[Section]) -> Iterable[tuple[Section, Note]]:
    """Every note, the next always from the section that is furthest behind its share."""
    waiting = [(section, list(reversed(section.notes))) for section in sections]
    while waiting := [(section, notes) for section, notes in waiting if notes]:
        section, notes = min(waiting, key=lambda pair: (page.spent.get(pair[0].name, 0) + 1) / pair[0].share)
        yield section, notes.pop()


def _without_repeats(sections: list[Section]) -> list[Section]:
    """A note stays in the first section that has it. Two branches may also have captured one sentence twice."""
    seen: set[object] = set()
    kept = []
    for section in sections:
        notes = []
        for note in section.notes:
            said = (note.type, note.entity, note.summary, note.fields.get("result") == "failure")
            keys = {note.id, said} if note.kind == "memory" else {note.id}
            if seen.isdisjoint(keys):
                notes.append(note)
                seen |= keys
        kept.append(section.replace(notes=notes))
    return kept


def _block(section: Section, items: list[Placed]) -> str:
    heading = f"{section.heading}:\n" if section.heading else ""
    return f"\n{heading}" + "".join(item.line + item.details for item in items)


def _framed(preface: str, blocks: list[str], footer: str) -> str:
    opening, ending = escape_tags(f"{preface}\n") if preface else "", escape_tags(f"\n{footer}\n") if footer else ""
    return f"{FRAME_OPEN}\n{opening}{''.join(blocks)}{ending}{FRAME_CLOSE}"


def _notice(missing: int) -> str:
    subject = "1 constraint applies here but is" if missing == 1 else f"{missing} constraints apply here but are"
    return f"{subject} missing from this reply, which is capped. Run `navkg list --type constraint` before you act.\n"


def _bytes(text: str) -> int:
    return len(text.encode(errors="replace"))
