"""The MCP tools. Their docstrings are what the agent sees, and count toward the schemas' budget."""

import threading
from typing import Any, Literal

from navkg.api.session import session_of
from navkg.checks import checked_count, checked_query, name_list
from navkg.context import moments
from navkg.context.formats import percent
from navkg.context.packer import PREFACE
from navkg.errors import InvalidInputError, retried
from navkg.kb import KnowledgeBase
from navkg.mcp.paths import in_project
from navkg.model import Note
from navkg.recall.select import RecallRequest
from navkg.render import anchors, code, entities, notes, rules, specs, tasks
from navkg.sanitize import escape_tags, framed
from navkg.write.capture import Captured

# Claude Code cuts a result at 25,000 tokens, and a token is seldom under two bytes.
REPLY_BYTES = 40_000
_NOTHING = "Nothing matches. Other words may, and the query tool also searches tasks and documents."
_Type = Literal["pattern", "pitfall", "decision", "learning", "constraint", "fact", "outcome", "turn"]
_MAX_DEPENDENTS = 50
_Action = Literal["search", "relations", "traverse", "impact", "spec", "validate", "contract"]


class ToolSession:
    def __init__(self, root: str, agent: str | None) -> None:
        self._root, self._agent = root, agent
        self._call = threading.local()

    def kb(self, agent: str | None = None) -> KnowledgeBase:
        return KnowledgeBase(self._root, agent=agent or self._agent, on_warning=self._warn)

    def paths(self, typed: list[str] | None) -> list[str] | None:
        return in_project(self._root, typed)

    def take_warnings(self) -> list[str]:
        """Those of the call that this thread has just run."""
        return list(vars(self._call).pop("warnings", {}))

    def _warn(self, message: str) -> None:
        vars(self._call).setdefault("warnings", {})[message] = None


def framed_reply(text: str) -> str:
    """A repository's text, framed as reference material and cut to what a host takes."""
    data = text.encode(errors="replace")
    if len(data) > REPLY_BYTES:
        text = f"{data[:REPLY_BYTES].decode(errors='ignore')}\n[cut: {len(data) - REPLY_BYTES:,} more bytes]"
    return framed(f"{PREFACE}\n{text}")


class ReadingTools:
    def __init__(self, session: ToolSession) -> None:
        self._paths = session.paths
        self._kb = session.kb

    def recall(
        self,
        text: str = "",
        concepts: list[str] | None = None,
        files: list[str] | None = None,
        limit: int = 5,
        task: str | None = None,
        budget: int | None = None,
        agent: str | None = None,
    ) -> str:
        """Memories, SOPs and guides for a question, concepts or files, constraints first. With a task id or a token
        budget: the full context for that job."""
        kb, concepts, files = self._kb(agent), concepts or [], self._paths(files) or []
        if task or budget is not None:
            job = " ".join([text, *concepts])
            return kb.context(job, task=task, files=files, budget=budget, cap=REPLY_BYTES).text or _NOTHING
        return _recalled(kb, text, concepts, files, limit) or _NOTHING

    def query(
        self,
        text: str,
        kind: str | None = None,
        limit: int = 10,
        all_projects: bool = False,
        hub: bool = False,
        agent: str | None = None,
    ) -> str:
        """Search every kind of note (memory, task, sop, system, spec), resolved too. hub: the whole organisation."""
        kb = self._kb(agent)
        if hub:
            hits = kb.hub.query(text, kind=kind, limit=limit)
        else:
            hits = kb.query(text, kind=kind, limit=limit, all_projects=all_projects)
        return framed_reply(notes.grouped(hits)) if hits else "Nothing matches. Other words may."

    def show(self, id: str, agent: str | None = None) -> str:
        """One note, task or entity, with its body and links."""
        kb = self._kb(agent)
        note = kb.show(id)
        parts = [notes.full(note)]
        if note.project is None and note.kind == "concept" and note.type:
            parts = [entities.full(kb.entities.show(note.id), history=False), note.body]
        elif note.project is None and note.kind == "task":
            parts.append(tasks.attempts(kb.tasks.attempts(note.id)))
        return framed_reply("\n\n".join(filter(None, parts)))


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
        task: str | None = None,
        result: str | None = None,
        blockers: list[str] | None = None,
        criteria: dict[str, str] | None = None,
        agent: str | None = None,
        allow_new_concept: bool = False,
    ) -> str:
        """Save one lasting fact, as a one-line summary. anchors: PATH or PATH::Symbol. evidence: code there that
        shows it. symptoms: error text that a pitfall shows itself by. forbid: text that a constraint bans from new
        lines. An outcome takes task and result success|failure; a turn, task and result
        approved|rejected, feedback as body, blockers and criteria {text: status}. agent hides it from others."""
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
        )
        of_a_turn = _given(blockers=blockers, criteria=criteria)
        if type not in ("outcome", "turn"):
            _refuse({"result": result, **of_a_turn}, type)
            given |= {"task": task, "agent": agent, "allow_new_concept": allow_new_concept}
            return _captured(kb.capture(summary, type, body=body, **given))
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
    ) -> str:
        """Change a note in place, or link it. body replaces, append adds.
        A task's status: open|in_progress|blocked|done|cancelled."""
        kb = self._kb()
        note, add_anchors = kb.show(id), self._paths(add_anchors)
        changes = _given(summary=summary, body=body, append=append or None, concepts=concepts, confidence=confidence)
        if status and note.kind != "task":
            changes["status"] = status
        if not (changes or status or add_anchors or link_to):
            raise InvalidInputError(
                "say what to change: summary, body, append, concepts, confidence, status, add_anchors or link_to"
            )
        for dry_run in (True, False):  # a part that would be refused must not leave the others done
            if changes:
                kb.edit(note.id, dry_run=dry_run, **changes)
            if add_anchors:
                kb.anchors.add(note.id, add_anchors, dry_run=dry_run)
            if link_to:
                kb.link(note.id, link_to, link_type, dry_run=dry_run)
            moved = _move(kb, note, status, dry_run) if status and note.kind == "task" else ""
        return moved or _done("Edited", note)

    def confirm(self, id: str) -> str:
        """Mark a memory as still true, and pin its anchors to today's code."""
        note = self._kb().confirm(id)
        return _done(f"Confirmed at {percent(note)}:", note) + _rests_on(note)

    def resolve(self, id: str, reason: str | None = None, superseded_by: str | None = None) -> str:
        """Retire a memory that is no longer true."""
        return _done("Resolved", self._kb().resolve(id, reason=reason, superseded_by=superseded_by))


@retried
def _recalled(kb: KnowledgeBase, text: str, concepts: list[str], files: list[str], limit: int) -> str:
    session = session_of(kb)
    request = RecallRequest(
        scope=session.recallable(),
        text=checked_query("the query", text),
        concepts=name_list(concepts),
        files=name_list(files),
        auto=not (text or concepts or files),
        limit=checked_count("the limit", limit),
        semantic=True,
    )
    with session.read() as cache:
        return moments.packed(moments.on_question(cache, request), REPLY_BYTES, budget=None).text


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


class CodeTool:
    def __init__(self, session: ToolSession) -> None:
        self._kb = session.kb

    def code(self, action: _Action, target: str, text: str = "", data: dict[str, Any] | None = None) -> str:
        """Code graph: search words; relations, traverse (toward text) or impact of a symbol or path. With a spec id as
        target: spec (text: a section, data: filters), validate (data: components, apis, patterns), contract (data:
        expects)."""
        reply = _answer(self._kb(), action, target, text, data or {})
        return framed_reply(reply) if reply else "Nothing found."


def _answer(kb: KnowledgeBase, action: _Action, target: str, text: str, data: dict[str, Any]) -> str:
    match action:
        case "search":
            return code.matches(kb.code.search(target))
        case "relations":
            return code.relations(kb.code.relations(target))
        case "traverse":
            return code.paths(kb.code.traverse(target, query=text or None))
        case "impact":
            return code.impact(kb.code.impact(target), _MAX_DEPENDENTS)
        case "spec":
            return specs.matches(kb.specs.query(target, text or "all", filters=data))
        case "validate":
            return specs.validation(kb.specs.validate(target, data))
        case "contract":
            return specs.contract(kb.specs.contract(target, data))
