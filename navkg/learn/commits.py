"""Reverts and fixes as proposals: ranked by their words, and by what has become of the code that they changed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from navkg.anchors.tree import PARSED_BYTES, WorkingTree
from navkg.base.errors import GitError
from navkg.git.commits import FileChange, Logged, read_commits
from navkg.git.staged import read_blobs
from navkg.inbox.proposal import Proposal, key_of
from navkg.learn.history import History
from navkg.learn.lead import Lead, ReadLead, importance, is_handwritten, is_own, main_files
from navkg.learn.messages import read_message
from navkg.symbols.grammars import clean

_FILES_COMPARED = 6
_FILES_ANCHORED = 3
_FOCUSED_FILES = 3
_HALF_LIFE_SECONDS = 3 * 365 * 24 * 3600
_TELLING_LINE = 8  # bytes; a brace or an `else` is in any file
_COMMENT_STARTS = (b"//", b"# ", b"/*", b"* ", b"*/", b"-- ")
_REWRITTEN = 0.35  # what is left of a fix's score when none of its lines is

Blobs = dict[str | None, bytes | None]


class _Trace(NamedTuple):
    """Where today's file has the lines that a change wrote, and how many it wrote."""

    lines: list[int]
    written: int


class Commits:
    def __init__(self, history: History, tree: WorkingTree) -> None:
        self._history, self._tree = history, tree
        self._may_fetch = True

    def leads(self) -> Iterator[Lead]:
        """Age counts from the newest commit, so that a score depends on the history alone."""
        history, undone = self._history, self._history.undone()
        newest = next((row.time for row in history.rows.values()), 0)
        for id, row in history.rows.items():
            if not row.worth or id in undone:
                continue
            if files := main_files(history.files(id)):
                focus = min(1, _FOCUSED_FILES / len(files)) ** (0.1 if row.is_revert else 0.35)
                place = importance(files[0]) * focus * (0.8 + 0.2 * max(map(history.heat, files)))
            elif row.is_revert and self._own_paths(id):  # what was tried and taken out whole
                place = 0.5
            else:
                continue
            recency = 0.7 + 0.3 * 0.5 ** (max(0, newest - row.time) / _HALF_LIFE_SECONDS)
            yield Lead(key_of(id), row.worth * place * recency, id)

    def read(self, leads: Sequence[Lead]) -> Iterator[ReadLead]:
        commits = read_commits(self._tree.project.root, [lead.source for lead in leads])
        changes = [self._main_changes(commit) for commit in commits]
        blobs = self._blobs({id for some in changes for one in some.values() for id in (one.before, one.after) if id})
        for lead, commit, changed in zip(leads, commits, changes, strict=True):
            lesson = read_message(commit.author, commit.message).lesson
            traces = dict(self._traces(changed, blobs))
            if lesson is None or not (traces or lesson.origin == "revert"):
                continue
            total = sum(trace.written for trace in traces.values())
            left = sum(len(trace.lines) for trace in traces.values()) / total if total else 0.5
            ranked = sorted(traces, key=lambda path: -len(traces[path].lines))
            files = [path for path in ranked if traces[path].lines] or ranked
            proposal = Proposal(
                key=lead.key,
                origin=lesson.origin,
                summary=lesson.summary,
                text=lesson.text,
                anchors=tuple(files[:_FILES_ANCHORED]) or self._folder_left(commit.id),
                commit=commit.id,
                commits=(commit.id,),
                score=lead.ceiling * (_REWRITTEN + (1 - _REWRITTEN) * min(1, left / 0.6)),
            )
            yield ReadLead(proposal, (lesson.gist, lesson.summary), {path: traces[path].lines for path in files})

    def _traces(self, changed: dict[str, FileChange], blobs: Blobs) -> Iterator[tuple[str, _Trace]]:
        """Not of a file in which only comments changed."""
        for path, change in changed.items():
            today = self._tree.read(path)
            if today is None or not is_handwritten(path, today):
                continue
            old, new = _lines(blobs.get(change.before)), _lines(blobs.get(change.after))
            if not new or (change.before and not old):
                yield path, _Trace([], 0)
            elif not _differ_only_in_comments(old, new):
                yield path, _trace(old, new, _lines(today))

    def _main_changes(self, commit: Logged) -> dict[str, FileChange]:
        placed = {now: change for change in commit.changes if (now := self._history.place(commit.id, change.path))}
        return {path: placed[path] for path in main_files(list(placed))[:_FILES_COMPARED]}

    def _blobs(self, ids: set[str]) -> Blobs:
        """A partial clone fetches them together. Offline it goes without, and anchors whole files."""
        project, wanted = self._tree.project, sorted(ids)
        try:
            return dict(zip(wanted, read_blobs(project.root, wanted, fetch=self._may_fetch), strict=True))
        except GitError as error:
            if not self._may_fetch:
                raise
            project.warn(f"proposals are anchored to whole files: {error}")
        self._may_fetch = False
        return self._blobs(ids)

    def _own_paths(self, id: str) -> list[str]:
        inside = map(self._history.inside, self._history.rows[id].paths)
        return [path for path in inside if path and is_own(path)]

    def _folder_left(self, id: str) -> tuple[str, ...]:
        for path in main_files(self._own_paths(id)):
            while path := path.rpartition("/")[0]:
                if self._tree.has_match(path):
                    return (path,)
        return ()


def _trace(old: list[bytes], new: list[bytes], now: list[bytes]) -> _Trace:
    """Of a change that only took lines out or reordered them, the lines beside the first difference count."""
    counts = Counter(new)
    added = counts - Counter(old)
    first = next((at for at, (one, other) in enumerate(zip(old, new, strict=False)) if one != other), len(new))
    written = {line for line in added if len(line) >= _TELLING_LINE}
    written = written or {line for line in new[max(0, first - 2) : first + 1] if len(line) >= _TELLING_LINE}
    # A line that stands in several places doesn't show which of them was meant.
    written = {line for line in written if counts[line] <= max(1, added[line])}
    numbers = {line: number for number, line in enumerate(now, 1) if line in written}
    return _Trace(sorted(numbers.values()), len(written))


def _differ_only_in_comments(old: list[bytes], new: list[bytes]) -> bool:
    changed = set(old).symmetric_difference(new) - {b""}
    return bool(changed) and all((line + b" ").startswith(_COMMENT_STARTS) for line in changed)


def _lines(data: bytes | None) -> list[bytes]:
    """None of a file that is lacking or too large."""
    return [] if data is None or len(data) > PARSED_BYTES else list(map(bytes.strip, clean(data).split(b"\n")))
