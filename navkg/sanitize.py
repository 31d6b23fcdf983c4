"""Notes are anyone's text. It must not drive a terminal, hide from a reviewer or pass for navkg's own framing."""

import re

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
_OPENERS = "<\uff1c\ufe64"  # the wide and the small form read as `<`, and normalise to it
# Any closing tag, and the opening ones that hosts and models give a meaning to. `List<User>` is left alone.
_TAG = (
    rf"[{_OPENERS}](?=\s*(?:[/\uff0f|]|(?i:navkg|system|human|assistant|antml|hook_|function_|tool_|user[-_])"
    r"|(?:user|USER)\b))"
)


def strip_invisible(text: str) -> str:
    """`text` without the characters that a reader can't see. Tabs and line breaks stay."""
    if text.isascii() and text.replace("\n", "").isprintable():
        return text
    unusual = (ord(character) for character in set(text) if not " " <= character <= "~")
    hidden = [code for code in unusual if any(first <= code <= last for first, last in _INVISIBLE)]
    return text.translate(dict.fromkeys(hidden)) if hidden else text


def escape_tags(text: str) -> str:
    """`text` for an agent's context: it can neither close the frame nor open a tag of the host's."""
    text = strip_invisible(text)
    return re.sub(_TAG, "&lt;", text) if any(opener in text for opener in _OPENERS) else text


def framed(text: str) -> str:
    return f"{FRAME_OPEN}\n{escape_tags(text)}\n{FRAME_CLOSE}"
