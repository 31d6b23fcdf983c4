"""What the user typed, out of what a host calls a prompt. Every prompt comes here, so it compiles no pattern."""

# What hosts and tools put into a conversation by themselves, and navkg's own frame.
_TAGS = (
    "navkg-memory", "hook_context", "hook_prompt", "session_context", "environment_context", "current_datetime",
    "system-reminder", "system_reminder", "system_notification", "system_instruction", "system-instruction",
    "task-notification", "subagent_notification", "turn_aborted", "local-command-caveat", "local-command-stdout",
    "local-command-stderr", "ide_opened_file", "command-name", "command-message", "teammate-message", "skill",
)  # fmt: skip
_AROUND_THE_USERS_WORDS = ("user_query", "user_request", "user_message", "user_prompt", "user_input", "command-args")
_NOTICES = ("<task-notification>", "<agent-notification>")  # the host adds a line of its own after these
_FROM_A_PEER = "Another Claude session sent a message:"
_BRACKETS = (("<", ">"), ("&lt;", "&gt;"), ("\uff1c", "\uff1e"))
_MOST_WRAPPERS = 20
# Prompts that a host, a parent agent or a review bot wrote.
_WRITTEN_BY_OTHERS = (
    "Implement the following plan:", "This session is being continued", "Base directory for this skill:",
    "Stop hook feedback:", "Operation stopped by hook:", "Caveat: The messages below", "# AGENTS.md instructions",
    "You are a ", "You are an ", "You are the ", "PLEASE IMPLEMENT THIS PLAN", "Verify each finding against",
    "Please analyze this codebase and create a CLAUDE.md", "Implement the plan as specified",
    "For the code present, we get this error:", "Note: /",
)  # fmt: skip
# A program that parses the reply says both.
_BARE_REPLY = ("return only ", "output only ", "respond only ", "respond with only ", "reply only ", "reply with only ")
_NOTHING_ELSE = ("nothing else", "no explanation", "no other text", "no preamble")
_AFTER_THE_HOSTS_PART = "## My request for Codex:"
_OUTPUT_OPENINGS = (
    "$ ", "% ", ">", "+", "|", "{", "}", "[", "<", "//", "#", "at ", "Traceback ", "File \"", "===", "---", "\u276f",
    "\u23bf", "\u2502", "INFO", "DEBUG", "WARN", "ERROR", "FAIL", "FATAL", "Error:", "error:", "warning:", "fatal:",
    "panic:", "npm ", "\u2190", "\u2500", "\u2514", "\u2570", "Uncaught ", "Failed to load resource:",
    "hint:", "remote:", "zsh:", "bash:", "sh:",
)  # fmt: skip
_UNFINISHED = (",", " a", " an", " the", " and", " or", " but", " to", " of", " with", " is", " are", " be")
_LINE_CHARACTERS, _WRAPPED_CHARACTERS = 2_000, 65
_READ_LINES = 60  # from each end
_TYPED_WORDS = 250  # a longer text is mostly pasted too, and only its two ends are someone's own
_LEAST_HEADINGS = 2  # with so many, it is a document or the text of a slash command


def typed(prompt: str) -> str:
    """Without its wrappers, but with what was pasted. A tag that never closes is someone writing about it."""
    opening = prompt.lstrip()
    if opening.startswith(_FROM_A_PEER) or (opening.startswith(_NOTICES) and "-notification>" in prompt[30:]):
        return ""
    for tag in _TAGS:
        if tag in prompt:
            for left, right in _BRACKETS:
                prompt = _without(prompt, left, tag, right)
    for tag in _AROUND_THE_USERS_WORDS:
        prompt = prompt.replace(f"<{tag}>", "").replace(f"</{tag}>", "")
    prompt = prompt.rpartition(_AFTER_THE_HOSTS_PART)[2].strip()
    for _ in range(_MOST_WRAPPERS):
        if (unwrapped := _unwrapped(prompt)) == prompt:
            break
        prompt = unwrapped
    return prompt


def own_words(typed: str) -> str:
    """What the user wrote themselves: no code, log or quotation, and nothing of a slash command but its arguments."""
    if typed.startswith(_WRITTEN_BY_OTHERS) or _is_a_programs(typed[:_LINE_CHARACTERS].lower()):
        return ""
    first, _, rest = typed.partition(" ")
    if first.startswith("/") and "/" not in first[1:] and "." not in first:
        typed = rest
    if "```" in typed or "~~~" in typed:
        from navkg.notes.markdown import without_code

        typed = without_code(typed)
    typed = "\n".join(typed.split('"""')[::2])
    lines = [line for line in typed.replace("\\\n", "\n").splitlines() if line.strip()]  # as some hosts end a line
    lines = lines if len(lines) <= 2 * _READ_LINES else [*lines[:_READ_LINES], "|", *lines[-_READ_LINES:]]
    headings = [at for at, line in enumerate(lines) if line.startswith(("# ", "## ", "### "))]
    if len(headings) >= _LEAST_HEADINGS:
        lines = lines[: headings[0]]
    pasted = [at for at, line in enumerate(lines) if _is_pasted(line)]
    # A log has lines that read like prose, so all that stands between two of its lines goes too.
    kept = [*lines[: pasted[0]], *lines[pasted[-1] + 1 :]] if pasted else lines
    if pasted and pasted[0] == 0 and not lines[0].startswith(_OUTPUT_OPENINGS) and ": " in lines[0]:
        lead = lines[0].partition(": ")[0]  # as in "this fails: <the log>"
        kept = kept if _is_pasted(lead) or lead.count(" ") < 2 else [lead, *kept]
    if sum(line.count(" ") + 1 for line in kept) > _TYPED_WORDS:
        kept = [line for line in dict.fromkeys((kept[0], kept[-1])) if line.count(" ") < _TYPED_WORDS // 2]
    return _unbroken(kept)


def _unbroken(lines: list[str]) -> str:
    """A terminal or an editor breaks a long sentence, and half of it would pass for a rule.

    Many people start each request on a line with a small letter, so that alone shows no break.
    """
    text = ""
    for before, line in zip(["", *lines], lines, strict=False):
        is_open = len(before := before.rstrip()) >= _WRAPPED_CHARACTERS and before[-1] not in ".!?:"
        goes_on = is_open and line.lstrip()[0].islower() and (line[0] == " " or before.endswith(_UNFINISHED))
        text += (" " if goes_on else "\n") + line.strip()
    return text[1:]


def _is_a_programs(opening: str) -> bool:
    has_order = any(f"{before}{order}" in f". {opening}" for order in _BARE_REPLY for before in (". ", "\n"))
    return has_order and any(words in opening for words in _NOTHING_ELSE)


def without_addresses(text: str) -> str:
    """A link or an absolute path has many rare words, and only its last says what a text is about."""
    if "/" not in text and "\\" not in text:
        return text
    words = (word.replace("\\", "/") for word in text.split())
    return " ".join(word.rstrip("/").rpartition("/")[2] if word.count("/") > 2 else word for word in words)


def _is_pasted(line: str) -> bool:
    text = line.strip()
    if text.startswith(("- ", "* ")) or text[1:3] in (". ", ") "):  # an item of the user's own list
        line = text = text[2:].strip()
    if line.startswith(("    ", "\t")) or text.startswith(_OUTPUT_OPENINGS) or len(text) > _LINE_CHARACTERS:
        return True
    first = text.partition(" ")[0]
    is_stamped = text[:2].isdigit() and ":" in text[:20] and text[2:3] != " "
    place = text.rpartition(" @ ")[2] if text.count(" ") == 2 and " @ " in text else first  # as a browser has it
    is_located = ":" in place[:-1] and place.rstrip(":").rpartition(":")[2].isdigit()
    is_thrown = first.endswith(("Error:", "Exception:"))
    is_a_terminal = "@" in first[1:] and (" % " in f"{text} " or "$ " in f"{text} ")
    return (
        is_stamped
        or is_a_terminal
        or '{"' in text
        or is_located
        or is_thrown
        or "    " in text
        or text.endswith((";", "{"))
    )


def _unwrapped(prompt: str) -> str:
    """Tools wrap a prompt in tags of their own, whose names have a hyphen or an underscore as HTML's don't."""
    if prompt.startswith("<"):
        tag = prompt[1:80].replace(">", " ").partition(" ")[0]
        if ("-" in tag or "_" in tag) and f"</{tag}>" in prompt:
            return prompt.partition(f"</{tag}>")[2].strip()
    if prompt.endswith(">"):
        tag = prompt[-80:-1].rpartition("</")[2]
        if ("-" in tag or "_" in tag) and (start := prompt.rfind(f"\n<{tag}")) >= 0:
            return prompt[:start].strip()
    return prompt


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
