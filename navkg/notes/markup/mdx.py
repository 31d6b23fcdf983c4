"""MDX is markdown with JavaScript in it. That is dropped, and the text inside its components is kept."""

import re

from navkg.notes.markdown import fenced_lines

_MODULE = r"import\b(?: [\w*$]++(?:,| from\b| as\b)| ?[{\"'])|export (?:const|let|var|default|function|async|\{|\*)"
# A comment, or a component's tag that starts its line. Code spans are matched too, so that they stay as they are.
_SCRIPT = (
    r"(?m)(`[^`\n]{1,500}+`)|\{/\*(?:(?!\*/\}|\{/\*)[\s\S]){0,20000}+\*/\}"
    r"|^[ \t]*+</?[A-Z][\w.]*+((?:\"[^\"\n]{0,500}+\"|\{[^{}]{0,500}+\}|[^<>]){0,500}+)>"
)
_HOLE = "\0"


def from_mdx(text: str) -> str:
    lines = text.split("\n")
    fenced = fenced_lines(lines)
    prose, in_module = [], False
    for at, line in enumerate(lines):
        starts = not (at and lines[at - 1].strip()) and at not in fenced and re.match(_MODULE, line)
        in_module = bool(line.strip() and (in_module or starts))  # as in MDX, it ends with its paragraph
        prose.append("" if in_module else f"{_HOLE}{at}{_HOLE}" if at in fenced else line)
    kept = re.sub(_SCRIPT, _without_script, "\n".join(prose))
    kept = re.sub(r"(?m)^[ \t]++(?=#{1,6} )| \{#[\w-]++\}$", "", kept)  # MDX has no indented code
    return re.sub(rf"{_HOLE}(\d++){_HOLE}", lambda hole: lines[int(hole[1])], kept).strip("\n")


def _without_script(found: re.Match[str]) -> str:
    """The `title` of an accordion or a step heads what is in it."""
    title = re.search(r"\btitle=\"([^\"]++)\"", found[2] or "")
    described = re.findall(r"\bdescription=\"([^\"]++)\"", found[2] or "")
    return found[1] or (f"#### {title[1]}\n" if title else "") + "".join(described)
