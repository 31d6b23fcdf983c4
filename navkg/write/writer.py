"""Every write: one lock, whole files, the notes before their nodes, and everything undone if a step fails."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import cached_property
from typing import Any, TypeVar

from navkg.anchors.freshness import with_freshness
from navkg.base import limits
from navkg.base.errors import BusyError, FileChanged, InvalidInputError, NavkgError
from navkg.base.record import recast
from navkg.base.secrets import refuse_secrets, restored
from navkg.base.text import UNREADABLE, decode, storable
from navkg.base.transaction import Transaction, transaction
from navkg.git import worktree
from navkg.graph import current, patch
from navkg.index import since_graph
from navkg.index.cache import Cache, open_cache
from navkg.index.refresh import file_digest
from navkg.index.scope import EVERYTHING
from navkg.model import Entry, Note
from navkg.notes import graphfile, layout
from navkg.notes.frontmatter.write import set_values
from navkg.notes.markup import check_rewrite
from navkg.notes.parse import parse_note
from navkg.project import Project
from navkg.project.lock import locked
from navkg.sources.personal import as_personal

N = TypeVar("N", bound=Note)

_REPAIR_FIRST = "run `navkg repair` first"
GRAPH_IGNORE_PATH = f"{layout.KNOWLEDGE}/.gitignore"
GRAPH_IGNORE = "# Each checkout builds its own, so that it never conflicts in a merge.\n/graph.json\n"


@contextmanager
def writing(project: Project, *, dry_run: bool = False, build: bool = True) -> Iterator["Writer"]:
    """One write, which ends by bringing graph.json up to date. With `dry_run`, nothing reaches the disk."""
    project.require()
    # A corrupt graph.json needs no warning here: the write is refused with the same words.
    writer = None
    try:
        with (
            nullcontext() if dry_run else locked(project),
            open_cache(project, warn_of_graph=False) as cache,
            transaction(project.root, scratch=project.path(".agent")) as changes,
        ):
            writer = Writer(cache, changes, dry_run)
            yield writer
            writer.finish(build and not project.personal)
    except FileChanged as error:
        if writer and error.path in writer.discarding:
            raise BusyError(f"{error}, and stays as it is now; look at it, then try again") from None
        raise


class Writer:
    """Changes notes at once, through a transaction. `graph` may be changed in place, and is saved after them."""

    def __init__(self, cache: Cache, changes: Transaction, dry_run: bool) -> None:
        self.cache, self.project, self.dry_run = cache, cache.project, dry_run
        self._changes = changes
        self.discarding: set[str] = set()  # files whose text is to go: to start again would take a new save with it
        # What callers know of a note comes from the cache, so that is the reading that a file must still match.
        self._indexed = {} if dry_run else cache.file_digests()
        self._indexed_graph = self._indexed.get(layout.GRAPH_PATH)
        self._pending: dict[str, bytes | None] = {}
        self._unindexed: set[str] = set()
        self._saved_graph = graphfile.read_graph_bytes(self.project)
        changes.expect(layout.GRAPH_PATH, self._saved_graph)
        self._check_against_cache(layout.GRAPH_PATH)
        # One that the cache knows to be made of the notes alone is parsed only if someone asks for it.
        is_known = bool(self._indexed_graph) and self._indexed_graph == since_graph.recorded(cache)[0]
        self._graph = None if is_known else graphfile.load_graph(self._saved_graph)  # a corrupt one stops the write
        self.graph_changed = False

    @property
    def graph(self) -> graphfile.Graph:
        if self._graph is None:
            self._graph = graphfile.load_graph(self._saved_graph)
        return self._graph

    @graph.setter
    def graph(self, graph: graphfile.Graph) -> None:
        self._graph = graph

    def read(self, path: str) -> bytes | None:
        """None for a file that was never there. One that has gone since the cache saw it starts the write again."""
        if path in self._pending:
            return self._pending[path]
        self._changes.expect(path, self.project.read(path))
        self._check_against_cache(path)
        return self._changes.read(path)

    def text(self, path: str) -> str:
        return decode(self._existing(path)).text

    def whole_text(self, path: str) -> str:
        """To copy into another file."""
        return decode(self._existing(path)).whole(path, _REPAIR_FIRST)

    def exists(self, path: str) -> bool:
        return self._pending[path] is not None if path in self._pending else os.path.lexists(self.project.path(path))

    def create(self, path: str, text: str) -> None:
        if self.exists(path):
            raise NavkgError(f"{path} exists already")
        refuse_secrets(text, "the note")
        self.put(path, storable(text).encode())

    def rewrite(self, path: str, change: Callable[[str], str]) -> None:
        """Apply `change` to a file's text, keeping its encoding and stray bytes. An unchanged file is left alone."""
        data = self._existing(path)
        if blocker := next(
            (found for found in parse_note(path, data)[0].problems if found.code == "conflict-markers"), None
        ):
            raise InvalidInputError(f"{path}:{blocker.line}: {blocker.message}; resolve them first")
        saved = decode(data)
        if "\0" in saved.exact:
            raise InvalidInputError(f"{path} is not a text file")
        text = restored(change(saved.exact), saved.exact, path)
        if text.count(UNREADABLE) > saved.exact.count(UNREADABLE):  # a value is written again as it was read
            saved.whole(path, _REPAIR_FIRST)
        text = storable(text, keep_stray_bytes=saved.flaw() is not None)
        if text != saved.exact:
            check_rewrite(path, saved.exact, text)
            refuse_secrets(text, "the new text", already_there=saved.exact)
            self.put(path, saved.encode(text, path))

    def set_values(self, path: str, changes: Mapping[str, Any]) -> None:
        self.rewrite(path, lambda text: set_values(text, changes, path))

    def put(self, path: str, data: bytes) -> None:
        if path != layout.GRAPH_PATH and len(data) > limits.NOTE_BYTES:
            raise InvalidInputError(
                f"the note is too large: {len(data):,} bytes, and the limit is {limits.NOTE_BYTES:,}"
            )
        if self._prepare(path, data):
            # graph.json lets go of what the files before it took over.
            self._changes.put(path, data, needs_earlier=path == layout.GRAPH_PATH)

    def delete(self, path: str) -> None:
        self._check_against_cache(path)
        if self.exists(path) and self._prepare(path, None):
            self._changes.delete(path)

    def move(self, source: str, destination: str) -> None:
        """A pure rename, so that git follows it whatever another branch did to the file."""
        if self.exists(destination):
            raise NavkgError(f"{source} can't move: {destination} exists already")
        if os.path.islink(self.project.path(source)) and not os.path.isabs(os.readlink(self.project.path(source))):
            raise InvalidInputError(f"{source} is a relative link, which a move would break; put the file in its place")
        self.keep_private(source, [destination])
        data = self.read(source) if self.dry_run else b""
        self._prepare(source, None)
        if self._prepare(destination, data):
            self._changes.move(source, destination)

    def keep_private(self, source: str, destinations: Sequence[str]) -> None:
        """Refuse to take a note that git ignores to where git would commit it."""
        if source not in self._ignored:
            return
        if public := [path for path in destinations if not worktree.is_ignored(self.project.root, path)]:
            raise InvalidInputError(
                f"git ignores {source}, but would commit {' and '.join(public)}; "
                "add that to .git/info/exclude, then try again"
            )

    def drop_node(self, note: Entry) -> None:
        bucket, node_id = graphfile.BUCKETS.get(note.kind, ""), note.node or note.id
        if note.node is not None or (self._graph and graphfile.is_moved(self._graph, bucket, node_id)):
            for key in ("nodes", graphfile.MOVED_KEY):
                self.graph.get(key, {}).get(bucket, {}).pop(node_id, None)
            self.graph_changed = True

    def hand_over(self, note: Entry, node: graphfile.Node) -> None:
        """The note's file now holds what its node did."""
        self.drop_node(note)
        if self.graph_serves_all_branches:
            self.graph.setdefault(graphfile.MOVED_KEY, {}).setdefault(graphfile.BUCKETS[note.kind], {})[note.node] = (
                node
            )

    @cached_property
    def graph_serves_all_branches(self) -> bool:
        """Whether a switch of branch changes the notes, and leaves graph.json as it is."""
        root = self.project.root
        return worktree.is_ignored(root, layout.GRAPH_PATH) and not worktree.is_ignored(root, layout.KNOWLEDGE)

    def drop_from_index(self, note: Entry) -> None:
        """Where graph.json lists it under a concept by hand."""
        for ids in self._graph["concept_index"].values() if self._graph else ():
            ids[:] = [node_id for node_id in ids if node_id != note.id]

    def drop_edges(self, unwanted: Callable[[graphfile.Node], bool]) -> int:
        """Remove edges that only the graph holds. Returns how many."""
        if self._graph is None:
            return 0
        kept = [edge for edge in self.graph["edges"] if graphfile.is_derived(edge) or not unwanted(edge)]
        dropped = len(self.graph["edges"]) - len(kept)
        self.graph["edges"] = kept
        self.graph_changed |= dropped > 0
        return dropped

    def note_at(self, path: str) -> Entry:
        """The note at `path` as it reads now."""
        if self.dry_run and path in self._pending:
            return parse_note(path, self._pending[path] or b"")[0]
        self.sync()
        if found := self.cache.from_file(EVERYTHING, path):
            return found[0]
        raise FileChanged(path)

    def result(self, path: str) -> Note:
        """The same for a caller of the API: with its freshness, and without what only the index knows."""
        return recast(Note, self.shown(self.note_at(path)))

    def shown(self, note: N) -> N:
        """A note of this writer's as a read would give it."""
        return with_freshness(self.cache, [as_personal(self.project, note) if self.project.personal else note])[0]

    def keep_folder(self, folder: str) -> None:
        """To git, an emptied folder looks renamed, and another branch's new files would follow it."""
        if not self.exists(f"{folder}/.gitkeep"):
            self.put(f"{folder}/.gitkeep", b"")

    def sync(self) -> None:
        """Let the cache see what has been written so far."""
        if self.dry_run:
            return
        if self.graph_changed:
            self._save_graph(graphfile.dump_graph(self.graph))
        if self._unindexed:
            self.cache.refresh(self._unindexed)
            self._unindexed = set()

    def finish(self, build: bool) -> None:
        if self.dry_run:
            return
        self.sync()
        if not build:
            return
        tracked = current.is_graph_tracked(self.project, self._graph)
        if self._saved_graph is None and not tracked and not self.exists(GRAPH_IGNORE_PATH):
            self.put(GRAPH_IGNORE_PATH, GRAPH_IGNORE.encode())
        private = current.private_notes(self.project, self.cache.file_paths(), tracked=tracked)
        conditions = patch.conditions(self.project, private, tracked=tracked)
        can_patch = self._graph is None and conditions == since_graph.recorded(self.cache)[1]
        data = (
            patch.patched_graph(self.cache, self._saved_graph or b"", private, tracked=tracked) if can_patch else None
        )
        if data is None:
            notes = self.cache.notes()
            self.graph = current.next_graph(self.project, self.graph, notes, tracked=tracked, private=private)
            data = graphfile.dump_graph(self.graph)
        self._save_graph(data)
        if data == self._saved_graph and (self._graph is None or graphfile.is_wholly_derived(self._graph)):
            since_graph.record(self.cache, file_digest(data), conditions)

    def _save_graph(self, data: bytes) -> None:
        # A checkout with CRLF line ends is not a reason to rewrite it.
        saved = self._saved_graph or b""
        if data != (saved.replace(b"\r\n", b"\n") if b"\r" in saved else saved):
            self.put(layout.GRAPH_PATH, data)
            self._saved_graph = data
        self.graph_changed = False

    @cached_property
    def _ignored(self) -> set[str]:
        return worktree.ignored_files(self.project.root, [".agent"])

    def _existing(self, path: str) -> bytes:
        if (data := self.read(path)) is None:
            raise FileChanged(path)
        return data

    def _check_against_cache(self, path: str) -> None:
        """Once for each file: from then on the transaction watches it."""
        if (indexed := self._indexed.pop(path, None)) is None:
            return
        limit = limits.GRAPH_BYTES if path == layout.GRAPH_PATH else limits.NOTE_BYTES
        data = self._changes.read(path)
        if data is None or file_digest(data[: limit + 1]) != indexed:
            raise FileChanged(path)

    def _prepare(self, path: str, data: bytes | None) -> bool:
        """Whether to change the file, which a dry run doesn't."""
        self.project.path(path)  # a dry run refuses what leads outside, too
        self._check_against_cache(path)
        self._unindexed.add(path)
        if self.dry_run:
            self._pending[path] = data
        return not self.dry_run
