"""The next graph.json from the last one, at the cost of what has changed.

`build_graph` is given the changed notes and their neighbours, once as they were and once as they are. What differs
between those two small graphs is what differs between the whole ones, and only those lines are rewritten.
"""

import json
from bisect import bisect_left
from collections.abc import Callable, Mapping
from typing import Any

from navkg.graph.build import build_graph
from navkg.graph.current import included_documents
from navkg.index import names, since_graph
from navkg.index.cache import Cache
from navkg.index.refresh import file_digest
from navkg.index.scope import EVERYTHING
from navkg.model import Entry
from navkg.notes import graphfile
from navkg.notes.graphfile import Graph, Node, encode
from navkg.project import Project

_decode_first = json.JSONDecoder().raw_decode


def conditions(project: Project, private: frozenset[str], *, tracked: bool) -> str:
    """What decides, besides the notes, which of them the graph describes."""
    deciding = (sorted(private), tracked and project.config.include, tracked)
    return file_digest(ascii(deciding).encode()) if tracked or private else ""


def is_up_to_date(cache: Cache, private: frozenset[str], *, tracked: bool) -> bool:
    """Whether the cache knows graph.json to be what a build would write."""
    state = since_graph.digest_on_disk(cache), conditions(cache.project, private, tracked=tracked)
    return since_graph.recorded(cache) == state and since_graph.changes(cache) == []


def patched_graph(cache: Cache, saved: bytes, private: frozenset[str], *, tracked: bool) -> bytes | None:
    """`saved` is the graph that the cache has recorded, and `private` the files that it must not describe.

    None where only a whole build will do: after many changes, or one to the vocabulary.
    """
    if (changes := since_graph.changes(cache)) is None:
        return None
    old, new = ([note for pair in changes if (note := pair[side])] for side in (0, 1))
    if any(note.kind == "concept" for note in (*old, *new)) or (around := _neighbours(cache, changes)) is None:
        return None
    around = [note for note in around if note not in new]
    left_out = private | included_documents(cache.project, [*old, *new, *around]) if tracked else private
    before, after = (build_graph(graphfile.empty_graph(), [*around, *notes], left_out) for notes in (old, new))
    return _applied(saved.decode(), before, after)


def _neighbours(cache: Cache, changes: list[tuple[Entry | None, Entry | None]]) -> list[Entry] | None:
    """The notes that bear on the changed ones' lines, or whose lines those bear on. None if they are many."""
    changed = [note for pair in changes for note in pair if note]
    renamed = [note for old, new in changes if _names(old) != _names(new) for note in (old, new) if note]
    own = {key for note in renamed for key in names.own_keys(note)}
    if len(own) > names.MOST_KEYS:
        return None
    citing = names.notes_with(cache.db, "cited", own)
    cited = {key for note in (*changed, *citing) for key in names.cited_keys(note)}
    if len(cited) > names.MOST_KEYS:
        return None
    # A file has a node for as long as any note is anchored to it.
    sharing = cache.anchored_at(EVERYTHING, {anchor.path for note in changed for anchor in note.anchors})
    concepts = cache.notes(EVERYTHING.of_kinds("concept")) if any(note.kind == "task" for note in changed) else []
    found = (*concepts, *citing, *names.notes_with(cache.db, "own", cited), *sharing)
    return list({(note.kind, note.id): note for note in found}.values())


def _names(note: Entry | None) -> object:
    return note and (note.kind, note.path, note.claimed_id, names.own_names(note), names.other_names(note))


def _applied(text: str, before: Graph, after: Graph) -> bytes | None:
    head, rest = text.split('\n  "nodes": ', 1)
    nodes, rest = rest.rsplit('\n  "edges": ', 1)
    edges, rest = rest.split('\n  "concept_index": ', 1)
    stated = json.loads(head.removesuffix(",") + "}")
    if stated["last_updated"] == before["last_updated"] > after["last_updated"]:
        return None  # the latest date has gone, and any note may have the next
    if before["nodes"].keys() - after["nodes"].keys() or any(
        f'\n    "{name}": ' not in nodes for name in after["nodes"].keys() - before["nodes"].keys()
    ):
        return None  # the first turn has come, or the last may have gone
    stated["last_updated"] = max(stated["last_updated"], after["last_updated"])
    stated["stats"] = {name: n + after["stats"][name] - before["stats"][name] for name, n in stated["stats"].items()}
    for bucket, members in after["nodes"].items():
        if changed := _differing(before["nodes"].get(bucket, {}), members):
            earlier, opening, later = nodes.partition(f"\n    {encode(bucket)}: ")
            rows = {id: node and f"{encode(id)}: {encode(node)}" for id, node in changed.items()}
            nodes = earlier + opening + _with_rows(later, "    ", _name_of, rows)
    old_edges, new_edges = ({_order(edge): encode(edge) for edge in graph["edges"]} for graph in (before, after))
    edges = _with_rows(edges, "  ", lambda row: _order(json.loads(row)), _differing(old_edges, new_edges))
    rest = _with_rows(rest, "  ", _name_of, _index_rows(rest, before["concept_index"], after["concept_index"]))
    head = graphfile.dump_graph(stated).decode().removesuffix("\n}\n")
    whole = f'{head},\n  "nodes": {nodes}\n  "edges": {edges}\n  "concept_index": {rest}'
    return whole.encode("utf-8", "backslashreplace")


def _index_rows(text: str, before: Mapping[str, list[str]], after: Mapping[str, list[str]]) -> dict[str, str | None]:
    rows = {}
    for concept in _differing(before, after):
        at = text.find(opening := f"\n    {encode(concept)}: ")
        listed = _decode_first(text, at + len(opening))[0] if at >= 0 else []
        ids = sorted(set(listed).difference(before.get(concept, ())).union(after.get(concept, ())))
        rows[concept] = f"{encode(concept)}: {encode(ids)}" if ids else None
    return rows


def _differing(before: Mapping[Any, Any], after: Mapping[Any, Any]) -> dict[Any, Any]:
    """The new value of each key that has changed, or None if it has gone."""
    return {key: after.get(key) for key in before.keys() | after.keys() if before.get(key) != after.get(key)}


def _with_rows(text: str, indent: str, key_of: Callable[[str], Any], changed: Mapping[Any, str | None]) -> str:
    """`text` opens with a block as `dump_graph` writes one: its rows a line each, sorted by `key_of`."""
    if not changed:
        return text
    inner = f"\n{indent}  "
    closing = 1 if text[1] != "\n" else text.index(f"\n{indent}{'}' if text[0] == '{' else ']'}")
    rows = text[1 + len(inner) : closing].split(f",{inner}") if closing > 1 else []
    for key, row in changed.items():
        at = bisect_left(rows, key, key=key_of)
        is_there = at < len(rows) and key_of(rows[at]) == key
        rows[at : at + is_there] = [row] if row else []
    inside = inner + f",{inner}".join(rows) + f"\n{indent}" if rows else ""
    return text[0] + inside + text[closing:].lstrip("\n ")


def _name_of(row: str) -> Any:
    return _decode_first(row)[0]


def _order(edge: Node) -> tuple[object, ...]:
    return (*graphfile.edge_key(edge), edge.get("weight", 1.0))
