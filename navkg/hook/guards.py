"""The hook before a shell command. Nearly all match no guard, and pay only for a look at the list of them."""

import os
from collections.abc import Callable, Iterator
from itertools import pairwise

from navkg.base.errors import NavkgError
from navkg.hook.guard_list import candidates
from navkg.hook.hosts import Call, command_of
from navkg.project import Project, roots_above
from navkg.project.budget import Budget
from navkg.shell import FOLDER_KEYS

_TO_A_FOLDER = ("cd", "pushd", "-C", "Set-Location")
_MOST_FOLDERS = 10


def refusal(call: Call, root: str | None, budget: Budget, warn: Callable[[str], None]) -> str:
    """Why the command must not run, or ""."""
    if not (call.is_shell and (line := command_of(call.arguments))):
        return ""
    for each in roots_above(root)[:1] if root else dict.fromkeys(_roots(call, line)):
        project = Project(each, warn=warn, budget=budget)
        try:
            if _may_match(project, call, line) and project.config.enabled:
                from navkg.hook.refusals import reason

                if said := reason(project, call, line):
                    return said
        except (NavkgError, OSError) as error:  # one project's fault turns off no other's guards
            warn(str(error))
    return ""


def _may_match(project: Project, call: Call, line: str) -> bool:
    if not (patterns := candidates(project, line)):
        return patterns is None
    from navkg.rules.commands import matches

    return any(matches(pattern, line, powershell=call.is_powershell) for pattern in patterns)


def _roots(call: Call, line: str) -> Iterator[str]:
    """The projects around the agent, and around the folders that the command goes to."""
    start, words = call.folders[0], line.translate(dict.fromkeys(b";&()\"'", " ")).split()
    yield from roots_above(start) or roots_above(os.environ.get("CLAUDE_PROJECT_DIR") or start)
    named = [folder for key in FOLDER_KEYS if isinstance(folder := call.arguments.get(key), str)]
    named += [word for before, word in pairwise(words) if before in _TO_A_FOLDER]
    for folder in (os.path.join(start, os.path.expanduser(name)) for name in named[:_MOST_FOLDERS]):
        yield from roots_above(folder) if os.path.isdir(folder) else ()
