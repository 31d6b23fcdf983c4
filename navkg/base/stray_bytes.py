"""Stray bytes, those that aren't UTF-8, read in an encoding that someone names or that a stored value rests on."""

import re

from navkg.base.errors import InvalidInputError
from navkg.base.text import SavedText, decode, readable

WINDOWS_1252 = "windows-1252"
LEGACY_ENCODINGS = (
    *(f"cp{page}" for page in (*range(1250, 1259), 437, 850, 852, 866, 874, 932, 949, 950)),
    *(f"iso8859-{part}" for part in (2, 5, 6, 7, 8, 9, 13, 15)),
    *("koi8-u", "mac-roman", "euc-jp", "gb18030"),
)
_STRAYS = "[\udc80-\udcff]+"
_WORD = "[^\0-/]+"  # no character of several bytes has one of these in it


def checked_encoding(name: str) -> str:
    try:
        keeps_ascii = b"a\n".decode(name) == "a\n"
    except (LookupError, ValueError):
        keeps_ascii = False
    if not keeps_ascii:
        raise InvalidInputError(
            f"{name!r} is not an encoding that stray bytes can be in; name one such as {WINDOWS_1252} or shift_jis"
        )
    return name


def converted(exact: str, encoding: str, errors: str = "strict") -> str:
    """With just its stray bytes read in `encoding`. If a character can have several, the rest of their word is too."""

    def convert(match: re.Match[str]) -> str:
        piece = match[0]
        return piece if readable(piece) == piece else piece.encode(errors="surrogateescape").decode(encoding, errors)

    is_single_byte = len(bytes(range(128, 256)).decode(encoding, "replace")) == 128
    return re.sub(_STRAYS if is_single_byte else _WORD, convert, exact)


def has_stray_bytes(saved: SavedText) -> bool:
    return saved.encoding == "utf-8" and saved.flaw() is not None


def as_formerly_read(data: bytes) -> bytes | None:
    """In UTF-8, what earlier releases took a file with stray bytes for. Only to match a text, never to keep."""
    if not has_stray_bytes(saved := decode(data)):
        return None
    data = data.removeprefix(saved.bom)
    return data.decode("latin-1" if re.search(rb"[\x81\x8d\x8f\x90\x9d]", data) else WINDOWS_1252).encode()
