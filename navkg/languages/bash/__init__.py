"""Shell scripts: functions and global variables. What a script runs is known only when it runs, so it has no edges."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable

from tree_sitter import Node

from navkg.codegraph.link.namespaces import Namespaces
from navkg.codegraph.readers.queries import QueryReader
from navkg.languages.bash.words import read, spelled
from navkg.symbols.definitions import Definition, Definitions
from navkg.symbols.fingerprint.spelling import Spelling

_QUERY = """
(function_definition name: (_) @name) @function
(declaration_command (variable_assignment name: (variable_name) @name)) @variable
(variable_assignment name: (variable_name) @name) @variable
"""
_AS_IT_IS = re.compile(rb"[A-Za-z_]\w{0,200}+\+?=|[\w:./-]{1,200}+\Z|[{}!]\Z")
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


class ShellDefinitions(Definitions):
    def refine(self, definition: Definition, outer: Definition | None) -> Iterable[Definition]:
        holder = definition.node.parent
        is_assigned = holder is None or holder.type not in ("command", "declaration_command")  # and not for one command
        return (definition,) if definition.kind == "function" or (is_assigned and not outer) else ()


class ShellSpelling(Spelling):
    """Whichever options shfmt has. Inside a word or a string, every space counts."""

    def tokens(self, root: Node | str) -> list[str]:
        if isinstance(root, str):
            return [root]
        words, _ = read(self.source)
        if root.parent is None:
            interpreter = self.source.partition(b"\n")[0][2:] if self.source.startswith(b"#!") else b""
            return [*interpreter.decode("latin-1").split(), *spelled(words)]
        first, end = (bisect_left(words, at, key=lambda word: word.start) for at in (root.start_byte, root.end_byte))
        return spelled(words[first:end])


def _tree(source: bytes, parse: Callable[[bytes], Node]) -> Node:
    """The grammar sees only the script's structure: each word is a plain one, in the same place."""
    words, documents = read(source)
    text, test = bytearray(source), None
    interpreter = (0, source.find(b"\n") + 1 if source.startswith(b"#!") else 0)  # which describes no function
    for start, end in (interpreter, *documents):
        text[start:end] = text[start:end].translate(_BLANKS)
    for at, (start, end, (word, *_), is_operator) in enumerate(words):
        if word == "[[" or test is not None:
            test = start if test is None else test
            if word == "]]":
                text[test:end], test = _filler(source[test:end]), None
        elif is_operator and "<" in word:
            text[start:end] = b"<".ljust(end - start)
        elif not is_operator:
            start = kept.end() if (kept := _AS_IT_IS.match(source, start, end)) else start
            text[start:end] = _filler(source[start:end])
            if word == "do" and at > 1 and words[at - 2].spelled == ["for"]:
                text[words[at - 1].end] = ord(";")
    return parse(bytes(text))


def _filler(word: bytes) -> bytes:
    return b"'" + word[1:-1].translate(_BLANKS) + b"'" if b"\n" in word[1:-1] else b"x" * len(word)


DEFINITIONS = ShellDefinitions(_QUERY)
SPELLING = ShellSpelling
READER = QueryReader
LINKING = Namespaces
TREE = _tree
