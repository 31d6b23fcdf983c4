"""The one model: a typed note, linked to other notes, to concepts and to code."""

from collections.abc import Mapping
from types import MappingProxyType

from navkg.base import globs
from navkg.base.hints import Any
from navkg.base.record import Record, as_json, recast
from navkg.base.text import canonical

KINDS = ("memory", "task", "sop", "system", "marker", "concept", "turn", "spec")
NOTE_KINDS = tuple(kind for kind in KINDS if kind != "concept")  # a concept is the vocabulary's, and asked for by kind
GUIDE_KINDS = ("sop", "system", "spec")  # the documents that, like memories, reach an agent unasked
OFFERED_KINDS = ("memory", *GUIDE_KINDS)
EXCHANGE = "exchange"  # the kind of a result that is no note, but the user's words from an earlier conversation
ANCHORED_KINDS = ("memory", "sop", "system")  # those whose anchors are pinned, and checked against the code
MEMORY_TYPES = ("pattern", "pitfall", "decision", "learning", "constraint", "fact", "outcome")
PRIVATE, GLOBAL = PERSONAL = ("private", "global")  # this user's notes: in one repository, or in all
SYMPTOM_KEYS = ("symptoms", "symptom", "error", "errors", "error_message", "error_messages", "error_signature")
OPEN_STATUSES = ("in_progress", "blocked", "open")

_ALWAYS_IN_JSON = ("id", "kind", "type", "summary", "path", "concepts", "confidence", "resolved")
_IN_JSON_WHEN_SET = (
    "status", "created", "last_validated", "resolved_date", "resolved_reason", "superseded_by", "broken_link",
    "aliases", "anchors", "freshness", "entity", "entity_label", "aspect", "importance", "agent", "project",
    "personal", "part_of",
)  # fmt: skip
ENTITY_TYPES = ("person", "project", "system", "tool", "concept", "skill", "task", "unknown")
LINK_TYPES = ("uses", "requires", "owned_by", "blocks", "informs")
DEFAULT_WEIGHT = 0.5
# The header key with digests of the passages that a memory was imported from, and its value if none is watched.
SOURCE_LINES, UNWATCHED = "source_lines", "unwatched"
USES = "uses_code"  # the header key with the classes and functions that an imported rule says to use


class Link(Record):
    """A typed link to the note or concept `to`. One with an `agent` is that agent's alone."""

    to: str
    type: str = "relates-to"
    weight: float = 1.0
    aspect: str | None = None
    agent: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in super().to_json().items() if value or name != "agent"}


class Anchor(Record):
    """The code that a memory is about: a symbol in a file, a file, a folder or a glob.

    `evidence` has the few lines there that show the memory, and `names` the other code and strings that it names.
    Without `watch`, the memory only applies there, and no change to that code doubts it.
    With `fix`, those commits added the evidence, and took out the lines `removed`.
    A folder or a glob doesn't cover what is `excluded`: other paths and globs from the root.
    """

    path: str
    symbol: str | None = None
    fingerprint: str | None = None
    evidence: tuple[str, ...] = ()
    copies: tuple[int, ...] = ()  # how often each of those lines stood elsewhere too: a copy is not a move
    names: tuple[str, ...] = ()
    watch: bool = True
    fix: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()

    def excludes(self, path: str) -> bool:
        return any(globs.matches(pattern, path) for pattern in self.excluded)

    def covers(self, path: str) -> bool:
        return globs.matches(self.path, path) and not self.excludes(path)

    def at(self, path: str) -> "Anchor":
        """Once its code has moved there. What is excluded below it has moved with it."""
        if not self.excluded:
            return self.replace(path=path)
        old, new = (globs.fixed_folder(f"{one.strip('/')}/") + "/" for one in (self.path, path))
        moved = (new + one.removeprefix(old) if one.startswith(old) else one for one in self.excluded)
        return self.replace(path=path, excluded=tuple(one.lstrip("/") for one in moved))

    def to_json(self) -> dict[str, Any]:
        stored = {"path": self.path, "symbol": self.symbol, "fingerprint": self.fingerprint}
        names = ("evidence", "names", "fix", "removed", "excluded")
        lists = {name: list(value) for name in names if (value := getattr(self, name))}
        return stored | lists | ({} if self.watch else {"watch": False})


class Note(Record):
    """A memory or a document. `path` is relative to the project root, and None where only graph.json holds it.

    `personal` is `private` or `global` for a note that only this user has. Its path is absolute.
    """

    id: str
    kind: str = "memory"
    type: str | None = None
    summary: str = ""
    path: str | None = None
    concepts: tuple[str, ...] = ()
    confidence: float | None = None
    resolved: bool = False
    status: str | None = None
    created: str | None = None
    last_validated: str | None = None
    resolved_date: str | None = None
    resolved_reason: str | None = None
    superseded_by: str | None = None
    broken_link: bool = False
    aliases: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    freshness: str | None = None
    doubted: bool = False  # it may have become false, and `reason` says why in one line
    reason: str | None = None
    entity: str | None = None
    entity_label: str | None = None  # the name, as it was typed, of the entity that the note is or is about
    aspect: str | None = None
    importance: float | None = None
    agent: str | None = None
    project: str | None = None
    personal: str | None = None
    part_of: str | None = None  # for one entry of a file of many, the id of that document
    fields: Mapping[str, Any] = MappingProxyType({})

    def to_json(self) -> dict[str, Any]:
        """The note as `--json` prints it, with the fields that its kind of result adds."""
        data = {name: as_json(getattr(self, name)) for name in _ALWAYS_IN_JSON}
        for name in _IN_JSON_WHEN_SET:
            value = getattr(self, name)
            if value is not None and value is not False and value != ():
                data[name] = as_json(value)
        if self.anchors or self.doubted:
            data |= {"doubted": self.doubted} | ({"reason": self.reason} if self.doubted else {})
        return data | {name: as_json(getattr(self, name)) for name in self._fields if name not in Entry._fields}

    def __hash__(self) -> int:
        return hash((self.id, self.path))


class Hit(Note):
    """A note in a ranked list. `why` holds the reasons for its score, when they were asked for."""

    score: float = 0.0
    excerpt: str | None = None
    why: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        data = super().to_json() | {"score": round(self.score, 4)}
        return {name: value for name, value in data.items() if value or name not in ("excerpt", "why")}


class Neighbour(Note):
    """A note reached from another: `depth` links away, the last of them being `link` from or to the note `via`."""

    link: str
    direction: str
    via: str
    depth: int = 1


class FullNote(Note):
    """A note with its text and the notes that it links to and from."""

    body: str = ""
    neighbours: tuple[Neighbour, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"fields": dict(self.fields)}


class Problem(Record):
    """Something wrong in one file. A `fatal` one means that part of the file could not be read."""

    code: str
    message: str
    line: int = 1
    fatal: bool = False


class Entry(Note):
    """A note with what the index knows about its origin. Internal."""

    claimed_id: str = ""  # differs from `id` when another file claimed it first
    own_id: bool = False  # the file states its id
    node: str | None = None  # the graph.json node that holds data of its own on this note
    node_wins: bool = False
    stage: str | None = None  # a task's status in Navigator's words
    created_at: float | None = None  # in seconds, where a memory's `created` has a time of day
    last_decayed: str | None = None
    supersedes: tuple[str, ...] = ()
    mentions: tuple[str, ...] = ()  # ids, `[[wikilinks]]` and `/paths` in the body
    concepts_inferred: bool = False
    aspects: tuple[tuple[str, float], ...] = ()  # an entity's, each with its weight
    problems: tuple[Problem, ...] = ()


def hit(note: Note, score: float, **extra: Any) -> Hit:
    return recast(Hit, note, score=score, **extra)


def symptoms_of(note: Note) -> list[str]:
    """How a note says that its trouble shows itself."""
    return [text for key in SYMPTOM_KEYS if key in note.fields for text in texts_of(note, key)]


def texts_of(note: Note, key: str) -> list[str]:
    """A header's value that may be one text or a list of them. To YAML, `- TypeError: no such key` is a mapping."""
    stated = note.fields.get(key)
    texts: list[object] = []
    for item in stated if isinstance(stated, list | tuple) else [stated]:
        texts += [f"{name}: {rest}" for name, rest in item.items()] if isinstance(item, dict) else [item]
    return [text for text in texts if isinstance(text, str)]


def watched_source(note: Note) -> str | None:
    """The file of the project that an imported memory rests on."""
    is_watched = "source_digest" in note.fields and note.fields.get(SOURCE_LINES) != UNWATCHED and not note.resolved
    return str(note.fields["source"]) if is_watched and note.fields.get("source") else None


def name_key(name: str) -> str:
    """What makes two concept, entity or agent names the same: case, spacing and Unicode form don't count."""
    return "".join(canonical(name).casefold().replace("-", " ").replace("_", " ").split())


def last_name(symbol: str) -> str:
    """A symbol without the classes and modules around it."""
    return symbol.rpartition(".")[2]


def anchor_text(anchor: Anchor) -> str:
    """As it is typed."""
    return f"{anchor.path}::{anchor.symbol}" if anchor.symbol else anchor.path


def excluded_text(anchor: Anchor) -> str:
    """What follows `anchor_text` for a reader."""
    return "".join(f" !{pattern}" for pattern in anchor.excluded)


def follows_this_code(note: Note) -> bool:
    """Whether its anchors are about this project's code. A source's or a global note's only say where it applies."""
    return not note.project and note.personal != GLOBAL
