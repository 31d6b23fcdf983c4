"""The symbols of a source file, each with a fingerprint that only a real change disturbs.

A fingerprint is a hash of code's tokens in one canonical spelling. It is stored in users' notes, so what is hashed may
never change. That is only ever text that could stand in the source, never a grammar's node names or tree shape, and
tests/symbols/test_fingerprint.py pins the values.
"""

from functools import cached_property, lru_cache
from hashlib import sha256
from itertools import chain

from navkg.base.hints import TYPE_CHECKING
from navkg.base.record import Record
from navkg.symbols.grammars import clean, grammar_of, language_part, parse

if TYPE_CHECKING:
    from navkg.symbols.definitions import Definition


class Symbol(Record):
    """A named piece of code.

    Names are unique in a file. Definitions that share one (overloads, a property's getter and setter, the two
    branches of an `if`) are one symbol, whose fingerprint covers them all in any position in the file.
    """

    name: str  # qualified with dots in every language: Session.refresh
    kind: str  # class, interface, enum, type, function, method, variable, module or macro
    line: int  # from 1, decorators and attributes included
    end_line: int
    fingerprint: str
    spans: tuple[tuple[int, int], ...] = ()  # first and last line of each definition


class _Parsed:
    """One `clean` source. Its spelling knows nodes by their addresses, so their trees are kept with it."""

    def __init__(self, grammar: str, source: bytes) -> None:
        self._grammar, self._source = grammar, source
        self.root, self.spelling = parse(grammar, source), language_part(grammar, "SPELLING")(source)

    @cached_property
    def definitions(self) -> list["Definition"]:
        from navkg.symbols.definitions import definitions

        return definitions(self._grammar, self._source, self.root)


_parsed = lru_cache(maxsize=1)(_Parsed)


def supports(path: str, source: bytes = b"") -> bool:
    """Whether the file is in a language that has symbols."""
    return grammar_of(path, source) is not None


def symbols(path: str, source: bytes) -> list[Symbol]:
    """The file's symbols in source order: none in other languages, and those that parse if it has syntax errors."""
    return [symbol for symbol, _ in with_tokens(path, source)]


def with_tokens(path: str, source: bytes) -> list[tuple[Symbol, list[str]]]:
    """Each symbol with the tokens that its fingerprint is the digest of."""
    grammar = grammar_of(path, source)
    if grammar is None:
        return []
    parsed = _parsed(grammar, clean(source))
    by_name: dict[str, list[Definition]] = {}
    for definition in parsed.definitions:
        by_name.setdefault(definition.name, []).append(definition)
    found = []
    for name, group in reversed(by_name.items()):  # members first, so that their class reuses their tokens
        spans = tuple(definition.span() for definition in group)
        tokens = list(chain.from_iterable(parsed.spelling.tokens(part) for one in group for part in one.parts))
        end_line = max(end for _, end in spans)
        kind = next((each.kind for each in group if each.kind != "variable"), "variable")
        symbol = Symbol(
            name=name, kind=kind, line=spans[0][0], end_line=end_line, fingerprint=digest(tokens), spans=spans
        )
        found.append((symbol, tokens))
    return found[::-1]


def enclosing(found: list[Symbol], line: int) -> Symbol | None:
    """The innermost of a file's symbols that holds this line."""
    holders = [(end - start, symbol) for symbol in found for start, end in symbol.spans if start <= line <= end]
    return min(holders, key=lambda held: (held[0], -held[1].name.count(".")))[1] if holders else None


def outline(path: str, source: bytes) -> list[Symbol]:
    """A symbol for each definition, with no fingerprint: enough for `enclosing`, in a fraction of the time."""
    grammar = grammar_of(path)
    if grammar is None:
        return []
    spans = ((one, one.span()) for one in _parsed(grammar, clean(source)).definitions)
    return [
        Symbol(name=one.name, kind=one.kind, line=span[0], end_line=span[1], fingerprint="", spans=(span,))
        for one, span in spans
    ]


def file_fingerprint(path: str, source: bytes) -> str:
    """A whole file's fingerprint: of its tokens where it has symbols, else of its bytes but for BOM and line ends."""
    cleaned = clean(source)
    grammar = grammar_of(path, cleaned)
    if grammar is None:
        return byte_fingerprint(source)
    parsed = _parsed(grammar, cleaned)
    return digest(parsed.spelling.tokens(parsed.root))


def byte_fingerprint(source: bytes) -> str:
    return digest_bytes(clean(source).rstrip(b"\n"))


def digest(tokens: list[str]) -> str:
    return digest_bytes("".join(map(_with_length, tokens)).encode(errors="surrogatepass"))


@lru_cache(maxsize=4096)
def _with_length(token: str) -> str:
    """Lengths keep the tokens apart, whatever a string literal holds."""
    return f"{len(token)}:{token}"


def digest_bytes(data: bytes) -> str:
    return sha256(data).hexdigest()[:12]
