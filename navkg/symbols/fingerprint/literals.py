"""One spelling for each string and number."""

import re

_ESCAPE = re.compile(
    r"\\(?:x(?P<byte>[0-9a-fA-F]{2})|(?P<octal>[0-7]{1,3})|u\{(?P<braced>[0-9a-fA-F]{1,6})\}"
    r"|u(?P<short>[0-9a-fA-F]{4})|U(?P<long>[0-9a-fA-F]{8})|(?P<other>.))",
    re.DOTALL,
)
_LETTERS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "\n": ""} | {c: c for c in "\\'\"`"}
_DECIMAL = re.compile(r"(\d*)(?:\.(\d*))?(?:e\+?(-?\d{1,9}))?([a-z]\w*)?")


def unescape(body: str, *, unicode: bool = True, javascript: bool = False) -> str:
    """The value of a string literal's body. An unknown escape stays as it is written, except in JavaScript."""

    def value(match: re.Match[str]) -> str:
        kind = match.lastgroup or ""
        if kind == "other":
            unknown = match[kind] if javascript else "\a" if match[kind] == "a" else match[0]
            return _LETTERS.get(match[kind], unknown)
        code = int(match[kind], 8 if kind == "octal" else 16)
        return chr(code) if code <= 0x10FFFF and (unicode or kind in ("byte", "octal")) else match[0]

    return _ESCAPE.sub(value, body) if "\\" in body else body


def string(value: str) -> str:
    """The token of a string with this value."""
    return '"' + value


def number(literal: str) -> str:
    """A number by its value and suffix, whatever its case, base, separators and idle zeros. 1 and 1.0 differ."""
    literal = literal.lower().replace("_", "")
    if re.fullmatch(r"0x[0-9a-f]{1,99}|0o[0-7]{1,99}|0b[01]{1,999}", literal):
        return str(int(literal, 0))
    match = None if literal.startswith(("0x", "0o", "0b")) else _DECIMAL.fullmatch(literal)
    if not match or (match[2] is None and match[3] is None):
        return literal
    whole, fraction, exponent, suffix = match.groups("")
    digits = (whole + fraction).rstrip("0")
    power = int(exponent or 0) + len(whole) - len(digits)
    return f"{digits.lstrip('0')}e{power}{suffix}" if digits else f"0e0{suffix}"


def dedent(body: str) -> str:
    """A docstring or text block without its margin and its trailing spaces."""
    first, *rest = (line.rstrip() for line in body.expandtabs().split("\n"))
    margin = min((len(line) - len(line.lstrip()) for line in rest if line), default=0)
    return "\n".join([first, *(line[margin:] for line in rest)])


def without_margin(piece: str, literal: str) -> str:
    """The token of a piece of a string whose margin is the space before its closing quotes."""
    last = literal.rpartition("\n")[2]
    return string(re.sub(rf"\n[ \t]{{0,{len(last) - len(last.lstrip())}}}", "\n", piece))
