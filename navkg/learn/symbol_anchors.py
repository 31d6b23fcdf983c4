"""Narrow a finding's anchors from files to the symbols that hold its lines."""

from collections import Counter
from collections.abc import Sequence

from navkg.anchors.tree import PARSED_BYTES, WorkingTree
from navkg.inbox.proposal import Proposal
from navkg.learn.lead import Finding
from navkg.project import with_progress
from navkg.symbols.read import Symbol, enclosing, outline

_MOST_ANCHORS = 4


def with_symbols(tree: WorkingTree, findings: Sequence[Finding]) -> list[Proposal]:
    paths = {path for one in findings for path in one.proposal.anchors if one.lines.get(path)}
    outlines = {
        path: outline(path, data)
        for path in with_progress(tree.project, "Finding symbols", sorted(paths))
        if (data := tree.read(path)) and len(data) <= PARSED_BYTES
    }
    return [one.proposal.replace(anchors=_anchors(one, outlines)) for one in findings]


def _anchors(finding: Finding, outlines: dict[str, list[Symbol]]) -> tuple[str, ...]:
    anchors = []
    for path in finding.proposal.anchors:
        holders = (enclosing(outlines.get(path, []), line) for line in finding.lines.get(path, ()))
        names = _main_symbols(Counter(symbol.name for symbol in holders if symbol and not _is_inline_test(symbol)))
        anchors += [f"{path}::{name}" for name in names] or [path]
    return tuple(anchors[:_MOST_ANCHORS])


def _main_symbols(held: Counter[str]) -> list[str]:
    """None if the lines are spread all over the file. Not one that has only a stray line, nor one within the other."""
    top = held.most_common(2)
    if not top or 2 * sum(count for _, count in top) < held.total():
        return []
    (first, most), (second, count) = top[0], top[-1]
    are_nested = f"{first}.".startswith(f"{second}.") or second.startswith(f"{first}.")
    return [first] if are_nested or 4 * count < most else [first, second]


def _is_inline_test(symbol: Symbol) -> bool:
    """Rust keeps a file's tests in it, and a fix often writes more lines there than in the code."""
    return symbol.name.partition(".")[0] in ("test", "tests") and ("." in symbol.name or symbol.kind == "module")
