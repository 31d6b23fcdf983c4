"""Where a substitution ends. Quotes, here-documents and other substitutions nest in it, so that takes the grammar."""

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

_KINDS = ("command_substitution", "arithmetic_expansion")
_PARSER = Parser(Language(tree_sitter_bash.language()))


def substitution_length(text: str) -> int:
    """Of the `$(…)` that `text` starts with, in characters. All of it, if that never closes."""
    # Only the start is asked about: the grammar misreads much that may follow, such as `cat <<END; ls`.
    source = text.encode(errors="replace")
    for size in (2_000, 20_000, len(source)):
        node: Node | None = _PARSER.parse(source[:size]).root_node.descendant_for_byte_range(0, 1)
        while node and node.type not in _KINDS:
            node = node.parent
        if node and not node.children[-1].is_missing:
            return len(source[: node.end_byte].decode(errors="replace"))
        if size >= len(source):
            break
    return len(text)
