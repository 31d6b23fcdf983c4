"""What a shell command is for, as far as its words show. It is split at spaces, and never run."""

_LOOKS = (
    "cat", "ls", "grep", "rg", "find", "head", "tail", "sed", "awk", "nl", "wc", "echo", "printf", "pwd", "cd", "pushd",
    "which", "type", "test", "[", "diff", "stat", "file", "tree", "less", "sleep", "true", "jq", "sort", "navkg",
    "get-content", "get-childitem", "git status", "git diff", "git log", "git grep", "git branch", "git blame",
)  # fmt: skip
_WRAPPERS = (
    "sudo", "env", "time", "timeout", "npx", "bunx", "uvx", "uv", "poetry", "pipenv", "bundle", "run", "exec", "python",
    "python3",
)  # fmt: skip
_WITH_VERBS = (
    "git", "gh", "go", "cargo", "npm", "pnpm", "yarn", "bun", "make", "just", "mise", "docker", "kubectl", "dotnet",
    "mvn", "gradle", "pip",
)  # fmt: skip
_TEST_WORDS = ("test", "spec", "jest", "mocha", "tox", "nox", "phpunit")
_CHARACTERS = 2_000


def program(command: str) -> str:
    """The last that does more than look, with its verb where it has verbs: `pytest`, `npm test`, `git push`."""
    return next((name for name in reversed(_programs(command)) if name not in _LOOKS), "")


def is_look(command: str) -> bool:
    return not program(command) and bool(command.strip())


def is_test(command: str) -> bool:
    return any(word in program(command) for word in _TEST_WORDS)


def is_retry(failed: str, later: str) -> bool:
    """Whether the `later` command does what the `failed` one was for."""
    before, now = set(_words(failed)), set(_words(later))
    share = len(before & now) / max(1, len(before))
    return not is_look(later) and (share >= 0.6 or program(failed) in _programs(later))


def _words(command: str) -> list[str]:
    stages = (stage for stage in _stages(command) if _program(stage) not in _LOOKS)
    return [word for stage in stages for word in stage if word not in (*_WRAPPERS, *_WITH_VERBS)]


def _programs(command: str) -> list[str]:
    return [name for stage in _stages(command) if (name := _program(stage))]


def _stages(command: str) -> list[list[str]]:
    """Of each pipeline the first command only, and nothing of a quoted script or a here-document."""
    text = command[:_CHARACTERS].partition("<<")[0].replace("\\\n", " ")
    for quote in "\"'":
        text = " ".join(text.split(quote)[::2])
    for separator in ("&&", "||", ";"):
        text = text.replace(separator, "\n")
    lines = (line.partition("|")[0].lower().split() for line in text.split("\n"))
    return [[word for word in words if ">" not in word] for words in lines if words and words[0][0] != "#"]


def _program(words: list[str]) -> str:
    plain = [word.rpartition("/")[2] for word in words if "=" not in word and word[0] not in "-0123456789"]
    first, *rest = [word for word in plain if word and word not in _WRAPPERS] or plain[:1] or [""]
    return f"{first} {rest[0]}" if first in _WITH_VERBS and rest else first
