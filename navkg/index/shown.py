"""What the hooks have shown: to each conversation, so that nothing repeats, and in all, for `stats --usage`.

It holds ids and counts, never a prompt, and a file's path only until a hook has had time to answer for it. Losing it
costs a repeated memory at worst.
"""

import json
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress

from navkg.base.errors import BusyError
from navkg.index.database import Database
from navkg.project import Project

# The schema names the file, so changing it would lose the counts. Hence `seen.id` may go on with a line break and
# the turn that the note was shown in, and a bookmark and what is unanswered are each the `opening` of a row.
_SCHEMA = """
CREATE TABLE conversations (key TEXT PRIMARY KEY, owed INTEGER, opening TEXT, at REAL) WITHOUT ROWID;
CREATE TABLE seen (conversation TEXT, id TEXT, PRIMARY KEY (conversation, id)) WITHOUT ROWID;
CREATE TABLE shown (id TEXT PRIMARY KEY, times INTEGER, tokens INTEGER, last REAL) WITHOUT ROWID;
CREATE TABLE replies (hook TEXT PRIMARY KEY, times INTEGER, tokens INTEGER, first REAL) WITHOUT ROWID;
PRAGMA user_version = 1
"""
_TIMEOUT_SECONDS = 0.3
_MOST_POINTED = 40
TWIN_SECONDS = 10
_KEPT_SECONDS = 30 * 24 * 3600

Tally = tuple[str, int, int, float]  # a hook or a note's id, how many times, their tokens, and when


@contextmanager
def open_shown(project: Project, conversation: str = "") -> Iterator["Shown"]:
    """With no other hook between its reading and its writing. Without a `conversation`, only the counts are kept."""
    database = Database(project.state_folders(), "usage", _SCHEMA, timeout=_TIMEOUT_SECONDS, synced=False)
    try:
        database.write(lambda db: db.execute("BEGIN IMMEDIATE"))
    except BusyError:  # better a memory twice than a constraint never
        project.warn("the record of what was shown is locked, and is passed over")
        database.close()
        database = Database((), "usage", _SCHEMA, timeout=0)
        database.write(lambda db: None)
    with closing(database), database.watched():
        yield Shown(database, conversation)
        with suppress(BusyError):
            database.write(lambda db: db.commit())


class Shown:
    def __init__(self, database: Database, conversation: str) -> None:
        self._database, self._key = database, conversation
        row = database.db.execute("SELECT owed, opening, at FROM conversations WHERE key = ?", (self._key,)).fetchone()
        deferred, last_start_up, at = row or (False, None, 0.0)
        self.start_up_deferred = bool(deferred)  # the start-up context is still to be given
        self._last_start_up: str | None = last_start_up  # tells it from another; "" once more has happened
        self._at: float = at
        self.has_started = last_start_up is not None

    def seen(self, turn: str | None = None) -> set[str]:
        """The ids shown in any turn. With `turn`, only those shown in that one, or outside all turns."""
        rows = self._database.db.execute("SELECT id FROM seen WHERE conversation = ?", (self._key,))
        showings = (row.partition("\n") for (row,) in rows)
        return {id for id, _, shown_in in showings if turn is None or shown_in in ("", turn)}

    def bookmark(self) -> str:
        """How far the host's transcript of this conversation has been read."""
        return self._aside("bookmark")

    def move_bookmark(self, bookmark: str) -> None:
        if bookmark:
            self._put_aside("bookmark", bookmark)

    def unanswered(self) -> list[str]:
        """The files whose constraints a hook had no time to find. "" stands for the start-up's."""
        return list(json.loads(self._aside("unanswered") or "[]"))

    def leave_unanswered(self, paths: Iterable[str]) -> None:
        self._put_aside("unanswered", json.dumps(list(dict.fromkeys(paths))))

    def pointed(self) -> dict[str, str]:
        """The notes that this conversation's prompts have pointed to, each with the words of its own that they had."""
        return dict(json.loads(self._aside("pointed") or "{}"))

    def point_to(self, notes: Mapping[str, str]) -> None:
        if notes:
            earlier = [pair for pair in self.pointed().items() if pair[0] not in notes]
            self._put_aside("pointed", json.dumps(dict([*earlier, *notes.items()][-_MOST_POINTED:])))

    def is_bound(self) -> bool:
        """Whether the project-wide constraints were given without a start-up."""
        return bool(self._aside("bound"))

    def mark_bound(self) -> None:
        self._put_aside("bound", "yes")

    def visited(self) -> list[str]:
        """The roots of the projects that have spoken to this conversation without a start-up."""
        return list(json.loads(self._aside("visited") or "[]"))

    def visit(self, root: str) -> None:
        self._put_aside("visited", json.dumps(list(dict.fromkeys([*self.visited(), root]))))
        self._forget_old()

    def just_started(self, start_up: str | None = None) -> bool:
        """Whether the last thing to happen, a moment ago, was this start-up (or any): a twin hook has answered."""
        is_same = bool(self._last_start_up) and start_up in (None, self._last_start_up)
        return is_same and time.time() - self._at < TWIN_SECONDS

    def mark_started(self, start_up: str) -> None:
        self._put(False, start_up)
        self._forget_old()

    def _forget_old(self) -> None:
        old = (time.time() - _KEPT_SECONDS,)
        self._write("DELETE FROM seen WHERE conversation IN (SELECT key FROM conversations WHERE at < ?)", old)
        self._write("DELETE FROM conversations WHERE at < ?", old)

    def mark_continued(self) -> None:
        """The conversation has moved past its start-up, so that the next one is no twin."""
        if self._last_start_up:
            self._put(self.start_up_deferred, "")

    def forget(self) -> None:
        self._write("DELETE FROM seen WHERE conversation = ?", (self._key,))

    def start_over(self) -> None:
        """As if the conversation had never been here."""
        self.forget()
        self._put(False, None)
        self._put_aside("bound", "")
        self.has_started = False

    def defer_start_up(self) -> None:
        self._put(True, self._last_start_up and "")

    def record(self, hook: str, tokens: int, notes: Mapping[str, int], turn: str = "") -> None:
        """A reply that cost `tokens`, and the part of that which each note's id took."""
        self._count(hook, tokens, notes)
        if self._key:
            showings = ((self._key, f"{id}\n{turn}" if turn else id) for id in notes)
            self._write("INSERT OR IGNORE INTO seen VALUES (?, ?)", *showings)
            self._put(self.start_up_deferred, self._last_start_up)

    def record_refusal(self, attempt: str, tokens: int, notes: Mapping[str, int]) -> None:
        """It counts as a reply of the hook `command`. `attempt` is the host's name for the tool call, if any."""
        self._count("command", tokens, notes)
        for id in notes:
            self._put_aside(f"refused {id}", json.dumps([attempt, time.time()]))

    def last_refusal(self, id: str) -> tuple[str, float]:
        """The attempt that a note last refused in this conversation, and when; 0 for never."""
        attempt, at = json.loads(self._aside(f"refused {id}") or '["", 0]')
        return attempt, at

    @property
    def is_kept(self) -> bool:
        """Whether the next hook will find what this one records."""
        return bool(self._database.path)

    def _count(self, hook: str, tokens: int, notes: Mapping[str, int]) -> None:
        now = time.time()
        adding = "DO UPDATE SET times = times + 1, tokens = tokens + excluded.tokens"
        self._write(f"INSERT INTO replies VALUES (?, 1, ?, ?) ON CONFLICT (hook) {adding}", (hook, tokens, now))
        self._write(
            f"INSERT INTO shown VALUES (?, 1, ?, ?) ON CONFLICT (id) {adding}, last = excluded.last",
            *((id, cost, now) for id, cost in notes.items()),
        )

    def replies(self) -> list[Tally]:
        """By hook, with the time of its first reply; the costliest first."""
        query = "SELECT hook, times, tokens, first FROM replies ORDER BY tokens DESC"
        return self._database.db.execute(query).fetchall()

    def notes(self) -> list[Tally]:
        """By note, with the time that it was last shown; the most shown first."""
        return self._database.db.execute("SELECT id, times, tokens, last FROM shown ORDER BY times DESC, id").fetchall()

    def _aside(self, what: str) -> str:
        query = "SELECT opening FROM conversations WHERE key = ?"
        row = self._database.db.execute(query, (f"{self._key} {what}",)).fetchone()
        return str(row[0]) if row else ""

    def _put_aside(self, what: str, text: str) -> None:
        if self._key:
            self._write("REPLACE INTO conversations VALUES (?, 0, ?, ?)", (f"{self._key} {what}", text, time.time()))

    def _put(self, deferred: bool, start_up: str | None) -> None:
        self.start_up_deferred, self._last_start_up, self._at = deferred, start_up, time.time()
        if self._key:
            self._write("REPLACE INTO conversations VALUES (?, ?, ?, ?)", (self._key, deferred, start_up, self._at))

    def _write(self, statement: str, *rows: Sequence[object]) -> None:
        self._database.write(lambda db: db.executemany(statement, rows))
