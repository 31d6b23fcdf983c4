"""Bytes to text and back, keeping the encoding, BOM and line ends that a file was saved with."""

import codecs
from binascii import crc32

from navkg.base.errors import InvalidInputError
from navkg.base.record import Record

_BOMS = ((codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"))


class SavedText(Record):
    """`text` has no BOM, and its line ends are as saved."""

    text: str
    encoding: str = "utf-8"
    bom: bytes = b""

    def encode(self, text: str, path: str) -> bytes:
        try:
            return self.bom + text.encode(self.encoding)
        except UnicodeEncodeError:
            raise InvalidInputError(
                f"{path} is {self.encoding}, which can't hold the new text; save it as UTF-8"
            ) from None


def decode(data: bytes) -> SavedText:
    """Never fails: what is neither UTF-8 nor UTF-16 reads as a Western single-byte encoding."""
    bom, declared = next(((bom, name) for bom, name in _BOMS if data.startswith(bom)), (b"", "utf-8"))
    for encoding in (declared, "cp1252"):
        try:
            return SavedText(text=data[len(bom) :].decode(encoding), encoding=encoding, bom=bom)
        except UnicodeDecodeError:
            continue
    return SavedText(text=data[len(bom) :].decode("latin-1"), encoding="latin-1", bom=bom)


def newline_of(text: str) -> str:
    end = text.find("\n")
    if end < 0:
        return "\r" if "\r" in text else "\n"
    return "\r\n" if text[end - 1 : end] == "\r" else "\n"


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def without_debris(text: str) -> str:
    """`text` without the colour codes and stray NULs that pasting from a terminal or an export leaves."""
    if "\x1b" not in text and "\0" not in text:
        return text
    import re

    return re.sub(r"\x1b\[[\d;]*m|\0", "", text)


def without_accents(text: str) -> str:
    """Only the accents of Latin, Greek and Cyrillic go: in other scripts a mark makes another letter."""
    if text.isascii():
        return text
    from unicodedata import normalize

    return normalize("NFC", "".join(char for char in normalize("NFKD", text) if not "\u0300" <= char <= "\u036f"))


def with_plain_spaces(text: str) -> str:
    """No-break spaces come with text from a web page or Option-Space. Every character keeps its place."""
    return text if text.isascii() else text.replace("\xa0", " ").replace("\u202f", " ").replace("\u2007", " ")


def with_plain_markup(yaml: str) -> str:
    """YAML with no-break spaces made plain, up to each line's first quote: within quotes they are meant."""
    if with_plain_spaces(yaml) == yaml:
        return yaml
    import re

    return re.sub(r"(?m)^[^\"'\n]++", lambda unquoted: with_plain_spaces(unquoted[0]), yaml)


def canonical(name: str) -> str:
    """One spelling for names that look the same: macOS saves `é` as two characters, and keyboards type it as one."""
    if name.isascii():
        return name
    from unicodedata import normalize

    return normalize("NFC", with_plain_spaces(name))


def composed(path: str) -> str:
    """Paths that differ only in Unicode form are the same path."""
    if path.isascii():
        return path
    from unicodedata import normalize

    return normalize("NFC", path)


def unicode_forms(path: str) -> list[str]:
    """A path as it is, then as other systems spell it."""
    if path.isascii():
        return [path]
    from unicodedata import normalize

    return list(dict.fromkeys((path, normalize("NFC", path), normalize("NFD", path))))


def one_line(text: str) -> str:
    return " ".join(text.split())


def storable(text: str) -> str:
    """`text` without the NULs and lone surrogates that arguments and JSON can carry, but files and SQLite can't."""
    return text.replace("\0", " ").encode("utf-8", "replace").decode()


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def short_digest(data: bytes) -> str:
    """Sixteen hexadecimal digits, which users' folders and notes hold. hashlib is too slow for a hook to import."""
    return f"{crc32(data):08x}{crc32(data[::-1]):08x}"


def with_slashes(path: str) -> str:
    """A path as navkg stores it, whether it was typed, saved or made on Windows."""
    return path.replace("\\", "/")
