"""Which notes a read may return."""

import json

from navkg.base.hints import Any, Literal
from navkg.base.record import Record
from navkg.model import Link, Note, name_key

_TELLING_COLUMN = {"entities": "type", "tasks": "status"}


class Scope(Record):
    """`agent` sees its own notes and the unscoped ones. With no agent, `everyone` decides about the scoped ones.

    `bound` asks for the notes with, or without, a concept, an entity or an anchor; `damaged` for those whose file
    couldn't, or could, be read whole. `concepts` says which of the vocabulary's notes count; `ids` keeps to those.
    """

    kinds: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    statuses: tuple[str, ...] = ()
    live: bool = False
    bound: bool | None = None
    damaged: bool | None = None
    agent: str | None = None
    everyone: bool = True
    concepts: Literal["all", "entities", "tasks"] = "all"
    ids: tuple[str, ...] | None = None

    def of_kinds(self, *kinds: str) -> "Scope":
        """What the same reader may see of some kinds, or of all, whatever their type and whether live or not."""
        return self.replace(kinds=kinds, types=(), live=False, concepts="all")

    def of_tasks(self) -> "Scope":
        """The same for tasks, which an entity of that type is too."""
        return self.of_kinds("task", "concept").replace(concepts="tasks")

    def sql(self) -> tuple[str, list[Any]]:
        """A condition on the `notes` table, and its parameters."""
        conditions: list[str] = ["notes.live"] if self.live else []
        parameters: list[Any] = []
        for column, wanted in (("kind", self.kinds), ("type", self.types), ("status", self.statuses)):
            if wanted:
                conditions.append(f"notes.{column} IN ({', '.join('?' * len(wanted))})")
                parameters += wanted
        for column, flag in (("bound", self.bound), ("damaged", self.damaged)):
            if flag is not None:
                conditions.append(f"notes.{column} = {flag:d}")
        if self.concepts != "all":  # only an entity has a type, and only one that is a task has a status
            conditions.append(f"(notes.kind != 'concept' OR notes.{_TELLING_COLUMN[self.concepts]} IS NOT NULL)")
        if self.ids is not None:
            conditions.append("+notes.id IN (SELECT value FROM json_each(?))")
            parameters.append(json.dumps(self.ids))
        if self.agent or not self.everyone:
            conditions.append("notes.agent IN ('', ?)")
            parameters.append(name_key(self.agent or ""))
        return " AND ".join(conditions) or "1", parameters


EVERYTHING = Scope()


def recallable(agent: str | None) -> Scope:
    """What goes to an agent unasked: live memories that are unscoped, or its own."""
    return Scope(kinds=("memory",), live=True, agent=agent, everyone=False)


def is_visible(note: Note | Link, scope: Scope) -> bool:
    """`scope`'s rule about agents, for a note or a link that didn't come through it."""
    if not note.agent or (scope.everyone and not scope.agent):
        return True
    return name_key(note.agent) == name_key(scope.agent or "")
