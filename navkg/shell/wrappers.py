"""Programs that run another: `sudo`, `timeout 5`, `uv run`, `bash -c`."""

from collections.abc import Sequence

from navkg.shell.tokens import Word

SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish")
POWERSHELLS = ("pwsh", "powershell", "cmd")  # a backslash parts folders in all three
_UV = "--with --from --python -p --project --directory --package --extra --group --env-file --with-requirements"
# Each with its options that take a value.
_WRAPPERS = {
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group", "doas": "-u", "env": "-u -C --unset --chdir",
    "timeout": "-s -k --signal --kill-after", "gtimeout": "-s -k", "time": "-f -o", "nice": "-n", "ionice": "-c -n",
    "nohup": "", "rtk": "", "stdbuf": "-i -o -e", "command": "", "builtin": "", "exec": "-a", "caffeinate": "-t",
    "watch": "-n", "flock": "-w", "xvfb-run": "-s -n", "sshpass": "-p -f -d -P", "cross-env": "", "dotenv": "-e -v",
    "xargs": "-I -n -P -L -d -E -s -a --max-args --max-procs", "npx": "-p --package", "bunx": "-p", "pnpx": "",
    "uvx": _UV, "uv run": _UV, "poetry run": "", "pipenv run": "", "pdm run": "", "pipx run": "--spec",
    "conda run": "-n -p --name", "bundle exec": "", "npm exec": "-w --package", "pnpm exec": "", "pnpm dlx": "",
    "yarn exec": "", "yarn dlx": "-p", "bun x": "", "mise exec": "", "mise x": "", "direnv exec": "",
}  # fmt: skip
_WITH_AN_OPERAND = ("timeout", "gtimeout", "flock", "direnv exec")
_OPTIONS_BEFORE_A_VERB = ("-C", "--dir", "--directory", "--project", "--filter", "-F", "--prefix", "--cwd")


def program_name(word: str) -> str:
    """Without its folder, or Windows' ending."""
    name = word.replace("\\", "/").rpartition("/")[2]
    return name[:-4] if name.lower().endswith((".exe", ".cmd", ".bat")) else name


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.removesuffix("+").isidentifier()


def layers(words: Sequence[Word]) -> list[tuple[Word, ...]]:
    """The command as it was given, and then what is left as each wrapper or row of assignments is taken off."""
    found = [tuple(words)]
    while len(found) < 20 and (inner := _wrapped(found[-1])):
        found.append(inner)
    return found


def _wrapped(words: tuple[Word, ...]) -> tuple[Word, ...]:
    if not words or is_assignment(words[0]):
        return words[next((at for at, word in enumerate(words) if not is_assignment(word)), len(words)) :]
    name, rest = program_name(words[0]), words[1:]
    if name.rstrip("0123456789.") in ("python", "py"):
        rest = _after_options(rest, ("-W", "-X"), until=("-m", "-c"))
        return rest[1:] if rest[:1] == ("-m",) else ()
    if name == "find":
        start = next((at + 1 for at, word in enumerate(rest) if word in ("-exec", "-execdir")), len(rest))
        return rest[start : next((at for at in range(start, len(rest)) if rest[at] in (";", "+")), None)]
    if name not in _WRAPPERS:
        rest = _after_options(rest, _OPTIONS_BEFORE_A_VERB)
        name, rest = f"{name} {rest[0] if rest else ''}", rest[1:]
    if name not in _WRAPPERS or (name == "command" and rest[:1] in (("-v",), ("-V",))):
        return ()
    if name.startswith("mise") and "--" in rest:
        return rest[rest.index("--") + 1 :]
    return _after_options(rest, _WRAPPERS[name].split())[name in _WITH_AN_OPERAND :]


def _after_options(words: tuple[Word, ...], valued: Sequence[str], until: Sequence[str] = ()) -> tuple[Word, ...]:
    at = 0
    while at < len(words) and words[at].startswith("-") and words[at] not in until:
        at += 2 if words[at] in valued else 1
    return words[at:]


def script_of(words: Sequence[Word], given: str | None) -> str | None:
    """The text that a shell is told to run: after `-c`, or `given` on its input."""
    name = program_name(words[0]).lower() if words else ""
    if name == "eval":
        return " ".join(words[1:])
    for at, word in enumerate(words[:-1]):
        if name in POWERSHELLS and word.lower() in ("-command", "-c", "/c"):
            return " ".join(words[at + 1 :])
        if name in SHELLS and word[:1] == "-" and word[1:].isalpha() and "c" in word:
            return next((each for each in words[at + 1 :] if each[:1] != "-"), None)
    return given if name in SHELLS and all(word[:1] == "-" for word in words[1:]) else None
