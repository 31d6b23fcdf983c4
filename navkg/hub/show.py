"""Open one note of the hub."""

from navkg.errors import NotFoundError
from navkg.hub import rows
from navkg.hub.connection import Connection
from navkg.index.scope import Scope
from navkg.model import FullNote, Neighbour
from navkg.record import recast
from navkg.sources.lookup import full_note_with_project

_MAX_NAMED = 10
# As in a local lookup: the exact id, the id in another case, the path, and then the start of an id.
_CLOSENESS = """CASE
    WHEN id = %(id)s THEN 1 WHEN lower(id) = lower(%(id)s COLLATE "C") THEN 2 WHEN path = %(id)s THEN 3
    WHEN starts_with(id, %(id)s) OR starts_with(id, 'mem-' || %(id)s) THEN 4
END"""


def show(connection: Connection, project: str, reference: str, scope: Scope) -> FullNote:
    condition, parameters = rows.condition(scope, [project])
    found = connection.execute(
        f"SELECT {_CLOSENESS}, kind = 'concept', id, note, body FROM navkg.notes "
        f"WHERE {condition} AND {_CLOSENESS} IS NOT NULL ORDER BY 1, 2, 3 LIMIT {_MAX_NAMED}",
        {**parameters, "id": rows.text_value(reference)},
    ).fetchall()
    closest = [row[2:] for row in found if row[:2] == found[0][:2]]
    if not closest or not reference:
        raise NotFoundError(f"on the hub, {project} has no note with the id or path {reference!r}")
    if len(closest) > 1:
        named = ", ".join(f"{project}:{id}" for id, _, _ in closest)
        raise NotFoundError(f"{reference!r} could mean several notes: {named}")
    ((_, described, body),) = closest
    note, links = rows.note_from(described)
    linked = connection.execute(
        f"SELECT id, note FROM navkg.notes WHERE {condition} AND id = ANY(%(ids)s) ORDER BY kind != 'concept'",
        {**parameters, "ids": [rows.text_value(id) for id, _, _ in links]},
    )
    others = {id: rows.note_from(other)[0] for id, other in linked}
    neighbours = {
        id: recast(Neighbour, others[id], link=link, direction=direction, via=note.id)
        for id, link, direction in links
        if id in others
    }
    return full_note_with_project(recast(FullNote, note, body=body, neighbours=tuple(neighbours.values())), project)
