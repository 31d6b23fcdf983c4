"""Globs from the project root: `*`, `?`, `**`, `[abc]` and `{a,b}`. Hooks match them, so this imports nothing heavy."""

import re

_PART = r"\*\*/|\*\*|\*|\?|\[!?[^\]/\\\[]+\]|\{[^{}]*,[^{}]*\}|."
_WILDCARDS = {"**/": "(?:[^/]+/)*", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_MAX_STARS = 8  # matching backtracks, and a repository's globs are untrusted


def is_glob(pattern: str) -> bool:
    return any(character in pattern for character in "*?[{")


def fixed_folder(pattern: str) -> str:
    """The folder that holds every match."""
    return re.split(r"[*?\[{]", pattern, maxsplit=1)[0].rpartition("/")[0]


def matches(pattern: str, path: str) -> bool:
    """Whether `path` is `pattern`, matches it, or lies in a folder that does."""
    pattern = pattern.removeprefix("./").strip("/")
    if pattern in ("", ".") or f"{path}/".startswith(f"{pattern}/"):
        return True
    if not is_glob(pattern) or pattern.replace("**", "*").count("*") > _MAX_STARS:
        return False
    try:
        return re.fullmatch(f"{_translate(pattern)}(?:/.*)?", path) is not None
    except re.error:  # a range such as [z-a]
        return False


def _translate(pattern: str) -> str:
    return "".join(map(_translate_part, re.findall(_PART, pattern)))


def _translate_part(part: str) -> str:
    if part in _WILDCARDS:
        return _WILDCARDS[part]
    if len(part) == 1:
        return re.escape(part)
    if part[0] == "{":
        return f"(?:{'|'.join(map(_translate, part[1:-1].split(',')))})"
    return part.replace("[!", "[^", 1)
