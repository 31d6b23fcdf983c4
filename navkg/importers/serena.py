"""The memories that Serena itself passes over."""

import re

from navkg.base import globs
from navkg.base.errors import InvalidInputError
from navkg.base.yamlfile import read_yaml
from navkg.project import Project

_MEMORIES = ".serena/memories/"


def is_archived(project: Project, path: str) -> bool:
    """Whether `ignored_memory_patterns` has the memory at `path`, which is from the root."""
    base, found, name = path.removesuffix(".md").partition(_MEMORIES)
    if not found or path.startswith(".../"):
        return False
    return any(globs.matches(glob, name) for glob in _ignored(project, f"{base}.serena/project.yml"))


def _ignored(project: Project, settings: str) -> list[str]:
    """As globs: a repository's regular expression could run for hours. One with more than `.*` and `|` is left out."""
    try:
        values = read_yaml(project.text(settings), settings)
    except InvalidInputError:
        return []
    patterns = values.get("ignored_memory_patterns") if isinstance(values, dict) else None
    found = []
    for pattern in patterns if isinstance(patterns, list) else ():
        glob = re.sub(r"\.[*+]", "**", str(pattern).strip("^$")).replace("(?:", "(").replace("\\", "")
        if re.fullmatch(r"[\w./ *(|)-]{1,200}", glob):
            grouped = f"({glob})" if "|" in glob and "(" not in glob else glob
            found.append(grouped.translate(str.maketrans("(|)", "{,}")))
    return found
