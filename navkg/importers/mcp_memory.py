"""The MCP memory server's JSONL: a fact for each entity, with its relations as links, and one for each observation."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from navkg.base.errors import InvalidInputError
from navkg.importers.candidate import Candidate, ImportItem, Skipped, SourceFile, lasting_candidate, summarised
from navkg.model import Link
from navkg.notes.markdown.passages import part_digest
from navkg.notes.values import text_of
from navkg.write.capture import Draft

_NEEDED = {"entity": ("name",), "relation": ("from", "to", "relationType")}


def looks_like_mcp_memory(source: SourceFile) -> bool:
    start = source.text[:20_000]
    return source.text.lstrip().startswith(("{", "[")) and bool(re.search(r'"(?:entityType|relationType)" ?:', start))


def read_mcp_memory(source: SourceFile) -> Iterator[ImportItem]:
    entities: list[tuple[int, dict[str, Any]]] = []
    relations: dict[str, list[tuple[int, Link]]] = defaultdict(list)
    for number, value in _values(source.text):
        try:
            record = _record(value)
        except InvalidInputError as error:
            yield Skipped(where=f"{source.name}:{number}", reason=str(error), invalid=True)
            continue
        if record["type"] == "entity":
            entities.append((number, record))
        else:
            relations[record["from"]].append((number, Link(to=record["to"], type=record["relationType"])))
    for number, record in entities:
        yield from _entity(source, number, record, [link for _, link in relations.pop(record["name"], ())])
    for name, dangling in relations.items():  # the server doesn't check that a relation's ends exist
        yield from _entity(source, dangling[0][0], {"name": name}, [link for _, link in dangling])


def _values(text: str) -> list[tuple[int, Any]]:
    """Each line's, with its number. One array, or the reply of the server's read_graph tool, is numbered by record."""
    whole = json_or_none(text)
    if isinstance(whole, dict) and all(isinstance(whole.get(key), list) for key in ("entities", "relations")):
        whole = [*whole["entities"], *whole["relations"]]
    if isinstance(whole, list):
        return list(enumerate(whole, 1))
    return [(number, json_or_none(line)) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


def json_or_none(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _record(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InvalidInputError("it is not a valid JSON object")
    kind = (text_of(value.get("type")) or ("relation" if "relationType" in value else "entity")).lower()
    if kind not in _NEEDED:
        raise InvalidInputError("it is neither an entity nor a relation")
    needed = {key: text_of(value.get(key)) for key in _NEEDED[kind]}
    if missing := [key for key, text in needed.items() if not text]:
        raise InvalidInputError(f"it has no `{missing[0]}`")
    observations = value.get("observations") or []
    if not isinstance(observations, list) or any(isinstance(each, dict | list) for each in observations):
        raise InvalidInputError("its `observations` are not a list of texts")
    return {**value, **needed, "type": kind}


def _entity(source: SourceFile, line: int, record: dict[str, Any], links: list[Link]) -> Iterator[Candidate]:
    name, kind = record["name"], text_of(record.get("entityType"))
    relations = "\n".join(f"- {link.type} {link.to}" for link in links)
    fact = Draft(summary="", type="fact", entity=name if re.fullmatch(r"(?=.*[^\W_])[^,;]{1,80}", name) else None)
    summary = summarised(f"{name} ({kind})" if kind else name, relations)
    itself = fact.replace(summary=summary, body=relations if summary.endswith("…") else "", links=tuple(links))
    yield lasting_candidate(source, name, itself, line=line, names=(name,), rests_on=(part_digest(name),))
    for text in filter(None, map(text_of, record.get("observations") or ())):
        summary = summarised(name, text)
        body = "" if text in summary else text
        draft = fact.replace(summary=summary, body=body, links=(Link(to=name, type="about"),))
        yield lasting_candidate(
            source, f"{name}\n{text}", draft, line=line, section=name, rests_on=(part_digest(text),)
        )
