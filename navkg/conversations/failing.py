"""Count the failures in old transcripts, as the hooks would have."""

import os
from collections.abc import Sequence

from navkg.conversations.commands import commands
from navkg.conversations.exchanges import seconds
from navkg.conversations.store import closed_ids
from navkg.conversations.transcripts import head
from navkg.failures.results import failed_unseen
from navkg.inbox import store
from navkg.inbox.journal import Journal
from navkg.inbox.masks import kept_line, masked_line
from navkg.inbox.proposal import digest
from navkg.inbox.recurring import Run, Tally, changing, mistake_in, propose, stored_tally
from navkg.inbox.watch import Lesson
from navkg.index.cache import open_cache
from navkg.project import Project, find_root

_PAST = "past"  # the mark with each transcript's size when it was read, and the log of their commands
_MOST_REMEMBERED = 800
_REMEMBERED_CHARACTERS = 5_000
_TICK_SECONDS = 0.001


class Failing:
    """It gathers in memory, so that no hook waits for the reading."""

    def __init__(self, project: Project) -> None:
        self._project, self._tally = project, Tally(project.root)
        sizes = store.read_mark(project, _PAST)
        self._sizes: dict[str, int] = sizes if isinstance(sizes, dict) else {}
        self._latest: dict[str, float] = {}  # when each line last ran
        self._has_news = False

    def read(self, path: str) -> bool:
        """Whether it was new, or had changed. Raises OSError."""
        name, info = digest(os.path.realpath(path)), os.stat(path)
        if not self._project.config.auto_capture_errors or self._sizes.get(name) == info.st_size:
            return False
        about, root, at = head(path), self._project.root, 0.0
        conversation, worked_in = digest(about.conversation), about.folder or root
        there = find_root(worked_in) if os.path.isdir(worked_in) else worked_in  # which may be another worktree
        for ran in commands(path):
            at = max(seconds(ran.time) or info.st_mtime, at + _TICK_SECONDS)
            if not ran.command:
                self._tally.edited(conversation)
                continue
            line, folder = (_moved(text, there, root) for text in (ran.command, os.path.join(worked_in, ran.folder)))
            run = Run(conversation, ran.call, at, line, folder)
            if ran.code or failed_unseen(ran.command, ran.output, has_exit_code=True):
                self._tally.failed(run, mistake_in(root, run, ran.output))
            else:
                self._tally.succeeded(run)
            self._remember(line, at)
        self._tally.edited(conversation)
        self._sizes[name], self._has_news = info.st_size, True
        return True

    def _remember(self, line: str, at: float) -> None:
        if len(line) <= _REMEMBERED_CHARACTERS:
            self._latest[line] = max(at, self._latest.get(line, 0))
        if len(self._latest) > 4 * _MOST_REMEMBERED:
            self._latest = {each: self._latest[each] for each in self._newest()}

    def _newest(self) -> list[str]:
        return sorted(self._latest, key=lambda line: (self._latest[line], line))[-_MOST_REMEMBERED:]

    def keep(self, *, dry_run: bool) -> Sequence[Lesson]:
        """The lessons that name a cure and are still open, the most recurrent first."""
        project = self._project
        if not project.config.auto_capture_errors:
            return ()
        if dry_run or not self._has_news:
            (tally := stored_tally(project)).merge(self._tally)
            tally.prune()
        else:
            with changing(project) as tally:
                tally.merge(self._tally)
            with open_cache(project, personal=True) as cache:
                propose(cache, tally.lessons())
            self._log()
            store.write_mark(project, _PAST, self._sizes)
        closed = closed_ids(project)
        return [lesson for lesson in tally.lessons() if lesson.works and lesson.id not in closed]

    def _log(self) -> None:
        journal = Journal(self._project, _PAST)
        known = {entry.get("ran") for entry in journal.entries()}
        for line in dict.fromkeys(kept_line(masked_line(self._project.root, each).text) for each in self._newest()):
            if line not in known:
                journal.add(ran=line)


def _moved(text: str, there: str, root: str) -> str:
    """With the paths of the checkout that was `there` as this one's."""
    return text.replace(there, root) if os.path.dirname(there) != there else text
