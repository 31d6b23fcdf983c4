"""A lesson that nobody has worded yet."""

from navkg.base.hints import Any
from navkg.base.record import Record
from navkg.base.text import short_digest

ID_PREFIX = "prop-"
_INTERNAL = ("key", "score", "focus_path", "focus_lines")


class Excerpt(Record):
    """Some of a file, with secrets masked. `line` is the number of the first of `lines`."""

    path: str
    line: int
    lines: tuple[str, ...]


class Proposal(Record):
    """`origin` is `revert`, `fix`, `correction` or `error`, and `text` is the evidence.

    `key` names the source in the same way on every machine; the memory that is made of it keeps that as its `origin`.
    `type`, `anchors` and `symptoms` are what that memory gets by default. `score`, from 0 to 1, orders the inbox.
    `commits` are all those that it was made of, newest first, and `commit` is the one of them that words it.
    `code` is today's, where the proposal was asked for to be shown. `focus_lines`, the digests of the lines that the
    fix wrote in `focus_path`, say where to look.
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
    focus_path: str | None = None
    focus_lines: tuple[str, ...] = ()
    code: Excerpt | None = None

    @property
    def id(self) -> str:
        return id_for(self.key)

    @property
    def ids(self) -> list[str]:
        """With those that its commits would have alone, since another clone may group them differently."""
        return list(dict.fromkeys([self.id, *(id_for(key_of(commit)) for commit in self.commits)]))

    def to_json(self) -> dict[str, Any]:
        fields = super().to_json()
        return {"id": self.id, **{name: value for name, value in fields.items() if name not in _INTERNAL}}


def key_of(commit: str) -> str:
    return f"commit:{commit[:12]}"


def line_digest(line: str) -> str:
    """The same however the line is spaced."""
    return digest("".join(line.split()))[:8]


def id_for(key: str) -> str:
    return ID_PREFIX + digest(key)[:10]


def digest(text: str) -> str:
    return short_digest(text.encode(errors="replace"))
