"""C#. The grammar reads the first branch of an `#if`, and skips the others as text."""

import re
from collections.abc import Callable

from tree_sitter import Node

_LATER_BRANCH = re.compile(rb"^[ \t]*#[ \t]*(else|elif)\b", re.M)
_AS_FIRST = {b"else": b"if E", b"elif": b"if  "}
_MAX_TRIES = 20  # each is one more parse of the file


def _with_every_branch(source: bytes, parse: Callable[[bytes], Node]) -> Node:
    """The branches are read one after the other, but for those that can't be, such as two heads for one method."""
    branches = list(_LATER_BRANCH.finditer(source))
    root = parse(_opened(source, branches))
    if not branches or not root.has_error or (plain := parse(source)).has_error:
        return root
    root = plain
    readable: list[re.Match[bytes]] = []
    for branch in branches[:_MAX_TRIES]:
        if not (tried := parse(_opened(source, [*readable, branch]))).has_error:
            root = tried
            readable.append(branch)
    return root


def _opened(source: bytes, branches: list[re.Match[bytes]]) -> bytes:
    masked = bytearray(source)
    for branch in branches:
        masked[branch.start(1) : branch.end(1)] = _AS_FIRST[branch[1]]
    return bytes(masked)


TREE = _with_every_branch
