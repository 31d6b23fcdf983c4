"""Navigator's JSON inputs: research findings, execution summaries and profile corrections."""

import json
import re
from collections.abc import Iterator
from typing import Any

from navkg.base.errors import InvalidInputError
from navkg.importers.candidate import Candidate, ImportItem, Skipped, SourceFile
from navkg.notes.values import concepts_of, confidence_of, number_of, text_of
from navkg.prose.word_classes import FORBIDDING, INSISTING, any_of
from navkg.write.capture import Draft

_EXECUTION_LISTS = {
    "patterns_followed": "pattern",
    "decisions_made": "decision",
    "pitfalls_avoided": "pitfall",
    "learnings_captured": "learning",
}
_CORRECTION_TYPES = {
    "pitfall": any_of(FORBIDDING, "avoid watch_out careful breaks fails", flags=re.I),
    "pattern": any_of(INSISTING, "use prefer should", flags=re.I),
}


def read_navigator(source: SourceFile) -> Iterator[ImportItem]:
    name = source.name
    try:
        document = json.loads(source.text)
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"{name} is not valid JSON: {error}") from None
    if not isinstance(document, dict):
        raise InvalidInputError(f"{name} is not a JSON object")
    nested = [part for key in ("research_findings", "execution_summary") if isinstance(part := document.get(key), dict)]
    is_known = document.keys() & {"memories", "corrections", "topic", "skill", "preferences", *_EXECUTION_LISTS}
    if document and not (nested or is_known):
        raise InvalidInputError(f"{name} has no `research_findings`, `execution_summary` or `corrections`")
    for part in (document, *nested):
        yield from _candidates(part, name)


def _candidates(part: dict[str, Any], name: str) -> Iterator[ImportItem]:
    for key in ("memories", "corrections", *_EXECUTION_LISTS):
        entries = part.get(key) or []
        if not isinstance(entries, list):
            raise InvalidInputError(f"{name}: `{key}` is not a list")
        for number, entry in enumerate(entries):
            where = f"{name}: {key}[{number}]"
            if not isinstance(entry, dict):
                yield Skipped(where=where, reason="it is not an object", invalid=True)
            elif key == "corrections":
                yield _correction(where, entry)
            else:
                yield _finding(where, entry) if key == "memories" else _execution(where, entry, key, part)


def _finding(where: str, entry: dict[str, Any], confidence: float = 0.7) -> Candidate:
    summary, evidence = text_of(entry.get("summary")) or "", text_of(entry.get("evidence")) or ""
    stated = entry.get("confidence")
    if isinstance(stated, str) and number_of(stated) is not None:
        stated = number_of(stated)
    draft = Draft(
        summary=f"{summary} [{evidence}]" if summary and evidence not in summary else summary,
        type=text_of(entry.get("type")) or "",
        concepts=concepts_of(entry.get("concepts")),
        confidence=confidence if stated is None else stated,
    )
    return Candidate(where=where, draft=draft, source="research", topic=summary, evidence=evidence)


def _execution(where: str, entry: dict[str, Any], key: str, part: dict[str, Any]) -> Candidate:
    finding, skill = _finding(where, entry, 0.75), text_of(part.get("skill"))
    summary = finding.draft.summary
    draft = finding.draft.replace(
        summary=f"{summary} (via {skill})" if summary and skill else summary, type=_EXECUTION_LISTS[key]
    )
    return finding.replace(draft=draft, source="execution", task=text_of(part.get("task")) or "")


def _correction(where: str, entry: dict[str, Any]) -> Candidate:
    rule = text_of(entry.get("pattern")) or ""
    labels = {"Context": "context", "Was": "original", "Corrected to": "corrected_to"}
    draft = Draft(
        summary=rule or text_of(entry.get("corrected_to")) or "",
        type=next((name for name, words in _CORRECTION_TYPES.items() if words.search(rule)), "learning"),
        confidence=confidence_of(entry.get("confidence")) or 0.8,
        body="\n".join(f"- {label}: {text}" for label, key in labels.items() if (text := text_of(entry.get(key)))),
    )
    return Candidate(
        where=where, draft=draft, source="correction", topic=f"{text_of(entry.get('context')) or ''} {rule}"
    )
