"""A look at an output that is cheap enough to take after every command."""

_ENDS = 20_000
_TROUBLE = (
    "error", "err!", "fail", "fatal", "exception", "traceback", "panic", "abort", "fault", "killed", "denied",
    "refused", "rejected", "invalid", "unknown", "undefined", "unexpected", "missing", "conflict", "locked", "exceeded",
    "timed out", "unable to", "no such", "no module", "no matches", "no space", "out of memory",
    "unrecognized", "violates", "too many", "exit status", "exit code", "err_", "illegal", "mismatch", ".go:", " not ",
    "cannot", "bad ", "required", "✗", "n't ", "already", "***",
)  # fmt: skip


def may_show_trouble(output: str) -> bool:
    lowered = (output if len(output) <= 2 * _ENDS else f"{output[:_ENDS]}\n{output[-_ENDS:]}").lower()
    for harmless in ("default", " 0 fail", " 0 error"):
        lowered = lowered.replace(harmless, "")
    return any(word in lowered for word in _TROUBLE)
