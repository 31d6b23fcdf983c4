"""The programs that show or write files, and a look for them that is cheap enough to take after every command."""

PRINTERS = ("cat", "sed", "head", "tail", "nl", "less", "more", "bat", "awk", "tac", "get-content", "gc")
SEARCHERS = ("grep", "egrep", "fgrep", "rg", "ag", "ack", "select-string")
WRITERS = ("tee", "set-content", "add-content", "out-file")
EDITORS = ("sed", "gsed", "perl", "awk", "gawk", "ruby", "yq")  # when told to work in place
COPIERS = ("cp", "mv")
PATCHERS = ("patch",)
WITH_LONG_OPTIONS = ("go", "find", "java", "terraform", "openssl", "ffmpeg", "xcodebuild", "pwsh", "powershell")
INTERPRETERS = ("python", "node", "ruby", "perl", "bun", "deno", "php", "tsx", "bash", "sh")
SCRIPTS = (".py", ".sh", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php")
_NAMES = frozenset((*PRINTERS, *SEARCHERS, *WRITERS, *EDITORS, *COPIERS, *PATCHERS, "apply", "apply_patch"))
_NO_FILE = ("2>&1", ">&2", ">/dev/null", "> /dev/null")
_SPACED = str.maketrans("|;&()`'\"\n", "         ")


def without_messages(line: str) -> str:
    """Without each `$(cat <<END … END\\n)`, which is text for a commit or the like."""
    first, *others = line.split("$(cat <<")
    return first + "".join(
        after if closed else text for text, closed, after in (each.partition("\n)") for each in others)
    )


def may_use_files(line: str) -> bool:
    """False only if no file is shown or written. A filter such as `| tail -20` names none."""
    line = without_messages(line)
    for harmless in _NO_FILE:
        line = line.replace(harmless, " ")
    first, *piped = line.lower().split("|")
    words = first.translate(_SPACED).split()
    for stage in piped:
        name, *rest = stage.translate(_SPACED).split() or [""]
        is_filter = name in ("head", "tail", "grep") and not any(sign in stage for sign in "./;&\n")
        words += [] if is_filter else [name, *rest]
    names = {word.rpartition("/")[2].rstrip("0123456789.") for word in words}
    runs_script = not names.isdisjoint(INTERPRETERS) and ("-c" in words or "-e" in words or "<<" in line)
    runs_file = any(word.endswith(SCRIPTS) for word in words) and ("./" in line or not names.isdisjoint(INTERPRETERS))
    return ">" in line or runs_script or runs_file or not names.isdisjoint(_NAMES)
