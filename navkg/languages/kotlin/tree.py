"""The grammar misreads some everyday Kotlin, often with no error: an annotated class may come out as an expression."""

import re
from collections.abc import Callable

from tree_sitter import Node

_STRING = rb'"""[\s\S]*?(?:"""+|\Z)|"(?:\\.|[^"\\\n])*"?|\'(?:\\.\w{0,4}|[^\'\\\n])\'|`[^`\n]*`'
_COMMENT = rb"//.*|/\*[\s\S]*?(?:\*/|\Z)"
_MODIFIERS = rb"open|data|inner|value|final|actual|expect|internal|external|override|annotation|sealed|operator|set|get"
_ANNOTATION = rb"@\w[\w.]{0,200}(?:\([^()\n]{0,200}\))?"
_PLACES = re.compile(
    b"|".join(
        (
            rb"(?P<dollars>\${2,9}(?=\"))",
            _STRING,
            _COMMENT,
            rb"(?:\)|\bobject|\bclass \w+|,)\s{0,80}:?\s{0,80}[A-Z][\w.]{0,200}(?:<[^<>\n]{0,200}>)?"
            rb" (?P<by>by \w+)(?= \{)",
            rb"\bclass \w+(?:<[^\n]{0,200}>)?(?P<primary>\n\s{0,80}(?:" + _ANNOTATION + rb"\s{1,80}){0,9}"
            rb"(?:[a-z]+ )?constructor\()",
            rb"\b(?:class|interface) \w+|\b(?:fun|val|var) \w+\b(?![<.?])",  # a name that is defined stays as it is
            rb"(?P<annotation>^@(?!file:)\w[\w.:]{2,200}|^[ \t]{0,80}context(?=\([^()\n]{0,200}\)\s+(?:@|[a-z]+ )))",
            rb"(?P<accessor>" + _ANNOTATION + rb")(?=\s{1,80}(?:[a-z]+ )?(?:get\(\)|set\(\w+\)) [={])",
            rb"(?P<guard>\bis [\w.<>*?]{1,200} if\b)",
            rb"(?P<generic>\b\w{1,200}<[\w.,?* <>]{1,200}>(?=\(| \{))",
            rb"(?P<word>(?<![.\w])(?:i[ns][\d_]\w*|(?:" + _MODIFIERS + rb")(?= [-+]?= |\.|(?<![sg]et)\()))",
            rb"(?P<closer>(?<=[\w)}?>\"])(?<!->) \})",
        )
    ),
    re.M,
)
_BRACKET = re.compile(_STRING + rb"|" + _COMMENT + rb"|[()]")
_NOT_A_LINE_END = re.compile(rb"[^\n]")


def repaired(source: bytes, parse: Callable[[bytes], Node]) -> Node:
    """The masks are found by their text alone, so they are dropped if they break a file."""
    root = parse(_masked(source))
    return plain if root.has_error and not (plain := parse(source)).has_error else root


def _masked(source: bytes) -> bytes:
    masked = bytearray(source)
    position = 0
    while place := _PLACES.search(source, position):
        start, end = place.span()
        if place.lastgroup == "annotation":  # it becomes a modifier, which no expression starts with
            start = end - len(place[0].lstrip())
            end = _closed(source, end + 1) if source[end : end + 1] == b"(" else end
            masked[start:end] = b"open" + _NOT_A_LINE_END.sub(b" ", source[start + 4 : end])
        elif place.lastgroup in ("dollars", "by", "accessor"):  # after `by a`, a body would be a lambda
            start = place.start(place.lastgroup)
            masked[start:end] = _NOT_A_LINE_END.sub(b" ", source[start:end])
        elif place.lastgroup == "primary":  # on a line of its own, it would be a secondary constructor
            start = place.start("primary")
            masked[start:end] = b"(" + _NOT_A_LINE_END.sub(b" ", source[start : end - 1])
        elif place.lastgroup == "generic" and (place[0][:1].islower() or source[end : end + 1] == b"("):
            opener = source.index(b"<", start)  # f<T>(x) is no comparison
            masked[opener:end] = b"_" * (end - opener)
        elif place.lastgroup == "guard":
            masked[end - 2 : end] = b", "
        elif place.lastgroup == "word":  # a name that starts as a keyword does
            masked[start] = ord("_")
        elif place.lastgroup == "closer":  # a body on one line
            masked[start] = ord(";")
        position = end
    return bytes(masked)


def _closed(source: bytes, start: int) -> int:
    """Where the parenthesis that is open at `start` has closed."""
    depth = 1
    for found in _BRACKET.finditer(source, start):
        depth += (found[0] == b"(") - (found[0] == b")")
        if not depth:
            return found.end()
    return len(source)
