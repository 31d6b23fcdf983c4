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
    """In place, since each copy of the whole text costs more than all the changes."""
    text = bytearray(saved)
    head = _place(text, "  ", "nodes")
    stated = json.loads(text[:head].removesuffix(b",") + b"}")
    if stated["last_updated"] == before["last_updated"] > after["last_updated"]:
        return None  # the latest date has gone, and any note may have the next
    if before["nodes"].keys() - after["nodes"].keys() or any(
        _place(text, "    ", name) > _place(text, "  ", "edges")
        for name in after["nodes"].keys() - before["nodes"].keys()
    ):
        return None  # the first turn has come, or the last may have gone
    stated["last_updated"] = max(stated["last_updated"], after["last_updated"])
    stated["stats"] = {name: n + after["stats"][name] - before["stats"][name] for name, n in stated["stats"].items()}
    for bucket, members in after["nodes"].items():
        changed = _differing(before["nodes"].get(bucket, {}), members)
        rows = {id: node and f"{encode(id)}: {encode(node)}" for id, node in changed.items()}
        _set_rows(text, "    ", bucket, _name_of, rows)
    old_edges, new_edges = ({_order(edge): encode(edge) for edge in graph["edges"]} for graph in (before, after))
    _set_rows(text, "  ", "edges", lambda row: _order(_decode_first(row)[0]), _differing(old_edges, new_edges))
    rows = _index_rows(text, before["concept_index"], after["concept_index"])
    _set_rows(text, "  ", "concept_index", _name_of, rows)
    text[:head] = graphfile.dump_graph(stated).removesuffix(b"\n}\n") + b","
    return bytes(text)


def _index_rows(text: bytearray, before: Mapping[str, list[str]], after: Mapping[str, list[str]]) -> dict[str, Any]:
    rows, start = {}, _place(text, "  ", "concept_index")
    for concept in _differing(before, after):
        at = _place(text, "    ", concept, start)
        [listed] = json.loads(b"{" + _line_at(text, at).rstrip(b",") + b"}").values() if at < len(text) else [[]]
        ids = sorted(set(listed).difference(before.get(concept, ())).union(after.get(concept, ())))
        rows[concept] = f"{encode(concept)}: {encode(ids)}" if ids else None
    return rows


def _differing(before: Mapping[Any, Any], after: Mapping[Any, Any]) -> dict[Any, Any]:
    """The new value of each key that has changed, or None if it has gone."""
    return {key: after.get(key) for key in before.keys() | after.keys() if before.get(key) != after.get(key)}


def _set_rows(
    text: bytearray, indent: str, name: str, key_of: Callable[[str], Any], changed: Mapping[Any, str | None]
) -> None:
    """In a block as `dump_graph` writes one: its rows a line each, sorted by `key_of`."""
    if not changed:
        return

    def key_at(place: int) -> Any:
        return key_of(_line_at(text, place).decode().lstrip())

    start = _place(text, indent, name) + len(_opening(indent, name)) + 1
    closing, last_break = b"}" if text[start - 1 : start] == b"{" else b"]", f"\n{indent}".encode()
    # Meanwhile the closing bracket has its own line even with no rows, and the last row has a comma too.
    if text.startswith(closing, end := start):
        text[end:end] = last_break
    else:
        end = text.index(last_break + closing, start) + 1
        text.insert(end - 1, ord(","))
    for key, row in changed.items():
        at = bisect_left(range(end), key, lo=start, key=key_at)
        old = len(_line_at(text, at)) if at < end and key_at(at) == key else 0
        text[at : at + old] = new = _stored(f"\n{indent}  {row},") if row else b""
        end += len(new) - old
    del text[slice(end - 1, end) if end > start else slice(end, end + len(last_break))]


def _place(text: bytearray, indent: str, name: str, start: int = 0) -> int:
    """Of the first line with this key, or else past the last. A line starts at the line break before it."""
    # The top level's keys stand once, and those after "nodes" are near the end.
    find = text.rfind if indent == "  " and name != "nodes" else text.find
    return at if (at := find(_opening(indent, name), start)) >= 0 else len(text)


def _opening(indent: str, name: str) -> bytes:
    return _stored(f"\n{indent}{encode(name)}: ")


def _line_at(text: bytearray, place: int) -> bytearray:
    return text[text.rindex(b"\n", 0, place + 1) : text.index(b"\n", place + 1)]


def _stored(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")


def _name_of(row: str) -> Any:
    return _decode_first(row)[0]


def _order(edge: Node) -> tuple[object, ...]:
    return (*graphfile.edge_key(edge), edge.get("weight", 1.0))
