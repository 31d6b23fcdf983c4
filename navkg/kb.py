"""The public API. Each method imports what only it needs, since start-up is most of a recall's time."""

import builtins
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from navkg.anchors.freshness import with_freshness
from navkg.api.session import ApiSection, Session
from navkg.checks import (
    as_sequence,
    checked_choice,
    checked_choices,
    checked_complexity,
    checked_count,
    checked_name,
    checked_query,
    name_list,
)
from navkg.context.formats import FORMATS, PHASES
from navkg.errors import InvalidInputError, NavkgError, NotFoundError
from navkg.identity import project_id
from navkg.index.lookup import find, find_kind
from navkg.model import KINDS, MEMORY_TYPES, PERSONAL, Entry, FullNote, Hit, Link, Neighbour, Note
from navkg.recall.select import RecallRequest, scopes, select
from navkg.record import recast
from navkg.sources.projects import NO_SOURCES, SHARED_SOURCES, SourceFilter, gather

if TYPE_CHECKING:
    from datetime import date
    from pathlib import Path

    from navkg.api.anchors import Anchors, History
    from navkg.api.code import Code
    from navkg.api.entities import Concepts, Entities, Interview
    from navkg.api.hub import Hub
    from navkg.api.imports import Imports
    from navkg.api.inbox import Inbox
    from navkg.api.semantic import Semantic
    from navkg.api.sources import Sources
    from navkg.api.specs import Specs
    from navkg.api.tasks import Tasks
    from navkg.api.upkeep import Upkeep
    from navkg.context.assemble import Context
    from navkg.documents.find import Documents
    from navkg.index.cache import Cache
    from navkg.learn.run import Learned
    from navkg.recall.evaluation import Evaluation
    from navkg.write.capture import Captured
    from navkg.write.retire import Removed
    from navkg.write.setup import Setup
    from navkg.write.writer import Writer


class KnowledgeBase(ApiSection):
    """One project's knowledge. Every call sees the files as they are at that moment, and is safe across threads.

    `root` is the project, or any folder in it. `agent` reads as that agent (default: NAVKG_AGENT). `on_warning`
    receives messages meant for a person; `on_progress` a label, the steps done and their total during long work.
    Whatever navkg refuses raises a `NavkgError`.
    """

    def __init__(
        self,
        root: str | os.PathLike[str] = ".",
        *,
        agent: str | None = None,
        on_warning: Callable[[str], None] | None = None,
        on_progress: Callable[[str, int, int], None] | None = None,
    ) -> None:
        super().__init__(Session(os.fspath(root), agent, on_warning, on_progress))

    @property
    def root(self) -> "Path":
        """The folder that holds, or will hold, `.agent`."""
        from pathlib import Path

        return Path(self._session.root)

    @property
    def project_id(self) -> str:
        """What the project is called among others: NAVKG_PROJECT, the config's `project_id`, or its folder's name."""
        return project_id(self._session.project())

    def init(
        self,
        *,
        track_graph: bool = False,
        here: bool = False,
        seed: bool = False,
        documents: "Sequence[Documents] | None" = None,
        dry_run: bool = False,
    ) -> "Setup":
        """Start a knowledge base at `root` or, with `here`, in the very folder that was given. Overwrites nothing.

        New settings include the guides and lessons that are found. `documents`, from an earlier result, picks them.
        `seed` adds role constraints and quality gates for the agents `implementer` and `reviewer`.
        """
        from navkg.entities.seeds import seeded
        from navkg.write.setup import initialise

        if here:
            self._session.root = self._session.start
        setup = initialise(self._session.project(), track_graph=track_graph, documents=documents, dry_run=dry_run)
        return seeded(self._session.project(), setup, dry_run=dry_run) if seed else setup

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
        """Everything known about a text, of every kind and resolved or not, best first and with excerpts."""
        from navkg.recall.query import query

        scope, checked = self._session.searchable(kind, type), checked_query("the query", text)
        wanted, most = SourceFilter(names=name_list(projects), everyone=all_projects), checked_count("the limit", limit)
        day = self._first_day(since)
        with self._session.read(as_of, personal=True) as cache:
            return query(cache, checked, scope, most, sources=wanted, since=day, semantic=semantic, explain=explain)

    def show(self, id: str, *, as_of: str | None = None) -> FullNote:
        """One note with its body and links. Like every `id` here, it may be a unique prefix or a path.

        `NAME:id` opens a note of a source or, failing that, of a project on the hub.
        """
        from navkg.sources.lookup import show

        try:
            with self._session.read(as_of, personal=True) as cache:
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

        cases = read_cases(
            self._session.project(),
            None if path is None else self._session.file(path),
            checked_count("the limit", limit),
        )
        with self._session.read() as cache:
            return evaluate(cache, cases, self._session.recallable())

    def capture(
        self,
        summary: str,
        type: str = "learning",
        *,
        concepts: Sequence[str] = (),
        confidence: float = 0.9,
        body: str = "",
        task: str | None = None,
        supersedes: str | Sequence[str] | None = None,
        anchors: Sequence[str] = (),
        entity: str | None = None,
        aspect: str | None = None,
        importance: float | None = None,
        agent: str | None = None,
        status: str | None = None,
        rationale: str | None = None,
        rejected: Sequence[str] = (),
        symptoms: Sequence[str] = (),
        forbid: Sequence[str] = (),
        evidence: Sequence[str] = (),
        watch: bool = True,
        origin: str | None = None,
        personal: str | None = None,
        allow_new_concept: bool = False,
        dry_run: bool = False,
    ) -> "Captured":
        """Write a memory, or return the live one that it repeats exactly. A secret or an unknown concept refuses it.

        `anchors` tie it to code: `PATH::Symbol`, a file, a folder or a glob. `entity`, `aspect` and `importance` hang
        it on an entity. `agent` keeps it to one agent or role; the agent that reads is never assumed. A decision has a
        `status` (default: accepted), a `rationale` and `rejected` alternatives. `symptoms` are the errors that a
        pitfall shows itself by: when a command fails with one, the agent gets the pitfall. A constraint may
        `forbid` texts, with `*` for anything, in the lines that are added where it applies.

        `evidence` is text from the anchored code, or `PATH:FIRST-LAST`, that shows the memory; by default it is picked.
        Without `watch`, the anchors only say where the memory applies. `origin` names what it was learned from, such
        as `commit:` and twelve digits, which is then proposed to nobody.

        `personal` keeps it to this user: `private` in this repository, `global` in every project.
        """
        from navkg.api.personal import check_superseded, learned_from
        from navkg.write.capture import Draft, capture, decision_fields
        from navkg.write.personal import pinned

        draft = Draft(
            summary=summary,
            type=type,
            concepts=name_list(concepts),
            confidence=confidence,
            body=body,
            entity=entity,
            aspect=aspect,
            importance=importance,
            agent=agent,
            symptoms=tuple(as_sequence(symptoms)),
            forbid=tuple(as_sequence(forbid)),
            origin=origin,
            fields=decision_fields(type, status, rationale, rejected),
        )
        personal = None if personal is None else checked_choice("personal", personal, PERSONAL)
        check_superseded(self._session, as_sequence(supersedes or ()), personal)
        if personal and task:
            draft, task = draft.replace(links=(learned_from(self._session, task),)), None
        with self._session.write(dry_run=dry_run, personal=personal) as writer:
            targets, given = as_sequence(anchors or ()), as_sequence(evidence)
            draft = draft.replace(anchors=pinned(writer.project, targets, summary, body, given, watch=watch))
            scope = self._session.visible()
            note = capture(writer, draft, scope, task=task, supersedes=supersedes, allow_new_concept=allow_new_concept)
            return writer.shown(note.replace(similar=tuple(map(writer.shown, note.similar))) if personal else note)

    def share(self, id: str, *, allow_new_concept: bool = False, dry_run: bool = False) -> "Captured":
        """Move a personal memory into the repository, under the same id, if it passes all that a capture must."""
        from navkg.api.personal import share

        return share(self._session, id, allow_new_concept=allow_new_concept, dry_run=dry_run)

    def learn(self, since: str | None = None, *, dry_run: bool = False) -> "Learned":
        """Fill the inbox from explained reverts and fixes, finished tasks' decisions and comments that warn.

        `since` is a revision or a date. A commit is read only once, and nothing is proposed twice.
        """
        from navkg.api.learn import learn

        return learn(self._session, since, dry_run=dry_run)

    def new(self, kind: str, title: str, *, agent: str | None = None, dry_run: bool = False) -> Note:
        """Start a `task`, `sop`, `system` document or `marker` from its template, for every agent or for one."""
        from navkg.write.documents import new_document

        with self._session.write(dry_run=dry_run) as writer:
            path = new_document(writer, kind, title)
            if agent:
                writer.set_values(path, {"agent": checked_name("the agent", agent)})
            return writer.result(path)

    def edit(
        self,
        id: str,
        *,
        summary: str | None = None,
        body: str | None = None,
        append: str | None = None,
        expected_body: str | None = None,
        concepts: Sequence[str] | None = None,
        add_concepts: Sequence[str] = (),
        remove_concepts: Sequence[str] = (),
        confidence: float | None = None,
        importance: float | None = None,
        agent: str | None = None,
        status: str | None = None,
        rationale: str | None = None,
        rejected: Sequence[str] = (),
        allow_new_concept: bool = False,
        dry_run: bool = False,
    ) -> Note:
        """Change what is given, and no other line of the file. An empty `agent` gives the note to every agent.

        `append` adds a paragraph to the body. With `expected_body`, as `show` gave it, the edit is refused if someone
        has changed the body since.
        """
        from navkg.write.capture import decision_fields
        from navkg.write.edit import edit, header_changes

        with self._session.write_to(id, dry_run=dry_run) as writer:
            note = find(writer.cache, id, self._session.visible())
            decision = decision_fields(note.type or note.kind, status, rationale, rejected)
            path = edit(
                writer,
                note,
                values=header_changes(note, agent, importance, decision),
                summary=summary,
                body=body,
                append=append,
                expected_body=expected_body,
                concepts=None if concepts is None else name_list(concepts),
                add_concepts=name_list(add_concepts),
                remove_concepts=name_list(remove_concepts),
                confidence=confidence,
                allow_new_concept=allow_new_concept,
            )
            return writer.result(path)

    def confirm(self, id: str, *, dry_run: bool = False) -> Note:
        """Say that a memory still holds: 0.05 more confidence, and validated today."""
        from navkg.write.confidence import confirm

        with self._session.write_to(id, dry_run=dry_run) as writer:
            return writer.result(confirm(writer, self._memory(writer, id)))

    def resolve(
        self, id: str, *, superseded_by: str | None = None, reason: str | None = None, dry_run: bool = False
    ) -> Note:
        """Retire a memory that no longer holds. It leaves recall, and stays readable."""
        from navkg.api.several import Several

        return Several(self._session).resolve([id], superseded_by=superseded_by, reason=reason, dry_run=dry_run)[0]

    def reopen(self, id: str, *, dry_run: bool = False) -> Note:
        """Bring a resolved memory back."""
        from navkg.write.retire import reopen

        with self._session.write_to(id, dry_run=dry_run) as writer:
            return writer.result(reopen(writer, self._memory(writer, id)))

    def remove(self, id: str, *, dry_run: bool = False) -> "Removed":
        """Delete a note that was a mistake. One that has merely stopped being true is for `resolve`."""
        from navkg.write.retire import remove

        with self._session.write_to(id, dry_run=dry_run) as writer:
            removed = remove(writer, find(writer.cache, id, self._session.visible()))
            return writer.shown(removed) if writer.project.personal else removed

    def link(
        self,
        source: str,
        target: str,
        type: str = "relates-to",
        *,
        weight: float | None = None,
        aspect: str | None = None,
        agent: str | None = None,
        dry_run: bool = False,
    ) -> Link:
        """Link two notes or entities, in `source`'s file. Repeating it updates what is given of the link.

        `weight` is its strength: by default 1, or 0.5 between entities. `aspect` is one of the source entity's.
        `agent` keeps the link to one agent or role.
        """
        from navkg.api.personal import kept_elsewhere
        from navkg.write.edit import link, link_ends, next_link

        whose, scope = self._session.whose(source), self._session.visible(agent)
        other = kept_elsewhere(self._session, target, whose)
        with self._session.write(dry_run=dry_run, personal=whose) as writer:
            cache = writer.cache
            start, end = (find(cache, source, scope), other) if other else link_ends(cache, source, target, type, scope)
            new = next_link(writer.cache, start, end, type, weight, aspect, agent)
            link(writer, start, new)
            return new

    def unlink(
        self, source: str, target: str, type: str | None = None, *, agent: str | None = None, dry_run: bool = False
    ) -> int:
        """Remove the links from `source` to `target`, of one type or of all, or only `agent`'s. Returns how many."""
        from navkg.api.personal import kept_elsewhere
        from navkg.write.edit import link_ends, unlink

        scope = self._session.visible(agent)
        if whose := self._session.whose(source):
            with suppress(NotFoundError):
                other = kept_elsewhere(self._session, target, whose)
                target = other.id if other else target
        with self._session.write(dry_run=dry_run, personal=whose) as writer:
            try:
                start, end = link_ends(writer.cache, source, target, type, scope)
            except NotFoundError:  # a link to a note that is gone
                return unlink(writer, find(writer.cache, source, scope), target, type, agent)
            return unlink(writer, start, end.id, type, agent)

    def _first_day(self, since: "str | date | None") -> str | None:
        if since is None:
            return None
        from navkg.recall.since import first_day

        return first_day(self._session.project(), since)

    def _memory(self, writer: "Writer", id: str) -> Entry:
        return find_kind(writer.cache, id, "memory", self._session.visible())

    @property
    def upkeep(self) -> "Upkeep":
        from navkg.api.upkeep import Upkeep

        return Upkeep(self._session)

    @property
    def inbox(self) -> "Inbox":
        from navkg.api.inbox import Inbox

        return Inbox(self._session, self.capture)

    @property
    def entities(self) -> "Entities":
        from navkg.api.entities import Entities

        return Entities(self._session)

    @property
    def tasks(self) -> "Tasks":
        from navkg.api.tasks import Tasks

        return Tasks(self._session)

    @property
    def interview(self) -> "Interview":
        from navkg.api.entities import Interview

        return Interview(self._session)

    @property
    def concepts(self) -> "Concepts":
        from navkg.api.entities import Concepts

        return Concepts(self._session)

    @property
    def sources(self) -> "Sources":
        from navkg.api.sources import Sources

        return Sources(self._session)

    @property
    def specs(self) -> "Specs":
        from navkg.api.specs import Specs

        return Specs(self._session)

    @property
    def hub(self) -> "Hub":
        from navkg.api.hub import Hub

        return Hub(self._session)

    @property
    def imports(self) -> "Imports":
        from navkg.api.imports import Imports

        return Imports(self._session)

    @property
    def anchors(self) -> "Anchors":
        from navkg.api.anchors import Anchors

        return Anchors(self._session)

    @property
    def history(self) -> "History":
        from navkg.api.anchors import History

        return History(self._session)

    @property
    def code(self) -> "Code":
        from navkg.api.code import Code

        return Code(self._session)

    @property
    def semantic(self) -> "Semantic":
        from navkg.api.semantic import Semantic

        return Semantic(self._session)
