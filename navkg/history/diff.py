"""What a branch does to the knowledge, and what the knowledge says about the branch."""

import os
from collections.abc import Iterator, Sequence

from navkg.anchors.check import GONE, Checker
from navkg.anchors.doubt import judged
from navkg.anchors.following.past import GitTree
from navkg.anchors.following.whereabouts import known_moves, placed
from navkg.anchors.freshness import with_freshness
from navkg.anchors.lookup import anchored_to
from navkg.anchors.tree import Tree, WorkingTree
from navkg.anchors.undone import Undone, undone_fixes
from navkg.anchors.verify import Verified, affected
from navkg.base.errors import GitError
from navkg.base.record import Record, recast
from navkg.base.text import composed
from navkg.git import commits, worktree
from navkg.history.events import Version, differences
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.index.snapshot import open_commit
from navkg.model import KINDS, Note
from navkg.notes import layout
from navkg.project import Project
from navkg.recall.constraints import applying
from navkg.rules.check import Breach, on_branch, require_placed
from navkg.rules.in_force import rules_in_force
from navkg.rules.readable import require_readable

_NEEDS_BASE = "fetch the branch to compare with (`fetch-depth: 0` in GitHub Actions), or give BASE"


class Changed(Note):
    """A note, with the names of the fields that changed; `resolved` among them means that it was reopened."""

    changed_fields: tuple[str, ...] = ()


class ConstraintOnFiles(Note):
    """A constraint, with the changed files that it applies to."""

    files: tuple[str, ...] = ()


class BranchDiff(Record):
    """From the commit `base` to the working tree. `affected` has the memories whose code is changed, moved or gone.

    `breaches` are the added lines that a constraint forbids, and `undone` the fixes that the branch undoes. `doubted`
    has the ids of the memories that it puts in doubt, and `pitfalls` those on the code that it changes. Paths are from
    the project root, which is `prefix` in the repository.
    """

    base: str | None
    prefix: str
    files: tuple[str, ...]
    added: tuple[Note, ...]
    changed: tuple[Changed, ...]
    resolved: tuple[Note, ...]
    removed: tuple[Note, ...]
    constraints: tuple[ConstraintOnFiles, ...]
    affected: tuple[Verified, ...]
    breaches: tuple[Breach, ...] = ()
    undone: tuple[Undone, ...] = ()
    doubted: tuple[str, ...] = ()
    pitfalls: tuple[Note, ...] = ()


def branch_diff(cache: Cache, base: str | None, scope: Scope, *, strict: bool = False) -> BranchDiff:
    project = cache.project
    if strict and base is None:
        _require_main_line(project.root)
    start = _start(project, base)
    files = commits.changed_since(project.root, start)
    rules = rules_in_force(cache, scope)
    if strict:
        require_readable(cache, every_source=True)
        require_placed(project, rules)
        if base is None and start and start == commits.head(project.root) and (not files or os.environ.get("CI")):
            _require_other_base(project.root)
    code = [path for path in files if not path.startswith(".agent/")]
    before, after = _knowledge(cache, start, scope, set(files))
    kept = [(before[key], now) for key, now in after.items() if key in before]
    edits = [(now.note, _edited(old, now)) for old, now in kept]
    old_code, new_code = GitTree(project, start or "HEAD", None if start else {}), WorkingTree(project)
    touched = affected(cache, scope, set(files), old_code, new_code)
    added = with_freshness(cache, (now.note for key, now in after.items() if key not in before))
    changed = with_freshness(cache, (recast(Changed, note, changed_fields=names) for note, names in edits if names))
    pinned_here = [*added, *(note for note in changed if "anchors" in note.changed_fields)]
    return BranchDiff(
        base=start,
        prefix=worktree.prefix(project.root),
        files=tuple(files),
        added=tuple(added),
        changed=tuple(changed),
        resolved=tuple(now.note for old, now in kept if now.note.resolved and not old.note.resolved),
        removed=tuple(old.note for key, old in before.items() if key not in after),
        constraints=tuple(
            with_freshness(cache, (recast(ConstraintOnFiles, note) for note in applying(cache, scope, files=code)))
        ),
        affected=tuple(touched),
        breaches=tuple(on_branch(project, rules, start, code, strict=strict)),
        undone=tuple(_undone(touched, pinned_here, code, old_code, new_code)),
        doubted=tuple(_put_in_doubt(touched, pinned_here, changed, old_code)),
        pitfalls=tuple(_pitfalls(cache, scope, code, old_code, new_code)),
    )


def _undone(
    touched: Sequence[Note], pinned_here: Sequence[Note], code: list[str], old: Tree, new: Tree
) -> list[Undone]:
    """A fix that the branch both made and undid is not in `old`, so it is compared with the code that was pinned."""
    checker = Checker(new)
    found = {fix.id: fix for fix in undone_fixes(touched, code, old, checker)}
    for note in (note for note in pinned_here if note.doubted and note.id not in found):
        for pinned in filter(None, (checker.past.as_pinned(anchor) for anchor in note.anchors if anchor.fix)):
            found |= {fix.id: fix for fix in undone_fixes([note], code, pinned, checker)}
    return list(found.values())


def _put_in_doubt(
    touched: Sequence[Verified], pinned_here: Sequence[Note], changed: Sequence[Changed], old: Tree
) -> list[str]:
    """Not those that were doubted before. Code that is gone can't be pinned again, so for that a confirmation does."""
    confirmed = {note.id for note in changed if {"last_validated", "confidence"} & set(note.changed_fields)}
    earlier = Checker(old)
    newly = (note for note in touched if note.doubted and not judged(earlier, note).doubted)
    notes = [note for note in (*newly, *pinned_here) if note.doubted]
    return list(dict.fromkeys(note.id for note in notes if note.id not in confirmed or note.freshness != GONE))


def _pitfalls(cache: Cache, scope: Scope, code: list[str], old: Tree, new: Tree) -> Iterator[Note]:
    """Those on a symbol that differs, or on a file that does, whether or not they are watched."""
    moves, files = known_moves(cache, code), set(map(composed, code))
    for note in anchored_to(cache, scope.replace(kinds=("memory",), live=True), code, moves):
        places = [(one.path, one.symbol) for one in placed(note, moves) if composed(one.path) in files]
        if note.type == "pitfall" and any(old.fingerprint(*place) != new.fingerprint(*place) for place in places):
            yield recast(Note, note)


def _require_main_line(root: str) -> None:
    """A pull request's own base, where the forge names it: another branch would not do."""
    if commits.head(root) is None:
        return
    named, refs = os.environ.get("GITHUB_BASE_REF"), commits.main_line(root)
    if not refs or (named and not any(ref.endswith(f"/{named}") for ref in refs) and refs != ["HEAD"]):
        raise GitError(f"nothing was checked: there is no {(named or 'main')[:80]} branch here; {_NEEDS_BASE}")


def _require_other_base(root: str) -> None:
    """HEAD is its own base, which is right only for a branch with no commit yet.

    A shallow clone of one branch takes that for the main one.
    """
    message = "no commit was checked: HEAD is its own base"
    if commits.is_shallow(root):
        raise GitError(f"{message} in this shallow clone; {_NEEDS_BASE}")
    if not commits.is_on_side_branch(root):
        raise GitError(f"{message}; give BASE, such as HEAD~1 or the commit from before the push")


def _start(project: Project, base: str | None) -> str | None:
    """Where the branch left `base`, as a forge compares a pull request. None before the first commit."""
    root = project.root
    head = commits.head(root)
    if head is None and base is None:
        return None
    advice = f"; {commits.SHALLOW_ADVICE}" if commits.is_shallow(root) else ""
    if base is not None:
        named = commits.find_commit(root, base) or commits.find_commit(root, f"origin/{base}")
        if named is None:
            raise GitError(f"{base[:80]!r} is no branch, tag or commit here{advice}")
        others = [named]
    elif not (others := commits.main_line(root)):
        project.warn(f"there is no main branch here, so this is what changed since the last commit; give BASE{advice}")
        return head
    if start := commits.fork_point(root, others):
        return start
    project.warn(f"HEAD shares no history with {base or others[0]}, so that is compared as it is{advice}")
    return commits.find_commit(root, others[0])


def _knowledge(
    cache: Cache, start: str | None, scope: Scope, files: set[str]
) -> tuple[dict[tuple[str, str], Version], dict[tuple[str, str], Version]]:
    """The notes before and after, by kind and id, without those that git ignores."""
    if not any(path.startswith(".agent/") or path.lower().endswith(layout.DOCUMENTS) for path in files):
        return {}, {}

    def versions(source: Cache) -> dict[tuple[str, str], Version]:
        notes = sorted(source.notes(scope, order="id"), key=lambda note: KINDS.index(note.kind))
        return {(note.kind, note.id): Version(note, source.body(note)) for note in notes if note.kind != "spec"}

    with open_commit(cache.project, start) as past:
        before, after = versions(past), versions(cache)
    travels = {*worktree.visible_files(cache.project.root)}
    return before, {key: now for key, now in after.items() if (now.note.path or layout.GRAPH_PATH) in travels}


def _edited(old: Version, now: Version) -> tuple[str, ...]:
    # Concepts that navkg inferred change with the vocabulary.
    unstated = {"concepts"} if old.note.concepts_inferred and now.note.concepts_inferred else set()
    reopened = ("resolved",) if old.note.resolved and not now.note.resolved else ()
    return (*reopened, *(name for name in differences(old, now) if name not in unstated))
