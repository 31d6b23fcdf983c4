"""Which projects a tool call is for, by their roots."""

import os
from collections.abc import Callable, Sequence
from typing import Any

from navkg.base.errors import InvalidInputError
from navkg.base.paths import is_inside
from navkg.project import roots_above
from navkg.project.children import roots_below

_PATHS = ("files", "anchors", "add_anchors")
_IDS = ("id", "proposal", "accept", "task")
_SEARCHES = ("recall", "query", "code")

Call = tuple[str, dict[str, Any]]  # a root, and the arguments as that project takes them


class Projects:
    """`own` has the project that the server was given or started in. Without one, the client's folders decide."""

    def __init__(self, start: str, *, is_given: bool) -> None:
        self._start, self._is_given = start, is_given
        self._reached: dict[str, None] = {}  # through a file, so that the ids from there can be opened

    @property
    def own(self) -> list[str]:
        return roots_above(self._start)[:1]

    @property
    def needs_folders(self) -> bool:
        return not (self._is_given or self.own)

    def calls(
        self, tool: str, arguments: dict[str, Any], folders: Sequence[str], has: Callable[[str, str], bool]
    ) -> list[Call]:
        """A search asks every project that it may concern, and anything else exactly one. `has(root, id)` finds it."""
        own, folders = self.own, [*filter(os.path.isdir, folders)] or [self._start]
        around = [root for folder in folders for root in roots_above(folder) or roots_below(folder)]
        if not (around := list(dict.fromkeys(around))):
            return [(folders[0], arguments)]
        starts = own or [*folders, *around]
        paths = {path: _located(path, starts) for key in _PATHS for path in arguments.get(key) or ()}
        known = [*around, *self._reached]
        roots = [root for path in paths.values() for root in roots_above(path) if _is_within(root, around)]
        if tool in _SEARCHES and not arguments.get("task"):
            roots = list(dict.fromkeys([*own, *roots] if roots else around))
            roots = roots[:1] if arguments.get("hub") or (own and tool == "code") else roots
            self._reached.update(dict.fromkeys(roots))
        else:
            roots = _holding(arguments, list(dict.fromkeys(known)), has) or own or roots[:1] or around
            if len(roots := own if own and own[0] in roots else roots) > 1 and arguments.get("personal") != "global":
                advice = "put the folder of one in anchors" if tool == "capture" else "use `navkg --root` for one"
                raise InvalidInputError(f"this could be for any of {', '.join(roots)}; {advice}")
            roots = roots[:1]
        if roots == own:
            return [(own[0], arguments)]
        return [(root, _for(root, arguments, paths, drop_others=len(roots) > 1)) for root in roots]


def _holding(arguments: dict[str, Any], roots: list[str], has: Callable[[str, str], bool]) -> list[str]:
    """Those that have the note which a call names."""
    named = next((arguments[key] for key in _IDS if arguments.get(key)), None)
    if named is None or len(roots) == 1:
        return []
    found = [root for root in roots if has(root, named if isinstance(named, str) else next(iter(named)))]
    return found or (roots[:1] if "id" in arguments else [])  # which then says that there is no such note


def _is_within(root: str, roots: Sequence[str]) -> bool:
    """Not in a linked worktree or any other place that the server wasn't started for."""
    return any(each in roots for each in roots_above(root))


def _located(typed: str, starts: Sequence[str]) -> str:
    """The absolute path, from the first start that has it or else its first folder."""
    path = typed.partition("::")[0].replace("\0", "").removeprefix("!")
    having = (
        start for part in (path, path.partition("/")[0]) for start in starts if os.path.lexists(f"{start}/{part}")
    )
    return os.path.realpath(os.path.join(next(having, starts[0]), path))


def _for(root: str, arguments: dict[str, Any], paths: dict[str, str], *, drop_others: bool) -> dict[str, Any]:
    """With paths from `root`. Among anchors, the root itself only picks the project."""

    def from_root(key: str) -> list[str]:
        kept = []
        for typed in arguments[key]:
            if not is_inside(root, paths[typed]):
                kept += [] if drop_others else [typed]
            elif paths[typed] != root or key != "anchors":
                path = "!" * typed.startswith("!") + os.path.relpath(paths[typed], root)
                kept.append(path + "".join(typed.partition("::")[1:]))
        return kept

    return arguments | {key: from_root(key) or None for key in _PATHS if arguments.get(key)}
