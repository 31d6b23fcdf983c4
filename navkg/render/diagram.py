"""Anyone's text as one quoted string of a diagram language."""

import re


def mermaid_string(text: str) -> str:
    return '"' + re.sub(r"[^\w ./(),'-]", lambda match: f"#{ord(match[0])};", text or " ") + '"'


def dot_string(*lines: str) -> str:
    """Graphviz reads entities such as `&lt;` even in a plain string, so `&` is escaped too."""
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(" ".join(line.split()) for line in escaped) + '"'
