"""The part of an impact that has no edges: the users of code that isn't read, and the users that aren't read."""

from collections.abc import Iterable, Sequence

from navkg.anchors.naming import dotted_name
from navkg.base.paths import is_prose
from navkg.base.record import recast
from navkg.codegraph.lookup import why_unread
from navkg.codegraph.mentions import Name, mentions, names_of_file
from navkg.codegraph.results import CodeNode, Dependent
from navkg.codegraph.store import CodeGraph
from navkg.codegraph.unread import explained
from navkg.model import last_name
from navkg.project import Project
from navkg.symbols.grammars import grammar_of


def uncertain(graph: CodeGraph, targets: Iterable[CodeNode]) -> dict[str, str]:
    """The targets that edges may not lead to, each with why."""
    found = {}
    for target in targets:
        if not (path := target.path):
            continue
        if reason := graph.gaps.get(path) or (target.kind == "file" and why_unread(graph, path)):
            found[target.id] = explained(path, reason)
        elif target.kind in ("config", "document"):
            found[target.id] = "navkg doesn't see where code opens a file"
    return found


def mentioning(
    project: Project, graph: CodeGraph, targets: Sequence[CodeNode], known: Iterable[Dependent]
) -> list[Dependent]:
    """Any file may use an uncertain target. The others' users are `known`, but for those in files that aren't read."""
    unsure = uncertain(graph, targets)
    covered = {each.path for each in (*targets, *(one for one in known if one.depth == 1 or one.id == one.path))}
    found: dict[str, Dependent] = {}
    for is_unsure, paths in ((True, graph.own_files() if unsure else []), (False, sorted(graph.gaps))):
        group = [target for target in targets if (target.id in unsure) == is_unsure] if paths else []
        names: dict[Name, str] = {}
        for target in group:
            for name in _names(project, graph, target):
                names.setdefault(name, target.id)
        for path, line, of in mentions(project, (path for path in paths if path not in covered), names):
            file = CodeNode(id=path, kind="file", name=path, path=path, line=line)
            found.setdefault(path, recast(Dependent, file, depth=1, relation="mentions", via=of, guess=True))
    return sorted(found.values(), key=lambda each: is_prose(each.id))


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
