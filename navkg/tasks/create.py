"""Write a document from its template, or whole, for an agent that can't open the template in an editor."""

import re
import time
from collections.abc import Sequence

from navkg.base import checks
from navkg.base.dates import today
from navkg.base.record import recast
from navkg.base.shipped import shipped_text
from navkg.base.text import decode, one_line
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import Note, name_key
from navkg.notes import layout
from navkg.notes.frontmatter import read_header
from navkg.notes.frontmatter.write import scalar, set_body, set_values
from navkg.notes.parse import parse_note
from navkg.write.anchoring import add_anchors
from navkg.write.body import without_header
from navkg.write.personal import pinned
from navkg.write.writer import Writer

DOCUMENT_KINDS = ("task", "sop", "system", "marker")
_PLACEHOLDER = r"\{\{\s*(id|title|date)\s*\}\}"


class Created(Note):
    is_new: bool = True


def same_document(cache: Cache, scope: Scope, kind: str, title: str, body: str, agent: str | None) -> Created | None:
    """The live one that says all this already."""
    for note in cache.notes(scope.of_kinds(kind).replace(live=True)):
        same = note.summary == title and name_key(note.agent or "") == name_key(agent or "")
        if same and one_line(body) in one_line(cache.body(note)):
            return recast(Created, note, is_new=False)
    return None


def write_document(
    writer: Writer, kind: str, title: str, body: str, concepts: Sequence[str], targets: Sequence[str], agent: str | None
) -> Created:
    """With no `body`, it has its template's empty sections."""
    agent = checks.checked_name("the agent", agent) if agent else None
    path = _from_template(writer, kind, title)
    made = writer.note_at(path)
    # A project's template may have its id and title in the body alone.
    values = {"id": made.id, "title": title} if body else {}
    stated = {key: value for key, value in {**values, "concepts": list(concepts), "agent": agent}.items() if value}
    writer.rewrite(path, lambda text: set_values(set_body(text, body, path) if body else text, stated, path))
    if anchors := pinned(writer.project, targets, title, body, (), watch=True):
        add_anchors(writer, writer.note_at(path), anchors)
    return recast(Created, writer.result(path))


def document_body(writer: Writer, title: str, body: str, criteria: Sequence[str]) -> str:
    text = without_header(checks.checked_body(body), "", writer.project.warn).strip()
    checklist = "\n".join(f"- [ ] {checks.checked_line('a criterion', name)}" for name in criteria)
    parts = list(filter(None, (text, checklist and f"## Acceptance criteria\n\n{checklist}")))
    heading = [f"# {title}"] if parts and not text.startswith("# ") else []
    return "\n\n".join([*heading, *parts])


def _from_template(writer: Writer, kind: str, title: str) -> str:
    """Returns its path. A new marker becomes the active one."""
    kind = checks.checked_choice("the kind", kind, DOCUMENT_KINDS)
    note_id, path = _identity(writer, kind, layout.slug(title))
    own = writer.project.read(f"{layout.TEMPLATES}/{kind}.md")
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
