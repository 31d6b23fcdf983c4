"""What the user typed, out of what a host calls a prompt."""

# What hosts put into a conversation by themselves, and navkg's own frame.
_TAGS = (
    "navkg-memory", "hook_context", "hook_prompt", "session_context", "environment_context", "current_datetime",
    "system-reminder", "system_reminder", "system_notification", "task-notification", "subagent_notification",
    "turn_aborted", "local-command-caveat", "local-command-stdout", "local-command-stderr", "ide_opened_file",
)  # fmt: skip
_BRACKETS = (("<", ">"), ("&lt;", "&gt;"), ("\uff1c", "\uff1e"))


def typed(prompt: str) -> str:
    """A tag that never closes stays: that is someone writing about it."""
    for tag in _TAGS:
        if tag in prompt:
            for left, right in _BRACKETS:
                prompt = _without(prompt, left, tag, right)
    return prompt.strip()


def _without(text: str, left: str, tag: str, right: str) -> str:
    closing = f"{left}/{tag}{right}"
    *closed, rest = text.split(closing)
    kept: list[str] = []
    opened: list[int] = []  # where in `kept` each open tag begins
    for part in closed:
        before, *after = part.split(f"{left}{tag}")
        kept.append(before)
        for piece in after:
            if piece.startswith((right, " ")):
                opened.append(len(kept))
            kept.append(f"{left}{tag}{piece}")
        if opened:
            kept[opened.pop() :] = ["\n"]
        else:
            kept.append(closing)
    return "".join(kept) + rest
