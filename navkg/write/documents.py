"""Start a task, SOP, system document or marker from its template."""

import re
import time

from navkg.base import checks
from navkg.base.dates import today
from navkg.base.shipped import shipped_text
from navkg.base.text import decode
from navkg.notes import layout
from navkg.notes.frontmatter import read_header
from navkg.notes.frontmatter.write import scalar, set_values
from navkg.notes.parse import parse_note
from navkg.write.writer import Writer

DOCUMENT_KINDS = ("task", "sop", "system", "marker")
TEMPLATES = layout.TEMPLATES
_PLACEHOLDER = r"\{\{\s*(id|title|date)\s*\}\}"


def new_document(writer: Writer, kind: str, title: str) -> str:
    """Returns its path. A new marker becomes the active one."""
    kind = checks.checked_choice("the kind", kind, DOCUMENT_KINDS)
    title = checks.checked_line("the title", title)
    note_id, path = _identity(writer, kind, layout.slug(title))
    own = writer.project.read(f"{TEMPLATES}/{kind}.md")
    template = shipped_text(f"templates/{kind}.md") if own is None else decode(own).whole(f"the template for a {kind}")
    text = _filled(template, {"id": note_id, "title": title, "date": today()})
    # Whatever a project's template leaves out, the note has its id and its title.
    read = parse_note(path, text.encode())[0]
    missing = {"id": note_id if read.id != note_id else None, "title": title if title not in read.summary else None}
    writer.create(path, set_values(text, {key: value for key, value in missing.items() if value}, path))
    if kind == "marker":
        writer.put(layout.ACTIVE_MARKER, f"{path.rpartition('/')[2]}\n".encode())
    return path


def _identity(writer: Writer, kind: str, name: str) -> tuple[str, str]:
    """Random, so that two branches never take the same id or file."""
    suffix = layout.random_suffix(6)
    if kind == "task":
        prefix = re.sub(r"[^A-Z0-9]", "", writer.project.config.task_prefix.upper()) or "TASK"
        return f"{prefix}-{suffix}", f"{layout.TASKS}/{prefix}-{suffix}-{name}.md"
    if kind == "marker":
        stem = f"{time.strftime('%Y-%m-%d-%H%M', time.gmtime())}_{name}-{suffix}"
        return stem, f"{layout.MARKERS}/{stem}.md"
    folder, prefix = ("sops", "SOP") if kind == "sop" else ("system", "SYS")
    return f"{prefix}-{suffix}", f".agent/{folder}/{name}-{suffix}.md"


def _filled(template: str, values: dict[str, str]) -> str:
    """In one pass, so that a title that looks like a placeholder stays as it is."""

    def fill(text: str) -> str:
        return re.sub(_PLACEHOLDER, lambda match: values[match[1]], text)

    def fill_header_value(match: re.Match[str]) -> str:
        filled = fill(match[3])
        return match[1] + (filled if filled == values["date"] else scalar(filled))

    split = read_header(template).body_start
    whole_value = re.compile(
        r"""(?m)^([\w-]+:[ \t]*+)(["']?)((?>[^\[\r\n]*?\{\{)[^\r\n]*?)\2(?<![ \t])(?=[ \t]*\r?$)"""
    )
    return whole_value.sub(fill_header_value, template[:split]) + fill(template[split:])
