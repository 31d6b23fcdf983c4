"""From a hook's command line and payload to its project, its handler and its reply."""

import os
import sys
import time
from typing import TYPE_CHECKING

from navkg.base.errors import InvalidInputError, NavkgError, retried
from navkg.hook.hosts import HOST_NAMES, Call, read_payload

# Everything else is imported on use: most tool calls need no answer, and pay only for finding that out.
if TYPE_CHECKING:
    from navkg.project import Project
    from navkg.project.budget import Budget

HOOKS = ("session-start", "prompt", "file", "shell", "compact", "pre-commit")
# Both count from the hook's start. The first leaves time, within 2 seconds, to start Python and to save what was
# indexed. A host ends a hook after 10.
_INDEXING_SECONDS, _CODE_SECONDS = 1.3, 4.0


def run(arguments: list[str]) -> int:
    try:
        return _dispatch(arguments)
    except NavkgError as error:
        _warn(str(error))
    except Exception as error:  # noqa: BLE001 - the outer edge: a bug must not cost the user their prompt or commit
        _warn(f"{type(error).__name__}: {error}")
    return 0


def _dispatch(arguments: list[str]) -> int:
    started = time.monotonic()
    hook, options = _parse(arguments)
    root = options.get("--root")
    if hook == "pre-commit":
        return _pre_commit(root or ".")
    call = Call(hook, options.get("--host"), read_payload())
    if call.is_heard and (context := _context(call, root, started)):
        print(call.reply(context), flush=True)
    return 0


def _parse(arguments: list[str]) -> tuple[str, dict[str, str]]:
    words = [part for word in arguments for part in (word.split("=", 1) if word[:2] == "--" else [word])]
    words = [word for word in words if word != "--json"]
    options: dict[str, str] = {}
    for name in ("--root", "--host"):
        if name in words[:-1]:
            at = words.index(name)
            options[name], words = words[at + 1], words[:at] + words[at + 2 :]
    if len(words) != 1 or words[0] not in HOOKS:
        raise InvalidInputError(f"expected one of {', '.join(HOOKS)}, not {' '.join(words)!r}")
    if options.get("--host", HOST_NAMES[0]) not in HOST_NAMES:
        raise InvalidInputError(f"--host must be one of {', '.join(HOST_NAMES)}, not {options['--host']!r}")
    return words[0], options


@retried
def _context(call: Call, root: str | None, started: float) -> str:
    folders, files, ran = call.folders, [], None
    if call.hook == "shell":
        from navkg.hook.failures import ran_command

        if not (ran := ran_command(call)):
            return ""
    if call.hook == "file":
        from navkg.hook.touched import touched_files

        if not (files := touched_files(call)):
            return ""
        folders = [os.path.dirname(files[0].path), *folders]  # the file may be in another worktree than the session
    if not (project := _project([root] if root else folders, _budget(started))):
        return ""
    if ran and not ran[2]:
        from navkg.hook.noticing import Noticing

        return Noticing(project, call).success(*ran[:2])
    from navkg.hook.handlers import HookHandlers

    handler = HookHandlers(project, call)
    if ran:
        return handler.shell(*ran[:2])
    if call.hook != "file":
        handlers = {"session-start": handler.session_start, "prompt": handler.prompt, "compact": handler.compact}
        return handlers[call.hook]()
    inside = [file.replace(path=project.stored(file.path)) for file in files if project.contains(file.path)]
    return handler.file(inside) if inside else ""


def _budget(started: float) -> "Budget":
    from navkg.project.budget import Budget, Share

    return Budget(indexing=Share(ends=started + _INDEXING_SECONDS), code=Share(ends=started + _CODE_SECONDS))


def _project(folders: list[str], budget: "Budget") -> "Project | None":
    """The first that has a knowledge base, unless it is switched off."""
    from navkg.project import Project, find_root

    projects = (Project(find_root(folder), warn=_warn, budget=budget) for folder in folders)
    project = next((project for project in projects if project.exists()), None)
    return project if project and project.config.enabled else None


@retried
def _pre_commit(folder: str) -> int:
    from contextlib import suppress

    from navkg.base.escaping import for_terminal
    from navkg.project import Project, find_root
    from navkg.render.upkeep import staged
    from navkg.upkeep.precommit import check_staged

    project = Project(find_root(folder), warn=_warn)
    with suppress(NavkgError, OSError):  # broken settings don't switch the check off
        if not (project.exists() and project.config.enabled):
            return 0
    check = check_staged(project)
    if report := staged(check):
        print(for_terminal(report), file=sys.stderr)
    return 1 if check.blocking else 0


def _warn(message: str) -> None:
    from navkg.base.escaping import for_terminal

    print(for_terminal(f"navkg hook: {message}"), file=sys.stderr)
