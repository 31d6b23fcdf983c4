"""The methods of `KnowledgeBase` that read notes."""

import builtins
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from navkg.anchors.freshness import with_freshness
from navkg.api.session import ApiSection
from navkg.base.checks import (
    checked_choice,
    checked_choices,
    checked_complexity,
    checked_count,
    checked_query,
    name_list,
)
from navkg.base.errors import InvalidInputError, NavkgError, NotFoundError
from navkg.base.record import recast
from navkg.context.formats import FORMATS, PHASES
from navkg.conversations.store import has_any_to_give
from navkg.inbox.proposal import ID_PREFIX
from navkg.model import KINDS, MEMORY_TYPES, FullNote, Hit, Neighbour, Note
from navkg.recall.select import RecallRequest, scopes, select
from navkg.sources.projects import NO_SOURCES, SHARED_SOURCES, SourceFilter, gather

if TYPE_CHECKING:
    from datetime import date

    from navkg.context.assemble import Context
    from navkg.context.why import Reply
    from navkg.index.cache import Cache
    from navkg.recall.evaluation import Evaluation


class Reading(ApiSection):
    def recall(
        self,
        text: str = "",
        *,
        concepts: Sequence[str] = (),
        files: Sequence[str] = (),
        type: str | None = None,
        auto: bool = False,
        limit: int = 5,
        projects: Sequence[str] = (),
        all_projects: bool = False,
        semantic: bool = True,
        explain: bool = False,
        as_of: str | None = None,
        since: "str | date | None" = None,
    ) -> builtins.list[Hit]:
        """The live memories that best match a text, some concepts or, with `auto`, the work at hand.

        Constraints of a concept that is given or named come first, and don't count toward `limit`.
        Shared sources take part; `projects` searches only the projects named, and `all_projects` every source too.
        `files` asks for what is anchored to those paths. `as_of`, here and below, reads git at a revision or date.
        `semantic` mixes in meaning where that is enabled; `explain` fills each hit's `why`.
        `since`, here and below, keeps to the notes from that day on; the constraints in scope come whatever their age.
        """
        request = RecallRequest(
            scope=self._session.recallable().replace(types=checked_choices("the type", type, MEMORY_TYPES)),
            text=checked_query("the query", text),
            concepts=name_list(concepts),
            files=name_list(files),
            since=self._first_day(since),
            auto=auto,
            limit=checked_count("the limit", limit),
            semantic=semantic,
            explain=explain,
            sources=SourceFilter(names=name_list(projects), everyone=all_projects),
        )
        with self._session.read(as_of, personal=True) as cache:
            return select(cache, request)

    def recall_text(
        self, text: str = "", *, concepts: Sequence[str] = (), files: Sequence[str] = (), limit: int = 5, cap: int
    ) -> str:
        """A recall worded for an agent, in at most `cap` bytes, with SOPs, guides and a named entity's links.

        With no text, concept or file, it gives what bears on the work at hand.
        """
        from navkg.context import moments
        from navkg.context.entities import in_scope

        request = RecallRequest(
            scope=self._session.recallable(),
            text=checked_query("the query", text),
            concepts=name_list(concepts),
            files=name_list(files),
            auto=not (text or concepts or files),
            limit=checked_count("the limit", limit),
            semantic=True,
        )
        with self._session.read(personal=True) as cache:
            offer = moments.on_question(cache, request)
            notes = [*offer.notes, *in_scope(cache, request.scope, request.text, request.concepts)]
            return moments.packed(offer.replace(notes=notes), checked_count("the cap", cap)).text

    def query(
        self,
        text: str,
        *,
        kind: str | None = None,
        type: str | None = None,
        limit: int = 10,
        projects: Sequence[str] = (),
        all_projects: bool = False,
        semantic: bool = True,
        explain: bool = False,
        as_of: str | None = None,
        since: "str | date | None" = None,
    ) -> builtins.list[Hit]:
        """Everything known about a text, of every kind and resolved or not, best first and with excerpts.

        What this user settled in earlier conversations is among it, with the kind `exchange`.
        """
        from navkg.recall.query import query

        scope, checked = self._session.searchable(kind, type), checked_query("the query", text)
        wanted, most = SourceFilter(names=name_list(projects), everyone=all_projects), checked_count("the limit", limit)
        day = self._first_day(since)
        with self._session.read(as_of, personal=True) as cache:
            found = query(cache, checked, scope, most, sources=wanted, since=day, semantic=semantic, explain=explain)
            if kind or type or wanted.names or not has_any_to_give(cache):
                return found
            from heapq import merge

            from navkg.conversations.offers import matching

            earlier = matching(cache.project, checked, most, day, explain=explain)
            return builtins.list(merge(found, earlier, key=lambda hit: -hit.score))[:most]

    def show(self, id: str, *, as_of: str | None = None) -> FullNote:
        """One note with its body and links. Like every `id` here, it may be a unique prefix or a path.

        `NAME:id` opens a note of a source or, failing that, of a project on the hub.
        """
        from navkg.sources.lookup import show

        try:
            with self._session.read(as_of, personal=True) as cache:
                if id.startswith(ID_PREFIX) and has_any_to_give(cache):
                    from navkg.conversations.offers import note_with_id

                    if exchange := note_with_id(cache.project, id):
                        return recast(FullNote, exchange, body=exchange.fields["text"], fields={})
                return with_freshness(cache, [show(cache, id, self._session.visible())])[0]
        except NotFoundError as error:
            from navkg.hub.address import hub_url

            if ":" not in id or as_of or not hub_url():
                raise
            not_here = str(error)
        try:
            from navkg.api.hub import Hub

            return Hub(self._session).show(id)
        except NavkgError as error:
            raise type(error)(f"{not_here}\n{error}") from None

    def why(self, id: str | None = None, *, limit: int = 5) -> "builtins.list[Reply]":
        """Why the hooks' last replies in this worktree had their notes, and lacked the nearest others or this one."""
        from navkg.context.why import why

        with self._session.read(personal=True) as cache:
            return why(cache, self._session.visible(), id, checked_count("the limit", limit))

    def related(self, id: str, *, depth: int = 2) -> builtins.list[Neighbour]:
        """The notes at most `depth` links away, nearest first."""
        from navkg.sources.lookup import related

        with self._session.read(personal=True) as cache:
            return related(cache, id, self._session.visible(), checked_count("the depth", depth))

    def list(
        self,
        *,
        kind: str | None = None,
        type: str | None = None,
        concept: str | None = None,
        resolved: bool = False,
        stale: bool = False,
        as_of: str | None = None,
        since: "str | date | None" = None,
    ) -> builtins.list[Note]:
        """Every note that passes the filters. Resolved memories are listed only, and alone, with `resolved`."""
        from navkg.index.browse import in_listing_order, listing

        scope = self._session.visible().replace(
            kinds=checked_choices("the kind", kind, KINDS), types=checked_choices("the type", type, MEMORY_TYPES)
        )
        scope_in = scopes(scope, self._first_day(since))

        def find(one: "Cache") -> builtins.list[Note]:
            return listing(one, scope_in(one), concept=concept, resolved=resolved, stale=stale)

        with self._session.read(as_of, personal=True) as cache:
            # A shared source's constraints bind here as the project's own do; its other notes are only searched.
            found = gather(cache, find, SHARED_SOURCES if scope.types == ("constraint",) else NO_SOURCES)
            found = in_listing_order(found, stale=stale) if cache.personal_folders else found
            return [recast(Note, note) for note in with_freshness(cache, found)]

    def context(
        self,
        text: str = "",
        *,
        task: str | None = None,
        files: Sequence[str] = (),
        complexity: int | None = None,
        budget: int | None = None,
        turn: int | None = None,
        first_of_type: bool | None = None,
        refinement: bool | None = None,
        phase: str | None = None,
        format: str = "markdown",
        cap: int | None = None,
        semantic: bool = True,
        explain: bool = False,
    ) -> "Context":
        """What an agent should know for a job, within a token budget that only constraints may exceed.

        The job is a text, a task, some files or, with none of them, the open tasks. What is left as None is inferred
        from the task. `format` is `markdown`, or `compact` for one line a note. `cap` is a host's hard limit in UTF-8
        bytes, which binds constraints too. `explain` fills each note's `why`. The `phase` `planning` favours
        decisions and facts, and `implementation` patterns and pitfalls.
        """
        from navkg.context.assemble import ContextRequest, context
        from navkg.context.job import JobOptions

        text = checked_query("the text", text)
        if turn is not None and turn < 1:
            raise InvalidInputError(f"the turn must be 1 or more, not {turn}")
        given = JobOptions(
            complexity=checked_complexity(complexity),
            budget=None if budget is None else checked_count("the budget", budget),
            turn=turn,
            first_of_type=first_of_type,
            refinement=refinement,
            phase=checked_choice("the phase", phase, PHASES) if phase else None,
        )
        request = ContextRequest(
            scope=self._session.recallable(),
            text=text,
            task=task,
            files=name_list(files),
            given=given,
            format=checked_choice("the format", format or FORMATS[0], FORMATS),
            cap=None if cap is None else checked_count("the cap", cap),
            semantic=semantic,
            explain=explain,
        )
        with self._session.read(personal=True) as cache:
            return context(cache, request)

    def evaluate(self, path: str | os.PathLike[str] | None = None, *, limit: int = 5) -> "Evaluation":
        """Check that each question in a file (default: .agent/eval.yaml) has its notes among its first `limit`."""
        from navkg.recall.evaluation import evaluate, read_cases

        file = None if path is None else self._session.file(path)
        cases = read_cases(self._session.project(), file, checked_count("the limit", limit))
        with self._session.read() as cache:
            return evaluate(cache, cases, self._session.recallable())

    def _first_day(self, since: "str | date | None") -> str | None:
        if since is None:
            return None
        from navkg.recall.since import first_day

        return first_day(self._session.project(), since)
