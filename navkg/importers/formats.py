"""The formats that can be imported, and how each is recognised."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from navkg.importers import adr, basic_memory, logs, mcp_memory, mulch, navigator, rules, sections
from navkg.importers.candidate import ImportItem, SourceFile
from navkg.notes.markdown.document import header_of
from navkg.notes.values import text_of

READERS: dict[str, Callable[[SourceFile], Iterator[ImportItem]]] = {
    "rules": partial(logs.by_entry, rules.read_rules, items=False),
    # There, `*.ts` matches in every folder.
    "cursor": partial(logs.by_entry, partial(rules.read_rules, bare_globs_float=True), items=False),
    "copilot": partial(logs.by_entry, rules.read_rules, items=False),
    "claude-memory": sections.read_claude_memory,
    "adr": partial(logs.by_entry, adr.read_adr, rest=False),
    "lessons": partial(logs.by_entry, rules.read_rules),
    "mcp-memory": mcp_memory.read_mcp_memory,
    "basic-memory": basic_memory.read_basic_memory,
    "cline": partial(logs.by_entry, sections.read_sections),
    "serena": partial(logs.by_entry, sections.read_serena),
    "mulch": mulch.read_mulch,
    "navigator": navigator.read_navigator,
}
JSON_FORMATS = ("mcp-memory", "mulch", "navigator")
# Where the tools keep their files, as patterns for the end of a path.
_PLACES = {
    "cursor": r"\.cursorrules|\.cursor/rules/.{1,500}\.mdc?",
    "copilot": r"copilot-instructions\.md|[^/]+\.instructions\.md",
    "serena": r"\.serena/memories/.{1,500}\.md",
    "cline": r"memory-bank/.{1,500}\.md",
    "rules": r"(?:claude|agents|gemini)(?:\.\w+)?\.md|\.(?:cline|windsurf|continue|roo)rules|\.windsurf/rules"
    rf"|(?:{rules.RULE_FOLDERS})/.{{1,500}}\.(?:mdc?|txt)",
    "adr": r"(?:adrs?|decisions|decision-records)/(?:[^/]{1,100}/){0,2}(?:adr[-_]?)?\d[^/]*\.md",
    "claude-memory": r"(?-i:MEMORY)\.md|projects/[^/]+/memory/.{1,500}\.md",
    "mcp-memory": r"memory\.jsonl",
    "mulch": r"\.mulch/expertise/[^/]+\.jsonl",
}
_PLACE = re.compile("(?:^|/)(?:" + "|".join(f"({place})" for place in _PLACES.values()) + ")$", re.I)


def by_place(path: str) -> str | None:
    match = _PLACE.search(path)
    return list(_PLACES)[match.lastindex - 1] if match and match.lastindex else None


def by_content(source: SourceFile) -> str | None:
    if mulch.looks_like_mulch(source):
        return "mulch"
    if source.name.lower().endswith(".jsonl") or mcp_memory.looks_like_mcp_memory(source):
        return "mcp-memory"
    if source.name.lower().endswith(".json") or source.text.lstrip().startswith("{"):
        return "navigator"
    header = header_of(source.text)
    tests = {
        "cursor": source.name.lower().endswith(".mdc") or header.keys() & {"globs", "alwaysapply"},
        "copilot": "applyto" in header,
        "rules": header.keys() & {"paths", "filematchpattern"},
        "basic-memory": basic_memory.looks_like_basic_memory(source),
        "claude-memory": (text_of(header.get("type")) or "").lower() in sections.CLAUDE_TYPES,
        "adr": adr.looks_like_adr(source),
    }
    found = next((name for name, applies in tests.items() if applies), None)
    found = found or ("basic-memory" if basic_memory.has_basic_memory_lines(source) else None)
    return found or ("lessons" if logs.is_log(source) else None)
