"""The submodules that a change moves to another commit, and the rules that bind in them."""

import os
from collections.abc import Iterator, Sequence
from itertools import takewhile

from navkg.base import globs
from navkg.base.hints import NamedTuple
from navkg.base.paths import is_vendored
from navkg.git import commits, staged
from navkg.project import Project, find_git_folder, submodules
from navkg.rules.in_force import Rule


class Bump(NamedTuple):
    """`before` has its commit in each parent. `files` is None where this checkout lacks one of the commits."""

    folder: str
    before: tuple[str, ...]
    after: str
    files: list[str] | None

    def binding(self, rules: Sequence[Rule]) -> list[Rule]:
        """Nobody here can change or excuse a line of vendored code, so a rule binds there only if it names it."""
        inside, is_own = f"{self.folder}/", not is_vendored(f"{self.folder}/file")

        def reaches(path: str) -> bool:
            start = "".join(f"{part}/" for part in takewhile(lambda part: not globs.is_glob(part), path.split("/")))
            return start.startswith(inside) or (inside.startswith(start) and (is_own or bool(start)))

        return [rule for rule in rules if any(map(reaches, [anchor.path for anchor in rule.anchors] or ["**"]))]


def bumps(project: Project, parents: Sequence[str]) -> Iterator[Bump]:
    """From these commits to what is staged. A submodule that is new has nothing to be compared with."""
    if parents and (found := find_git_folder(project.root)) and submodules(found[0]):
        yield from _bumps(project.root, "", parents, None)


def _bumps(root: str, prefix: str, parents: Sequence[str], commit: str | None) -> Iterator[Bump]:
    earlier = [staged.submodule_commits(root, parent) for parent in parents]
    for folder, after in staged.submodule_commits(root, commit).items():
        before, inner = tuple(each[folder] for each in earlier if folder in each), os.path.join(root, folder)
        if not before or after in before:
            continue
        is_there = os.path.exists(f"{inner}/.git") and all(commits.find_commit(inner, one) for one in (*before, after))
        files = (
            [f"{prefix}{folder}/{path}" for path in commits.differing(inner, before[0], after)] if is_there else None
        )
        yield Bump(prefix + folder, before, after, files)
        if is_there:
            yield from _bumps(inner, f"{prefix}{folder}/", before, after)
