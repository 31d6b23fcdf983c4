"""The code graph, in a SQLite file of its own so that recall and the hooks never open it."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from navkg.codegraph import refresh
from navkg.codegraph.link.graph import weight
from navkg.codegraph.results import CodeNode, Extraction, Relation
from navkg.index.cache import Cache
from navkg.index.database import Database

_FIELDS = ("id", "kind", "name", "path", "line", "end_line", "summary")
_COLUMNS = ", ".join(f"nodes.{name}" for name in _FIELDS)
_BELOW = "(:under = '' OR substr(path || '/', 1, length(:under) + 1) = :under || '/')"


@contextmanager
def open_code_graph(notes: Cache, under: str = "") -> Iterator["CodeGraph"]:
    """A graph that is up to date at and below `under`."""
    project, concepts = notes.project, notes.vocabulary().terms()
    database = Database(
        project.state_folders(), "code", refresh.SCHEMA, version=str(refresh.FACTS_VERSION), timeout=600
    )
    with closing(database):
        parsed = database.write(lambda db: refresh.refresh(project, db, concepts, under))
        with database.watched():
            yield CodeGraph(database.db, parsed)


def _node(row: Sequence[Any]) -> CodeNode:
    return CodeNode(**dict(zip(_FIELDS, row, strict=False)))


class CodeGraph:
    def __init__(self, db: sqlite3.Connection, parsed: int) -> None:
        self.db = db
        self._parsed = parsed

    def nodes(self, where: str, *parameters: Any) -> list[CodeNode]:
        return [
            _node(row)
            for row in self.db.execute(f"SELECT {_COLUMNS} FROM nodes WHERE {where} ORDER BY number", parameters)
        ]

    def node(self, identifier: str) -> CodeNode | None:
        return next(iter(self.nodes("id = ?", identifier)), None)

    def among(self, identifiers: Iterable[str]) -> list[CodeNode]:
        return self.nodes("id IN (SELECT value FROM json_each(?))", json.dumps(list(identifiers)))

    def starting(self, prefix: str) -> list[CodeNode]:
        return self.nodes("id >= ? AND id < ?", prefix, prefix + "\U0010ffff")

    def count(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM nodes").fetchone()[0])

    def edges(self, identifier: str, direction: str) -> list[Relation]:
        """A node's edges `out` or `in`, once for each line that they are written on."""
        here, there = ("source", "target") if direction == "out" else ("target", "source")
        found = self.db.execute(
            f"SELECT {_COLUMNS}, relation, candidates, file.path, edges.line FROM nodes AS here"
            f" JOIN edges ON edges.{here} = here.number JOIN nodes ON nodes.number = edges.{there}"
            " JOIN nodes AS file ON file.number = edges.file WHERE here.id = ?"
            " ORDER BY file.path, edges.line, nodes.id",
            (identifier,),
        )
        return [
            Relation(
                relation=relation,
                direction=direction,
                node=_node(row),
                weight=weight(relation, candidates),
                guess=bool(candidates),
                path=path,
                line=line,
            )
            for *row, relation, candidates, path, line in found
        ]

    def nesting(self, node: CodeNode, direction: str) -> list[Relation]:
        """What a node contains (`out`), or what contains it (`in`)."""
        here, there = ("number", "parent") if direction == "out" else ("parent", "number")
        found = []
        for other in self.nodes(f"{there} = (SELECT {here} FROM nodes WHERE id = ?)", node.id):
            inner = other if direction == "out" else node
            edge = Relation(relation="contains", direction=direction, node=other, weight=weight("contains", 0))
            found.append(edge.replace(path=inner.path, line=inner.line))
        return found

    def exports(self) -> list[tuple[str, str, str]]:
        """Each re-export: the id of the definition, and the name and the file that it is offered under."""
        query = "SELECT id, exports.name, exports.path FROM exports JOIN nodes ON number = node ORDER BY 3, 2"
        return self.db.execute(query).fetchall()

    def file_edges(self) -> list[tuple[str, str, str]]:
        """Which file imports or depends on which file or package."""
        return self.db.execute(
            "SELECT DISTINCT file.id, coalesce(target.path, target.id), relation FROM edges"
            " JOIN nodes AS file ON file.number = file JOIN nodes AS target ON target.number = target"
            " WHERE NOT candidates AND file.path IS NOT target.path AND relation NOT IN ('mentions', 'reads')"
            " ORDER BY 1, 2"
        ).fetchall()

    def skipped(self, path: str) -> str | None:
        row = self.db.execute("SELECT skipped FROM files WHERE path = ?", (path,)).fetchone()
        return row[0] if row else None

    def summary(self, under: str) -> Extraction:
        def ask(query: str) -> list[Any]:
            return self.db.execute(query, {"under": under}).fetchall()

        edges = ask(
            "SELECT relation, count(*), sum(candidates > 0) FROM edges"
            f" WHERE file IN (SELECT number FROM nodes WHERE id = path AND {_BELOW}) GROUP BY 1"
        )
        return Extraction(
            path=under or ".",
            files=ask(f"SELECT count(*) FROM files WHERE skipped IS NULL AND {_BELOW}")[0][0],
            parsed=self._parsed,
            nodes=dict(ask(f"SELECT kind, count(*) FROM nodes WHERE {_BELOW} GROUP BY 1")),
            edges={relation: count for relation, count, _ in edges},
            guesses=sum(guesses for _, _, guesses in edges),
            skipped=dict(ask(f"SELECT path, skipped FROM files WHERE skipped NOT NULL AND {_BELOW} ORDER BY 1")),
            syntax_errors=tuple(
                path for (path,) in ask(f"SELECT path FROM files WHERE has_errors AND {_BELOW} ORDER BY 1")
            ),
        )
