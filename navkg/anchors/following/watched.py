"""One piece of code in many versions of its file, with as little parsing as will do."""

from navkg.anchors.tree import Tree
from navkg.model import Anchor, last_name
from navkg.symbols.grammars import clean, grammar_of


class Watched:
    """Most commits to a file leave any one symbol alone. Its lines, between the same neighbours, show that unparsed."""

    def __init__(self, anchor: Anchor) -> None:
        self._path, self._symbol = anchor.path, anchor.symbol
        self._seen: dict[bytes, str | None] = {}

    def print_in(self, tree: Tree) -> str | None:
        if not self._symbol:
            return tree.fingerprint(self._path, None)
        text = b"\0\n%b\n\0" % clean(tree.read(self._path) or b"")
        if last_name(self._symbol).encode() not in text:
            return None
        if same := next((lines for lines in reversed(self._seen) if lines in text), None):
            return self._seen[same]
        fingerprint = tree.fingerprint(self._path, self._symbol)
        if fingerprint and (spans := tree.spans(self._path).get(self._symbol)):
            lines = text.split(b"\n")
            first = next(at for at in range(spans[0][0] - 1, -1, -1) if lines[at].strip())
            last = next(at for at in range(min(spans[-1][1] + 1, len(lines) - 1), len(lines)) if _is_code(lines[at]))
            self._seen[b"\n".join(lines[first : last + 1])] = fingerprint
        return fingerprint


def holds(tree: Tree, path: str, symbol: str | None) -> bool:
    """Whether a file, or a symbol in it, is there. A file without the symbol's name need not be parsed."""
    data = tree.read(path)
    if data is None or not symbol or grammar_of(path, data) is None:
        return data is not None
    return last_name(symbol).encode() in clean(data) and symbol in tree.fingerprints(path)


def _is_code(line: bytes) -> bool:
    """A function may yet go on after a comment."""
    return bool(line.strip()) and not line.lstrip().startswith(b"#")
