"""The hub's tables, and the two kinds of transaction on them."""

from collections.abc import Iterator
from contextlib import contextmanager

from navkg.base.errors import NavkgError
from navkg.hub.connection import Connection

# Raise this with any change that an older navkg would misread.
VERSION = 1
# The `project` of the rows in `terms` that count the whole hub. No project has this id.
WHOLE_HUB = ""

# Every key starts with the project and nothing refers to another table, so each can be partitioned by it.
_TABLES = f"""
CREATE TABLE navkg.version (version integer NOT NULL);
INSERT INTO navkg.version VALUES ({VERSION});
CREATE TABLE navkg.projects (
    project text COLLATE "C" PRIMARY KEY,
    commit text NOT NULL,
    committed_at timestamptz NOT NULL,
    lineage text[] NOT NULL,
    pushed_at timestamptz NOT NULL,
    memories integer NOT NULL,
    documents integer NOT NULL
);
CREATE TABLE navkg.notes (
    project text COLLATE "C",
    id text COLLATE "C",
    kind text,
    type text,
    agent text NOT NULL,
    path text,
    digest text NOT NULL,
    words tsvector NOT NULL,
    note text NOT NULL,
    fields text NOT NULL,
    body text NOT NULL,
    PRIMARY KEY (project, id, kind)
);
ALTER TABLE navkg.notes ALTER words SET STORAGE MAIN;
CREATE INDEX notes_by_kind ON navkg.notes (kind, type);
CREATE TABLE navkg.terms (
    project text COLLATE "C",
    term text COLLATE "C",
    memories integer NOT NULL,
    documents integer NOT NULL,
    PRIMARY KEY (project, term)
) WITH (fillfactor = 80);
"""
# Every search reads the whole pending list, so it is kept short.
WORDS_INDEX = "CREATE INDEX notes_by_word ON navkg.notes USING gin (words) WITH (gin_pending_list_limit = 256)"
# The planner misjudges a search that has a LIMIT, and compiling one costs more than running it.
_FOR_READING = """
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
SET LOCAL enable_seqscan = off; SET LOCAL jit = off; SET LOCAL work_mem = '32MB';
SET LOCAL max_parallel_workers_per_gather = 0; SET LOCAL lock_timeout = '2s'; SET LOCAL statement_timeout = '30s'
"""
# Each statement must see what the last holder of a lock committed, whatever the server's default.
_FOR_WRITING = "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '5min'; SET LOCAL jit = off"


@contextmanager
def reading(connection: Connection) -> Iterator[bool]:
    """One snapshot of the hub. Gives False where nothing was ever pushed, and so there are no tables."""
    with connection.transaction():
        connection.execute(_FOR_READING)
        yield _exists(connection)


@contextmanager
def writing(connection: Connection, project: str) -> Iterator[bool]:
    """All or nothing, and one at a time for each project. The first makes the tables, so this gives True."""
    if not _exists(connection):
        _create(connection)
    with connection.transaction():
        connection.execute(_FOR_WRITING)
        lock(connection, project)
        yield True


def lock(connection: Connection, project: str) -> None:
    """Held until the transaction ends."""
    connection.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [f"navkg:{project}"])


def _create(connection: Connection) -> None:
    with connection.transaction():
        connection.execute(_FOR_WRITING)
        lock(connection, WHOLE_HUB)
        if _exists(connection):
            return
        # Not IF NOT EXISTS, which needs the right to create schemas even where an administrator has made this one.
        if not connection.execute("SELECT 1 FROM pg_namespace WHERE nspname = 'navkg'").rowcount:
            connection.execute("CREATE SCHEMA navkg")
        connection.execute(_TABLES + WORDS_INDEX)


def _exists(connection: Connection) -> bool:
    if not connection.execute("SELECT 1 FROM pg_tables WHERE schemaname = 'navkg' AND tablename = 'version'").rowcount:
        return False
    (found,) = connection.execute("SELECT max(version) FROM navkg.version").fetchall()[0]
    if found != VERSION:
        fix = "upgrade navkg" if (found or 0) > VERSION else "drop the schema navkg, and push each project again"
        raise NavkgError(f"the hub's schema has version {found}, and this navkg uses version {VERSION}; {fix}")
    return True
