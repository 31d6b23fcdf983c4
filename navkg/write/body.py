"""Text that is given for a note's body."""

from collections.abc import Callable

from navkg.base.text import newline_of, with_lf
from navkg.notes.frontmatter import read_header

_NOTE_KEYS = ("id", "summary")


def with_appended(text: str, addition: str) -> str:
    """A file's text with a new last paragraph. No line that was there changes."""
    addition = with_lf(addition).strip("\n")
    if not addition.strip():
        return text
    if not text[read_header(text).body_start :].strip():
        gap = "\n" if text and not text.endswith(("\n", "\r")) else ""
    else:
        gap = "" if with_lf(text).endswith("\n\n") else "\n" if text.endswith(("\n", "\r")) else "\n\n"
    return text + f"{gap}{addition}\n".replace("\n", newline_of(text))


def without_header(body: str, own_text: str, warn: Callable[[str], None]) -> str:
    """The body, if a note's whole file was pasted. Text between two rules that is no note's header stays."""
    pasted = body.lstrip("\ufeff \t\r\n")
    header, own = read_header(pasted), read_header(own_text).values
    is_header = pasted.startswith("---") and any(key in header.values for key in (*_NOTE_KEYS, *own))
    if not is_header:
        return body
    if differing := [key for key, value in header.values.items() if own.get(key) != value]:
        warn(f"the text began with a note's header, which is left out; its {', '.join(differing)} had no effect")
    return pasted[header.body_start :]
