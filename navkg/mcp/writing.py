"""The tools that write. Their docstrings are what the agent sees, and count toward the schemas' budget."""

from functools import partial
from typing import Any, Literal

from navkg.api.session import session_of
from navkg.base.errors import InvalidInputError, retried
from navkg.base.escaping import escape_tags
from navkg.context.formats import percent
from navkg.kb import KnowledgeBase
from navkg.mcp import inbox
from navkg.mcp.session import ToolSession, framed_reply
from navkg.mcp.specs import update_spec
from navkg.model import Note
from navkg.render import anchors, notes, rules, tasks
from navkg.tasks.create import Document, write_document
from navkg.write.capture import Captured

_Type = Literal["pattern", "pitfall", "decision", "learning", "constraint", "fact", "outcome", "turn", "task", "sop"]


class WritingTools:
    def __init__(self, session: ToolSession) -> None:
        self._paths = session.paths
        self._kb = session.kb

    def capture(
        self,
        summary: str,
        type: _Type,
        body: str = "",
        concepts: list[str] | None = None,
        anchors: list[str] | None = None,
        evidence: list[str] | None = None,
        watch: bool | None = None,
        symptoms: list[str] | None = None,
        forbid: list[str] | None = None,
        confidence: float | None = None,
        supersedes: str | list[str] | None = None,
        entity: str | None = None,
        aspect: str | None = None,
        importance: float | None = None,
        rationale: str | None = None,
        rejected: list[str] | str | None = None,
        task: str | None = None,
        result: str | None = None,
        blockers: list[str] | None = None,
        criteria: dict[str, str] | None = None,
        agent: str | None = None,
        personal: Literal["private", "global"] | None = None,
        allow_new_concept: bool = False,
        proposal: str | None = None,
    ) -> str:
        """Save one lasting fact, as a one-line summary. anchors: PATH or PATH::Symbol. evidence: code there that
        shows it. symptoms: error text that a pitfall shows itself by. forbid: text that a constraint bans from new
        lines. A decision takes rationale and rejected alternatives. A task or sop: summary as title, markdown body.
        An outcome takes task and result success|failure; a turn, task and result
        approved|rejected, feedback as body, blockers and criteria {text: status}. agent hides it from others.
        personal: only for this user, in this repository or all."""
        kb = self._kb(agent)
        given: dict[str, Any] = _given(
            concepts=concepts,
            anchors=self._paths(anchors),
            evidence=evidence,
            watch=watch,
            symptoms=symptoms,
            forbid=forbid,
            confidence=confidence,
            supersedes=supersedes,
            entity=entity,
            aspect=aspect,
            importance=importance,
            rationale=rationale,
            rejected=rejected,
            personal=personal,
        )
        of_a_turn = _given(blockers=blockers, criteria=criteria)
        if type in ("task", "sop"):
            tags, pinned = given.pop("concepts", ()), given.pop("anchors", ()) if type == "sop" else ()
            listed = of_a_turn.pop("criteria", ()) if type == "task" else ()
            _refuse({"task": task, "result": result, "proposal": proposal, **given, **of_a_turn}, type)
            draft = Document(
                kind=type, title=summary, body=body, concepts=tags, anchors=pinned, criteria=listed, agent=agent
            )
            note, is_new = _created(kb, draft, allow_new_concept)
            return _done("Created" if is_new else "Already there as", note)
        if type not in ("outcome", "turn"):
            _refuse({"result": result, **of_a_turn}, type)
            given |= {"task": task, "agent": agent, "allow_new_concept": allow_new_concept}
            write = partial(kb.inbox.accept, proposal) if proposal else kb.capture
            return _captured(write(summary, type, body=body, **given))
        _refuse({"proposal": proposal}, type)
        if not task or (type == "outcome" and not result):
            raise InvalidInputError("an outcome needs a task and a result (success or failure), and a turn a task")
        if type == "outcome":
            _refuse(given | of_a_turn, type)
            return _captured(kb.tasks.outcome(task, result or "", summary, learned=body, agent=agent))
        of_a_turn |= {"files": given.pop("anchors", ()), "agent": agent}
        _refuse(given, type)
        return _done("Recorded", kb.tasks.turn(task, action=summary, verdict=result, feedback=body, **of_a_turn))

    def edit(
        self,
        id: str,
        summary: str | None = None,
        body: str | None = None,
        concepts: list[str] | None = None,
        confidence: float | None = None,
        status: str | None = None,
        add_anchors: list[str] | None = None,
        link_to: str | None = None,
        link_type: str = "relates-to",
        append: str | None = None,
        findings: dict[str, Any] | None = None,
        overwrite: bool = False,
    ) -> str:
        """Change a note in place, or link it. body replaces, append adds.
        A task's status: open|in_progress|blocked|done|cancelled. With a spec id, findings merge into its graph, as in
        {components:{services:[{id,name,location}]},patterns:{architectural:[{id,name,convention}]}}; {} lists all
        sections. Old values stay unless overwrite."""
        kb = self._kb()
        changes = _given(summary=summary, body=body, append=append or None, concepts=concepts, confidence=confidence)
        if findings is not None:
            if others := [*changes, *_given(status=status, add_anchors=add_anchors, link_to=link_to)]:
                raise InvalidInputError(f"findings go to a spec graph, which has no {others[0]}; call again without")
            return update_spec(kb, id, findings, overwrite)
        note, add_anchors = kb.show(id), self._paths(add_anchors)
        is_task = note.kind == "task" or (note.kind == "concept" and bool(note.status))
        if status and not is_task:
            changes["status"] = status
        if not (changes or status or add_anchors or link_to):
            raise InvalidInputError(
                "say what to change: summary, body, append, concepts, confidence, status, add_anchors, link_to "
                "or findings"
            )
        for dry_run in (True, False):  # a part that would be refused must not leave the others done
            if changes:
                kb.edit(note.id, dry_run=dry_run, **changes)
            if add_anchors:
                kb.anchors.add(note.id, add_anchors, dry_run=dry_run)
            if link_to:
                kb.link(note.id, link_to, link_type, dry_run=dry_run)
            moved = _move(kb, note, status, dry_run) if status and is_task else ""
        return moved or _done("Edited", note)

    def confirm(self, id: str) -> str:
        """Mark a memory as still true, and pin its anchors to today's code."""
        note = self._kb().confirm(id)
        return _done(f"Confirmed at {percent(note)}:", note) + _rests_on(note)

    def resolve(self, id: str, reason: str | None = None, superseded_by: str | None = None) -> str:
        """Retire a memory that is no longer true."""
        if inbox.is_proposal(id):
            return inbox.dismissed(self._kb(), id)
        return _done("Resolved", self._kb().resolve(id, reason=reason, superseded_by=superseded_by))


@retried
def _created(kb: KnowledgeBase, draft: Document, allow_new_concept: bool) -> tuple[Note, bool]:
    session = session_of(kb)
    with session.write() as writer:
        return write_document(writer, draft, session.visible(), allow_new_concept=allow_new_concept)


def _given(**arguments: Any) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if value is not None}


def _refuse(arguments: dict[str, Any], type: str) -> None:
    if unusable := [name for name, value in arguments.items() if value]:
        raise InvalidInputError(f"the type {type} takes no {' or '.join(unusable)}; call again without")


def _move(kb: KnowledgeBase, task: Note, status: str, dry_run: bool) -> str:
    verbs = {
        "open": kb.tasks.reopen,
        "in_progress": kb.tasks.start,
        "blocked": kb.tasks.block,
        "done": kb.tasks.done,
        "cancelled": kb.tasks.cancel,
    }
    if status not in verbs:
        raise InvalidInputError(f"a task's status must be one of {', '.join(verbs)}")
    moved = verbs[status](task.id, dry_run=dry_run)
    offer = f"\nCapture those worth keeping:\n{framed_reply(tasks.decisions(moved))}" if moved.decisions else ""
    return _done(f"Now {moved.status}:", moved) + offer


def _done(verb: str, note: Note) -> str:
    return escape_tags(f"{verb} {note.id} ({note.path or 'in graph.json'})")


def _rests_on(note: Note) -> str:
    shown = any(anchor.evidence for anchor in note.anchors)
    return "\n" + framed_reply("\n".join(anchors.anchor_lines(note))) if shown else ""


def _captured(note: Captured) -> str:
    reply = _done("Captured" if note.is_new else "Already captured as", note) + _rests_on(note)
    if note.matching_lines is not None:
        reply += f"\n{rules.already_matching(note.matching_lines)}"
    if not note.similar:
        return reply
    similar = framed_reply("\n".join(map(notes.compact, note.similar)))
    return f"{reply}\nIf it replaces one of these, resolve that one with superseded_by:\n{similar}"
