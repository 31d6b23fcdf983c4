"""A command's result as hosts word it, in a hook's payload and in a transcript alike. It imports next to nothing."""

from navkg.failures.signs import may_show_trouble
from navkg.shell.programs import without_messages

_HIDING = ("|", ";", "\n", "$(", "`", "& ", "! ")


def from_gemini(text: str) -> tuple[str, int]:
    """It reports in labelled lines after the output, and names an exit code or a signal only on failure."""
    lines = text.removeprefix("<untrusted_context>\n").partition("\n</untrusted_context>")[0].split("\n")
    labels = ("Exit Code: ", "Signal: ", "Background PIDs: ", "Process Group PGID: ")
    failed = False
    for label in reversed(labels):
        if lines and lines[-1].startswith(label):
            value = lines.pop().removeprefix(label)
            failed |= label in labels[:2] and value not in ("0", "(none)")
    return "\n".join(lines).removeprefix("Output: "), failed


def from_copilot(text: str) -> tuple[str, int] | None:
    """None for a command that has not ended."""
    rest, _, last = text.rstrip().rpartition("\n")
    return (rest, int(not last.endswith(" 0>"))) if last.startswith("<") and " with exit code " in last else None


def failed_unseen(command: str, output: str, *, has_exit_code: bool) -> bool:
    operators = without_messages(command).replace("&&", "")
    if (has_exit_code and not any(sign in operators for sign in _HIDING)) or not may_show_trouble(output):
        return False
    from navkg.failures.hidden import has_failed

    return has_failed(command, output, has_exit_code=has_exit_code)
