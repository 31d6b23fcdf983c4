"""Reverts and fixes as proposals: ranked by how often they recur, their words, and what has become of their code."""

import math
import re
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from navkg.anchors.tree import PARSED_BYTES, WorkingTree
from navkg.base.errors import GitError
from navkg.base.text import decode
from navkg.git.commits import FileChange, Logged, read_commits
from navkg.git.staged import read_blobs
from navkg.inbox.proposal import Proposal, key_of, line_digest
from navkg.learn.history import History
from navkg.learn.lead import Lead, ReadLead, importance, is_handwritten, is_own, main_files
from navkg.learn.likeness import kinds
from navkg.learn.messages import Lesson, as_summary, read_message, title_of

_FILES_COMPARED = 6
_FOCUSED_FILES = 3
_FOCUS_LINES = 30
_LINES_SOUGHT = 8
_COMMITS_LISTED = 8
_HALF_LIFE_COMMITS = 100
_LEAST_RECENCY = 0.05
_REVERT_WEIGHT = 2.5  # a change and its undoing: like a mistake that was made twice
_FULLY_ALIKE = 0.15
_TELLING_LINE = 8  # characters; a brace or an `else` is in any file
_COMMENT_STARTS = ("//", "# ", "/*", "* ", "*/", "-- ")
_REWRITTEN = 0.6  # what is left of a fix's weight when its lines are there only in other words
_WORD = re.compile(r"\w+")

Blobs = dict[str | None, bytes | None]


class _Trace(NamedTuple):
    """Where today's file has the lines that a change wrote, and the share of them that is there as it was."""

    lines: list[int]
    left: float


class _Read(NamedTuple):
    """`traces` has the files where something of the commit is left, the one with the most first."""

    commit: Logged
    lesson: Lesson | None
    traces: dict[str, _Trace]


class Commits:
    def __init__(self, history: History, tree: WorkingTree) -> None:
        self._history, self._tree = history, tree
        self._may_fetch = True
        self._undone = history.undone()
        # Age counts in commits, so that a score depends on the history alone.
        self._ages = {id: age for age, id in enumerate(history.rows)}
        self._today: dict[str, list[str] | None] = {}

    def leads(self, is_settled: Callable[[str], bool], accepted: Container[str]) -> list[Lead]:
        """Best first. A memory that was made of a fix stands for the earlier ones of its kind too."""
        history, found = self._history, []
        # A cherry-pick keeps its author's time, and is no second mistake.
        once = {(history.rows[id].time, id in self._undone, *marks): id for id, marks in history.marks.items()}
        groups = kinds({id: history.marks[id] for id in sorted(once.values(), key=self._ages.__getitem__)})
        groups += [([id], 0) for id, row in history.rows.items() if row.worth and id not in history.marks]
        for group, likeness in groups:
            ids = [id for id in takewhile(lambda id: key_of(id) not in accepted, group) if not is_settled(id)]
            while ids and ids[0] in self._undone:  # an older one that was undone has been made again
                del ids[0]
            if ceiling := self._score(dict.fromkeys(ids, 1), likeness):
                found.append(Lead(tuple(ids), likeness, ceiling))
        return sorted(found, key=lambda lead: (-lead.ceiling, lead.ids))

    def read(self, leads: Sequence[Lead]) -> Iterator[ReadLead]:
        """Without the fixes whose code is gone, however that came about."""
        commits = read_commits(self._tree.project.root, [id for lead in leads for id in lead.ids])
        changes = [self._main_changes(commit) for commit in commits]
        blobs = self._blobs({id for some in changes for one in some.values() for id in (one.before, one.after) if id})
        read = {}
        for commit, changed in zip(commits, changes, strict=True):
            traces = dict(sorted(self._traces(changed, blobs), key=lambda one: -len(one[1].lines)))
            if traces or self._history.rows[commit.id].is_revert:
                read[commit.id] = _Read(commit, read_message(commit.author, commit.message).lesson, traces)
        for lead in leads:
            standing = [read[id] for id in lead.ids if id in read]
            shares = {one.commit.id: max((its.left for its in one.traces.values()), default=0) for one in standing}
            if score := self._score(shares, lead.likeness):
                yield self._proposed(standing, score)

    def _score(self, shares: dict[str, float], likeness: float) -> float:
        """From 0 to 1, given the share of each commit's lines that is left. One commit alone has to explain itself."""
        rows = [self._history.rows[id] for id in shares]
        worth = max((row.worth for row in rows), default=0)
        weights = sorted(
            self._place(id)
            * (_LEAST_RECENCY + (1 - _LEAST_RECENCY) * 0.5 ** (self._ages[id] / _HALF_LIFE_COMMITS))
            * (_REWRITTEN + (1 - _REWRITTEN) * min(1, left / 0.6))
            for id, left in shares.items()
        )
        if len(rows) > 1:
            weight = weights[-1] * (0.5 + 0.5 * worth) + sum(weights[:-1]) * min(1, likeness / _FULLY_ALIKE)
        else:
            weight = sum(weights) * worth**0.5 * (_REVERT_WEIGHT if worth and rows[0].is_revert else 1)
        return float(weight / (weight + 1))

    def _place(self, id: str) -> float:
        is_revert = self._history.rows[id].is_revert
        if files := main_files(self._history.files(id)):
            return importance(files[0]) * math.pow(min(1, _FOCUSED_FILES / len(files)), 0.1 if is_revert else 0.35)
        return 0.5 if is_revert and self._own_paths(id) else 0  # what was tried and taken out whole

    def _proposed(self, standing: list[_Read], score: float) -> ReadLead:
        """In the words of the commit that explains most."""
        best = max(standing, key=lambda one: one.lesson.worth if one.lesson else 0)
        title = as_summary(title_of(best.commit.message))
        lesson = best.lesson or Lesson("fix", 0, title, "", title)
        others = [f"{one.commit.id[:10]} {as_summary(title_of(one.commit.message))}" for one in standing]
        listed = "\n".join([f"{len(others)} fixes are alike:", *others[:_COMMITS_LISTED]]) if len(others) > 1 else ""
        path, trace = next(iter(best.traces.items()), (None, _Trace([], 0)))
        today = self._today.get(path or "") or []
        proposal = Proposal(
            key=key_of(standing[0].commit.id),
            origin=lesson.origin,
            summary=lesson.summary,
            text=f"{listed}\n\n{lesson.text}".strip(),
            anchors=() if path else self._folder_left(best.commit.id),
            commit=best.commit.id,
            commits=tuple(one.commit.id for one in standing),
            score=score,
            focus_path=path,
            focus_lines=tuple(line_digest(today[number - 1]) for number in trace.lines[:_FOCUS_LINES]),
        )
        lines = [{path: trace.lines for path, trace in one.traces.items()} for one in standing]
        return ReadLead(proposal, (lesson.gist, lesson.summary), lines)

    def _traces(self, changed: dict[str, FileChange], blobs: Blobs) -> Iterator[tuple[str, _Trace]]:
        """Not of a file in which only comments changed, or that has nothing left of the change."""
        for path, change in changed.items():
            if path not in self._today:
                data = self._tree.read(path)
                self._today[path] = _lines(data) if data is not None and is_handwritten(path, data) else None
            if (today := self._today[path]) is None:
                continue
            old, new = _lines(blobs.get(change.before)), _lines(blobs.get(change.after))
            if not (new and today) or (change.before and not old):
                yield path, _Trace([], 0.5)
            elif not _differ_only_in_comments(old, new) and (trace := _trace(old, new, today)):
                yield path, trace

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


def _trace(old: list[str], new: list[str], now: list[str]) -> _Trace | None:
    """None where the change was undone, or its code is gone."""
    before, after, today = Counter(old), Counter(new), Counter(now)
    written = {line for line in after - before if len(line) >= _TELLING_LINE and not _is_comment(line)}
    if not written:
        return _trace_beside(old, new, now)
    if kept := {line for line in written if today[line] > before[line]}:
        # A line that stands in several places doesn't show which of them was meant.
        telling = {line for line in kept if not before[line]}
        return _Trace([number for number, line in enumerate(now, 1) if line in telling], len(kept) / len(written))
    if (removed := before - after) and all(today[line] > after[line] for line in removed):
        return None
    # A rename or a formatter leaves a new line with most of the words of one that was written.
    wordings = [set(_WORD.findall(line)) for line in sorted(written)[:_LINES_SOUGHT]]
    later = ((number, set(_WORD.findall(line))) for number, line in enumerate(now, 1) if line not in after)
    like = [number for number, words in later if any(2 * len(words & its) > len(words | its) for its in wordings)]
    return _Trace(like, 0) if like else None


def _trace_beside(old: list[str], new: list[str], now: list[str]) -> _Trace | None:
    """Of a change that only took lines out or reordered them, by the lines around the first difference."""
    first = next((at for at, (one, other) in enumerate(zip(old, new, strict=False)) if one != other), len(new))
    start, text = max(0, first - 2), "\n".join(now)
    was, became = ("\n".join(lines[start : first + 2]) for lines in (old, new))
    beside = {
        line for line in new[max(0, first - 1) : first + 1] if len(line) >= _TELLING_LINE and new.count(line) == 1
    }
    numbers = [number for number, line in enumerate(now, 1) if line in beside]
    is_undone = text.count(was) > "\n".join(new).count(was)
    return _Trace(numbers, 1) if not is_undone and (numbers or became in text) else None


def _differ_only_in_comments(old: list[str], new: list[str]) -> bool:
    changed = set(old).symmetric_difference(new) - {""}
    return bool(changed) and all(map(_is_comment, changed))


def _is_comment(line: str) -> bool:
    return f"{line} ".startswith(_COMMENT_STARTS)


def _lines(data: bytes | None) -> list[str]:
    """None of a file that is lacking or too large."""
    return [] if data is None or len(data) > PARSED_BYTES else list(map(str.strip, decode(data).text.split("\n")))
