"""The programs that show or write files, and a look for them that is cheap enough to take after every command."""

PRINTERS = ("cat", "sed", "head", "tail", "nl", "less", "more", "bat", "awk", "tac", "get-content", "gc")
SEARCHERS = ("grep", "egrep", "fgrep", "rg", "ag", "ack", "select-string")
WRITERS = ("tee", "set-content", "add-content", "out-file")
EDITORS = ("sed", "gsed", "perl", "awk", "gawk", "ruby", "yq")  # when told to work in place
COPIERS = ("cp", "mv")
PATCHERS = ("patch",)
INTERPRETERS = ("python", "node", "ruby", "perl", "bun", "deno", "php", "tsx", "bash", "sh")
SCRIPTS = (".py", ".sh", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php")
_NAMES = frozenset((*PRINTERS, *SEARCHERS, *WRITERS, *EDITORS, *COPIERS, *PATCHERS, "apply", "apply_patch"))
_NO_FILE = ("2>&1", ">&2", ">/dev/null", "> /dev/null", "$(cat <<")
_SPACED = str.maketrans("|;&()`'\"\n", "         ")


def may_use_files(line: str) -> bool:
    """False only if no file is shown or written. A filter such as `| tail -20` names none."""
    for harmless in _NO_FILE:
        line = line.replace(harmless, " ")
    first, *piped = line.lower().split("|")
    words = first.translate(_SPACED).split()
    for stage in piped:
        name, *rest = stage.translate(_SPACED).split() or [""]
        is_filter = name in ("head", "tail") and all(word.lstrip("-n+").isdigit() or word == "-n" for word in rest)
        words += [] if is_filter else [name, *rest]
    names = {word.rpartition("/")[2].rstrip("0123456789.") for word in words}
    runs_script = not names.isdisjoint(INTERPRETERS) and ("-c" in words or "-e" in words or "<<" in line)
    runs_file = any(word.endswith(SCRIPTS) for word in words) and ("./" in line or not names.isdisjoint(INTERPRETERS))
    return ">" in line or runs_script or runs_file or not names.isdisjoint(_NAMES)
