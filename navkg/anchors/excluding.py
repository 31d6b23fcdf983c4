"""A typed `!PATH` takes a path or a glob out of a note's folders and globs.

It is stored under their `excluded`, so a stored `path` that starts with `!` is always a name.
"""

from collections.abc import Sequence

from navkg.anchors.tree import WorkingTree
from navkg.base import globs
from navkg.base.errors import InvalidInputError
from navkg.model import Anchor
from navkg.project import Project


def split_excluded(project: Project, typed: Sequence[str]) -> tuple[list[str], list[str]]:
    """The targets, and the exclusions without their `!`. Where a name really starts with one, it is a target."""
    tree = WorkingTree(project)
    marked = [one for one in typed if one.startswith("!")]
    excluded = [one for one in marked if not tree.has_match(project.relative(one.partition(":")[0]))]
    for one in excluded:
        globs.check(one)
        if not one[1:].strip("./ ") or "::" in one:
            raise InvalidInputError(f"{one!r} can't be excluded; give a file, a folder or a glob after the `!`")
    return [one for one in typed if one not in excluded], [one[1:].strip() for one in excluded]


def excluding(anchor: Anchor, patterns: Sequence[str]) -> Anchor:
    """With those of the patterns that could take something from it."""

    def may_meet(pattern: str) -> bool:
        ours, theirs = (globs.fixed_folder(f"{one}/") or "." for one in (anchor.path, pattern))
        return globs.matches(ours, theirs) or globs.matches(theirs, ours)

    if anchor.symbol or anchor.fingerprint:
        return anchor
    return anchor.replace(excluded=tuple(dict.fromkeys((*anchor.excluded, *filter(may_meet, patterns)))))


def with_excluded(anchors: Sequence[Anchor], patterns: Sequence[str]) -> tuple[Anchor, ...]:
    """With no anchor, they are taken out of the whole project. One that takes nothing away is refused."""
    narrowed = tuple(excluding(anchor, patterns) for anchor in anchors or [Anchor(path=".")] * bool(patterns))
    for pattern in patterns:
        if not any(pattern in anchor.excluded for anchor in narrowed):
            raise InvalidInputError(f"!{pattern} excludes nothing: it is in no folder or glob among the anchors")
    return narrowed
