"""Whether a folder's .agent is a knowledge base."""

import os
from collections.abc import Sequence

# Other tools keep an .agent folder too. Only navkg and Navigator put these in it.
_MARKS = (
    ".nav-config.json", "knowledge/memories", "knowledge/graph.json", "knowledge/concepts", "DEVELOPMENT-README.md",
    ".context-markers", "sops", "system",
)  # fmt: skip
_OF_OTHER_TOOLS = ("rules", "workflows", "skills")


def has_base(root: str) -> bool:
    if is_marked_base(root) or _holds(root, ("tasks",)):
        return True
    return os.path.isdir(os.path.join(root, ".agent")) and not _holds(root, _OF_OTHER_TOOLS)


def is_marked_base(root: str) -> bool:
    """Whether its .agent can't be another tool's. An empty one was made by hand, to start a base there."""
    try:
        return os.path.isdir(folder := os.path.join(root, ".agent")) and (
            _holds(root, _MARKS) or not os.listdir(folder)
        )
    except OSError:
        return False


def _holds(root: str, names: Sequence[str]) -> bool:
    return any(os.path.lexists(os.path.join(root, ".agent", name)) for name in names)
