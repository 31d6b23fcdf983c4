"""`kb.anchors` and `kb.history`: what has become of the code under a memory, and of the memory itself."""

from collections.abc import Sequence
from contextlib import suppress

from navkg.anchors.check import BEST_TO_WORST, CHANGED, FRESH, Checker
from navkg.anchors.doubt import judged
from navkg.anchors.evidence.suggest import Suggested, suggest
from navkg.anchors.tree import WorkingTree
from navkg.anchors.verify import Verified, verify
from navkg.api.session import ApiSection
from navkg.base.checks import as_sequence
from navkg.base.errors import GitError, InvalidInputError, NavkgError
from navkg.git import commits
from navkg.history.diff import BranchDiff, branch_diff
from navkg.history.events import Event, history
from navkg.index.cache import Cache, open_cache
from navkg.index.lookup import find, find_kind
from navkg.index.private import personal_folders
from navkg.model import ANCHORED_KINDS, GLOBAL, Entry, Note
from navkg.sources.personal import as_personal
from navkg.upkeep.review import ReviewItem, review_items
from navkg.write import anchoring
from navkg.write.personal import personal_store, pinned


class Anchors(ApiSection):
    def add(
        self,
        id: str,
        targets: Sequence[str],
        *,
        evidence: Sequence[str] = (),
        watch: bool = True,
        dry_run: bool = False,
    ) -> Note:
        """Tie a memory or a document to each `PATH::Symbol`, `PATH:LINE`, file, folder or glob; all or none.

        `!PATH` takes a path or a glob out of its folders and globs. `evidence` and `watch` are as for `capture`.
        """
        with self._session.write_to(id, dry_run=dry_run) as writer:
            note = self._anchorable(writer.cache, id)
            said, given = (note.summary, writer.cache.body(note)), as_sequence(evidence)
            anchors = pinned(writer.project, as_sequence(targets), *said, given, watch=watch, present=note.anchors)
            return writer.result(anchoring.add_anchors(writer, note, anchors))

    def remove(self, id: str, targets: Sequence[str], *, dry_run: bool = False) -> Note:
        """Drop anchors, whether or not their code is still there."""
        with self._session.write_to(id, dry_run=dry_run) as writer:
            return writer.result(
                anchoring.remove_anchors(writer, self._anchorable(writer.cache, id), as_sequence(targets))
            )

    def suggest(self, id: str | None = None, *, execute: bool = False) -> list[Suggested]:
        """Anchors for one memory, or for all live ones, from the code that they name. `execute` adds them."""

        with self._session.read() as cache:  # before the lock: it may read all the code
            live = self._session.visible().replace(kinds=("memory",), live=True, damaged=False)
            offered = suggest(cache, [self._memory(cache, id)] if id else cache.notes(live, order="id"))
        if execute and offered:
            with self._session.write() as writer:
                for note in offered:
                    anchoring.add_anchors(writer, self._memory(writer.cache, note.id), note.suggested)
        return offered

    def verify(
        self, ids: Sequence[str] = (), *, execute: bool = False, doubted: bool = False, history: bool = True
    ) -> list[Verified]:
        """The given memories, or all with anchors or a changed source, against the working tree; the worst first.

        `execute` points the anchors of moved code at its new place. The result says how they stood before.
        Without `history`, only the doubted get their `diff` and `commits`.
        `doubted` keeps to the memories that may have become false.
        """
        named: dict[str | None, list[str]] = {}
        for id in as_sequence(ids):
            named.setdefault(self._session.whose(id), []).append(id)
        if not named:
            named = {whose: [] for whose in (None, *personal_folders(self._session.project()))}
        named.pop(GLOBAL, None)  # no one project's code can doubt it
        found = [note for whose in named for note in self._verify(whose, named[whose], execute, doubted, history)]
        explained = [note for note in found if history or note.doubted]
        if any(anchor.freshness == CHANGED and not anchor.diff for note in explained for anchor in note.anchors):
            self._say_why_no_diff()
        return sorted(found, key=lambda note: -BEST_TO_WORST.index(note.freshness or FRESH))

    def _verify(self, whose: str | None, ids: list[str], execute: bool, doubted: bool, history: bool) -> list[Verified]:
        store = personal_store(self._session.project(), whose, make=False) if whose else None
        with open_cache(store) if store else self._session.read() as cache:
            chosen = [self._anchorable(cache, id) for id in ids]
            notes = chosen or cache.notes(self._session.visible().replace(kinds=ANCHORED_KINDS, live=True), order="id")
            checker = Checker(tree := WorkingTree(cache.project.code))
            notes = [note for note in notes if note.anchors or judged(checker, note).doubted]
            anchored = [as_personal(store, note) if store else note for note in notes]
            found = verify(tree, anchored, doubted=doubted, history=history)
        moved = [note for note in found if any(anchor.moved_to for anchor in note.anchors)]
        if execute and moved:
            with self._session.write(personal=whose) as writer:
                checker = Checker(WorkingTree(writer.project.code))
                for note in moved:
                    try:
                        anchoring.follow_moves(writer, self._anchorable(writer.cache, note.id), checker)
                    except InvalidInputError as error:
                        writer.project.warn(f"{note.id} is not updated: {error}")
        return found

    def review(self) -> list[ReviewItem]:
        """The memories that are changed, gone, contradicted, repeated, ineffective or stale, the worst first."""
        with self._session.read() as cache:
            return review_items(cache, self._session.visible())

    def _memory(self, cache: Cache, id: str) -> Entry:
        return find_kind(cache, id, "memory", self._session.visible())

    def _anchorable(self, cache: Cache, id: str) -> Entry:
        """A memory goes before a document that answers to the same reference."""
        with suppress(NavkgError):
            return self._memory(cache, id)
        note = find(cache, id, self._session.visible())
        if note.kind not in ANCHORED_KINDS:
            raise InvalidInputError(
                f"{note.id} is a {note.kind}; only a memory, an SOP or a system document is anchored"
            )
        return note

    def _say_why_no_diff(self) -> None:
        project = self._session.project()
        try:
            reason = "the repository has no commit yet" if commits.head(project.root) is None else None
            reason = commits.SHALLOW_ADVICE if commits.is_shallow(project.root) else reason
        except GitError as error:
            reason = str(error)
        if reason:
            project.warn(f"some changes come without a diff: {reason}")


class History(ApiSection):
    def of(self, id: str) -> list[Event]:
        """Who captured, changed and resolved a note, when and in which commit; oldest first, across moves."""
        if whose := self._session.whose(id):
            raise InvalidInputError(f"{id} is a {whose} note, so git has no history of it")
        with self._session.read() as cache:
            return history(cache, id, self._session.visible())

    def diff(self, base: str | None = None, *, strict: bool = False) -> BranchDiff:
        """What this branch, with its uncommitted work, changes since it left `base` (default: the main branch).

        With `strict`, it is an error if `breaches` could be incomplete: there is no base, or a rule can't be read.
        """
        with self._session.read() as cache:
            return branch_diff(cache, base, self._session.visible(), strict=strict)
