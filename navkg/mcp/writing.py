"""The tools that write. Their docstrings are what the agent sees, and count toward the schemas' budget."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Literal, cast, get_args

from navkg.base.errors import InvalidInputError, NotFoundError, Remedy
from navkg.base.escaping import escape_tags
from navkg.context.formats import percent
from navkg.kb import KnowledgeBase
from navkg.mcp.session import ToolSession, framed_reply, is_proposal
from navkg.model import Note
from navkg.notes.layout import SPECS
from navkg.render import anchors, inbox, notes, specs, tasks
from navkg.specs import schema
from navkg.write.capture import Captured

_MAX_NAMED = 10
_Type = Literal["pattern", "pitfall", "decision", "learning", "constraint", "fact", "outcome", "turn", "task", "sop"]


class WritingTools(ToolSession):
    def capture(
        self,
        summary: str,
        type: _Type | None = None,
        body: str = "",
        concepts: list[str] | None = None,
        anchors: list[str] | None = None,
        evidence: list[str] | None = None,
        fixes: list[str] | None = None,
        watch: bool | None = None,
        symptoms: list[str] | None = None,
        forbid: list[str] | None = None,
        forbid_command: list[str] | None = None,
        before_command: list[str] | None = None,
        confidence: float | None = None,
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
        shows it. fixes: commits. symptoms: error text that a pitfall shows itself by. forbid: text that a constraint
        bans from new lines. forbid_command, before_command: shell words with *, refused always or once.
        A decision takes rationale and rejected alternatives. A task or sop: summary as title, markdown body.
        An outcome takes task and result success|failure; a turn, task and result
        approved|rejected, feedback as body, blockers and criteria {text: status}. agent hides it from others.
        personal: only for this user, in this repository or all."""
        kb = self._kb(agent)
        if type is None and not proposal:
            raise InvalidInputError(f"give a type: {', '.join(get_args(_Type))}")
        type = type or cast(_Type, kb.inbox.show(proposal or "").type)
        given: dict[str, Any] = _given(
            concepts=concepts,
            anchors=self._paths(anchors),
            evidence=evidence,
            fixes=fixes,
            watch=watch,
            symptoms=symptoms,
            forbid=forbid,
            forbid_command=forbid_command,
            before_command=before_command,
            confidence=confidence,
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
            content = {"body": body, "concepts": tags, "anchors": pinned, "criteria": list(listed), "agent": agent}
            note = kb.new(type, summary, reuse=True, allow_new_concept=allow_new_concept, **content)
            return _done("Created" if note.is_new else "Already there as", note)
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
            return _update_spec(kb, id, findings, overwrite)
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

    def resolve(
        self,
        id: str = "",
        reason: str | None = None,
        superseded_by: str | None = None,
        accept: dict[str, str] | None = None,
    ) -> str:
        """Retire a memory that is no longer true. To replace it, capture first and give that id. Also settles
        proposals."""
        if accept or is_proposal(id):
            done = self._kb().inbox.settle(accept, id.replace(",", " ").split())
            if done.refused:
                raise NotFoundError(inbox.settled(done), Remedy.LIST_INBOX)
            return escape_tags(inbox.settled(done))
        if not id:
            raise InvalidInputError("give the id of a memory, or proposals to dismiss (id) or accept")
        note = self._kb().resolve(id, reason=reason, superseded_by=superseded_by)
        return f"{_done('Resolved', note)}\n{framed_reply(notes.compact(note))}"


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
    shown = any(anchor.evidence or anchor.fix for anchor in note.anchors)
    return "\n" + framed_reply("\n".join(anchors.anchor_lines(note))) if shown else ""


def _captured(note: Captured) -> str:
    reply = _done("Captured" if note.is_new else "Already captured as", note) + _rests_on(note)
    if note.matching_lines is not None:
        reply += f"\n{notes.already_matching(note.matching_lines)}"
    if note.matching_commands is not None:
        reply += f"\n{notes.would_have_matched(note.matching_commands, note.remembered_commands or 0)}"
    if not note.similar:
        return reply
    similar = framed_reply("\n".join(map(notes.compact, note.similar)))
    return f"{reply}\nIf it replaces one of these, resolve that one with superseded_by:\n{similar}"


def _update_spec(kb: KnowledgeBase, id: str, findings: dict[str, Any], overwrite: bool) -> str:
    """An agent knows a spec graph's format only from the tool's description and these replies."""
    if not findings:
        return f"Nothing was changed. findings may have any of:\n{schema.outline()}"
    known = kb.specs.list()
    # The id of an entry, as `query` gives it, stands for its spec.
    stored = kb.specs.read(id if id in known else id.partition("#")[0])
    spec = stored.id
    if spec not in known:
        _refuse_a_note(kb, spec)
    if misplaced := next(_misplaced(findings, stored.graph), None):
        raise InvalidInputError(f"a spec graph has no place for {misplaced[:80]!r}; it has:\n{schema.outline()}")
    done = kb.specs.update(spec, findings, overwrite=overwrite)
    lines = [specs.updated(done, overwrite="overwrite=true")]
    lines += [f"Warning: {warning}" for warning in done.warnings[:_MAX_NAMED]]
    if known and spec not in known:
        lines.append(f"This spec is new. The others are {notes.some(known, _MAX_NAMED)}")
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
