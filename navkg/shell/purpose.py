"""What a command line is for, as far as its words show."""

from itertools import pairwise

from navkg.shell.commands import Command, simple_commands

_LOOKS = frozenset((
    "cat", "ls", "grep", "egrep", "rg", "ag", "find", "fd", "head", "tail", "sed", "awk", "nl", "wc", "echo", "printf",
    "pwd", "cd", "pushd", "popd", "which", "type", "test", "[", "diff", "stat", "file", "tree", "less", "more", "bat",
    "sleep", "true", ":", "jq", "yq", "sort", "uniq", "cut", "tr", "tee", "xxd", "strings", "export", "set", "exit",
    "read", "basename", "dirname", "date", "navkg", "get-content", "get-childitem", "select-string", "select-object",
    "set-location", "git status", "git diff", "git log", "git grep", "git branch", "git blame", "git show", "",
))  # fmt: skip
WITH_VERBS = (
    "git", "gh", "go", "cargo", "npm", "pnpm", "yarn", "bun", "make", "just", "mise", "docker", "kubectl", "dotnet",
    "mvn", "gradle", "pip",
)  # fmt: skip
_INTERPRETERS = ("python", "python3", "node", "bash", "sh", "ruby")
_VALUED = ("-C", "-c", "--filter", "--prefix", "--dir", "--cwd", "-f", "-n", "-R")
_TEST_WORDS = ("test", "spec", "jest", "mocha", "tox", "nox", "phpunit")
# A commit is among them for its hooks.
_STYLE_WORDS = ("lint", "fmt", "format", "ruff", "flake8", "black", "prettier", "biome", "clippy", "rubocop", "commit")


def name_of(command: Command) -> str:
    """Its program, with the verb where it has verbs, or the script that it interprets: `pytest`, `git push`."""
    name, words = command.program.lower(), command.words
    plain = (
        word.lower().rpartition("/")[2]
        for before, word in pairwise(words)
        if word[:1] not in "-0123456789" and "=" not in word and not word.quoted and before not in _VALUED
    )
    operand = next((word for word in plain if word not in ("run", "exec")), "")
    if name in _INTERPRETERS:
        return operand or name
    return f"{name} {operand}".strip() if name in WITH_VERBS else name


def workers(line: str) -> list[Command]:
    """Those of its commands that do more than look, or filter what another prints."""
    commands = [command for command in simple_commands(line) if not command.captured]
    return [
        command
        for before, command in zip([None, *commands], commands, strict=False)
        if name_of(command) not in _LOOKS and not (before and before.is_piped and name_of(before) not in _LOOKS)
    ]


def program(line: str) -> str:
    """The name of the last that does more than look."""
    return next(map(name_of, reversed(workers(line))), "")


def is_look(line: str) -> bool:
    return not workers(line) and bool(line.strip())


def is_test(line: str) -> bool:
    return runs_tests(program(line))


def runs_tests(name: str) -> bool:
    return any(word in name for word in _TEST_WORDS)


def checks_style(name: str) -> bool:
    return any(word in name for word in _STYLE_WORDS)


def only_looks(command: Command) -> bool:
    return name_of(command) in _LOOKS


def is_retry(failed: str, later: str) -> bool:
    """Whether the `later` line does what the `failed` one was for."""
    before, now = _words(failed), _words(later)
    share = len(before & now) / max(1, len(before))
    return not is_look(later) and (share >= 0.6 or program(failed) in map(name_of, workers(later)))


def _words(line: str) -> set[str]:
    words = {word.lower() for command in workers(line) for word in command.words if not word.quoted}
    return words - {*WITH_VERBS, *_INTERPRETERS, "run", "exec", "…"}
