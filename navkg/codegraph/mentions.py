"""Which files mention some code, by their text alone. It stands in for the edges of what isn't parsed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from navkg.base.errors import InvalidInputError
from navkg.codegraph.unread import may_define
from navkg.project import Project
from navkg.symbols.grammars import clean

_LARGEST_FILE = 16 * 1024 * 1024
_MOST_DECLARED = 200
_ONLY_WORDS = bytes(byte if byte > 127 or chr(byte).isalnum() or byte == ord("_") else 32 for byte in range(256))
_NAMED_FOR_THEIR_FOLDER = ("index", "init", "mod", "main", "+page", "+layout")
# A type or a module at any depth, a function at the margin as three families write it, and what SQL creates.
_DECLARED = re.compile(
    r"^[ \t]{0,16}(?:[a-z]{2,10} ){0,4}(?:class|object|trait|interface|struct|enum|module|defmodule|defprotocol"
    r"|protocol|mixin|type|newtype|data|record|contract|message|model|package) ([A-Z][\w.:]{1,100})"
    r"|^(?:[a-z]{2,10} ){0,4}\(?(?:def|defn|defun|fn|fun|func|function|proc|sub) ([A-Za-z_][\w-]{2,100})"
    r"|^(?!static)(?:[A-Za-z][\w<>?]{0,60}[ *]{1,3}){1,4}([A-Za-z]\w{2,100})\(|^([a-z]\w{2,100}) :: "
    r"|^(?i:create (?:\w{2,12} ){0,3}(?:table|view|function|procedure|type) (?:if not exists )?)"
    r"""(?:[\w"`]{1,64}\.)?["`\[]?(\w{2,100})""",
    re.M,
)


class Name(NamedTuple):
    """One that `is_common`, such as `form` for `_form.erb`, counts only where it stands as files and modules do."""

    text: str
    is_common: bool = False


class Mention(NamedTuple):
    path: str
    line: int
    of: str


def names_of_file(project: Project, path: str, *, declared: bool) -> list[Name]:
    """What other code may call a file, the surest first. With `declared`, also what it seems to declare."""
    *folders, file_name = path.split("/")
    stem = file_name.lstrip(".").partition(".")[0].strip("_")
    if folders and stem in _NAMED_FOR_THEIR_FOLDER:
        file_name, stem = f"{folders[-1]}/{file_name}", folders[-1]
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+", stem)
    spellings = [stem, "-".join(words).lower()]
    names = [file_name]
    if may_define(path):
        names += _declared(_read(project, path).decode(errors="replace")) if declared else []
        spellings.append("".join(word[0].upper() + word[1:] for word in words))
    stems = (Name(each, each.isalpha() and each.islower()) for each in spellings if len(each) > 1)
    return [*map(Name, names), *sorted(stems, key=lambda name: name.is_common)]


def mentions(
    project: Project, paths: Iterable[str], names: Mapping[Name, str], but: Mapping[str, set[int]] | None = None
) -> list[Mention]:
    """Each of the files that has one of the names, with what that name is `of`. An earlier name goes first.

    `but` has, by path, the lines that don't count.
    """
    by_word: dict[bytes, list[tuple[int, Name]]] = {}
    for rank, name in enumerate(names):
        if words := _words(name.text.encode(errors="replace")):
            by_word.setdefault(max(words, key=len), []).append((rank, name))
    found = []
    for path in paths if by_word else ():
        data = _read(project, path)
        candidates = sorted(pair for word in by_word.keys() & _words(data) for pair in by_word[word])
        text = data.decode(errors="replace") if candidates else ""
        if but and path in but:
            text = "\n".join("" if at in but[path] else line for at, line in enumerate(text.split("\n"), 1))
        for rank, name in candidates:
            if match := _pattern(name).search(text):
                found.append((rank, Mention(path, text.count("\n", 0, match.end()) + 1, names[name])))
                break
    return [mention for _, mention in sorted(found)]


def _read(project: Project, path: str) -> bytes:
    """Nothing of a binary file."""
    try:
        data = clean(project.read(path, _LARGEST_FILE) or b"")
    except (InvalidInputError, OSError):
        return b""
    return b"" if b"\0" in data[:8000] else data


def _words(data: bytes) -> list[bytes]:
    return data.translate(_ONLY_WORDS).split()


def _declared(text: str) -> Iterator[str]:
    for match, _ in zip(_DECLARED.finditer(text), range(_MOST_DECLARED), strict=False):
        name = next(filter(None, match.groups())).rstrip(".:")
        yield from dict.fromkeys((name, re.split(r"[.:]", name)[-1]))


@lru_cache(maxsize=4096)
def _pattern(name: Name) -> re.Pattern[str]:
    word = rf"{re.escape(name.text)}(?!\w)"
    if not name.is_common:
        return re.compile(rf"(?<!\w){word}")
    imported = r"\b(?:import|require|include|use|from|source|render)\b[^\n]{0,80}?\b"
    return re.compile(rf"""["'`/<]{word}|(?<![\w.]){word}[.:/]\w|{imported}{word}""")
