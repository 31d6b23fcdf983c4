"""The files that a note is about without being anchored there: those that its header states or its text names."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from navkg.base import globs
from navkg.base.text import with_slashes
from navkg.model import Note, texts_of
from navkg.notes.layout import DOCUMENTS

_MAX_PATHS = 12  # a note that names more is a map of the project, and about only those that it dwells on
_DWELT_MENTIONS, _MAX_DWELT = 3, 3
_CHARACTERS_READ = 50_000
# Something/like.this anywhere, or like.this in a code span or a link. It starts where a run of such characters does.
_PATH = r"(?:(?<=\])(\()|(?<![\w@.:/\\\[\]-])(`?))([\w@.\[\]/\\-]{3,200}+)"
_FILE_KEY = (
    r"(?:(?:related|affected|changed|modified|key|source|code)[_-]?)?(?:file|path)s?"
    r"(?:[_-]?(?:changed|modified|affected|touched|involved))?|globs?|appl(?:y|ies)[_-]?to"
)
_PART_KEYS = ("module", "modules", "component", "components", "location")  # these often hold words, and no path
_STATED_FILE, _STATED_AREA = 2.0, 0.1  # beside the share of a text's mentions, which is at most 1


def named_paths(note: Note, text: str) -> dict[str, float]:
    """Each with how much the note is about it. Whether they exist is not looked at.

    A folder ends in a slash, and a module, whose suffix is unknown, in a dot.
    """
    stated = dict.fromkeys(_in_header(note))
    weights = _in_text(f"{note.summary} {text}", posixpath.dirname(note.path or ""))
    for path in stated if len(stated) <= _MAX_PATHS else ():
        is_area = path.endswith("/") or "*" in path
        weights[path] = _STATED_AREA if is_area else _STATED_FILE + 1 / len(stated)
    return weights


def filed_under(path: str) -> str:
    """A glob is found by the folder that holds its matches."""
    return f"{globs.fixed_folder(path)}/" if "*" in path else path


def _in_header(note: Note) -> Iterator[str]:
    for key in note.fields:
        # What a memory's `files` lists was changed along the way. A memory says what it is about with anchors.
        is_part = key in _PART_KEYS
        if note.kind == "memory" or not (is_part or re.fullmatch(_FILE_KEY, key)):
            continue
        for value in texts_of(note, key):
            for item in re.findall(r"(?:[^,{]|\{[^{}]{0,200}+\})++", value):
                words = item.replace("`", "").split()
                if words and (len(words) == 1 or not is_part):
                    path = _from_root(re.split(r"[:#]", words[0])[0])
                    yield from _part(path) if is_part else _stated(path)


def _stated(path: str) -> list[str]:
    if not path.strip("*/"):
        return []
    return [path if "*" in path or _is_file(path) else f"{path.rstrip('/')}/"]


def _part(name: str) -> list[str]:
    """A file, also as it is imported. Where it is a folder, it only files the lesson, and is too wide to offer it."""
    if "/" in name:
        return [name if _is_file(name) else f"{name}."]
    return [name, f"{name.replace('.', '/')}."] if "." in name else []


def _in_text(text: str, folder: str) -> dict[str, float]:
    if "/" not in text and "`" not in text and "](" not in text:
        return {}
    words = (word for word in text[:_CHARACTERS_READ].split() if "." in word[1:-1] and "://" not in word)
    counts: Counter[str] = Counter()
    linked = set()
    for link, tick, name in re.findall(_PATH, " ".join(words)):
        typed = with_slashes(name).rstrip(".").removeprefix("[").rstrip("]")
        is_relative = link and ("/" not in typed or typed.startswith(("./", "../")))
        path = _from_root(posixpath.normpath(posixpath.join(folder, typed)) if is_relative else typed)
        if _is_file(path) and (link or tick or "/" in path):
            counts[path] += 1
            linked |= {path} if link and path.lower().endswith(DOCUMENTS) else set()
    # Links to other documents make no map of the code. Names with no folder count by suffix, as most are not files.
    kinds = {path: "/" if "/" in path else path.rpartition(".")[2] for path in counts if path not in linked}
    if max(Counter(kinds.values()).values(), default=0) > _MAX_PATHS or len(linked) > _MAX_PATHS:
        counts = _dwelt_on(counts) if len(kinds) > _MAX_PATHS else Counter({path: counts[path] for path in kinds})
    total = sum(counts.values()) + 1
    return {path: count / total for path, count in counts.items()}


def _dwelt_on(counts: Counter[str]) -> Counter[str]:
    """The few that stand out from the rest."""
    ranked = [(path, count) for path, count in counts.most_common() if "/" in path]
    usual = ranked[_MAX_DWELT][1] if ranked[_MAX_DWELT:] else 0
    return Counter({path: count for path, count in ranked[:_MAX_DWELT] if count >= _DWELT_MENTIONS and count > usual})


def _from_root(path: str) -> str:
    path = with_slashes(path)
    while path.startswith(("./", "../", "/")):
        path = path.partition("/")[2]
    return path


def _is_file(path: str) -> bool:
    stem, _, suffix = path.rpartition("/")[2].rpartition(".")
    return bool(stem) and suffix[:1].isalpha() and suffix.isalnum()
