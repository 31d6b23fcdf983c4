"""The tools that read. Their docstrings are what the agent sees, and count toward the schemas' budget."""

from contextlib import suppress
from typing import Any, Literal

from navkg.base.errors import GitError, InvalidInputError
from navkg.kb import KnowledgeBase
from navkg.mcp.session import REPLY_BYTES, ToolSession, framed_reply, is_proposal
from navkg.render import code, entities, inbox, notes, specs, tasks

_NOTHING = "Nothing matches. Other words may, and the query tool also searches tasks and documents."
_HOW_TO_REVIEW = (
    "These are unreviewed. For each, read the evidence (show has all of it) and check it against today's code. Keep it "
    "if it still holds and would save someone a mistake. Settle them all in one call of resolve: accept={ID: a summary "
    "of one sentence that stands alone}, and id=the others, with spaces between."
)
_MOST_PROPOSALS = 15  # with their evidence and code, more might not fit a reply
_USUAL_LIMIT = 5
_MAX_DEPENDENTS = 50
_Action = Literal["search", "relations", "traverse", "impact", "spec", "validate", "contract"]


class ReadingTools(ToolSession):
    def recall(
        self,
        text: str = "",
        concepts: list[str] | None = None,
        files: list[str] | None = None,
        limit: int | None = None,
        task: str | None = None,
        budget: int | None = None,
        phase: Literal["planning", "implementation"] | None = None,
        agent: str | None = None,
    ) -> str:
        """Memories, SOPs and guides for a question, concepts or files, constraints first. With a task id, a phase or a
        token budget: the full context for that job."""
        kb, concepts, files = self._kb(agent), concepts or [], self._paths(files) or []
        if task or phase or budget is not None:
            if limit is not None:
                raise InvalidInputError("a task, phase or budget takes no limit; size the reply with budget")
            job = " ".join([text, *concepts])
            return kb.context(job, task=task, files=files, budget=budget, phase=phase, cap=REPLY_BYTES).text or _NOTHING
        most = _USUAL_LIMIT if limit is None else limit
        return kb.recall_text(text, concepts=concepts, files=files, limit=most, cap=REPLY_BYTES) or _NOTHING

    def query(
        self,
        text: str = "",
        kind: str | None = None,
        limit: int = 10,
        page: int = 1,
        all_projects: bool = False,
        hub: bool = False,
        agent: str | None = None,
    ) -> str:
        """Search entities and every kind of note (memory, task, sop, system, spec), resolved too. hub: the whole
        organisation.
        kind=inbox: proposed lessons to review, by page."""
        kb = self._kb(agent)
        if kind in ("inbox", "inbox-exchanges"):
            return _proposals(kb, page, limit, exchanges=kind != "inbox")
        if page != 1:
            raise InvalidInputError("only kind=inbox has pages; raise the limit instead")
        if hub:
            hits = kb.hub.query(text, kind=kind, limit=limit)
        else:
            hits = kb.query(text, kind=kind, limit=limit, all_projects=all_projects)
        return framed_reply(notes.grouped(hits)) if hits else "Nothing matches. Other words may."

    def show(self, id: str, agent: str | None = None) -> str:
        """One note, task or entity, with its body and links."""
        kb = self._kb(agent)
        if is_proposal(id):
            return framed_reply(inbox.full(kb.inbox.show(id)))
        note = kb.show(id)
        parts = [notes.full(note)]
        if note.project is None and note.kind == "concept" and note.type:
            parts = [entities.full(kb.entities.show(note.id), history=False), note.body]
        if note.project is None and note.kind in ("task", "concept") and note.status:
            parts.append(tasks.attempts(kb.tasks.attempts(note.id)))
        return framed_reply("\n\n".join(filter(None, parts)))

    def code(self, action: _Action, target: str, text: str = "", data: dict[str, Any] | None = None) -> str:
        """Code graph: search words; relations, traverse (toward text) or impact of a symbol or path. With a spec id as
        target: spec (text: a section, data: filters), validate (data: components, apis, patterns), contract (data:
        expects)."""
        reply = _answer(self._kb(), action, target, text, data or {})
        return framed_reply(reply) if reply else "Nothing found."


def _proposals(kb: KnowledgeBase, number: int, limit: int, *, exchanges: bool) -> str:
    """With what is new in git's history, since an agent may have no other way to run `learn`."""
    if number == 1 and not exchanges:  # or the order could change between pages
        with suppress(GitError):
            kb.learn()
    page = kb.inbox.page(number, min(limit, _MOST_PROPOSALS), exchanges=exchanges)
    if not (text := inbox.listing(page, "page=", "kind=inbox-exchanges")):
        return "The inbox is empty."
    return framed_reply(text) + (f"\n{_HOW_TO_REVIEW}" if page.proposals and not exchanges else "")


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
