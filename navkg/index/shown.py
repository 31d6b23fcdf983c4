"""What the hooks have shown: to each conversation, so that nothing repeats; why; and what happened afterwards.

It holds ids, counts and some paths, and never a word of a prompt. Losing it costs a repeated memory at worst.
"""

import json
import os
import time
from binascii import crc32
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress

from navkg.base.errors import BusyError
from navkg.base.record import Record
from navkg.index.database import Database
from navkg.index.sqlite import sqlite3
from navkg.project import Project

# An older file is taken over, so a table may be added but not changed. Hence `seen.id` may go on with a line break and
# the turn that the note was shown in, and a bookmark and what is unanswered are each the `opening` of a row.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS conversations (key TEXT PRIMARY KEY, owed INTEGER, opening TEXT, at REAL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS seen (conversation TEXT, id TEXT, PRIMARY KEY (conversation, id)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS shown (id TEXT PRIMARY KEY, times INTEGER, tokens INTEGER, last REAL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS replies (hook TEXT PRIMARY KEY, times INTEGER, tokens INTEGER, first REAL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS accounts (data TEXT);
CREATE TABLE IF NOT EXISTS events (at REAL, what TEXT, id TEXT, amount INTEGER)
"""
_MOST_ROWS = {"accounts": 100, "events": 50_000}
_MOST_MARKS = 5
_TIMEOUT_SECONDS = 0.3
_MOST_POINTED, _MOST_BREACHES = 40, 200
TIDYING = " tidying"  # among the notes pointed to, and not empty while the last prompt asked only for that
TWIN_SECONDS, _NAMELESS_TWIN_SECONDS = 10, 0.1
_KEPT_SECONDS = 30 * 24 * 3600

Tally = tuple[str, int, int, float]  # a hook or a note's id, how many times, their tokens, and when
Event = tuple[float, str, str, int]  # when, one of the following, a note's id or a hook, and an amount
SPENT, SHOWN, LOOSE, STOPPED = (
    "spent",
    "shown",
    "loose",
    "stopped",
)  # a `loose` note came with a file, not for its lines
POINTED_OUT, REMOVED, MET, CAME_BACK = "pointed out", "removed", "met", "came back"  # forbidden lines, and errors


class Account(Record):
    """Why notes were `given` or `left_out`, by id. A `hindrance` kept the hook from weighing any but constraints."""

    at: float = 0.0
    moment: str
    host: str = ""
    files: Sequence[str] = ()
    given: Mapping[str, str]
    left_out: Mapping[str, str]
    hindrance: str = ""


def word_marks(terms: Iterable[str]) -> str:
    """Stands in a reason for the first few words that a prompt shares with a note. Only the note can spell them."""
    return f"\t{' '.join(map(_mark, list(dict.fromkeys(terms))[:_MOST_MARKS]))}\t"


def spelled(reason: str, words: Mapping[str, str]) -> str:
    """`words` are the note's, by their terms."""
    known, parts = {_mark(term): word for term, word in words.items()}, reason.split("\t")
    for at in range(1, len(parts), 2):
        parts[at] = ", ".join(dict.fromkeys(f'"{known[one]}"' for one in parts[at].split() if one in known)) or "(gone)"
    return "".join(parts)


def _mark(term: str) -> str:
    return f"{crc32(term.encode(errors='replace')):x}"


def _take_over(path: str) -> None:
    """The file's name changes with navkg, Python and the schema, and the counts must outlive them all."""
    folder = os.path.dirname(path)
    older = [os.path.join(folder, name) for name in os.listdir(folder) if name[:6] + name[-7:] == "usage-.sqlite"]
    with suppress(OSError, ValueError, sqlite3.Error):  # there is none, a twin has taken it, or it is damaged
        with closing(sqlite3.connect(latest := max(older, key=os.path.getmtime))) as db:
            db.execute("PRAGMA user_version = 0")  # so that the missing tables are made
        if not os.path.exists(path):
            os.rename(latest, path)


@contextmanager
def open_shown(project: Project, conversation: str = "") -> Iterator["Shown"]:
    """With no other hook between its reading and its writing. Without a `conversation`, only the counts are kept."""
    folders = project.state_folders()
    database = Database(folders, "usage", _SCHEMA, timeout=_TIMEOUT_SECONDS, synced=False, seed=_take_over)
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

    def pointed(self) -> dict[str, str] | None:
        """The notes that the prompts have pointed to, each with its `word_marks`. None until there is a prompt."""
        return dict(json.loads(stored)) if (stored := self._aside("pointed")) else None

    def point_to(self, notes: Mapping[str, str] | None) -> None:
        if notes is not None:
            earlier = [pair for pair in (self.pointed() or {}).items() if pair[0] not in notes]
            self._put_aside("pointed", json.dumps(dict([*earlier, *notes.items()][-_MOST_POINTED:])))

    def near(self) -> list[str] | None:
        """The exchanges that the last prompt on some subject came near. None until there is a prompt."""
        return list(json.loads(stored)) if (stored := self._aside("near")) else None

    def come_near(self, ids: Sequence[str] | None) -> None:
        self._put_aside("near", json.dumps(self.near() or [] if ids is None else ids))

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
        self._write("DELETE FROM events WHERE rowid < (SELECT rowid FROM events WHERE at >= ? LIMIT 1)", old)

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
        self.happened(STOPPED, list(notes)[:1])
        self.account(Account(moment="guard", given=dict.fromkeys(notes, "its guard stopped the command"), left_out={}))
        for id in notes:
            self._put_aside(f"refused {id}", json.dumps([attempt, time.time()]))

    def record_error(self, attempt: str, ids: Iterable[str]) -> None:
        """An error that these notes record. It has come back if the conversation had it, and the note, before."""
        for id in self.seen().intersection(ids):
            last, at, times = json.loads(self._aside(f"failed {id}") or '["", 0, 0]')
            if not (last == attempt and time.time() - at < (TWIN_SECONDS if attempt else _NAMELESS_TWIN_SECONDS)):
                self._put_aside(f"failed {id}", json.dumps([attempt, time.time(), times + 1]))
                self.happened(CAME_BACK if times else MET, [id] * (times < 2))

    def open_breaches(self) -> list[list[str]]:
        """The forbidden lines that were pointed out and are still there: a rule's id, a path and the line's digest."""
        return list(json.loads(self._aside("breaches") or "[]"))

    def leave_breaches(self, breaches: Sequence[Sequence[str]]) -> None:
        self._put_aside("breaches", json.dumps(breaches[-_MOST_BREACHES:]))

    def happened(self, what: str, ids: Iterable[str], amount: int = 1) -> None:
        self._append("events", [(time.time(), what, id, amount) for id in ids])

    def events(self) -> list[Event]:
        """Those of the last 30 days, in order."""
        query = "SELECT * FROM events WHERE at >= ? ORDER BY rowid"
        return self._database.db.execute(query, (time.time() - _KEPT_SECONDS,)).fetchall()

    def account(self, account: Account) -> None:
        self._append("accounts", [(json.dumps({**vars(account), "at": time.time()}),)])

    def accounts(self) -> list[Account]:
        """The latest first."""
        rows = self._database.db.execute("SELECT data FROM accounts ORDER BY rowid DESC")
        return [Account(**json.loads(data)) for (data,) in rows]

    def _append(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            self._write(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", *rows)
            self._write(f"DELETE FROM {table} WHERE rowid <= last_insert_rowid() - ?", (_MOST_ROWS[table],))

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
        self._append("events", [(now, SPENT, hook, tokens), *((now, SHOWN, id, 1) for id in notes)])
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
