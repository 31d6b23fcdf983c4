"""The graph in other tools' formats. The same notes give the same bytes."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from xml.sax.saxutils import escape, quoteattr

from navkg.anchors.evidence.private import without_private_evidence
from navkg.base.escaping import json_for_terminal, strip_invisible
from navkg.base.secrets import WITHHELD, withheld
from navkg.base.text import shortened
from navkg.context.formats import label, title
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import Note, anchor_text, excluded_text
from navkg.render.diagram import Arrow, dot, dot_string, mermaid
from navkg.view.plot_graph import TAGGED, PlotGraph, plot_graph, position_of

_LABEL_LENGTH = 90
_MERMAID_EDGES, _MERMAID_CHARACTERS = 500, 50_000  # its defaults, past which it draws an error instead
_FILLS = {
    "constraint": "#fde2e4", "pitfall": "#ffedd5", "decision": "#ede9fe", "pattern": "#d1fae5", "learning": "#dbeafe",
    "fact": "#cffafe", "outcome": "#fce7f3", "concept": "#ffffff", "document": "#e5e7eb",
}  # fmt: skip
_DOT_DEFAULTS = (
    'edge [fontname="Helvetica", fontsize=10, color="#6b7280"]',
    'node [fontname="Helvetica", fontsize=11, shape=box, style="rounded,filled", color="#6b7280"]',
)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_NODE_KEYS = {
    "label": "string", "kind": "string", "type": "string", "path": "string", "confidence": "double",
    "resolved": "boolean", "status": "string", "created": "string", "anchors": "string",
}  # fmt: skip


def export(cache: Cache, scope: Scope, format: str, around: str | None, depth: int, kinds: Sequence[str]) -> str:
    whole = plot_graph(cache, scope)
    wanted = {at for at, node in enumerate(whole.nodes) if not kinds or node.kind in kinds}
    if around is not None:
        centre = position_of(cache, scope, whole, around)
        wanted = (wanted & whole.around(centre, depth)) | {centre}
    part = whole.part(wanted)
    part.nodes = without_private_evidence(cache.project.root, part.nodes)
    graph = _without_secrets(part)
    bodies = map(cache.body, part.nodes)
    lines = _jsonl(graph, bodies) if format == "jsonl" else _WRITERS[format](graph)
    text = "".join(f"{line}\n" for line in lines)
    if format == "mermaid" and (len(graph.edges) > _MERMAID_EDGES or len(text) > _MERMAID_CHARACTERS):
        cache.project.warn(
            f"Mermaid draws at most {_MERMAID_EDGES} edges and {_MERMAID_CHARACTERS:,} characters by default, and "
            f"this chart has {len(graph.edges):,} and {len(text):,}; export what is around one note or concept"
        )
    return text


def _without_secrets(graph: PlotGraph) -> PlotGraph:
    """Before any text is shortened or wrapped, which would hide a secret's shape. Ids stay distinct."""
    nodes = [
        node.replace(id=f"withheld-{at}") if WITHHELD in node.id else node
        for at, node in enumerate(map(withheld, graph.nodes))
    ]
    safe = {link_type: withheld(link_type) for link_type in {link.type for link in graph.links}}
    return PlotGraph(nodes, [link._replace(type=safe[link.type]) for link in graph.links], graph.tags)


def _node_id(node: Note) -> str:
    return f"concept:{node.id}" if node.kind == "concept" else node.id


def _family(node: Note) -> str:
    name = node.type if node.kind == "memory" else node.kind
    return name if name and name in _FILLS else "document"


def _caption(node: Note) -> str:
    if node.kind == "concept":
        return strip_invisible(node.entity_label or node.id)
    heading = label(node) if node.kind == "memory" else node.id
    return strip_invisible(f"{heading}{' (resolved)' * node.resolved}: {shortened(title(node), _LABEL_LENGTH)}")


def _arrows(graph: PlotGraph) -> list[Arrow]:
    return [
        Arrow(source, target, None if type == TAGGED else strip_invisible(type))
        for source, target, type, _ in graph.edges
    ]


def _mermaid(graph: PlotGraph) -> Iterator[str]:
    yield from mermaid(
        [(_caption(node), node.kind == "concept", _family(node)) for node in graph.nodes], _arrows(graph)
    )
    for family in sorted(set(map(_family, graph.nodes))):
        yield f"  classDef {family} fill:{_FILLS[family]},stroke:#6b7280,color:#111827"


def _dot(graph: PlotGraph) -> Iterator[str]:
    nodes = []
    for node in graph.nodes:
        look = f'tooltip={dot_string(strip_invisible(_node_id(node)))}, fillcolor="{_FILLS[_family(node)]}"'
        nodes.append((textwrap.wrap(_caption(node), 36), look + ", shape=ellipse" * (node.kind == "concept")))
    return dot("navkg", _DOT_DEFAULTS, nodes, _arrows(graph))


def _graphml(graph: PlotGraph) -> Iterator[str]:
    def data(values: dict[str, object]) -> str:
        texts = {key: value if isinstance(value, str) else json.dumps(value) for key, value in values.items()}
        given = (key for key, value in values.items() if value not in (None, ""))
        return "".join(f'<data key="{key}">{escape(_NOT_IN_XML.sub("", texts[key]))}</data>' for key in given)

    ids = [quoteattr(_NOT_IN_XML.sub("", _node_id(node))) for node in graph.nodes]
    yield from ('<?xml version="1.0" encoding="UTF-8"?>', '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">')
    for owner, keys in (("node", _NODE_KEYS), ("edge", {"relation": "string", "weight": "double"})):
        yield from (f'  <key id="{key}" for="{owner}" attr.name="{key}" attr.type="{keys[key]}"/>' for key in keys)
    yield '  <graph id="navkg" edgedefault="directed">'
    for node_id, node in zip(ids, graph.nodes, strict=True):
        anchors = ", ".join(anchor_text(anchor) + excluded_text(anchor) for anchor in node.anchors)
        derived = {
            "label": (node.entity_label or node.id) if node.kind == "concept" else node.summary,
            "anchors": anchors,
        }
        values = {key: derived[key] if key in derived else getattr(node, key) for key in _NODE_KEYS}
        yield f"    <node id={node_id}>{data(values)}</node>"
    for edge in graph.edges:
        described = data({"relation": edge.type, "weight": edge.weight})
        yield f"    <edge source={ids[edge.source]} target={ids[edge.target]}>{described}</edge>"
    yield from ("  </graph>", "</graphml>")


def _jsonl(graph: PlotGraph, bodies: Iterable[str]) -> Iterator[str]:
    def line(record: dict[str, object]) -> str:
        return json_for_terminal(json.dumps(record, ensure_ascii=False))

    ids = list(map(_node_id, graph.nodes))
    for node_id, node, body in zip(ids, graph.nodes, bodies, strict=True):
        fields = json.loads(json.dumps(dict(node.fields)), parse_constant=str)  # a graph.json may hold NaN; JSON can't
        yield line({"record": "node", **node.to_json(), "id": node_id, "fields": fields, "body": body})
    for source, target, link_type, weight in graph.edges:
        yield line({"record": "edge", "from": ids[source], "to": ids[target], "type": link_type, "weight": weight})


_WRITERS = {"mermaid": _mermaid, "dot": _dot, "graphml": _graphml}
FORMATS = (*_WRITERS, "jsonl")
