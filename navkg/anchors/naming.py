"""The symbol that someone means by a name, which they write as their language does."""

import re
from collections.abc import Collection

from navkg.model import last_name
from navkg.symbols.grammars import clean, was_read_as_bytes


def dotted_name(typed: str) -> str:
    return re.sub(r"::|\\|(?<=\w)#", ".", typed).removesuffix("()")


def meant_by(typed: str, names: Collection[str]) -> list[str]:
    """It may leave out the class, or have the namespace, which is no part of a symbol's name."""
    name = typed if typed in names else dotted_name(typed)
    if found := [name] if name in names else [known for known in names if known.endswith(f".{name}")]:
        return found
    owners = {known.partition(".")[0] for known in names}
    steps = name.split(".")
    start = next((at for at, step in enumerate(steps) if step in owners), 0)
    rest = ".".join(steps[start:])
    return [rest] if rest in names and (start < len(steps) - 1 or "::" in typed or rest[0].isupper()) else []


def is_in_namespace(full_name: str, symbol: str, source: bytes) -> bool:
    """Whether a full name is a symbol's own after a namespace that its file declares."""
    if not full_name.endswith(f".{symbol}"):
        return False
    innermost = re.escape(last_name(full_name.removesuffix(f".{symbol}"))).encode()
    return bool(re.search(rb"\b(?:namespace|package) [\w.:\\]{0,200}\b%b\b" % innermost, source))


def is_only_a_word(path: str, data: bytes, typed: str) -> bool:
    """While its language wasn't read, any name would do for a symbol. One that the file has still does."""
    return was_read_as_bytes(path, data) and last_name(dotted_name(typed)).encode() in clean(data)
