"""From a hook's command line and payload to its project, its handler and its reply."""

import sys
import time

from navkg.base.errors import InvalidInputError, NavkgError, retried
from navkg.base.hints import TYPE_CHECKING
from navkg.hook.hosts import HOST_NAMES, Call, read_payload

# Everything else is imported on use: most tool calls need no answer, and pay only for finding that out.
if TYPE_CHECKING:
    from navkg.hook.access import Access
    from navkg.project import Project
    from navkg.project.budget import Budget

HOOKS = ("session-start", "prompt", "file", "command", "shell", "stop", "compact", "pre-commit")
# Both count from the hook's start. The first leaves time, within 2 seconds, to start Python and to save what was
# indexed. A host ends a hook after 10.
_INDEXING_SECONDS, _CODE_SECONDS = 1.3, 4.0


def run(arguments: list[str]) -> int:
    try:
        return _dispatch(arguments)
    except NavkgError as error:
        _warn(str(error))
    except Exception as error:  # noqa: BLE001 - the outer edge: a bug must not cost the user their prompt
        _warn(f"{type(error).__name__}: {error}")
    if "pre-commit" not in arguments:
        return 0
    _warn("this commit could not be checked; mend that, or commit with --no-verify")
    return 1


def _dispatch(arguments: list[str]) -> int:
    started = time.monotonic()
    hook, options = _parse(arguments)
    root = options.get("--root")
    if hook == "pre-commit":
        return _pre_commit(root or ".")
    call = Call(hook, options.get("--host"), read_payload())
    if hook == "command":
        from navkg.hook.guards import refusal

        if reason := refusal(call, root, _budget(started), _warn):
            print(call.refusal(reason), flush=True)
        return 0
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


def _context(call: Call, root: str | None, started: float) -> str:
    files, ran = [], None
    if call.hook == "shell":
        from navkg.hook.failures import ran_command

        if not (ran := ran_command(call)):
            return ""
    if call.hook in ("file", "shell"):
        from navkg.hook.touched import touched_files

        if not ((files := touched_files(call)) or ran):
            return ""
    from navkg.hook.projects import Projects
    from navkg.project import Project

    projects, budget, cap, said = Projects(call, root), _budget(started), call.cap, ""
    only_own = bool(ran and not ran[2]) or call.hook == "stop"
    usual = [] if call.hook == "file" else projects.own if only_own else projects.of_conversation()
    for each in dict.fromkeys([*usual, *projects.of_files(files)] if files else usual):
        label = projects.label(each)
        call.cap = cap - len(f"{said}{label}".encode(errors="replace"))
        project = Project(each, warn=_warn, budget=budget)
        project.is_elsewhere = each not in projects.own
        try:
            text = _answer(project, call, files, ran, is_other=project.is_elsewhere, comes_late=bool(said))
        except (NavkgError, OSError) as error:  # one project's fault costs no other its say
            _warn(f"{each}: {error}" if label else str(error))
            continue
        said += f"{label}{text}\n" if text else ""
    return said.removesuffix("\n")


@retried
def _answer(
    project: "Project",
    call: Call,
    files: "list[Access]",
    ran: tuple[str, str, bool] | None,
    *,
    is_other: bool,
    comes_late: bool,
) -> str:
    if not (project.exists() and project.config.enabled):
        return ""
    inside = [file.replace(path=project.stored(file.path)) for file in files if project.contains(file.path)]
    if ran and not (ran[2] or inside):
        from navkg.hook.noticing import Noticing

        return "" if is_other else Noticing(project, call).success(ran[0])
    if call.hook == "stop":
        from navkg.hook.remembering import Remembering

        Remembering(project, call).stop()
        return ""
    if call.hook != "compact":  # which reads no note
        from navkg.hook.ahead import start_ahead

        start_ahead(project, call, [file.path for file in inside if file.edited])
    from navkg.hook.handlers import HookHandlers

    handler = HookHandlers(project, call, is_other=is_other, comes_late=comes_late)
    if ran:
        return handler.shell(*ran, inside)
    if call.hook != "file":
        handlers = {"session-start": handler.session_start, "prompt": handler.prompt, "compact": handler.compact}
        return handlers[call.hook]()
    return handler.file(inside) if inside else ""


def _budget(started: float) -> "Budget":
    from navkg.project.budget import Budget, Share

    return Budget(indexing=Share(ends=started + _INDEXING_SECONDS), code=Share(ends=started + _CODE_SECONDS))


def _pre_commit(folder: str) -> int:
    from navkg.upkeep.precommit import projects_to_check

    return max(map(_check_commit, projects_to_check(folder)), default=0)


@retried
def _check_commit(root: str) -> int:
    from contextlib import suppress

    from navkg.base.escaping import for_terminal
    from navkg.hook.ahead import in_a_child
    from navkg.project import Project
    from navkg.render.upkeep import staged
    from navkg.upkeep.precommit import check_staged

    project, is_off = Project(root, warn=_warn), False
    project.in_a_child = in_a_child
    with suppress(NavkgError, OSError):  # the check itself reports broken settings
        is_off = not project.config.enabled
    check = check_staged(project, only_secrets=is_off)
    if report := staged(check):
        print(for_terminal(report), file=sys.stderr)
    return 1 if check.blocking else 0


def _warn(message: str) -> None:
    from navkg.base.escaping import for_terminal

    print(for_terminal(f"navkg hook: {message}"), file=sys.stderr)
