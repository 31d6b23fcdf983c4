"""Find what a project already has that could be imported."""

import os
import posixpath
import re
from contextlib import suppress

from navkg.anchors.tree import WorkingTree
from navkg.errors import InvalidInputError
from navkg.importers import formats
from navkg.importers.candidate import Candidate
from navkg.importers.sources import NEVER_ENTERED, read_path
from navkg.project import Project
from navkg.record import Record

# What these hold is somebody else's, or a sample.
_NOT_THE_PROJECTS = NEVER_ENTERED | {"test", "tests", "fixtures", "testdata", "examples", "templates", "third_party"}
_PERSONAL = re.compile(r"(?i)\.local\.md$")
_COLLECTION = re.compile(
    r".*?(?:\.(?:claude|cursor)/rules|\.clinerules|\.github/instructions|\.serena/memories|memory-bank)(?=/)"
)


class Importable(Record):
    """A file or folder. `path` is from the project root, or starts with `~` or `/` if it lies outside."""

    path: str
    format: str


def project_sources(project: Project) -> dict[str, str]:
    """The format of each file, by path from the root. What git ignores is private, and left out."""
    records = _adr_folder(project)
    found = {}
    for path in sorted(WorkingTree(project).paths(), key=lambda path: (path.count("/"), path)):
        is_record = records and posixpath.dirname(path) == records and re.match(r"\d.*\.md$", posixpath.basename(path))
        format = "adr" if is_record else formats.by_place(path)
        if format in (None, "claude-memory") or _PERSONAL.search(path) or _NOT_THE_PROJECTS & set(path.split("/")):
            continue
        # docs/agents.md is a page about agents.
        if re.search(r"/(?:claude|agents|gemini)\.[^/]*$", path) and not _COLLECTION.match(path):
            continue
        absolute = os.path.join(project.root, path)
        if format and project.contains(absolute) and os.path.isfile(absolute):
            found[path] = format
    return found


def available(project: Project) -> tuple[Importable, ...]:
    """A folder of rules or records is named once. A file with nothing but navkg's own block is not named."""
    found: dict[str, str] = {}
    for path, format in project_sources(project).items():
        collection = _COLLECTION.match(path)
        name = collection[0] if collection else posixpath.dirname(path) if format == "adr" else path
        if name not in found and _has_entries(project, os.path.join(project.root, path), format):
            found[name] = format
    if os.path.isdir(memory := _claude_memory_folder(project.root)) and os.listdir(memory):
        home = os.path.join(os.path.expanduser("~"), "")
        found[f"~/{memory.removeprefix(home)}" if memory.startswith(home) else memory] = "claude-memory"
    return tuple(Importable(path=path, format=format) for path, format in found.items())


def _has_entries(project: Project, path: str, format: str) -> bool:
    try:
        return any(isinstance(reading, Candidate) for reading in read_path(project, path, format))
    except InvalidInputError:
        return False


def _claude_memory_folder(root: str) -> str:
    settings = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    return os.path.join(settings, "projects", re.sub("[^A-Za-z0-9]", "-", root), "memory")


def _adr_folder(project: Project) -> str | None:
    """adr-tools keeps the name of its folder in .adr-dir."""
    with suppress(InvalidInputError):
        if named := project.text(".adr-dir").strip():
            return posixpath.normpath(named)
    return None
