"""What a branch does to the knowledge, and what the knowledge says about the branch."""

from typing import Any

from navkg import globs
from navkg.anchors.freshness import with_freshness
from navkg.anchors.git_tree import GitTree
from navkg.anchors.lookup import anchored_to
from navkg.anchors.tree import WorkingTree
from navkg.anchors.verify import Verified, affected
from navkg.errors import GitError
from navkg.git import branch, commits, worktree
from navkg.history.events import Version, differences
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.index.snapshot import read_commit
from navkg.model import KINDS, Note
from navkg.notes import layout
from navkg.project import Project
from navkg.recall import constraints
from navkg.record import Record


class Changed(Note):
    """A note, with the names of the fields that changed; `resolved` among them means that it was reopened."""

    changed_fields: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {**super().to_json(), "changed_fields": list(self.changed_fields)}


class ConstraintOnFiles(Note):
    """A constraint, with the changed files that it applies to."""

    files: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {**super().to_json(), "files": list(self.files)}


class BranchDiff(Record):
    """From the commit `base` to the working tree. `affected` has the memories whose code is changed, moved or gone.

    Paths are from the project root, which is `prefix` in the repository.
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


def branch_diff(cache: Cache, base: str | None, scope: Scope) -> BranchDiff:
    project = cache.project
    start = _start(project, base)
    files = branch.changed_since(project.root, start)
    code = [path for path in files if not path.startswith(".agent/")]
    before, after = _knowledge(cache, start, scope, set(files))
    kept = [(before[key], now) for key, now in after.items() if key in before]
    edits = ((now.note, _edited(old, now)) for old, now in kept)
    old_code = GitTree(project, start or "HEAD", None if start else {})
    return BranchDiff(
        base=start,
        prefix=worktree.prefix(project.root),
        files=tuple(files),
        added=tuple(with_freshness(cache, (now.note for key, now in after.items() if key not in before))),
        changed=tuple(
            with_freshness(cache, (Changed(**vars(note), changed_fields=names) for note, names in edits if names))
        ),
        resolved=tuple(now.note for old, now in kept if now.note.resolved and not old.note.resolved),
        removed=tuple(old.note for key, old in before.items() if key not in after),
        constraints=tuple(with_freshness(cache, _binding(cache, scope, code))),
        affected=tuple(affected(cache, scope, set(files), old_code, WorkingTree(project))),
    )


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
    elif not (others := branch.main_line(root)):
        project.warn(f"there is no main branch here, so this is what changed since the last commit; give BASE{advice}")
        return head
    if start := branch.fork_point(root, others):
        return start
    project.warn(f"HEAD shares no history with {base or others[0]}, so that is compared as it is{advice}")
    return commits.find_commit(root, others[0])


def _knowledge(
    cache: Cache, start: str | None, scope: Scope, files: set[str]
) -> tuple[dict[tuple[str, str], Version], dict[tuple[str, str], Version]]:
    """The notes before and after, by kind and id, without those that git ignores."""
    if not any(path.startswith(".agent/") or path.lower().endswith(layout.MARKDOWN) for path in files):
        return {}, {}

    def versions(source: Cache) -> dict[tuple[str, str], Version]:
        notes = sorted(source.notes(scope, order="id"), key=lambda note: KINDS.index(note.kind))
        return {(note.kind, note.id): Version(note, source.body(note)) for note in notes if note.kind != "spec"}

    before, after = read_commit(cache.project, start, versions), versions(cache)
    travels = {*worktree.visible_files(cache.project.root)}
    return before, {key: now for key, now in after.items() if (now.note.path or layout.GRAPH_PATH) in travels}


def _edited(old: Version, now: Version) -> tuple[str, ...]:
    # Concepts that navkg inferred change with the vocabulary.
    unstated = {"concepts"} if old.note.concepts_inferred and now.note.concepts_inferred else set()
    reopened = ("resolved",) if old.note.resolved and not now.note.resolved else ()
    return (*reopened, *(name for name in differences(old, now) if name not in unstated))


def _binding(cache: Cache, scope: Scope, files: list[str]) -> list[ConstraintOnFiles]:
    """The constraints anchored to the files, and those of the entities that are."""

    def covered(note: Note) -> list[str]:
        return [path for path in files if any(globs.matches(anchor.path, path) for anchor in note.anchors)]

    found: dict[str, tuple[Note, list[str]]] = {
        note.id: (note, covered(note)) for note in anchored_to(cache, constraints.only_constraints(scope), files)
    }
    for entity in anchored_to(cache, scope.replace(kinds=("concept",)), files):
        for note in constraints.in_scope(cache, scope, concepts=[entity.id]):
            found.setdefault(note.id, (note, []))[1].extend(covered(entity))
    return [ConstraintOnFiles(**vars(note), files=tuple(sorted(set(paths)))) for note, paths in found.values()]
