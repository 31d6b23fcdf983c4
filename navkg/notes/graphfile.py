"""graph.json in Navigator's format: reading, writing, and telling what navkg derived from what only it holds."""

import json
import posixpath
from collections.abc import Iterator
from typing import Any

from navkg.base import limits
from navkg.base.errors import InvalidInputError
from navkg.base.text import decode, with_slashes
from navkg.notes.layout import GRAPH_PATH, KNOWLEDGE
from navkg.project import Project

Graph = dict[str, Any]
Node = dict[str, Any]

FORMAT_KEY = "navkg_format"
FORMAT = 1
# In a graph that git ignores: nodes that a file took over, kept by bucket for the branches without that file.
MOVED_KEY = "navkg_moved"
BUCKETS = {
    "concept": "concepts", "memory": "memories", "task": "tasks", "sop": "sops", "system": "system",
    "marker": "markers", "turn": "turns",
}  # fmt: skip
REFERENCE_KEYS = ("path", "file", "memory_file")
# What a derived node is made of. Any other key on one was put there by hand.
DERIVED_KEYS = frozenset(
    {"derived", "id", "type", "summary", "title", "name", "description", "path", "status", "category", "concepts"}
    | {"aliases", "confidence", "created", "last_validated", "last_decayed", "resolved", "resolved_date"}
    | {"superseded_by", "entity", "agent"}
)
encode = json.JSONEncoder(ensure_ascii=False).encode


class CorruptGraphError(InvalidInputError):
    """graph.json can't be read. It may hold the only copy of something, so it is never overwritten."""


class NewerGraphError(InvalidInputError):
    """graph.json was written by a later navkg."""


def empty_graph() -> Graph:
    return {"version": "1.0.0", "nodes": {}, "edges": [], "concept_index": {}}


def read_graph_bytes(project: Project) -> bytes | None:
    return project.read(GRAPH_PATH, limits.GRAPH_BYTES)


def load_graph(data: bytes | None) -> Graph:
    if data is None:
        return empty_graph()
    saved = decode(data)
    if flaw := saved.flaw():
        raise _corrupt(f"in line {flaw[0]}, {flaw[1]}")
    try:
        graph = json.loads(saved.exact)
    except (ValueError, RecursionError) as error:
        if has_conflict_markers(data):
            raise CorruptGraphError(
                f"{GRAPH_PATH} holds merge conflict markers; run `navkg build` to mend it"
            ) from None
        raise _corrupt(f"it is not valid JSON ({error})") from None
    if not isinstance(graph, dict):
        raise _corrupt("it is not a JSON object")
    stated = graph.get(FORMAT_KEY, FORMAT)
    if not isinstance(stated, int) or stated > FORMAT:
        raise NewerGraphError(f"{GRAPH_PATH} has format {stated}, newer than this navkg's {FORMAT}; upgrade navkg")
    return _checked({**empty_graph(), **{key: value for key, value in graph.items() if value is not None}})


def has_conflict_markers(data: bytes) -> bool:
    return data.startswith(b"<<<<<<< ") or b"\n<<<<<<< " in data


def _checked(graph: Graph) -> Graph:
    edges, index = graph["edges"], graph["concept_index"]
    for key in ("nodes", MOVED_KEY):
        if not isinstance(buckets := graph.get(key, {}), dict):
            raise _corrupt(f"`{key}` is not an object")
        for name, bucket in buckets.items():
            if not isinstance(bucket, dict) or not all(isinstance(node, dict) for node in bucket.values()):
                raise _corrupt(f"`{key}.{name}` is not an object of nodes")
    if not isinstance(edges, list):
        raise _corrupt("`edges` is not a list")
    for number, edge in enumerate(edges):
        if not (isinstance(edge, dict) and isinstance(edge.get("from"), str) and isinstance(edge.get("to"), str)):
            raise _corrupt(f"`edges[{number}]` has no `from` and `to`")
    lists = index.values() if isinstance(index, dict) else [None]
    if not all(isinstance(ids, list) and all(isinstance(one, str) for one in ids) for ids in lists):
        raise _corrupt("`concept_index` is not an object of lists of ids")
    return graph


def _corrupt(reason: str) -> CorruptGraphError:
    return CorruptGraphError(
        f"{GRAPH_PATH} is corrupt: {reason}. Mend it or restore it from git; "
        "to start again from the notes, move it away and run `navkg build`"
    )


def dump_graph(graph: Graph) -> bytes:
    """One node, edge or index row a line: small diffs, and the C encoder, which `indent=` would switch off."""

    def block(value: Any, indent: str, levels: int) -> str:
        if not levels or not value or not isinstance(value, dict | list):
            return encode(value)
        inner = indent + "  "
        if isinstance(value, list):
            return "[\n" + ",\n".join(inner + encode(item) for item in value) + f"\n{indent}]"
        rows = (f"{inner}{encode(key)}: {block(item, inner, levels - 1)}" for key, item in value.items())
        return "{\n" + ",\n".join(rows) + f"\n{indent}}}"

    depth = {"nodes": 2, MOVED_KEY: 2, "edges": 1, "concept_index": 1}
    rows = (f"  {encode(key)}: {block(value, '  ', depth.get(key, 0))}" for key, value in graph.items())
    return ("{\n" + ",\n".join(rows) + "\n}\n").encode("utf-8", "backslashreplace")


def all_nodes(graph: Graph) -> Iterator[tuple[str, str, Node]]:
    for bucket, nodes in graph["nodes"].items():
        for node_id, node in nodes.items():
            yield bucket, node_id, node


def own_nodes(graph: Graph) -> Iterator[tuple[str, str, Node]]:
    """Those with data that no file has, on this branch or another."""
    for bucket, node_id, node in all_nodes(graph):
        if has_graph_only_data(node) and not is_moved(graph, bucket, node_id):
            yield bucket, node_id, node
    yield from all_nodes({"nodes": graph.get(MOVED_KEY, {})})


def is_moved(graph: Graph, bucket: str, node_id: str) -> bool:
    return node_id in graph.get(MOVED_KEY, {}).get(bucket, ())


def own_node(graph: Graph, bucket: str, node_id: str) -> Node:
    """Empty if there is none."""
    node: Node = graph[MOVED_KEY if is_moved(graph, bucket, node_id) else "nodes"].get(bucket, {}).get(node_id, {})
    return node


def is_derived(item: Node) -> bool:
    return item.get("derived") is True


def has_graph_only_data(node: Node) -> bool:
    """Whether a node has anything that no file has."""
    return not (is_derived(node) and DERIVED_KEYS.issuperset(node))


def is_wholly_derived(graph: Graph) -> bool:
    """Whether the files alone give its nodes, edges and index."""
    ids = {node_id for _, node_id, _ in all_nodes(graph)}
    return (
        not any(own_nodes(graph))
        and all(map(is_derived, graph["edges"]))
        and all(listed and ids.issuperset(listed) for listed in graph["concept_index"].values())
    )


def graph_only_keys(node: Node) -> list[str]:
    return [key for key in node if not is_derived(node) or key not in DERIVED_KEYS]


def edge_key(edge: Node) -> tuple[str, str, str]:
    return edge["from"], edge["to"], str(edge.get("type", ""))


def reference_key(node: Node) -> str | None:
    return next((key for key in REFERENCE_KEYS if node.get(key) and isinstance(node[key], str)), None)


def referenced_path(node: Node) -> str | None:
    """The file that a node points at, from the root, also when it was stored as a path on another machine."""
    key = reference_key(node)
    if key is None:
        return None
    stored: str = posixpath.normpath(with_slashes(node[key]))
    if "/.agent/" in stored:
        return ".agent/" + stored.rpartition("/.agent/")[2]
    return f"{KNOWLEDGE}/{stored}" if stored.startswith("memories/") else stored
