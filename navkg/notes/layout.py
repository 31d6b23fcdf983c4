"""Which file under .agent is what kind of note, and what new files are called."""

import os
import re
from binascii import crc32

from navkg import limits
from navkg.model import name_key
from navkg.text import without_accents

KNOWLEDGE = ".agent/knowledge"
MEMORIES = f"{KNOWLEDGE}/memories"
CONCEPTS = f"{KNOWLEDGE}/concepts"
TURNS = f"{KNOWLEDGE}/turns"
GRAPH_PATH = f"{KNOWLEDGE}/graph.json"
TASKS = ".agent/tasks"
MARKERS = ".agent/.context-markers"
ACTIVE_MARKER = f"{MARKERS}/.active"
SPECS = "docs/specs"
SPEC_GRAPH = "knowledge-graph.json"
# What tools put in a project. No walk enters them.
TOOL_FOLDERS = frozenset({"node_modules", "site-packages", "__pycache__"})
NOT_SOURCE_FOLDERS = TOOL_FOLDERS | {".git", ".agent", ".venv", "vendor"}
MARKDOWN = (".md", ".markdown")  # to match against a lower-cased path
FOLDERS = {
    MEMORIES: "memory",
    CONCEPTS: "concept",
    TURNS: "turn",
    TASKS: "task",
    ".agent/sops": "sop",
    ".agent/system": "system",
    MARKERS: "marker",
    ".agent/markers": "marker",
}
# No vowels and no look-alikes, so that an id is easy to copy and spells nothing.
_ID_ALPHABET = "23456789bcdfghjkmnpqrstvwxz"
_WINDOWS_DEVICE = r"con|prn|aux|nul|com\d|lpt\d"


def folder_of(path: str) -> str | None:
    return next((folder for folder in FOLDERS if path.startswith(f"{folder}/")), None)


def kind_of(path: str) -> str:
    """A note's kind, `resolution` beside a resolved memory, `graph` or `spec-graph`. Included files are `system`."""
    if path == GRAPH_PATH:
        return "graph"
    if path.endswith(SPEC_GRAPH):
        return "spec-graph"
    if path.endswith(".yaml"):
        return "resolution"
    return FOLDERS.get(folder_of(path) or "", "system")


def stem_of(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def in_resolved(path: str) -> bool:
    return path.rpartition("/")[0].lower().endswith("/resolved")


def toggle_resolved(path: str) -> str:
    """Where resolving, or reopening, moves a memory."""
    folder, _, name = path.rpartition("/")
    return f"{folder.rpartition('/')[0]}/{name}" if in_resolved(path) else f"{folder}/resolved/{name}"


def resolution_path(path: str) -> str:
    return f"{path.rpartition('.')[0]}.yaml"


def random_suffix(length: int = 8) -> str:
    return "".join(_ID_ALPHABET[byte % len(_ID_ALPHABET)] for byte in os.urandom(length))


def slug(text: str, length: int = 48) -> str:
    """A file name part that is legal everywhere. Letters of any script are kept."""
    name = "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", without_accents(text.lower()))))
    if len(name) > length:
        name = name[: length + 1].rpartition("-")[0] or name[:length]
    if name.startswith("readme"):  # such a file is not a memory
        return f"note-{name}"
    return f"{name}-note" if re.fullmatch(_WINDOWS_DEVICE, name) else name or "note"


def memory_path(memory_type: str, summary: str, suffix: str) -> str:
    return f"{MEMORIES}/{memory_type}s/{slug(summary)}-{suffix}.md"


def concept_path(name: str) -> str:
    """The same on every branch. `C++` and `C#` would share a slug, so a name that loses letters gets a digest too."""
    stem = slug(name, limits.NAME_CHARACTERS)
    if name_key(stem) != name_key(name):
        stem += f"-{crc32(name_key(name).encode()) & 0xFFFF:04x}"
    return f"{CONCEPTS}/{stem}.md"
