"""What depends on some code, and what has been learned about any of it."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType

from navkg.anchors.freshness import with_freshness
from navkg.anchors.naming import dotted_name
from navkg.base.errors import NotFoundError
from navkg.base.paths import is_prose
from navkg.base.record import Record, recast
from navkg.codegraph import lookup
from navkg.codegraph.mentions import Mention, Name, mentions, names_of_file
from navkg.codegraph.results import CodeNode, Dependent, Relation, Unread
from navkg.codegraph.store import CodeGraph
from navkg.codegraph.unread import explained
from navkg.codegraph.with_notes import AREA_WEIGHT, Anchored
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.index.walk import Trail, walk
from navkg.model import Hit, hit, last_name
from navkg.project import Project
from navkg.recall.constraints import applying
from navkg.symbols.grammars import family_of, grammar_of

_NOTE_TYPES = ("constraint", "pitfall", "decision")
_OVERRIDDEN = "overridden-by"
_MIN_CERTAINTY = 0.12  # one guess among three candidates, or two guesses that each have only one
_MENTION_NEARNESS = 0.125  # as one step away, by a guess between two candidates
_CONSTRUCTORS = ("__init__", "__new__", "constructor", "__construct")


class Impact(Record):
    """`notes` has constraints first, then the closest to the targets; each `why` names the code that it is on."""

    targets: tuple[CodeNode, ...]
    dependents: tuple[Dependent, ...]
    notes: tuple[Hit, ...]
    unread: tuple[Unread, ...] = ()
    uncertain: Mapping[str, str] = MappingProxyType({})  # the targets whose users the graph can't know, each with why


def impact_of(
    cache: Cache,
    graph: CodeGraph,
    scope: Scope,
    references: Iterable[str],
    depth: int,
    missing_ok: bool = False,
    *,
    by_text: bool = False,
) -> Impact:
    """`by_text` adds what the graph can't know: the files that mention the code, and what was not read."""
    found: dict[str, CodeNode] = {}
    for reference in references:
        try:
            found.update({node.id: node for node in _targets_of(cache.project, graph, reference)})
        except NotFoundError:
            if not missing_ok:
                raise
    targets = tuple(found.values())
    changed = {node.id: node for target in targets for node in _with_contents(graph, target)}
    reached = _by_edges(graph, targets, changed, depth)
    guessed = _mentioning(cache.project, graph, targets, [each for each, _ in reached]) if by_text and depth else []
    reached = sorted([*reached, *((each, _MENTION_NEARNESS) for each in guessed)], key=lambda pair: pair[0].depth)
    notes = _notes(cache, scope, [*((node, 1.0) for node in changed.values()), *reached], list(found))
    return Impact(
        targets=targets,
        dependents=tuple(each for each, _ in reached),
        notes=tuple(with_freshness(cache, notes)),
        unread=graph.unread() if by_text else (),
        uncertain=_uncertain(graph, targets) if by_text else {},
    )


def _targets_of(project: Project, graph: CodeGraph, reference: str) -> list[CodeNode]:
    """A symbol with its overloads, a file, or the files in a folder."""
    typed, _, symbol = reference.partition("::")
    paths = lookup.readings(project, typed)
    for path in paths:
        if lookup.is_file(project, path):
            if not (node := graph.node(path)):
                return [_outside_the_graph(path, symbol)]
            if not symbol:
                return [node]
        elif not symbol and (found := _in_folder(graph, "" if path == "." else f"{path}/")):
            return found
    try:
        found = lookup.candidates(project, graph, reference)
    except NotFoundError:
        for path in paths:
            is_folder = project.contains(full := os.path.join(project.root, path)) and os.path.isdir(full)
            if path in graph.gaps or (is_folder and not symbol):
                return [_outside_the_graph(path, symbol)]
        raise
    are_one = set.intersection(*(lookup.declarations_of(graph, node) for node in found))  # one for each platform
    if len({(node.path, node.name) for node in found}) > 1 and not are_one:
        lookup.one_of(reference, found)
    return found + graph.starting(f"{found[0].id}#") if len(found) == 1 else found


def _in_folder(graph: CodeGraph, prefix: str) -> list[CodeNode]:
    others = {path: _outside_the_graph(path) for path in graph.gaps if path.startswith(prefix)}
    return list((others | {node.id: node for node in graph.starting(prefix) if node.id == node.path}).values())


def _outside_the_graph(path: str, symbol: str = "") -> CodeNode:
    """No edge leads to it, but files may mention it and notes be anchored to it."""
    return CodeNode(id=f"{path}::{symbol}" if symbol else path, kind="file", name=symbol or path, path=path)


def _by_edges(
    graph: CodeGraph, targets: Sequence[CodeNode], changed: Mapping[str, CodeNode], depth: int
) -> list[tuple[Dependent, float]]:
    """Each dependent, with how near it is."""
    whole_files = any(target.id == target.path for target in targets)

    def onward(trail: Trail[Relation]) -> Iterable[tuple[str, float, Relation]]:
        last = trail.steps[-1] if trail.steps else None
        if last and last.node.kind == "module" and not whole_files:
            return  # a file that uses a symbol doesn't pass all its own importers on to it
        for edge in _dependents(graph, last.node if last else changed[trail.end], last):
            yield edge.node.id, edge.weight if edge.guess else 1.0, edge

    trails = sorted(walk(list(changed), onward, depth, _MIN_CERTAINTY), key=lambda trail: (len(trail.steps), trail.end))
    return [(_dependent(trail), trail.score / (1 + len(trail.steps))) for trail in trails]


def _dependent(trail: Trail[Relation]) -> Dependent:
    last, depth = trail.steps[-1], len(trail.steps)
    return recast(Dependent, last.node, depth=depth, relation=last.relation, via=trail.before, guess=trail.score < 1)


def _with_contents(graph: CodeGraph, target: CodeNode) -> list[CodeNode]:
    if target.id == target.path:
        return [target, *graph.starting(f"{target.id}::")]
    found = [target]
    for node in found:
        found += (edge.node for edge in graph.nesting(node, "out") if edge.node.id != target.id)
    return found


def _dependents(graph: CodeGraph, node: CodeNode, last: Relation | None) -> Iterable[Relation]:
    # A call to a base's method may run this one. Its other overrides have nothing to do with that.
    came_by = last.relation if last else None
    for edge in sorted(graph.edges(node.id, "in"), key=lambda edge: edge.relation != "calls"):
        if edge.relation == "calls" or (edge.relation != "mentions" and came_by not in (_OVERRIDDEN, "contains")):
            yield edge
    if node.kind == "method" and came_by != "overrides":
        owner, _, name = node.name.rpartition(".")
        is_rubys = name == "initialize" and grammar_of(node.path or "") == "ruby"
        if name in _CONSTRUCTORS or is_rubys or name == owner.rpartition(".")[2]:
            yield from graph.nesting(node, "in")  # it is called by its class's name
        else:
            overridden = (edge for edge in graph.edges(node.id, "out") if edge.relation == "overrides")
            yield from (edge.replace(relation=_OVERRIDDEN) for edge in overridden)


def _notes(cache: Cache, scope: Scope, reached: list[tuple[CodeNode, float]], targets: list[str]) -> tuple[Hit, ...]:
    anchored = Anchored(cache, scope.replace(types=_NOTE_TYPES))
    closest: dict[str, Hit] = {}
    for node, nearness in reached:
        for note, weight in anchored.notes_on(node):
            if note.id not in closest or nearness * weight > closest[note.id].score:
                closest[note.id] = hit(note, nearness * weight, why=(node.id,))
    notes = [note for note in closest.values() if note.type != "constraint"]
    # A file that only depends on the targets is asked about by a symbol's name, which leaves its other symbols out.
    places = {
        node.id if node.id in targets else f"{node.path}::{node.name}": (nearness, node.id)
        for node, nearness in sorted(reached, key=lambda pair: pair[1])
        if node.path
    }
    for constraint in applying(cache, scope, files=list(places)):
        nearness, place = min((places[file] for file in constraint.files), key=lambda pair: (-pair[0], pair[1]))
        notes.append(closest.get(constraint.id) or hit(constraint, nearness * AREA_WEIGHT, why=(place,)))
    return tuple(sorted(notes, key=lambda note: (note.type != "constraint", -note.score, note.id)))


def _uncertain(graph: CodeGraph, targets: Iterable[CodeNode]) -> dict[str, str]:
    """The targets that edges may not lead to, each with why."""
    found = {}
    for target in targets:
        if not (path := target.path):
            continue
        if reason := graph.gaps.get(path) or (target.kind == "file" and lookup.why_unread(graph, path)):
            found[target.id] = explained(path, reason)
        elif target.kind in ("config", "document"):
            found[target.id] = "navkg doesn't see where code opens a file"
    return found


def _mentioning(
    project: Project, graph: CodeGraph, targets: Sequence[CodeNode], known: Sequence[Dependent]
) -> list[Dependent]:
    """Any file may use an uncertain target. The others' users are `known`, but for those in files that aren't read."""
    unsure = _uncertain(graph, targets)
    covered = {each.path for each in (*targets, *(one for one in known if one.depth == 1 or one.id == one.path))}
    found = {each.id: each for each in _as_values(project, graph, targets, known) if each.via not in unsure}
    for is_unsure, paths in ((True, graph.own_files() if unsure else []), (False, sorted(graph.gaps))):
        group = [target for target in targets if (target.id in unsure) == is_unsure] if paths else []
        names: dict[Name, str] = {}
        for target in group:
            for name in _names(project, graph, target):
                names.setdefault(name, target.id)
        for mention in mentions(project, (path for path in paths if path not in covered), names):
            found.setdefault(mention.path, _guess(mention))
    return sorted(found.values(), key=lambda each: is_prose(each.id))


def _as_values(
    project: Project, graph: CodeGraph, targets: Sequence[CodeNode], known: Sequence[Dependent]
) -> Iterator[Dependent]:
    """Most languages give no edge for reading a constant, nor for passing a function on without calling it."""
    names: dict[str, dict[Name, str]] = {}  # by language
    own: dict[str, set[int]] = {}
    used, covered = {each.via for each in known}, {each.path for each in known if each.depth == 1}
    for target in targets:
        is_uncalled = target.kind in ("function", "method") and target.id not in used
        if target.path and target.line and (target.kind == "variable" or is_uncalled):
            names.setdefault(_family(target.path), {}).setdefault(Name(_as_called(target)), target.id)
            own.setdefault(target.path, set()).update(range(target.line, (target.end_line or target.line) + 1))
    for language, wanted in names.items():
        paths = (path for path in graph.own_files() if path not in covered and _family(path) == language)
        yield from map(_guess, mentions(project, paths, wanted, own))


def _family(path: str) -> str:
    return family_of(grammar_of(path) or "")


def _guess(mention: Mention) -> Dependent:
    file = CodeNode(id=mention.path, kind="file", name=mention.path, path=mention.path, line=mention.line)
    return recast(Dependent, file, depth=1, relation="mentions", via=mention.of, guess=True)


def _names(project: Project, graph: CodeGraph, target: CodeNode) -> list[Name]:
    if target.id != target.path:
        return [Name(_as_called(target) if target.path and target.kind != "config" else target.name)]
    file_name, *others = names_of_file(project, target.id, declared=target.kind == "file")
    if target.kind in ("config", "document"):
        return [file_name]
    defined = (_as_called(node) for node in _top_level(graph, target))
    return [file_name, *(Name(name, name.isalpha() and name.islower()) for name in defined if len(name) > 2), *others]


def _as_called(node: CodeNode) -> str:
    """A shell function's `log::info` is one name."""
    is_shell = node.kind == "function" and grammar_of(node.path or "") == "bash"
    return node.name.replace(".", "::") if is_shell else last_name(dotted_name(node.name))


def _top_level(graph: CodeGraph, around: CodeNode) -> Iterable[CodeNode]:
    """A namespace's name is not one file's."""
    for node in graph.children(around.id):
        yield from _top_level(graph, node) if node.kind == "module" else [node]
