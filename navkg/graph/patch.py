"""The next graph.json from the last one, at the cost of what has changed.

`build_graph` is given the changed notes and their neighbours, once as they were and once as they are. What differs
between those two small graphs is what differs between the whole ones, and only those lines are rewritten.
"""

import json
from bisect import bisect_left
from collections.abc import Callable, Mapping
from itertools import compress, count, repeat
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
    return _applied(saved, before, after)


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


def _applied(saved: bytes, before: Graph, after: Graph) -> bytes | None:
    """As lines, since each copy of the whole text costs more than all the changes."""
    lines = saved.split(b"\n")
    head = _place(lines, "  ", "nodes")
    stated = json.loads(b"".join(lines[:head]).removesuffix(b",") + b"}")
    if stated["last_updated"] == before["last_updated"] > after["last_updated"]:
        return None  # the latest date has gone, and any note may have the next
    if before["nodes"].keys() - after["nodes"].keys() or any(
        _place(lines, "    ", name) > _place(lines, "  ", "edges")
        for name in after["nodes"].keys() - before["nodes"].keys()
    ):
        return None  # the first turn has come, or the last may have gone
    stated["last_updated"] = max(stated["last_updated"], after["last_updated"])
    stated["stats"] = {name: n + after["stats"][name] - before["stats"][name] for name, n in stated["stats"].items()}
    for bucket, members in after["nodes"].items():
        changed = _differing(before["nodes"].get(bucket, {}), members)
        rows = {id: node and f"{encode(id)}: {encode(node)}" for id, node in changed.items()}
        _set_rows(lines, "    ", bucket, _name_of, rows)
    old_edges, new_edges = ({_order(edge): encode(edge) for edge in graph["edges"]} for graph in (before, after))
    _set_rows(lines, "  ", "edges", lambda row: _order(_decode_first(row)[0]), _differing(old_edges, new_edges))
    rows = _index_rows(lines[_place(lines, "  ", "concept_index") :], before["concept_index"], after["concept_index"])
    _set_rows(lines, "  ", "concept_index", _name_of, rows)
    lines[:head] = [graphfile.dump_graph(stated).removesuffix(b"\n}\n") + b","]
    return b"\n".join(lines)


def _index_rows(lines: list[bytes], before: Mapping[str, list[str]], after: Mapping[str, list[str]]) -> dict[str, Any]:
    rows = {}
    for concept in _differing(before, after):
        at = _place(lines, "    ", concept)
        [listed] = json.loads(b"{%b}" % lines[at].removesuffix(b",")).values() if at < len(lines) else [[]]
        ids = sorted(set(listed).difference(before.get(concept, ())).union(after.get(concept, ())))
        rows[concept] = f"{encode(concept)}: {encode(ids)}" if ids else None
    return rows


def _differing(before: Mapping[Any, Any], after: Mapping[Any, Any]) -> dict[Any, Any]:
    """The new value of each key that has changed, or None if it has gone."""
    return {key: after.get(key) for key in before.keys() | after.keys() if before.get(key) != after.get(key)}


def _set_rows(
    lines: list[bytes], indent: str, name: str, key_of: Callable[[str], Any], changed: Mapping[Any, str | None]
) -> None:
    """In a block as `dump_graph` writes one: its rows a line each, sorted by `key_of`."""
    if not changed:
        return

    def key_at(row: bytes) -> Any:
        return key_of(row.decode().lstrip())

    start = end = _place(lines, indent, name)
    label, space, brackets = lines[start].rpartition(b" ")
    if not (closing := brackets[1:]):
        end = next(at for at in range(start + 1, len(lines)) if lines[at][len(indent)] in b"]}")
        closing = lines[end].lstrip()
    rows = lines[start + 1 : end]
    rows[-1:] = [row + b"," for row in rows[-1:]]
    for key, row in changed.items():
        at = bisect_left(rows, key, key=key_at)
        is_there = at < len(rows) and key_at(rows[at]) == key
        rows[at : at + is_there] = [_stored(f"{indent}  {row},")] if row else []
    opening = label + space + brackets[:1]
    lines[start : end + 1] = (
        [opening, *rows[:-1], rows[-1][:-1], indent.encode() + closing] if rows else [opening + closing]
    )


def _place(lines: list[bytes], indent: str, name: str) -> int:
    """Of the first line with this key, or else past the last."""
    opening = _stored(f"{indent}{encode(name)}: ")
    return next(compress(count(), map(bytes.startswith, lines, repeat(opening))), len(lines))


def _stored(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")


def _name_of(row: str) -> Any:
    return _decode_first(row)[0]


def _order(edge: Node) -> tuple[object, ...]:
    return (*graphfile.edge_key(edge), edge.get("weight", 1.0))
