"""A three-way merge of graph.json that never conflicts, and loses nothing that only the graph holds."""

import json
from binascii import crc32
from collections.abc import Callable, Iterable
from typing import Any

from navkg.graph.build import with_stats
from navkg.graph.nodes import in_build_order
from navkg.notes import graphfile, layout
from navkg.notes.graphfile import Graph, Node

# On a node or the graph: the other side's value of each key that both changed, by key.
KEPT_KEY = "merge_kept"
_LATEST_WINS = frozenset({"last_updated", "last_validated", "last_decayed"})
_SET_BY_A_MOVE = ("resolved", "resolved_date", "superseded_by")
_HEADER = ("version", graphfile.FORMAT_KEY, "last_updated")
_STRUCTURE = ("stats", "nodes", "edges", "concept_index")
_ABSENT: Any = object()


def merge_graphs(base: Graph, ours: Graph, theirs: Graph, warn: Callable[[str], None]) -> Graph:
    """In the order that a build writes, so that a clean merge of the notes leaves nothing to rebuild."""
    theirs = _without_id_clashes(base, ours, theirs, warn)
    sides = (base, ours, theirs)
    top = _merged_fields(*({key: side[key] for key in side if key not in _STRUCTURE} for side in sides))
    nodes = {
        bucket: _merged_bucket([side["nodes"].get(bucket, {}) for side in sides], warn)
        for bucket in sorted({*ours["nodes"], *theirs["nodes"]})
    }
    edges = _merged_edges(*(side["edges"] for side in sides))
    _keep_edge_ends(nodes, edges, ours, theirs)
    merged = {key: top.pop(key) for key in _HEADER if key in top}
    merged |= {"stats": {}, "nodes": nodes, "edges": edges, "concept_index": _merged_index(*sides)}
    return with_stats(merged | dict(sorted(top.items())))


def _merged_bucket(sides: list[dict[str, Node]], warn: Callable[[str], None]) -> dict[str, Node]:
    merged = {}
    for node_id in sorted({*sides[1], *sides[2]}):
        base, ours, theirs = (side.get(node_id) for side in sides)
        if ours is None or theirs is None:  # an edit outlives a deletion
            node = ours if theirs is None else theirs
            if node is not None and node != base:
                merged[node_id] = node
            continue
        merged[node_id] = node = in_build_order(_merged_node(base or {}, ours, theirs))
        if node.get(KEPT_KEY) not in (None, ours.get(KEPT_KEY), theirs.get(KEPT_KEY)):
            warn(f"both sides changed {node_id}; the values that didn't win are under its `{KEPT_KEY}`")
    return merged


def _merged_node(base: Node, ours: Node, theirs: Node) -> Node:
    if ours == theirs or base in (ours, theirs):
        return theirs if ours == base else ours
    if graphfile.is_derived(ours) and graphfile.is_derived(theirs):
        # What a file decides needs no keeping: git merges the file, and the next build reads it.
        later, earlier = sorted((ours, theirs), key=lambda side: str(side.get("last_validated", "")), reverse=True)
        return _merged_fields(base, later, earlier, unkept=graphfile.DERIVED_KEYS)
    if graphfile.is_derived(ours) or graphfile.is_derived(theirs):
        return _merged_into_file(base, *sorted((ours, theirs), key=graphfile.is_derived))
    return _merged_fields(base, ours, theirs)


def _merged_into_file(base: Node, held: Node, from_file: Node) -> Node:
    """One side moved the node into its file, so every build would undo what the other side did to the node."""
    edits = {key: value for key, value in held.items() if value not in (base.get(key), from_file.get(key))}
    moved = {}
    if (path := graphfile.referenced_path(held)) and path != graphfile.referenced_path(base):
        moved = {key: edits.pop(key) for key in _SET_BY_A_MOVE if key in edits}
        moved["path"] = path.removeprefix(f"{layout.KNOWLEDGE}/") if path.startswith(layout.MEMORIES) else path
        edits = {key: value for key, value in edits.items() if key not in graphfile.REFERENCE_KEYS}
    overruled = {key: [edits.pop(key)] for key in list(edits) if key in graphfile.DERIVED_KEYS}
    return _with_kept(from_file | moved | edits, overruled)


def _merged_fields(base: Node, ours: Node, theirs: Node, unkept: Iterable[str] = ()) -> Node:
    merged, lost = {}, {}
    # Where only one side added keys, its order is the build's.
    for key in ours | theirs if len(ours) >= len(theirs) else theirs | ours:
        old, mine, other = (side.get(key, _ABSENT) for side in (base, ours, theirs))
        value, loser = _merged_value(key, old, mine, other)
        if value is not _ABSENT:
            merged[key] = value
        if loser is not _ABSENT and key not in unkept:
            lost[key] = [loser]
    return _with_kept(merged, lost)


def _merged_value(key: str, base: Any, ours: Any, theirs: Any) -> tuple[Any, Any]:
    """The value, and the one that it displaced."""
    if theirs in (ours, base):
        return ours, _ABSENT
    if ours in (base, _ABSENT):
        return theirs, _ABSENT
    if isinstance(ours, list) and isinstance(theirs, list):
        return _merged_list(base if isinstance(base, list) else [], ours, theirs), _ABSENT
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return _merged_fields(base if isinstance(base, dict) else {}, ours, theirs), _ABSENT
    if key in _LATEST_WINS and isinstance(ours, str) and isinstance(theirs, str):
        return max(ours, theirs), _ABSENT
    return ours, theirs


def _with_kept(node: Node, lost: dict[str, list[Any]]) -> Node:
    if not lost:
        return node
    before = node.get(KEPT_KEY)
    return {**node, KEPT_KEY: _merged_fields({}, before if isinstance(before, dict) else {}, lost)}


def _merged_list(base: list[Any], ours: list[Any], theirs: list[Any]) -> list[Any]:
    """As sets: what either side added, without what either removed."""
    old, mine, other = ({_canonical(item): item for item in side} for side in (base, ours, theirs))
    return [item for key, item in (mine | other).items() if key not in old or (key in mine and key in other)]


def _merged_edges(base: list[Node], ours: list[Node], theirs: list[Node]) -> list[Node]:
    edges = _merged_list(base, ours, theirs)
    held: dict[tuple[str, str, str], Node] = {}
    original = {graphfile.edge_key(edge): edge for edge in base}
    derived = {graphfile.edge_key(edge): edge for edge in edges if graphfile.is_derived(edge)}
    for edge in edges:
        if not graphfile.is_derived(edge):
            key = graphfile.edge_key(edge)
            held[key] = _merged_fields(original.get(key, {}), held[key], edge) if key in held else edge
    return [*held.values(), *(derived[key] for key in sorted(derived) if key not in held)]


def _keep_edge_ends(nodes: dict[str, dict[str, Node]], edges: list[Node], *sides: Graph) -> None:
    """A file's node is shared: one side may drop its last anchor there while the other adds one."""
    anchored = {edge["to"] for edge in edges}
    files = {key: node for side in sides for key, node in side["nodes"].get("files", {}).items() if key in anchored}
    if "files" in nodes:
        kept = {key: node for key, node in nodes["files"].items() if key in anchored or not graphfile.is_derived(node)}
        nodes["files"] = dict(sorted((files | kept).items()))


def _merged_index(*sides: Graph) -> dict[str, list[str]]:
    base, ours, theirs = (side["concept_index"] for side in sides)
    index = {}
    for concept in sorted({*ours, *theirs}):
        ids = _merged_list(*(side.get(concept, []) for side in (base, ours, theirs)))
        if ids or [] in (ours.get(concept), theirs.get(concept)):
            index[concept] = sorted(ids)
    return index


def _without_id_clashes(base: Graph, ours: Graph, theirs: Graph, warn: Callable[[str], None]) -> Graph:
    """Navigator numbers memories, so two branches give one id to different ones. Theirs get another."""
    old, mine, other = (side["nodes"].get("memories", {}) for side in (base, ours, theirs))
    renamed = {}
    for node_id in sorted(mine.keys() & other.keys() - old.keys()):
        one, two = mine[node_id], other[node_id]
        if one.get("summary") != two.get("summary") and not (graphfile.is_derived(one) or graphfile.is_derived(two)):
            renamed[node_id] = f"{node_id}-{crc32(_canonical(two.get('summary')).encode()) & 0xFFFFFF:06x}"
            warn(f"both sides added a memory {node_id}; one of them is now {renamed[node_id]}")
    if not renamed:
        return theirs

    def follow(item: Node, *keys: str) -> Node:
        return {
            key: renamed.get(value, value) if key in keys and isinstance(value, str) else value
            for key, value in item.items()
        }

    memories = {renamed.get(key, key): follow(node, "id", "superseded_by") for key, node in other.items()}
    return {
        **theirs,
        "nodes": {**theirs["nodes"], "memories": memories},
        "edges": [follow(edge, "from", "to") for edge in theirs["edges"]],
        "concept_index": {
            name: [renamed.get(key, key) for key in ids] for name, ids in theirs["concept_index"].items()
        },
    }


def _canonical(value: Any) -> str:
    return json.dumps(value, sort_keys=True)
