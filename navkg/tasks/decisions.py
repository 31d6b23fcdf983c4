"""The rows of a task's decisions table."""

import re

from navkg.base.record import Record
from navkg.base.text import one_line

_COLUMNS = {
    "reasoning": r"reason|rationale|why|justif",
    "options": r"option|alternative|considered",
    "chosen": r"chosen|choice|selected|outcome|picked",
    "decision": r"decision|topic|question",
}
_PLACEHOLDER = re.compile(r"\W*|tbd|todo|n/?a|\[[^\]]*\]|<[^>]*>|\{.*\}", re.I)
_BETWEEN_OPTIONS = re.compile(r"(?:(?<!\s)\s++)?(?:[,;](?![^()]{0,300}+\))|<br\s*/?>|(?<=\s)(?:vs\.?|/)\s)\s*")


class Decision(Record):
    """A row as the memory that it would make."""

    summary: str
    rationale: str | None = None
    rejected: tuple[str, ...] = ()


def decisions_in(body: str) -> list[Decision]:
    """From each table, under a heading about decisions, whose columns say what was chosen or why."""
    if "|" not in body:
        return []
    from navkg.notes.markdown.document import tables  # markdown-it is slow to import

    found = [
        _decision(names, [one_line(cell.replace("**", "")) for cell in row])
        for headings, (names, *rows) in tables(body)
        if any("decision" in heading.lower() for heading in headings)
        for row in rows
    ]
    return list(dict.fromkeys(filter(None, found)))


def _decision(names: list[str], row: list[str]) -> Decision | None:
    roles = [next((role for role, words in _COLUMNS.items() if re.search(words, name, re.I)), "") for name in names]
    cells = {
        role: cell for role, cell in reversed(list(zip(roles, row, strict=False))) if not _PLACEHOLDER.fullmatch(cell)
    }
    if "decision" not in cells or ("chosen" if "chosen" in roles else "reasoning") not in cells:
        return None
    chosen, reasoning = cells.get("chosen"), cells.get("reasoning")
    summary = cells["decision"] + (f": {chosen}" if chosen else "") + (f" - {reasoning}" if reasoning else "")
    options = _BETWEEN_OPTIONS.split(cells.get("options", ""))
    rejected = tuple(option for option in options if option and chosen and not _is_chosen(option, chosen))
    return Decision(summary=summary, rationale=reasoning, rejected=rejected)


def _is_chosen(option: str, chosen: str) -> bool:
    short, long = sorted((option.casefold(), chosen.casefold()), key=len)
    return re.match(rf"{re.escape(short)}(?![\w+#])", long) is not None
