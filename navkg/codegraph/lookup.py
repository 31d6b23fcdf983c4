"""The node that a user means by a name, a path or PATH::Symbol."""

import os
import re
from functools import partial

from navkg.anchors.naming import dotted_name, is_in_namespace
from navkg.base import limits
from navkg.base.errors import InvalidInputError, NotFoundError, Remedy
from navkg.base.text import storable, with_slashes
from navkg.codegraph.documents import concept_words
from navkg.codegraph.extract import read_start
from navkg.codegraph.mentions import Name, mentions
from navkg.codegraph.results import CodeNode
from navkg.codegraph.store import CodeGraph
from navkg.codegraph.unread import UNSUPPORTED, explained, sentences
from navkg.model import last_name
from navkg.project import Project
from navkg.symbols.read import supports

_MAX_CANDIDATES = 20
_MAX_MENTIONS = 10
_NOT_CODE = ("config", "concept", "package", "document")


def find(project: Project, graph: CodeGraph, reference: str) -> CodeNode:
    return one_of(reference, candidates(project, graph, reference))


def one_of(reference: str, found: list[CodeNode]) -> CodeNode:
    if len(found) == 1:
        return found[0]
    listed = "".join(
        f"\n  {node.id}  {node.kind}{f', line {node.line}' * bool(node.line)}" for node in found[:_MAX_CANDIDATES]
    )
    more = f"\n  and {len(found) - _MAX_CANDIDATES} more" if len(found) > _MAX_CANDIDATES else ""
    raise NotFoundError(f"{reference!r} is ambiguous; give one of these {len(found)}:{listed}{more}")


def candidates(project: Project, graph: CodeGraph, reference: str) -> list[CodeNode]:
    """All that the most exact reading of `reference` matches: at least one node."""
    limits.check_length("the symbol", reference, limits.QUERY_CHARACTERS)
    reference = storable(reference).strip().removesuffix("()")
    typed, separator, symbol = reference.partition("::")
    paths = readings(project, typed)
    for path in paths:
        if found := graph.among([path + separator + symbol]) or (_named(graph, symbol, path) if symbol else []):
            return found
    for search in (
        (_code_named, _in_module, _named, _reexported, partial(_in_namespace, project), _loosely) if reference else ()
    ):
        if found := search(graph, reference):
            return found
    for path in paths:
        if is_file(project, path) and not graph.node(path):
            advice = "`navkg impact` gives the files that mention it"
            raise NotFoundError(
                f"{typed} is not in the code graph: {explained(path, why_unread(graph, path))}; {advice}"
            )
    name = symbol or reference
    unread = "".join(f"\n{line}" for line in _beyond_the_graph(project, graph, name))
    near = _suggestions(graph, name)
    raise NotFoundError(
        f"nothing in the code graph is called {reference!r}{near}{unread}", None if near else Remedy.FIND_SYMBOL
    )


def is_file(project: Project, path: str) -> bool:
    absolute = os.path.join(project.root, path)
    return "\0" not in path and project.contains(absolute) and os.path.isfile(absolute)


def why_unread(graph: CodeGraph, path: str) -> str:
    """Of a file that is not in the graph."""
    return graph.skipped(path) or ("ignored, vendored or a link" if supports(path) else UNSUPPORTED)


def _beyond_the_graph(project: Project, graph: CodeGraph, name: str) -> list[str]:
    names = {Name(each): name for each in (name, name if "/" in name else re.split(r"[.:#]", name)[-1])}
    found = [f"  {path}:{line}  [guess]" for path, line, _ in mentions(project, graph.gaps, names)]
    more = [f"  and {len(found) - _MAX_MENTIONS:,} more"] * (len(found) > _MAX_MENTIONS)
    return [*sentences(graph.unread()), *["Of those, these mention it:"] * bool(found), *found[:_MAX_MENTIONS], *more]


def readings(project: Project, typed: str) -> list[str]:
    """A path as typed, then as from the root, which is how ids have it."""
    as_stored = with_slashes(typed).strip("/")
    try:
        return [project.relative(typed), as_stored] if typed else []
    except InvalidInputError:
        return [as_stored]


def _named(graph: CodeGraph, name: str, path: str | None = None) -> list[CodeNode]:
    """By a qualified name or the end of one, also as Ruby and PHP write it: `A::B#c`, `App\\A::$b`, `A->b`."""
    found = graph.named(re.sub(r"::\$?|->|(?<=\w)#(?=\D)", ".", name.rpartition("\\")[2]), path)
    constructors = {f"{node.name}.{last_name(node.name)}" for node in found if node.kind in ("class", "enum")}
    found = [node for node in found if node.kind != "method" or node.name not in constructors]
    defined = {declared for node in found if len(found) > 1 for declared in declarations_of(graph, node)}
    return [node for node in found if node.id not in defined]


def declarations_of(graph: CodeGraph, node: CodeNode) -> set[str]:
    """In C and C++, the prototypes that a definition stands for."""
    edges = graph.edges(node.id, "out") if node.kind in ("function", "method", "variable") else ()
    return {edge.node.id for edge in edges if edge.relation == "implements"}


def _in_namespace(project: Project, graph: CodeGraph, reference: str) -> list[CodeNode]:
    name = dotted_name(reference)
    named = (node for node in _code_named(graph, last_name(name)) if name.endswith(f".{node.name}"))
    return [
        node for node in named if is_in_namespace(name, node.name, read_start(project.root, node.path or "") or b"")
    ]


def _code_named(graph: CodeGraph, name: str) -> list[CodeNode]:
    """Code goes before a setting, a package or a concept of the same name."""
    return [node for node in _named(graph, name) if node.kind not in _NOT_CODE]


def _in_module(graph: CodeGraph, reference: str) -> list[CodeNode]:
    """As an import names it (shop.cart, shop.cart.Cart, cart::Cart), or by the end of its path."""
    steps = reference.replace("::", ".").replace("/", ".").split(".")
    files = [(f"/{node.id}", node) for node in graph.files()]
    if found := [node for path, node in files if path.endswith(f"/{reference}")]:
        return found
    stems = [(path.rpartition(".")[0], node) for path, node in files if node.kind == "module"]
    for length in range(min(len(steps), 20), 0, -1):
        module, symbol = "/" + "/".join(steps[:length]), ".".join(steps[length:])
        endings = (module, f"{module}/__init__", f"{module}/index", f"{module}/mod", f"{module}/{steps[-1]}")
        ids = [
            node.id + f"::{symbol}" * bool(symbol) for stem, node in stems if stem.endswith(endings[: 4 + bool(symbol)])
        ]
        if found := graph.among(ids):
            return found
    return []


def _reexported(graph: CodeGraph, reference: str) -> list[CodeNode]:
    return graph.among(origin for origin, name, path in graph.exports() if reference in (name, f"{path}::{name}"))


def _loosely(graph: CodeGraph, reference: str) -> list[CodeNode]:
    concept = concept_words(reference).replace(" ", "-")
    return graph.with_name_or_id(reference, f"concept:{concept}")


def _suggestions(graph: CodeGraph, name: str) -> str:
    from rapidfuzz import fuzz, process

    depth = name.count(".") + 1
    names = {
        node.id: ".".join(node.name.split(".")[-depth:]) if node.id != node.path else node.id for node in graph.nodes()
    }
    near = process.extract(name, names, scorer=fuzz.ratio, processor=str.lower, limit=50, score_cutoff=70)
    near = sorted(near, key=lambda match: (-match[1], -fuzz.ratio(name, match[0])))[:5]
    if not near:
        return ""
    return "; the nearest are:" + "".join(f"\n  {identifier}" for _, _, identifier in near)
