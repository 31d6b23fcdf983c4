"""C and C++ by the preprocessor's tokens, which owe nothing to the grammar, whatever clang-format's style."""

from bisect import bisect_left
from itertools import groupby

from tree_sitter import Node

from navkg.languages.c.macros import masked
from navkg.languages.c.tokens import Token, inside, tokens_of
from navkg.symbols.fingerprint.spelling import Spelling


class CSpelling(Spelling):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._tokens = [token for token in tokens_of(source) if token.lastgroup != "comment"]
        self._starts = [token.start() for token in self._tokens]

    def tokens(self, root: Node | str) -> list[str]:
        if isinstance(root, str):
            return [root]
        if root.parent is None:
            return _in_order(_spelled(self._tokens))
        first, end = (bisect_left(self._starts, byte) for byte in (root.start_byte, root.end_byte))
        while first and root.type != "comment" and self._is_hidden_word(self._tokens[first - 1]):
            first -= 1  # the grammar didn't see the `API` of `API int f();`
        return _in_order(_spelled(self._tokens[first:end]))

    def _is_hidden_word(self, token: Token) -> bool:
        return token.lastgroup == "word" and masked(self.source)[token.start() : token.end()].isspace()


def _spelled(tokens: list[Token]) -> list[str]:
    """A long string may be split in pieces, and a list end in a comma."""
    spelled: list[str] = []
    pieces: list[str] = []
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        word, kind = token[0].decode(errors="surrogateescape"), token.lastgroup
        if kind == "directive":
            spelled += _directive(inside(token))
        elif kind == "string" and 'R"' not in word[: word.index('"') + 1]:
            prefix, _, value = word.replace("\\\n", "").partition('"')
            pieces.append(value[:-1] if pieces else f'{prefix}"{value[:-1]}')
            if not (following and following.lastgroup == "string" and b'R"' not in following[0].split(b"(")[0][:4]):
                spelled.append("".join(pieces))
                pieces = []
        elif word != "," or not following or following[0] != b"}":
            spelled.append(word.lower().replace("'", "") if kind == "number" else word)
    return spelled


def _directive(parts: list[Token]) -> list[str]:
    """An include is one token. `#define A(x)` has a parameter, and `#define A (x)` has none."""
    words = _spelled(parts)
    if words[:1] == ["include"]:
        return ["#" + "".join(words)]
    takes_arguments = words[:1] == ["define"] and words[2:3] == ["("] and parts[1].end() == parts[2].start()
    return ["#", *words[:2], *["#("] * takes_arguments, *words[2:], "\n"]


def _in_order(tokens: list[str]) -> list[str]:
    """Neighbouring includes are sorted, as are neighbouring using-declarations."""
    joined, at = [], 0
    while at < len(tokens):
        end = at + 1
        while (
            tokens[at] == "using"
            and end < min(len(tokens), at + 30)
            and (tokens[end].isidentifier() or tokens[end] == "::")
        ):
            end += 1
        end = end + 1 if end > at + 1 and tokens[end : end + 1] == [";"] else at + 1
        joined.append(" ".join(tokens[at:end]))
        at = end
    runs = groupby(joined, lambda token: token.startswith("#include") + 2 * token.startswith("using "))
    return [token for is_sorted, run in runs for token in (sorted(set(run)) if is_sorted else run)]


SPELLING = CSpelling
