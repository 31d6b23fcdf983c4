"""A lesson that nobody has worded yet."""

from typing import Any

from navkg.base.record import Record
from navkg.base.text import short_digest

ID_PREFIX = "prop-"


class Proposal(Record):
    """`origin` is `revert`, `fix`, `decision`, `comment`, `correction` or `error`, and `text` is the evidence.

    `key` names the source in the same way on every machine; the memory that is made of it keeps that as its `origin`.
    `type`, `anchors` and `symptoms` are what that memory gets by default. `score`, from 0 to 1, orders the inbox.
    `commits` are all those that it was made of, newest first, and `commit` is the one of them that words it.
    """

    key: str
    origin: str
    summary: str
    text: str = ""
    anchors: tuple[str, ...] = ()
    commit: str | None = None
    type: str = "pitfall"
    score: float = 0.5
    symptoms: tuple[str, ...] = ()
    commits: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return id_for(self.key)

    def to_json(self) -> dict[str, Any]:
        fields = super().to_json()
        return {"id": self.id, **{name: value for name, value in fields.items() if name not in ("key", "score")}}


def id_for(key: str) -> str:
    return ID_PREFIX + digest(key)[:10]


def digest(text: str) -> str:
    return short_digest(text.encode(errors="replace"))
