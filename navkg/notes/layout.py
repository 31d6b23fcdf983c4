"""Which file under .agent is what kind of note, and what new files are called."""

import os
import re
from binascii import crc32

from navkg.base import limits
from navkg.base.paths import TOOL_FOLDERS
from navkg.base.text import without_accents
from navkg.model import name_key

AGENT = ".agent"
KNOWLEDGE = ".agent/knowledge"
MEMORIES = f"{KNOWLEDGE}/memories"
CONCEPTS = f"{KNOWLEDGE}/concepts"
LABELS = f"{CONCEPTS}/labels"
TURNS = f"{KNOWLEDGE}/turns"
DISMISSED = f"{KNOWLEDGE}/dismissed"
GRAPH_PATH = f"{KNOWLEDGE}/graph.json"
KNOWLEDGE_FOLDERS = (f"{MEMORIES}/", f"{CONCEPTS}/", f"{TURNS}/")
TASKS = ".agent/tasks"
TEMPLATES = ".agent/templates"
MARKERS = ".agent/.context-markers"
ACTIVE_MARKER = f"{MARKERS}/.active"
SPECS = "docs/specs"
SPEC_GRAPH = "knowledge-graph.json"
MARKDOWN = (".md", ".markdown")  # to match against a lower-cased path
DOCUMENTS = (*MARKDOWN, ".mdx", ".rst", ".adoc")  # what a guide may be written in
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
    """The folder that gives a file its kind. A README among memories, concepts or turns is about them, and has none."""
    if path.startswith(KNOWLEDGE_FOLDERS) and path.rpartition("/")[2].lower().startswith("readme."):
        return None
    for folder in FOLDERS:
        if path.startswith(f"{folder}/"):
            return folder
    return None


def holds_notes(folder: str) -> bool:
    """Whether the scan enters a folder under .agent, given that it has entered the one above."""
    return folder != TEMPLATES and (folder.rpartition("/")[2] not in TOOL_FOLDERS or folder_of(folder) is not None)


def is_loose_document(path: str) -> bool:
    """Whether a path is a document under .agent that is in no kind's folder, such as DEVELOPMENT-README.md."""
    return (
        path.startswith(f"{AGENT}/")
        and folder_of(path) is None
        and path.lower().endswith(DOCUMENTS)
        and not path.startswith(f"{TEMPLATES}/")
        and "/." not in path
        and TOOL_FOLDERS.isdisjoint(path.split("/"))
    )


def kind_of(path: str) -> str:
    """A note's kind, or `resolution`, `label`, `graph` or `spec-graph`. Other documents are `system`."""
    if path == GRAPH_PATH:
        return "graph"
    if path.endswith(SPEC_GRAPH):
        return "spec-graph"
    if path.endswith(".yaml"):
        return "label" if path.startswith(f"{LABELS}/") else "resolution"
    return FOLDERS.get(folder_of(path) or "", "system")


def stem_of(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def without_suffix(name: str) -> str:
    """Of a document's name or path, which may have none."""
    return name.rpartition(".")[0] if name.lower().endswith(DOCUMENTS) else name


def in_resolved(path: str) -> bool:
    return path.rpartition("/")[0].lower().endswith("/resolved")


def toggle_resolved(path: str) -> str:
    """Where resolving, or reopening, moves a memory."""
    folder, _, name = path.rpartition("/")
    return f"{folder.rpartition('/')[0]}/{name}" if in_resolved(path) else f"{folder}/resolved/{name}"


def resolution_path(path: str) -> str:
    return f"{path.rpartition('.')[0]}.yaml"


def random_suffix(length: int = 8) -> str:
    return suffix_from(os.urandom(length))


def suffix_from(data: bytes) -> str:
    return "".join(_ID_ALPHABET[byte % len(_ID_ALPHABET)] for byte in data)


def slug(text: str, length: int = 48) -> str:
    """A file name part that is legal everywhere. Letters of any script are kept."""
    name = "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", without_accents(text.lower()))))
    if len(name) > length:
        name = name[: length + 1].rpartition("-")[0] or name[:length]
    if name.startswith("readme"):  # Navigator skips such a file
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


def label_path(label: str) -> str:
    """Each spelling has a file of its own, so two branches that type one name differently don't conflict."""
    return f"{LABELS}/{slug(label)}-{crc32(label.encode()):08x}.yaml"
