"""The files that a lesson names by their path."""

import re

from navkg.text import with_slashes

_MAX_PATHS = 12  # a note that names more is a map of the project, and about none of them
_CHARACTERS_READ = 50_000
# Something/like.this anywhere, or like.this in a code span. It starts only where a run of such characters does.
_PATH = r"(?<![\w@.:/\\\[\]-])(`?)([\w@.\[\]/\\-]{3,200}+)"


def named_paths(text: str) -> set[str]:
    """As written, less a leading `./` or `../`. Whether they exist is not looked at."""
    if "/" not in text and "`" not in text:
        return set()
    words = (word for word in text[:_CHARACTERS_READ].split() if "." in word[1:-1] and "://" not in word)
    found = set()
    for tick, name in re.findall(_PATH, " ".join(words)):
        path = with_slashes(name).rstrip(".").removeprefix("[")
        while path.startswith(("./", "../", "/")):
            path = path.partition("/")[2]
        stem, _, suffix = path.rpartition("/")[2].rstrip("]").rpartition(".")
        if stem and suffix[:1].isalpha() and suffix.isalnum() and (tick or "/" in path):
            found.add(path.rstrip("]"))
    with_folder = {path for path in found if "/" in path}
    return found if len(with_folder) <= _MAX_PATHS else set()
