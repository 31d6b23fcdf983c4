"""An index of the constraints alone, in memory, for a hook that has no time to finish the whole index."""

import os
import re

from navkg.base import limits
from navkg.base.text import decode
from navkg.index import compose
from navkg.index.cache import Cache
from navkg.index.refresh import update
from navkg.index.sqlite import sqlite3
from navkg.notes import layout
from navkg.notes.scan import scan
from navkg.project import Project

# In lower-cased text: a header's type, a title that gives the type, and a header that retires another memory.
_TYPE = re.compile(r"type\W{1,20}constraint")
_TITLE = re.compile(r"^[#\s*_]{0,20}constraints?\W{0,3}(?::|$)", re.M)
_SUPERSEDES = re.compile(r"supersedes[\"' ]{0,3}[:=]")
_OTHER_TYPES = tuple(f"{layout.MEMORIES}/{name}s/" for name in ("pattern", "pitfall", "decision", "learning"))


def constraint_files(project: Project) -> dict[str, int]:
    """The part of the scan that decides which constraints there are and what they apply to, and a little more."""
    return {path: stamp for path, stamp in scan(project).items() if _may_matter(project, path)}


def fill_with_constraints(cache: Cache, listing: dict[str, int]) -> None:
    """From here on the cache has the constraints and concepts among these files, and no other note."""

    def fill(db: sqlite3.Connection) -> None:
        update(Project(cache.project.root), db, listing)  # with no time limit
        others = "kind != 'concept' AND (kind != 'memory' OR type != 'constraint')"
        for (origin,) in db.execute(f"SELECT origin FROM origins JOIN notes ON rowid = note WHERE {others}").fetchall():
            compose.remove(db, origin)

    cache.start_in_memory()
    cache.database.write(fill)
    cache.report_graph_trouble(warn=False)


def _may_matter(project: Project, path: str) -> bool:
    kind = layout.kind_of(path)
    if kind != "memory":
        return kind in ("concept", "label", "graph")
    if path.lower().startswith(f"{layout.MEMORIES}/constraint"):
        return True
    if project.budget.code.is_spent():  # the later share, since that for indexing is spent already
        return False
    try:
        with open(os.path.join(project.root, path), "rb", buffering=0) as file:
            text = decode(file.read(limits.HEADER_CHARACTERS)).text.lower()
    except OSError:
        return False
    if "constraint" in text and (_TYPE.search(text) or (not path.startswith(_OTHER_TYPES) and _TITLE.search(text))):
        return True
    return bool(_SUPERSEDES.search(text))
