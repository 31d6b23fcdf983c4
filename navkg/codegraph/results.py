"""What `kb.code` returns."""

from collections.abc import Mapping

from navkg.base.record import Record


class CodeNode(Record):
    """A file, a definition or a key in one, or an environment variable, package or concept, which have no `path`.

    In a path or a drawing it may also be a note: `kind` is then its type, and `name` its summary.
    """

    id: str  # PATH, PATH::Name, PATH::Name#2 for a second definition, env:NAME, package:NAME or concept:NAME
    kind: str
    name: str
    path: str | None = None
    line: int | None = None
    end_line: int | None = None
    summary: str = ""


class Relation(Record):
    """An edge, seen from one end: `node` is the other. `path` and `line` are where the edge is written."""

    relation: str
    direction: str  # out or in
    node: CodeNode
    weight: float
    guess: bool = False
    path: str | None = None
    line: int | None = None


class Unread(Record):
    """Files of one language that an answer doesn't cover, or not in full."""

    language: str
    reason: str  # not supported, definitions only, syntax errors, or why they were skipped, such as huge or generated
    files: int


class Relations(Record):
    node: CodeNode
    outgoing: tuple[Relation, ...]
    incoming: tuple[Relation, ...]
    unread: tuple[Unread, ...] = ()


class CodePath(Record):
    """`score` is the product of each step's weight and its similarity to the query."""

    score: float
    start: CodeNode
    steps: tuple[Relation, ...]


class CodeMatch(CodeNode):
    score: float
    reexports: tuple[str, ...] = ()  # each as PATH::Name


class Dependent(CodeNode):
    """Code that is `depth` edges from the target, the last being its `relation` to the node `via`."""

    depth: int
    relation: str
    via: str
    guess: bool  # some edge on the way is one


class DrawnEdge(Record):
    source: str
    target: str
    relation: str
    weight: float
    guess: bool


class Drawing(Record):
    """Part of the graph. `left_out` counts the nodes that would have gone past the limit."""

    centre: str | None
    nodes: tuple[CodeNode, ...]
    edges: tuple[DrawnEdge, ...]
    left_out: int


class Extraction(Record):
    """What the graph holds below `path`. `parsed` counts the files that had to be read this time."""

    path: str
    files: int
    parsed: int
    nodes: Mapping[str, int]  # by kind
    edges: Mapping[str, int]  # by relation
    guesses: int
    skipped: Mapping[str, str]  # the reason, by path
    syntax_errors: tuple[str, ...]
    unread: tuple[Unread, ...] = ()
