"""Claude Code's own memory folder: a memory a file."""

import re
from collections.abc import Iterator

from navkg.importers.candidate import ImportItem, Skipped, SourceFile, lasting_candidate, summarised
from navkg.importers.rules import rule_entry, rules_of
from navkg.model import MEMORY_TYPES
from navkg.notes.markdown.document import Document, parse
from navkg.notes.values import first_text, text_of
from navkg.write.capture import Draft

TYPES = {"feedback": "pattern", "project": "learning", "reference": "fact", "user": None}
_PERSONAL = "it is a personal `user` note, and memories are shared"
_INDEX_LINE = re.compile(r"[^\[\n]{0,40}\[[^\]\n]*\]\([^)\n]*\.md\)|\W{0,3}[\w/-]+\.md\b")
_ABOUT_THE_USER = re.compile(r"(?i)(?:about (?:the )?)?user(?: (?:preferences|profile|notes|info|context))?|personal")


def read_claude_memory(source: SourceFile) -> Iterator[ImportItem]:
    document = parse(source.text)
    if source.file_name.lower() == "memory.md":
        yield from _index(source, document)
        return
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
        type=kind if kind in MEMORY_TYPES else TYPES.get(kind) or "learning",
        body=document.body if description in summary else f"{description}\n\n{document.body}",
        fields={"name": name or source.stem},  # what other notes' wikilinks call it
    )
    yield lasting_candidate(source, "", draft)


def _index(source: SourceFile, document: Document) -> Iterator[ImportItem]:
    """MEMORY.md lists the other files, but may hold notes of its own too."""
    for section, rule in rules_of(document):
        if _INDEX_LINE.match(rule.text):
            continue
        if any(map(_ABOUT_THE_USER.fullmatch, section.trail)):
            yield Skipped(where=f"{source.name}:{rule.line}", reason=_PERSONAL)
        else:
            yield rule_entry(source, document, section, rule, Draft(summary="", type="learning"))
