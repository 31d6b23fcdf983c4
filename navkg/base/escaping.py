"""Notes are anyone's text. Wherever it is put, it stays text: in an agent's context, a terminal, a CI log, a commit
message, a pull request or a command to paste. It must not hide from a reviewer or pass for navkg's own framing."""

import json
import os
import re
import sys

FRAME_OPEN = "<navkg-memory>"
FRAME_CLOSE = "</navkg-memory>"
# Controls, and Unicode's default-ignorable characters: direction overrides, zero widths, fillers, selectors and tags.
# Ranges rather than a pattern, because compiling that would cost every hook a millisecond or two.
_INVISIBLE = (
    (0x00, 0x08), (0x0B, 0x1F), (0x7F, 0x9F), (0xAD, 0xAD), (0x34F, 0x34F), (0x61C, 0x61C), (0x115F, 0x1160),
    (0x17B4, 0x17B5), (0x180B, 0x180F), (0x200B, 0x200F), (0x2028, 0x202E), (0x2060, 0x206F), (0x3164, 0x3164),
    (0xFE00, 0xFE0F), (0xFEFF, 0xFEFF), (0xFFA0, 0xFFA0), (0xFFF0, 0xFFFB), (0x13430, 0x1343F), (0x1BCA0, 0x1BCA3),
    (0x1D173, 0x1D17A), (0xE0000, 0xE0FFF),
)  # fmt: skip
_PLAIN = b"\t\n" + bytes(range(0x20, 0x7F))
_OPENERS = "<\uff1c\ufe64"  # the wide and the small form read as `<`, and normalise to it
# navkg's frame, the hosts' around it, and the roles of a conversation. HTML, JSX and `i < user_count` are left alone.
_HOST_TAGS = (
    r"system|human|assistant|SYSTEM|HUMAN|ASSISTANT|(?i:hook_\w+|function_(?:call|result)s?|user[-_](?:query|prompt"
    r"|message|input)[\w-]*|tool_(?:use|call|result|response|output)\w*|[a-z]{1,20}[-_](?:reminder|context|instructions))"
)
_TAG = (
    rf"[{_OPENERS}](?=\s*+[/\uff0f]?\s*+(?:(?i:navkg|antml:)|(?:{_HOST_TAGS})(?:\s*+/?[>\uff1e\ufe65]|\s++\w++=))"
    r"|\|\w++\|)"
)
_SKIPS_CI = r"(?i)\[([^\[\]]{0,30}(?:skip|\bci\b|no[ _-]?ci)[^\[\]]{0,30})\]"
_CLOSES = r"(?i)\b((?:clos|fix|resolv|implement)[a-z]{0,3}:? (?:issues? )?)(https?://\S+|[a-z]{1,20}-\d+)"
# What a forge turns into a notification, a reference or a link.
_LIVE = r"((?:@\w[\w/-]*|#\d+|\bGH-\d+|(?:https?://[\w-]{1,63}\.|\bwww\.)[\w./%?=#:~+@-]*)+)"


def strip_invisible(text: str) -> str:
    """`text` without the characters that a reader can't see. Tabs and line breaks stay."""
    if not (others := text.encode("utf-8", "surrogatepass").translate(None, _PLAIN)):
        return text
    unusual = map(ord, set(others.decode("utf-8", "surrogatepass")))
    hidden = [code for code in unusual if any(first <= code <= last for first, last in _INVISIBLE)]
    for code in hidden:
        text = text.replace(chr(code), "")
    return text


def escape_tags(text: str) -> str:
    """`text` for an agent's context: it can neither close the frame nor open a tag of the host's."""
    text = strip_invisible(text)
    return re.sub(_TAG, "&lt;", text) if any(opener in text for opener in _OPENERS) else text


def framed(text: str) -> str:
    return f"{FRAME_OPEN}\n{escape_tags(text)}\n{FRAME_CLOSE}"


def for_terminal(text: str) -> str:
    """With no control characters, and nothing that a CI runner takes for a command."""
    text = strip_invisible(text)
    if "::" in text:
        text = re.sub(r"(?m)^([^\S\n]*+)(?=::[\w-]++(?: .*)?::)", r"\1\\", text)
    return text.replace("##[", "##\\[").replace("##vso[", "##vso\\[")


def json_for_terminal(document: str) -> str:
    """The same JSON value, with escapes for what a terminal, a CI runner or a reader of lines would act on."""
    if not document.isascii() or "\x7f" in document:
        hidden = (one for one in set(document) if not strip_invisible(one) or "\ud800" <= one <= "\udfff")
        if escapes := {ord(one): json.dumps(one)[1:-1] for one in hidden}:
            document = document.translate(escapes)
    return document.replace("##[", "#\\u0023[").replace("##vso[", "#\\u0023vso[")


def without_breaks(text: str) -> str:
    """A file's name may hold a line break."""
    return text.replace("\n", "\\n").replace("\r", "\\r")


def for_commit(text: str) -> str:
    """One line that skips no build, closes no issue and notifies nobody."""
    text = " ".join(strip_invisible(text).split())
    text = re.sub(r"(?i)(?<!\*)\*++(NO_CI)\*+", r"\1", text)
    text = re.sub(r"(?i)(skip-checks|request-checks):", r"\1", text)
    if re.search(_SKIPS_CI, text):
        text = text.replace("[", "(").replace("]", ")")
    return re.sub(r"(?:#|(?<!\w)@)(?=\w)", r"\g<0> ", re.sub(_CLOSES, r"\1(\2)", text))


def for_markdown(text: str) -> str:
    """Markdown that reads as `text`: no link, image, tag, emphasis, mention or reference."""
    parts = re.split(_LIVE, " ".join(strip_invisible(text).split()), flags=re.IGNORECASE)
    return "".join(f"`{part}`" if at % 2 else _escaped(part) for at, part in enumerate(parts))


def _escaped(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"[\\`*\[\]|~$]|^[#+-]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


def quoted(word: str) -> str:
    """One word of a command that is printed for the user to paste into their own shell."""
    if _is_posix():
        import shlex

        return shlex.quote(word)
    if re.fullmatch(r"[\w./:-]+", word):
        return word
    # Double quotes are all that cmd and PowerShell share. What either expands in them gets PowerShell's single ones.
    if not re.search('[$`"%!\u201c-\u201e]|\\\\$', word):
        return f'"{word}"'
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"


def edit_command(path: str) -> str:
    return f"{'$EDITOR' if _is_posix() else 'notepad'} {quoted(path)}"


def _is_posix() -> bool:
    """Git Bash and Cygwin set these on Windows."""
    return sys.platform != "win32" or "MSYSTEM" in os.environ or "SHELL" in os.environ
