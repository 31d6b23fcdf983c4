"""What the hub holds of each project, and the statements that read and change it. Call these inside a transaction."""

from collections import Counter
from collections.abc import Iterable, Sequence
from operator import attrgetter

from navkg.base.errors import NotFoundError
from navkg.base.record import recast
from navkg.hub import schema
from navkg.hub.connection import Connection
from navkg.hub.results import HubProject, PushCounts, PushedCommit
from navkg.hub.rows import COLUMNS, Row, condition, note_from, text_value
from navkg.index.scope import Scope, is_visible
from navkg.model import FullNote, Neighbour, Note
from navkg.sources.lookup import full_note_with_project

_Key = tuple[str, str]  # a note's id and kind
Changes = tuple[PushCounts, PushCounts]  # of notes, and of spec entries
_ISO = """to_char({} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"')"""
_DELETE_AND_COUNT = """
WITH gone AS (
    DELETE FROM navkg.notes WHERE project = %s AND (id, kind) IN (SELECT * FROM unnest(%s::text[], %s::text[]))
    RETURNING kind, words
)
SELECT term, kind = 'memory', count(*) FROM gone, unnest(tsvector_to_array(words)) AS term GROUP BY 1, 2
"""
_ADD_TO_COUNTS = """
INSERT INTO navkg.terms AS stored
SELECT %(project)s, * FROM unnest(
    string_to_array(%(terms)s, ' '),
    string_to_array(%(memories)s, ' ')::int[],
    string_to_array(%(documents)s, ' ')::int[]
)
ON CONFLICT (project, term) DO UPDATE
SET memories = stored.memories + excluded.memories, documents = stored.documents + excluded.documents
"""
_DROP_UNUSED = """
DELETE FROM navkg.terms WHERE project = %s AND term = ANY(string_to_array(%s, ' ')) AND memories + documents <= 0
"""
_WANTED = "(%(all)s OR project = ANY(%(names)s))"
_SPEC_ENTRIES = f"SELECT project, count(*) AS entries FROM navkg.notes WHERE kind = 'spec' AND {_WANTED} GROUP BY 1"
_MAX_NAMED = 10
# As in a local lookup: the exact id, the id in another case, the path, and then the start of an id.
_CLOSENESS = """CASE
    WHEN id = %(id)s THEN 1 WHEN lower(id) = lower(%(id)s COLLATE "C") THEN 2 WHEN path = %(id)s THEN 3
    WHEN starts_with(id, %(id)s) OR starts_with(id, 'mem-' || %(id)s) THEN 4
END"""


def projects(connection: Connection, names: Sequence[str] = (), *, exists: bool) -> list[HubProject]:
    """Those named, each of which must be there, or else all. `exists` is what `schema.reading` gave."""
    times = ", ".join(map(_ISO.format, ("committed_at", "pushed_at")))
    query = (
        f"SELECT project, commit, {times}, memories + documents - coalesce(entries, 0), coalesce(entries, 0) "
        f"FROM navkg.projects LEFT JOIN ({_SPEC_ENTRIES}) AS specs USING (project) WHERE {_WANTED}"
    )
    fields = ("project", "commit", "committed_at", "pushed_at", "notes", "spec_entries")
    rows = sorted(connection.execute(query, {"all": not names, "names": list(names)})) if exists else []
    if missing := set(names) - {row[0] for row in rows}:
        raise NotFoundError(f"the hub has no project called {min(missing)!r}; `navkg hub status` lists them")
    return [HubProject(**dict(zip(fields, row, strict=True))) for row in rows]


def pushed_commit(connection: Connection, project: str) -> PushedCommit | None:
    query = "SELECT commit, extract(epoch FROM committed_at)::bigint, lineage FROM navkg.projects WHERE project = %s"
    row = connection.execute(query, [project]).fetchone()
    return PushedCommit(commit=row[0], time=row[1], lineage=tuple(row[2])) if row else None


def digests(connection: Connection, project: str) -> dict[_Key, str]:
    rows = connection.execute("SELECT id, kind, digest FROM navkg.notes WHERE project = %s", [project])
    return {(id, kind): digest for id, kind, digest in rows}


def compare(stored: dict[_Key, str], rows: Sequence[Row]) -> tuple[Changes, list[Row], list[_Key]]:
    """The counts, the rows to send, and the keys to delete first."""
    to_send = [row for row in rows if stored.get((row.id, row.kind)) != row.digest]
    replaced = stored.keys() & {(row.id, row.kind) for row in to_send}
    removed = stored.keys() - {(row.id, row.kind) for row in rows}
    keys = {"added": {(row.id, row.kind) for row in to_send} - replaced, "changed": replaced, "removed": removed}

    def counts(of_specs: bool) -> PushCounts:
        return PushCounts(
            **{name: sum((kind == "spec") == of_specs for _, kind in some) for name, some in keys.items()}
        )

    return (counts(False), counts(True)), to_send, [*replaced, *removed]


def publish(connection: Connection, project: str, pushed: PushedCommit, rows: Sequence[Row]) -> Changes:
    """Make `rows` the project's notes, sending only those that differ."""
    changes, to_send, to_delete = compare(digests(connection, project), rows)
    memories = sum(row.kind == "memory" for row in rows)
    connection.execute("DELETE FROM navkg.projects WHERE project = %s", [project])
    connection.execute(
        "INSERT INTO navkg.projects VALUES (%s, %s, to_timestamp(%s), %s, now(), %s, %s)",
        [project, pushed.commit, pushed.time, list(pushed.lineage), memories, len(rows) - memories],
    )
    _replace(connection, project, to_delete, to_send)
    return changes


def remove(connection: Connection, project: str) -> None:
    connection.execute("DELETE FROM navkg.projects WHERE project = %s", [project])
    _replace(connection, project, list(digests(connection, project)), ())


def _replace(connection: Connection, project: str, keys: Sequence[_Key], rows: Iterable[Row]) -> None:
    in_memories: Counter[str] = Counter()
    in_documents: Counter[str] = Counter()
    ids, kinds = [id for id, _ in keys], [kind for _, kind in keys]
    for term, of_memories, count in connection.execute(_DELETE_AND_COUNT, [project, ids, kinds]):
        (in_memories if of_memories else in_documents)[term] -= count
    values = attrgetter(*COLUMNS)
    with connection.cursor().copy(f"COPY navkg.notes (project, {', '.join(COLUMNS)}) FROM STDIN") as copy:
        for row in rows:
            copy.write_row((project, *values(row)))
            (in_memories if row.kind == "memory" else in_documents).update(row.labels.keys())
    if terms := sorted(term for term in {*in_memories, *in_documents} if in_memories[term] or in_documents[term]):
        _count(connection, project, terms, in_memories, in_documents)
        # Every push changes the totals of common words. Doing that last, and in turn, rules out a deadlock.
        schema.lock(connection, schema.WHOLE_HUB)
        _count(connection, schema.WHOLE_HUB, terms, in_memories, in_documents)


def _count(
    connection: Connection, project: str, terms: list[str], in_memories: Counter[str], in_documents: Counter[str]
) -> None:
    """Joined by spaces, which no term holds: that is many times quicker to send than an array."""
    memories, documents = (" ".join([str(counts[term]) for term in terms]) for counts in (in_memories, in_documents))
    connection.execute(
        _ADD_TO_COUNTS, {"project": project, "terms": " ".join(terms), "memories": memories, "documents": documents}
    )
    if fewer := [term for term in terms if in_memories[term] + in_documents[term] < 0]:
        connection.execute(_DROP_UNUSED, [project, " ".join(fewer)])


def show(connection: Connection, project: str, reference: str, scope: Scope) -> FullNote:
    where, parameters = condition(scope, [project])
    found = connection.execute(
        f"SELECT {_CLOSENESS}, kind = 'concept', id, note, body FROM navkg.notes "
        f"WHERE {where} AND {_CLOSENESS} IS NOT NULL ORDER BY 1, 2, 3 LIMIT {_MAX_NAMED}",
        {**parameters, "id": text_value(reference)},
    ).fetchall()
    closest = [row[2:] for row in found if row[:2] == found[0][:2]]
    if not closest or not reference:
        raise NotFoundError(f"on the hub, {project} has no note with the id or path {reference!r}")
    if len(closest) > 1:
        named = ", ".join(f"{project}:{id}" for id, _, _ in closest)
        raise NotFoundError(f"{reference!r} could mean several notes: {named}")
    ((_, described, body),) = closest
    note, links = note_from(described)
    linked = connection.execute(
        f"SELECT id, note FROM navkg.notes WHERE {where} AND id = ANY(%(ids)s) ORDER BY kind != 'concept'",
        {**parameters, "ids": [text_value(id) for id, _, _ in links]},
    )
    others = {id: note_from(other)[0] for id, other in linked}
    neighbours = {
        id: recast(Neighbour, others[id], link=link, direction=direction, via=note.id)
        for id, link, direction in links
        if id in others and _is_seen(*((note, others[id]) if direction == "out" else (others[id], note)), link, scope)
    }
    note = note.replace(links=tuple(link for link in note.links if is_visible(link, scope)))
    return full_note_with_project(recast(FullNote, note, body=body, neighbours=tuple(neighbours.values())), project)


def _is_seen(source: Note, target: Note, link_type: str, scope: Scope) -> bool:
    """An edge that only other agents' links make is not."""
    stated = [link for link in source.links if (link.to, link.type) == (target.id, link_type)]
    return not stated or any(is_visible(link, scope) for link in stated)
