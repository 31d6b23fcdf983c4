"""Where a spec's graph is, and reading and writing it."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from navkg.base.errors import InvalidInputError, NotFoundError
from navkg.base.record import Record
from navkg.base.text import decode, newline_of, storable, with_slashes
from navkg.base.transaction import transaction
from navkg.notes import specgraph
from navkg.notes.layout import SPEC_GRAPH, SPECS
from navkg.project import Project
from navkg.project.lock import locked
from navkg.specs import schema

SpecData = dict[str, Any]
FORMAT_VERSION = "1.0.0"


class Spec(Record):
    """`graph` is empty unless the file `exists`. `warnings` say where it departs from the schema."""

    id: str
    path: str
    exists: bool
    graph: SpecData
    warnings: tuple[str, ...] = ()


def spec_ids(project: Project) -> list[str]:
    """Every spec folder, with a graph or without."""
    try:
        with os.scandir(project.path(SPECS)) as entries:
            return sorted(entry.name for entry in entries if entry.is_dir(follow_symlinks=False) and _is_id(entry.name))
    except (FileNotFoundError, NotADirectoryError):
        return []


def find_id(project: Project, reference: str) -> str:
    """The folder's name, from that name, the number that it starts with, or its path."""
    name = with_slashes(reference.strip()).removeprefix("./").removesuffix(f"/{SPEC_GRAPH}").rstrip("/")
    name = name.removeprefix(f"{project.root}/").removeprefix(f"{SPECS}/")
    if not _is_id(name):
        raise InvalidInputError(f"{reference[:80]!r} is not a spec id: give the name of a folder in {SPECS}")
    known = spec_ids(project)
    meant = [name] if name in known else [found for found in known if name.isdigit() and found.startswith(f"{name}-")]
    if len(meant) > 1:
        raise NotFoundError(f"{name!r} could mean {', '.join(meant)}")
    return meant[0] if meant else name


def _is_id(name: str) -> bool:
    return bool(re.fullmatch(r'[^./\\:*?"<>|~][^/\\:*?"<>|]{0,119}', name)) and name.isprintable()


def graph_path(spec_id: str) -> str:
    return f"{SPECS}/{spec_id}/{SPEC_GRAPH}"


def load(project: Project, spec_id: str) -> Spec:
    return parsed(spec_id, _read(project, graph_path(spec_id)))


def parsed(spec_id: str, data: bytes | None) -> Spec:
    path = graph_path(spec_id)
    if data is None or not data.strip():
        return Spec(id=spec_id, path=path, exists=False, graph=_empty(spec_id))
    graph = specgraph.load(data, path)
    return Spec(id=spec_id, path=path, exists=True, graph=graph, warnings=tuple(schema.check(graph, path)))


def _empty(spec_id: str) -> SpecData:
    return {
        "metadata": {"spec_id": spec_id, "version": FORMAT_VERSION},
        "patterns": {"architectural": [], "conventions": []},
        "components": {group: [] for group in ("controllers", "services", "repositories", "entities", "dtos")},
        "provides": [],
        "apis": {"internal": [], "external": []},
        "integration_points": [],
    }


def _read(project: Project, path: str) -> bytes | None:
    """A link could lead anywhere, and the next update would write there."""
    if os.path.realpath(project.path(path)) != os.path.join(
        os.path.realpath(project.path(SPECS)), *path.split("/")[2:]
    ):
        raise InvalidInputError(f"{path} is reached through a symbolic link, which could lead outside {SPECS}")
    try:
        return project.read(path, specgraph.MAX_BYTES)
    except OSError as error:
        raise InvalidInputError(f"{path} can't be read: {error.strerror}") from None


@contextmanager
def writing(project: Project, path: str, dry_run: bool) -> Iterator[tuple[bytes | None, Callable[[SpecData], None]]]:
    """Gives what the file holds, and the function that saves a graph in its place with the same line ends."""
    with nullcontext() if dry_run else locked(project), transaction(project.root) as changes:
        old = _read(project, path)
        if not dry_run:
            changes.expect(path, old)

        def save(graph: SpecData) -> None:
            text = json.dumps(graph, indent=2, ensure_ascii=False) + "\n"
            newline = newline_of(decode(old or b"").whole(path, "run `navkg repair` first"))
            data = storable(text).replace("\n", newline).encode()
            if len(data) > specgraph.MAX_BYTES:
                raise InvalidInputError(f"{path} would be too large: the limit is {specgraph.MAX_BYTES:,} bytes")
            if not dry_run and data != old:
                changes.put(path, data)

        yield old, save
