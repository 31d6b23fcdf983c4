"""Whether a command failed although a pipe, `|| true` or a later command hid its exit code."""

from navkg.failures.verdict import has_error, has_red_tests, is_error, lines_of
from navkg.shell.commands import Command, simple_commands
from navkg.shell.programs import PRINTERS, SEARCHERS
from navkg.shell.purpose import name_of, workers
from navkg.shell.wrappers import SHELLS

_REPORTERS = ("gh", "glab", "git cat-file", "git reflog", "git ls-tree", "git tag", "go doc", "man")
_LOGS = ("logs", "--log", "--log-failed", "journalctl", "dmesg")
_QUOTERS = (*PRINTERS, *SEARCHERS, "jq", "navkg", "git log", "git show", "git diff", "git grep", "git blame")


def has_failed(line: str, output: str, *, has_exit_code: bool) -> bool:
    """With no exit code from the host, that of every command is hidden."""
    commands = simple_commands(line)
    suspects = [command for command in commands if command.hidden or not has_exit_code]
    if not suspects or not (lines := lines_of(output, line)):
        return False
    if any(_is_complaint(each, suspects) for each in lines) or lines[0].startswith(
        "(eval):"
    ):  # zsh's name for the line
        return True
    working = [command for command in workers(line) if command in suspects and not _shows_logs(command)]
    if not working:
        is_its_own = any(command.program == "git" for command in suspects) or any(map(_is_usage, lines[1:4]))
        return lines[0].startswith(("fatal: ", "error: ")) and is_its_own
    if all(map(_reports, working)):  # which says at once what is wrong, or else shows what others wrote
        is_short = len(lines) < 4 or any(map(_is_usage, lines[:4]))
        return is_short and is_error(lines[0]) and "\t" not in lines[0]
    if _quotes(commands):
        return not _quotes(commands[: commands.index(working[0])]) and (is_error(lines[0]) or has_red_tests(lines[:20]))
    return has_red_tests(lines) or has_error(lines)


def _is_usage(line: str) -> bool:
    return line.lower().startswith("usage:")


def _is_complaint(line: str, commands: list[Command]) -> bool:
    """Whether one of these programs says it, or the shell says it of one: `bash: rg: command not found`."""
    speaker, colon, rest = line.partition(":")
    speaker = speaker.rpartition("/")[2].lstrip("-")
    if speaker in (*SHELLS, "(eval)"):
        return any(word in rest.replace(":", " ").split() for each in commands for word in each.words) and is_error(
            line
        )
    return bool(colon) and any(speaker == command.program for command in commands) and is_error(rest)


def _shows_logs(command: Command) -> bool:
    return any(word in _LOGS for word in command.words)


def _reports(command: Command) -> bool:
    return command.program in _REPORTERS or name_of(command) in _REPORTERS or "--help" in command.words


def _quotes(commands: tuple[Command, ...]) -> bool:
    """Whether a part of the output is a file, a log or history, other than what these commands have just written."""
    written = {word for each in commands for _, word in each.redirections} | {
        word for each in commands if each.program == "tee" for word in each.words[1:]
    }
    return any(
        (name_of(command) in _QUOTERS or _shows_logs(command))
        and not (at and commands[at - 1].is_piped)
        and not (command.captured or command.stdin or "-i" in command.words[:2] or written.intersection(command.words))
        and not (command.is_piped and commands[at + 1 :] and name_of(commands[at + 1]) not in _QUOTERS)
        for at, command in enumerate(commands)
    )
