"""Update a spec graph for an agent, who knows its format only from the tool's description and replies."""

from collections.abc import Iterator
from typing import Any

from navkg.api.session import session_of
from navkg.base.errors import InvalidInputError, NotFoundError
from navkg.base.escaping import escape_tags
from navkg.kb import KnowledgeBase
from navkg.notes.layout import SPECS
from navkg.render import specs as render
from navkg.render.notes import some
from navkg.specs import files, schema

_MAX_NAMED = 10


def update_spec(kb: KnowledgeBase, id: str, findings: dict[str, Any], overwrite: bool) -> str:
    if not findings:
        return f"Nothing was changed. findings may have any of:\n{schema.outline()}"
    project = session_of(kb).project()
    known = files.spec_ids(project)
    # The id of an entry, as `query` gives it, stands for its spec.
    spec = files.find_id(project, id if id in known else id.partition("#")[0])
    if spec not in known:
        _refuse_a_note(kb, spec)
    if misplaced := next(_misplaced(findings, kb.specs.read(spec).graph), None):
        raise InvalidInputError(f"a spec graph has no place for {misplaced[:80]!r}; it has:\n{schema.outline()}")
    done = kb.specs.update(spec, findings, overwrite=overwrite)
    lines = [render.updated(done).replace("--overwrite", "overwrite=true")]
    lines += [f"Warning: {warning}" for warning in done.warnings[:_MAX_NAMED]]
    if known and spec not in known:
        lines.append(f"This spec is new. The others are {some(known, _MAX_NAMED)}")
    return escape_tags("\n".join(lines))


def _misplaced(findings: dict[str, Any], stored: dict[str, Any]) -> Iterator[str]:
    """What would be saved and then never found: a section of the agent's own, or an entry that is in no list."""
    for section, content in findings.items():
        if section not in schema.SCHEMA["properties"] and section not in stored:
            yield section
        elif section in ("patterns", "components", "apis"):
            if not isinstance(content, dict):
                yield f"{section} without its groups"
                continue
            known = stored.get(section, {})
            yield from (
                f"{section}.{key}" for key, group in content.items() if not isinstance(group, list) and key not in known
            )


def _refuse_a_note(kb: KnowledgeBase, id: str) -> None:
    try:
        note = kb.show(id)
    except NotFoundError:
        return
    if note.id == id and note.kind != "concept":
        raise InvalidInputError(f"{id} is a {note.kind}; findings need a spec's id, the name of its folder in {SPECS}")
