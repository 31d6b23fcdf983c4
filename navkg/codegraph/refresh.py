"""Bring the code graph up to date: parse the files that changed, then link all the files' facts again."""

import gc
import os
import stat
from collections.abc import Iterable, Mapping
from functools import cache, partial
from hashlib import sha256
from typing import Any

from navkg.base.errors import GitError
from navkg.base.workers import Workers
from navkg.codegraph import extract
from navkg.codegraph.facts import Facts
from navkg.codegraph.link.linker import link
from navkg.git.worktree import visible_files
from navkg.index.code import CodeIndex
from navkg.index.database import UNSETTLED, settled_stamp
from navkg.project import Project

# Raise this when the same files would give other facts or edges: the graph is then made again.
FACTS_VERSION = 9


def refresh(project: Project, index: CodeIndex[Any], concepts: Mapping[str, str], under: str, paths: list[str]) -> int:
    """Catches up with `paths`, which are at or below `under`, and returns how many it parsed. Leaves a read open."""
    listing = stamps_of(project, paths)
    vocabulary = sorted(concepts.items())
    index.begin()
    if _changes(index.stamps(), listing, under) == ([], []) and index.is_linked_with(vocabulary):
        return 0
    index.begin(writing=True)
    changed, gone = _changes(index.stamps(), listing, under)  # another process may have done it meanwhile
    digests = {path: sha256(extract.read_start(project.root, path) or b"").digest() for path in changed}
    edited = [path for path in changed if not index.restamp(path, listing[path], digests[path])]
    collecting = gc.isenabled()
    gc.disable()  # all that is made here stays alive, and collecting would take a fifth of the time
    try:
        differs = bool(gone) or not index.is_linked_with(vocabulary)
        with Workers() as workers:
            results = workers.map(partial(extract.extract_file, project.root), edited, len(edited))
            for done, (path, result) in enumerate(zip(edited, results, strict=True), 1):
                project.progress("Parsing", done, len(edited))
                facts, skipped = (result, None) if isinstance(result, bytes) else (None, result)
                differs |= index.save_file(path, listing[path], digests[path], skipped, facts)
        index.delete_files(gone)
        if differs:
            _link(project, index, concepts)
    finally:
        if collecting:
            gc.enable()
    index.begin()
    return len(edited)


def is_below(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def list_files(root: str, under: str) -> list[str]:
    try:
        listed = visible_files(root)
    except GitError:
        listed = []
    return [path for path in listed or extract.walk(root) if is_below(path, under)]


def stamps_of(project: Project, paths: Iterable[str]) -> dict[str, int]:
    """Of the regular files only: a link may lead out of the project, or repeat a file that is in it."""
    is_inside = cache(lambda folder: project.contains(os.path.join(project.root, folder)))
    stamps = {}
    for path in paths:
        try:
            info = os.lstat(os.path.join(project.root, path))
        except OSError:
            continue
        if stat.S_ISREG(info.st_mode) and is_inside(path.rpartition("/")[0]):
            stamps[path] = settled_stamp(info)
    return stamps


def _changes(known: Mapping[str, int], listing: Mapping[str, int], under: str) -> tuple[list[str], list[str]]:
    changed = [path for path, stamp in listing.items() if stamp == UNSETTLED or known.get(path) != stamp]
    return changed, [path for path in known if path not in listing and is_below(path, under)]


def _link(project: Project, index: CodeIndex[Any], concepts: Mapping[str, str]) -> None:
    project.progress("Resolving names", 0, 2)
    files = {path: Facts.restore(stored) for path, stored in index.facts()}
    graph = link(files, os.path.basename(project.root), concepts)
    project.progress("Resolving names", 1, 2)
    index.mark_syntax_errors(path for path, facts in files.items() if facts.has_errors)
    index.replace_graph(graph.nodes, graph.edges, graph.exports, sorted(concepts.items()))
    project.progress("Resolving names", 2, 2)
