"""Write a document from its template, or whole, for an agent that can't open the template in an editor."""

from collections.abc import Collection, Sequence

from navkg.anchors.evidence.attach import pin_with_evidence
from navkg.base import checks
from navkg.base.record import Record, recast
from navkg.base.text import one_line
from navkg.index.scope import Scope
from navkg.model import Note, name_key
from navkg.notes.frontmatter.write import set_body, set_values
from navkg.write.anchoring import add_anchors
from navkg.write.body import without_header
from navkg.write.concepts import checked_concepts
from navkg.write.documents import new_document
from navkg.write.writer import Writer


class Document(Record):
    """With no `body` or `criteria`, it has its template's empty sections."""

    kind: str
    title: str
    body: str = ""
    concepts: Sequence[str] = ()
    anchors: Sequence[str] = ()
    criteria: Collection[str] = ()
    agent: str | None = None


class Created(Note):
    is_new: bool = True


def write_document(writer: Writer, draft: Document, scope: Scope, *, reuse: bool, allow_new_concept: bool) -> Created:
    title = checks.checked_line("the title", draft.title)
    body = _body(writer, title, draft)
    for note in writer.cache.notes(scope.of_kinds(draft.kind).replace(live=True)) if reuse else ():
        same = note.summary == title and name_key(note.agent or "") == name_key(draft.agent or "")
        if same and one_line(body) in one_line(writer.cache.body(note)):
            return recast(Created, note, is_new=False)
    concepts = checked_concepts(writer, draft.concepts, allow_new=allow_new_concept)
    agent = checks.checked_name("the agent", draft.agent) if draft.agent else None
    path = new_document(writer, draft.kind, title)
    made = writer.note_at(path)
    # A project's template may have its id and title in the body alone.
    values = {"id": made.id, "title": title} if body else {}
    stated = {key: value for key, value in {**values, "concepts": list(concepts), "agent": agent}.items() if value}
    writer.rewrite(path, lambda text: set_values(set_body(text, body, path) if body else text, stated, path))
    if anchors := pin_with_evidence(writer.project, draft.anchors, title, body, ()):
        add_anchors(writer, writer.note_at(path), anchors)
    return recast(Created, writer.result(path))


def _body(writer: Writer, title: str, draft: Document) -> str:
    text = without_header(checks.checked_body(draft.body), "", writer.project.warn).strip()
    criteria = "\n".join(f"- [ ] {checks.checked_line('a criterion', name)}" for name in draft.criteria)
    parts = list(filter(None, (text, criteria and f"## Acceptance criteria\n\n{criteria}")))
    heading = [f"# {title}"] if parts and not text.startswith("# ") else []
    return "\n\n".join([*heading, *parts])
