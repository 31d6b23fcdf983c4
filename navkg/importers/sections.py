"""Agents' memory folders: a memory a section from Cline's and Serena's, and a memory a file from Claude Code's."""

import re
from collections.abc import Iterator

from navkg.importers.candidate import (
    ImportItem,
    Skipped,
    SourceFile,
    context_of,
    lasting_candidate,
    name_from,
    summarised,
)
from navkg.importers.rules import RuleFile
from navkg.model import MEMORY_TYPES, Link
from navkg.notes.markdown.document import parse
from navkg.notes.markdown.passages import part_digest, section_digest
from navkg.notes.values import first_text, text_of
from navkg.write.capture import Draft

_TYPE_WORDS = {
    "pitfall": r"pitfalls?|gotchas?|issues?|bugs?|problems?|warnings?|caveats?|troubleshooting",
    "decision": r"decisions?",
    "pattern": r"patterns?|conventions?|style|guidelines?|rules?|commands?|checklist|techniques?|methods?|principles?",
    "learning": r"learnings?|lessons?|insights?|ideas?",
}
_SERENA_REFERENCE = re.compile(r"\bmem:(\w[\w/-]*)")
CLAUDE_TYPES = {"feedback": "pattern", "project": "learning", "reference": "fact", "user": None}
_PERSONAL = "it is a personal `user` note, and memories are shared"
_INDEX_LINE = re.compile(r"[^\[\n]{0,40}\[[^\]\n]*\]\([^)\n]*\.md\)|\W{0,3}[\w/-]+\.md\b")
_ABOUT_THE_USER = re.compile(r"(?i)(?:about (?:the )?)?user(?: (?:preferences|profile|notes|info|context))?|personal")


def type_named_by(*labels: str) -> str | None:
    """The type of memory that the first telling heading or category speaks of."""
    named = (
        name for label in labels for name, words in _TYPE_WORDS.items() if re.search(rf"(?i)\b(?:{words})\b", label)
    )
    return next(named, None)


def read_serena(source: SourceFile) -> Iterator[ImportItem]:
    if source.stem == "memory_maintenance":
        return iter([Skipped(where=source.name, reason="it tells Serena how to keep its memories")])
    return read_sections(source)


def read_sections(source: SourceFile) -> Iterator[ImportItem]:
    document = parse(source.text)
    file_title = name_from(source.stem)
    is_titled = document.title and not any(document.title in section.trail for section in document.sections)
    names: tuple[str, ...] = (f"mem:{source.name.rpartition('memories/')[2].removesuffix('.md')}",)
    for section in document.sections:
        text = section.text()
        context = context_of(document.title if is_titled else file_title, *section.trail[-2:])
        draft = Draft(
            summary=summarised(context, text),
            type=type_named_by(*reversed(section.trail), file_title) or "learning",
            body=text,
            links=tuple(Link(to=f"mem:{name}", type="references") for name in _SERENA_REFERENCE.findall(text)),
        )
        yield lasting_candidate(
            source,
            "\n".join(section.trail),
            draft,
            line=section.blocks[0].line,
            section=context,
            names=names,
            headings=(*filter(None, [document.title]), *section.trail),
            rests_on=(section_digest(section),),
        )
        names = ()  # a reference to the file leads to its first section


def read_claude_memory(source: SourceFile) -> Iterator[ImportItem]:
    if source.file_name.lower() == "memory.md":
        yield from _index(source)
        return
    document = parse(source.text)
    kind = (text_of(document.header.get("type")) or re.split("[-_]", source.stem)[0]).lower()
    if kind == "user":
        yield Skipped(where=source.name, reason=_PERSONAL)
        return
    description = first_text(document.header, "description") or ""
    name = first_text(document.header, "name")
    opening = "".join(block.text for block in document.blocks()[:1])
    summary = summarised("", description) or summarised(document.title or name or "", opening)
    draft = Draft(
        summary=summary,
        type=kind if kind in MEMORY_TYPES else CLAUDE_TYPES.get(kind) or "learning",
        body=document.body if description in summary else f"{description}\n\n{document.body}",
        fields={"name": name or source.stem},  # what other notes' wikilinks call it
    )
    typed = document.typed.get("description")
    described = [] if typed is None else [part_digest(f"description: {typed}")]
    yield lasting_candidate(source, "", draft, rests_on=(*described, *map(section_digest, document.sections)))


def _index(source: SourceFile) -> Iterator[ImportItem]:
    """MEMORY.md lists the other files, but may hold notes of its own too."""
    file = RuleFile(source)
    for section, pieces in file.sections():
        for piece in pieces:
            if _INDEX_LINE.match(piece.text) or not re.search(r"[^\W\d_]", piece.text):
                continue
            if any(map(_ABOUT_THE_USER.fullmatch, section.trail)):
                yield Skipped(where=f"{source.name}:{piece.line}", reason=_PERSONAL)
            else:
                yield file.entry(section, piece, Draft(summary="", type="learning"))
