"""The edges that no line states: a method overrides another, and a Go type implements an interface."""

from navkg.codegraph.link.declarations import TYPES, Declaration, SourceUnit
from navkg.codegraph.link.graph import GraphRows
from navkg.codegraph.link.resolver import Resolver


def link_inheritance(files: list[SourceUnit], resolver: Resolver, graph: GraphRows) -> None:
    types = [entity for file in files for entity in file.scopes if entity.kind in TYPES]
    for entity in types:
        if entity.bases:
            _link_overrides(entity, resolver.lineage(entity)[1:], graph)
    _link_go_interfaces([entity for entity in types if entity.file.language == "go"], resolver, graph)


def _methods(owner: Declaration, name: str | None = None) -> list[Declaration]:
    entries = owner.names.values() if name is None else [owner.names.get(name, [])]
    return [entry for each in entries for entry in each if isinstance(entry, Declaration) and entry.kind == "method"]


def _link_overrides(entity: Declaration, bases: list[Declaration], graph: GraphRows) -> None:
    for method in _methods(entity) if bases else ():
        name = method.short_name
        for base in bases:
            same = (
                [each for each in _methods(base, name) if each.signature == method.signature]
                if name in base.names
                else []
            )
            for overridden in same:
                graph.connect(method, overridden.node, "overrides", method.line, len(same) if len(same) > 1 else 0)
            if same:
                break


def _link_go_interfaces(types: list[Declaration], resolver: Resolver, graph: GraphRows) -> None:
    offers = {
        entity: {
            (method.short_name, method.signature) for base in resolver.lineage(entity) for method in _methods(base)
        }
        for entity in types
    }
    offered_by: dict[tuple[str, str], list[Declaration]] = {}
    for entity in types:
        for method in offers[entity] if entity.kind != "interface" else ():
            offered_by.setdefault(method, []).append(entity)
    for interface in types:
        if interface.kind != "interface" or not offers[interface]:
            continue
        # An embedded interface from outside the project asks for methods that can't be seen.
        lineage = resolver.lineage(interface)
        is_partial = sum(len(each.bases) for each in lineage) >= len(lineage)
        for entity in offered_by.get(min(offers[interface]), ()):
            if offers[interface] <= offers[entity]:
                graph.connect(entity, interface.node, "implements", entity.line, int(is_partial))
                _link_overrides(entity, lineage, graph)
