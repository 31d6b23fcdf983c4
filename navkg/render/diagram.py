"""Write a graph as a Mermaid chart or as Graphviz input. Any text is safe in a caption or a label."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple


class Arrow(NamedTuple):
    """Between two nodes, by their positions. Without a label it is a dotted line with no head."""

    source: int
    target: int
    label: str | None
    dashed: bool = False


def mermaid(nodes: Iterable[tuple[str, bool, str]], arrows: Iterable[Arrow]) -> Iterator[str]:
    """A node is its caption, whether it is round, and its style class if it has one."""
    yield "flowchart LR"
    for number, (caption, is_round, style) in enumerate(nodes):
        box = f"[{_mermaid_string(caption)}]"
        yield f"  n{number}{f'({box})' if is_round else box}{style and ':::'}{style}"
    for source, target, label, dashed in arrows:
        line = "-.-" if label is None else f"{'-.->' if dashed else '-->'}|{_mermaid_string(label)}|"
        yield f"  n{source} {line} n{target}"


def dot(
    name: str, defaults: Iterable[str], nodes: Iterable[tuple[Sequence[str], str]], arrows: Iterable[Arrow]
) -> Iterator[str]:
    """A node is the lines of its caption, and its other attributes if it has any."""
    yield f"digraph {name} {{"
    yield from (f"  {statement};" for statement in ("rankdir=LR", *defaults))
    for number, (caption, attributes) in enumerate(nodes):
        yield f"  n{number} [label={dot_string(*caption)}{attributes and ', '}{attributes}];"
    for source, target, label, dashed in arrows:
        look = "style=dotted, arrowhead=none" if label is None else f"label={dot_string(label)}"
        yield f"  n{source} -> n{target} [{look}{', style=dashed' * dashed}];"
    yield "}"


def _mermaid_string(text: str) -> str:
    return '"' + re.sub(r"[^\w ./(),'-]", lambda match: f"#{ord(match[0])};", text or " ") + '"'


def dot_string(*lines: str) -> str:
    """Graphviz reads entities such as `&lt;` even in a plain string, so `&` is escaped too."""
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(" ".join(line.split()) for line in escaped) + '"'
