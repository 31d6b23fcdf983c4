"""C and C++. They are one language here, since each calls the other and a header may be either."""

from collections.abc import Callable

from tree_sitter import Node

from navkg.languages.c.macros import masked


def _tree(source: bytes, parse: Callable[[bytes], Node]) -> Node:
    return parse(masked(source))


TREE = _tree
