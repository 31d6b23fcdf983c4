"""Which notes a read may return."""

from typing import Any

from navkg.model import Note, name_key
from navkg.record import Record


class Scope(Record):
    """`agent` sees its own notes and the unscoped ones. With no agent, `everyone` decides about the scoped ones."""

    kinds: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    live: bool = False
    agent: str | None = None
    everyone: bool = True

    def sql(self) -> tuple[str, list[Any]]:
        """A condition on the `notes` table, and its parameters."""
        conditions: list[str] = ["notes.live"] if self.live else []
        parameters: list[Any] = []
        for column, wanted in (("kind", self.kinds), ("type", self.types)):
            if wanted:
                conditions.append(f"notes.{column} IN ({', '.join('?' * len(wanted))})")
                parameters += wanted
        if self.agent or not self.everyone:
            conditions.append("notes.agent IN ('', ?)")
            parameters.append(name_key(self.agent or ""))
        return " AND ".join(conditions) or "1", parameters


EVERYTHING = Scope()


def recallable(agent: str | None) -> Scope:
    """What goes to an agent unasked: live memories that are unscoped, or its own."""
    return Scope(kinds=("memory",), live=True, agent=agent, everyone=False)


def is_visible(note: Note, scope: Scope) -> bool:
    """`scope`'s rule about agents, for a note that didn't come through it."""
    if not note.agent or (scope.everyone and not scope.agent):
        return True
    return name_key(note.agent) == name_key(scope.agent or "")
