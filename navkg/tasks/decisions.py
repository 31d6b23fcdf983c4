"""The rows of a task's decisions table."""

import re
from itertools import pairwise

from navkg.record import Record

_COLUMNS = {
    "reasoning": r"reason|rationale|why|justif",
    "options": r"option|alternative|considered",
    "chosen": r"chosen|choice|selected|outcome|picked",
    "decision": r"decision|topic|question",
}
_PLACEHOLDER = re.compile(r"\W*|tbd|todo|n/?a|\[[^\]]*\]|<[^>]*>|\{.*\}", re.I)


class Decision(Record):
    """A row as the memory that it would make."""

    summary: str
    rationale: str | None = None
    rejected: tuple[str, ...] = ()


def decisions_in(body: str) -> list[Decision]:
    """From each table, under a heading about decisions, whose columns say what was chosen or why."""
    if "|" not in body:
        return []
    from markdown_it import MarkdownIt

    tables: list[list[list[str]]] = []
    headings: dict[str, str] = {}
    tokens = MarkdownIt("commonmark").enable("table").parse(body)
    for previous, token in pairwise(tokens):
        if previous.type == "heading_open" and previous.tag != "h1":
            headings = {tag: text for tag, text in headings.items() if tag < previous.tag}
            headings[previous.tag] = token.content.lower()
        elif any("decision" in heading for heading in headings.values()):
            if token.type == "table_open":
                tables.append([])
            elif token.type == "tr_open":
                tables[-1].append([])
            elif previous.type in ("th_open", "td_open"):
                tables[-1][-1].append(" ".join(token.content.replace("**", "").split()))
    found = (_decision(names, row) for names, *rows in tables for row in rows)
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
    options = re.split(r"\s*(?:[,;](?![^()]*\))|<br\s*/?>|\s(?:vs\.?|/)\s)\s*", cells.get("options", ""))
    rejected = tuple(option for option in options if option and chosen and not _is_chosen(option, chosen))
    return Decision(summary=summary, rationale=reasoning, rejected=rejected)


def _is_chosen(option: str, chosen: str) -> bool:
    short, long = sorted((option.casefold(), chosen.casefold()), key=len)
    return re.match(rf"{re.escape(short)}(?![\w+#])", long) is not None
