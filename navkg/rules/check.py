"""The rules against an edit, a commit, a branch, and the code as it is when one is captured."""

import os
from collections.abc import Iterable, Sequence

from navkg.anchors.check import Checker
from navkg.anchors.following.past import GitTree, WithSubmodules
from navkg.anchors.tree import Tree, WorkingTree
from navkg.base import globs
from navkg.base.errors import GitError
from navkg.base.record import Record
from navkg.base.secrets import withheld
from navkg.base.text import shortened
from navkg.git import commits, staged, worktree
from navkg.model import follows_this_code
from navkg.project import Project
from navkg.recall.files import Touch
from navkg.rules.added import Reach, added, matching
from navkg.rules.bumps import bumps
from navkg.rules.in_force import Rule
from navkg.rules.lines import Match, key_of

_LINE_CHARACTERS = 160
_MIN_FRAGMENT = 2


class Breach(Record):
    """An added line whose `text` holds what the constraint `id` has `forbidden`, for the reason in `summary`."""

    id: str
    summary: str
    forbidden: str
    path: str
    line: int
    text: str


def in_commit(project: Project, rules: Sequence[Rule], changed: Iterable[str]) -> list[Breach]:
    if not rules:
        return []
    after = GitTree(project, "HEAD", staged.staged_blobs(project.root))
    head = commits.head(project.root)
    found = _added(rules, Checker(after), changed, _parents(project, head))
    return _breaches([*found, *_in_submodules(project, rules, head, strict=True)])


def on_branch(
    project: Project, rules: Sequence[Rule], start: str | None, changed: Iterable[str], *, strict: bool = False
) -> list[Breach]:
    """In the working tree, since the commit `start`."""
    if not rules:
        return []
    found = _added(rules, Checker(WorkingTree(project)), _files(project, changed), _parents(project, start))
    return _breaches([*found, *_in_submodules(project, rules, start, strict=strict)])


def require_placed(project: Project, rules: Sequence[Rule]) -> None:
    """A shallow clone may lack the commit that moved a rule's code."""
    if not (rules and commits.is_shallow(project.root)):
        return
    checker = Checker(WorkingTree(project))
    for rule in (rule for rule in rules if follows_this_code(rule.note)):
        for anchor in rule.anchors:
            if not globs.is_glob(anchor.path.partition("/")[0]) and checker.check(anchor)[1] is None:
                where = f"{anchor.path}, which is gone or has moved"
                raise GitError(f"{rule.note.id} can't be checked: it binds in {where}; {commits.SHALLOW_ADVICE}")


def in_edits(project: Project, rules: Sequence[Rule], edits: Sequence[Touch]) -> list[Breach]:
    """What the edits wrote and the last commit lacks. Git is asked only once a written line matches."""
    checker = Checker(WorkingTree(project), quick=True)
    written = {edit.path: set(map(key_of, edit.text.splitlines())) for edit in edits}

    def was_written(line: Match) -> bool:
        parts = written.get(line.path, set())  # an edit may replace a part of a line
        return line.key in parts or any(len(part) >= _MIN_FRAGMENT and part in line.key for part in parts)

    suspects = [
        rule
        for rule, lines in zip(rules, matching(rules, checker.tree, written), strict=True)
        if Reach(rule, checker).split(filter(was_written, lines), checker.tree)[0]
    ]
    if not suspects:
        return []
    head, changed = None, list(written)
    if worktree.in_repository(project.root):
        head = commits.head(project.root)
        changed = commits.changed_since(project.root, head, project.budget.code.timeout())
    parents = _parents(project, head, fetch=False)
    if folders := worktree.inner_repositories(project.root, written):
        parents[0] = WithSubmodules(project, head, dict.fromkeys(folders, "HEAD"))
        for folder in folders:
            root = project.path(folder)
            inner = commits.changed_since(root, commits.head(root), project.budget.code.timeout())
            changed += (f"{folder}/{path}" for path in inner)
    found = _added(suspects, checker, _files(project, changed), parents)
    return _breaches((rule, line) for rule, line in found if was_written(line))


def existing(project: Project, rule: Rule) -> tuple[int, list[str]]:
    """How many lines match now, and the digests of those that a commit or `diff` would take for added."""
    checker = Checker(WorkingTree(project))
    tree = checker.tree
    lines = Reach(rule, checker).split(matching([rule], tree, _files(project, tree.paths()))[0], tree)[0]
    if not lines:
        return 0, []
    try:
        main = commits.main_line(project.root) or ["HEAD"]
        bases = {commits.head(project.root), commits.fork_point(project.root, main)}
    except GitError:
        bases = {None}
    paths = {line.path for line in lines}
    new = {line.digest for base in bases for _, line in _added([rule], checker, paths, _parents(project, base)[:1])}
    return len(lines), [line.digest for line in lines if line.digest in new]


def _added(
    rules: Sequence[Rule], checker: Checker, paths: Iterable[str], parents: Sequence[Tree]
) -> list[tuple[Rule, Match]]:
    """A line is added if it is new to every parent."""
    paths = set(paths)
    held = matching(rules, checker.tree, paths)
    now = [(rule, lines) for rule, lines in zip(rules, held, strict=True) if lines]
    if not now:
        return []
    if len(parents) > 1:  # our side may have renamed the file that their line was added to
        paths |= {path for parent in parents[1:] for path in set(parent.paths()).difference(checker.tree.paths())}
    old = [matching([rule for rule, _ in now], parent, paths) for parent in parents]
    found = []
    for at, (rule, lines) in enumerate(now):
        reach = Reach(rule, checker)
        new = [set(added(reach, lines, had[at], parent)) for parent, had in zip(parents, old, strict=True)]
        found += [(rule, line) for line in set.intersection(*new)]
    return found


def _in_submodules(
    project: Project, rules: Sequence[Rule], start: str | None, *, strict: bool
) -> list[tuple[Rule, Match]]:
    """The lines that come with moving a submodule on. No hook of this repository saw them committed."""
    found: list[tuple[Rule, Match]] = []
    for bump in bumps(project, [start, *staged.being_merged(project.root)] if start else []):
        if not (binding := bump.binding(rules)):
            continue
        if bump.files is None:
            advice = "run `git submodule update --init`, and fetch its history if it is shallow"
            message = f"{binding[0].note.id} can't be checked: {bump.folder} lacks the commits to compare; {advice}"
            if strict:
                raise GitError(message)
            project.warn(message)
            continue
        after, *before = (WithSubmodules(project, start, {bump.folder: one}) for one in (bump.after, *bump.before))
        found += _added(binding, Checker(after), bump.files, before)
    return found


def _parents(project: Project, commit: str | None, *, fetch: bool = True) -> list[Tree]:
    """The commit, or nothing before the first; then those that are being merged into it."""
    if commit is None:
        return [GitTree(project, "HEAD", {})]
    return [GitTree(project, one, fetch=fetch) for one in (commit, *staged.being_merged(project.root))]


def _files(project: Project, paths: Iterable[str]) -> list[str]:
    """A symlink would bring its target's lines a second time."""
    return [path for path in paths if not os.path.islink(os.path.join(project.root, path))]


def _breaches(found: Iterable[tuple[Rule, Match]]) -> list[Breach]:
    breaches = (
        Breach(
            id=rule.note.id,
            summary=withheld(rule.note.summary),
            forbidden=withheld(line.pattern),
            path=line.path,
            line=line.number,
            text=shortened(withheld(line.text), _LINE_CHARACTERS),
        )
        for rule, line in found
    )
    return sorted(breaches, key=lambda breach: (breach.path, breach.line, breach.id))
