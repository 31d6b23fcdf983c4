"""The patterns of a project's guards, kept so that a command that matches none needs no index.

The list can only let a command through: a refusal rests on the notes as they are now.
"""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress

from navkg.project import Project

_NAME = "guards-1.json"
_ESCAPES = dict.fromkeys(b"\\`")
_SIGNS = dict.fromkeys(b"\t\n\r!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~", " ")


def candidates(project: Project, line: str) -> list[str] | None:
    """The patterns that the line may match. None if the list is missing or out of date."""
    unquoted = line.replace("\\\n", "").replace('"', "").replace("'", "")
    # A backslash or a backtick may be an escape within a word, or stand between two.
    letters = _spaced(f" {unquoted} {unquoted.translate(_ESCAPES)} ")
    if (needles := stored(project)) is None:
        return None
    return [pattern for pattern, texts in needles.items() if all(text in letters for text in texts)]


def stored(project: Project) -> dict[str, list[str]] | None:
    """The texts that each pattern needs. None if the list is missing or out of date."""
    with suppress(OSError, ValueError, TypeError, AttributeError), open(_path(project), "rb") as file:
        stamps, needles = json.loads(file.read())
        if all(_stamp(path) == known for path, known in stamps.items()):
            return {pattern: [*map(str, texts)] for pattern, texts in needles.items()}
    return None


def save(project: Project, words: Mapping[str, list[str]], watched: Iterable[str], read_ns: int) -> None:
    """`words` are those that each pattern needs. The list holds until one of the `watched` paths changes.

    `read_ns` is when the reading of the notes began.
    """
    from navkg.base.files import replace_file
    from navkg.index.database import UNSETTLED, settled_stamp

    needles = {
        pattern: [_spaced(piece) for word in needed for piece in f" {word} ".split("*")]
        for pattern, needed in words.items()
    }
    stamps: dict[str, list[int] | None] = {}
    for path in watched:
        stamps[path] = _stamp(path)
        with suppress(OSError):
            if settled_stamp(os.stat(path), since_ns=read_ns) == UNSETTLED:
                stamps[path] = None
    with suppress(OSError):
        replace_file(_path(project), json.dumps([stamps, needles]).encode(), mode=0o600)


def _spaced(text: str) -> str:
    """So that `rm` is found in `/bin/rm`, and not in `format`."""
    return text.lower().translate(_SIGNS)


def _path(project: Project) -> str:
    """Outside the repository, since the list quotes personal notes."""
    for folder in project.user_state_folders():
        return os.path.join(folder, _NAME)
    raise FileNotFoundError(_NAME)


def _stamp(path: str) -> list[int]:
    try:
        info = os.stat(path)
    except OSError:
        return []
    return [info.st_mtime_ns, info.st_ctime_ns, info.st_size]
