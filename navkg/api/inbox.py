"""`kb.inbox`: lessons that navkg has noticed, which wait to be worded."""

import builtins
import os
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from typing import Any

from navkg.anchors.evidence.fixes import standing_fixes
from navkg.anchors.pin import Pinner
from navkg.api.session import ApiSection
from navkg.api.writing import Writing
from navkg.base.checks import as_sequence
from navkg.base.errors import InvalidInputError, NavkgError
from navkg.conversations import store as conversations
from navkg.conversations.offers import as_proposals
from navkg.inbox import store
from navkg.inbox.code import with_code
from navkg.inbox.proposal import Proposal
from navkg.inbox.sitting import PAGE_SIZE, Page, Settled, page_of
from navkg.model import GLOBAL
from navkg.write.capture import Captured


class Inbox(ApiSection):
    """A proposal is this user's alone. Only an exchange is recalled. Every `id` may be a unique prefix."""

    def list(self) -> builtins.list[Proposal]:
        """Those that wait for review, best first, and then the exchanges, which need none."""
        waiting, exchanges = self._both()
        return [*waiting, *exchanges]

    def page(self, number: int = 1, size: int = PAGE_SIZE, *, exchanges: bool = False) -> Page:
        """Some of those that wait for review, or else of the exchanges, with today's code."""
        waiting, kept = self._both()
        page = page_of(kept, [], number, size) if exchanges else page_of(waiting, kept, number, size)
        return page if exchanges else page.replace(proposals=tuple(with_code(self._session.project(), page.proposals)))

    def show(self, id: str) -> Proposal:
        """One that waits, with today's code."""
        return with_code(self._session.project(), [store.named(self.list(), id)])[0]

    def accept(self, id: str, summary: str | None = None, type: str | None = None, **options: Any) -> Captured:
        """Make a memory of a proposal. `options` are those of `capture`.

        What isn't given comes from the proposal: the type, the symptoms and the anchors that still exist. Without a
        `summary` it is taken as it stands, with its evidence as the body.
        """
        store.named(self.list(), id)  # a wrong id makes no inbox
        with nullcontext() if options.get("dry_run") else store.deciding(self._session.project()):
            return self._accept(store.named(self.list(), id), summary, type, options)

    def dismiss(self, ids: str | Sequence[str], *, dry_run: bool = False) -> builtins.list[Proposal]:
        """Drop proposals for good, those from history for the team too: all of them, or none if one isn't there."""
        waiting = self.list()
        found = builtins.list(dict.fromkeys(store.named(waiting, id) for id in as_sequence(ids)))
        if not dry_run:
            for proposal in found:
                store.share_dismissal(self._session.project(), proposal)
            self._close(found)
        return found

    def settle(
        self,
        accept: Mapping[str, str | None] | None = None,
        dismiss: str | Sequence[str] = (),
        *,
        dry_run: bool = False,
    ) -> Settled:
        """Accept and dismiss many. `accept` has a summary for each id, or None for the proposal's own.

        One that is refused goes on waiting, and the others are done.
        """
        project, summaries = self._session.project(), accept or {}
        asked = [*((id, True) for id in summaries), *((id, False) for id in as_sequence(dismiss))]
        if not asked:
            raise InvalidInputError("name a proposal to accept or to dismiss")
        accepted, dismissed, refused = {}, [], {}
        with nullcontext() if dry_run else store.deciding(project):
            waiting = self.list()
            chosen: dict[Proposal, dict[bool, str]] = {}
            for id, is_kept in asked:
                try:
                    chosen.setdefault(store.named(waiting, id), {})[is_kept] = id
                except NavkgError as error:
                    refused[id] = error.cause
            for proposal, typed in chosen.items():
                try:
                    if len(typed) > 1:
                        raise InvalidInputError("it can't be both accepted and dismissed")
                    if True in typed:
                        summary = summaries[typed[True]] or None
                        accepted[proposal.id] = self._accept(proposal, summary, None, {"dry_run": dry_run})
                        continue
                    if not dry_run:
                        store.share_dismissal(project, proposal)
                    dismissed.append(proposal)
                except NavkgError as error:
                    refused[proposal.id] = error.cause
            if not dry_run:
                self._close(dismissed)
        return Settled(accepted=accepted, dismissed=tuple(dismissed), refused=refused, dry_run=dry_run)

    def _both(self) -> tuple[builtins.list[Proposal], builtins.list[Proposal]]:
        with self._session.read(personal=True) as cache:
            exchanges = as_proposals(cache) if conversations.exists(cache.project) else []
            return store.waiting(cache), store.best_first(exchanges)

    def _accept(self, proposal: Proposal, summary: str | None, type: str | None, options: dict[str, Any]) -> Captured:
        worded = proposal.summary if summary is None else summary
        options["fixes"] = options.get("fixes") or self._fixes(proposal, worded, options)
        if options.get("anchors") is None:
            places = self._still_there(proposal.anchors)
            # A fix brings the symbols that bear on the lesson. The folder that several have in common stays.
            options["anchors"] = [place for place in places if not options["fixes"] or os.path.isdir(place)]
        if summary is None and proposal.origin != "correction":  # whose evidence is a user's prompt
            options["body"] = options.get("body") or proposal.text
        options["symptoms"] = options.get("symptoms") or proposal.symptoms
        note = Writing(self._session).capture(worded, type or proposal.type, origin=proposal.key, **options)
        if not options.get("dry_run"):
            with suppress(NavkgError):  # where the inbox can't be written, the memory's origin hides the proposal
                self._close([proposal])
        return note

    def _fixes(self, proposal: Proposal, lesson: str, options: dict[str, Any]) -> builtins.list[str]:
        """Its commits whose lines are still in the code, unless the memory is to rest elsewhere or on nothing."""
        typed, project = options.get("anchors"), self._session.project()
        is_unwatched = options.get("watch") is False or options.get("personal") == GLOBAL
        if proposal.origin not in ("fix", "revert") or is_unwatched or (typed is not None and not typed):
            return []
        given = [Pinner(project).pin(target) for target in as_sequence(typed or ())]
        return standing_fixes(project, proposal.commits, lesson, given)

    def _close(self, proposals: Sequence[Proposal]) -> None:
        for id in (id for proposal in proposals for id in proposal.ids):
            store.close(self._session.project(), id)
        conversations.erase_what_is_over(self._session.project())

    def _still_there(self, anchors: Sequence[str]) -> builtins.list[str]:
        """A symbol that has gone leaves its file."""
        pinner = Pinner(self._session.project())
        pinned = (pinner.pin_if_there(typed) or pinner.pin_if_there(typed.partition("::")[0]) for typed in anchors)
        # In full, since the command line reads a path from the current folder.
        return [
            self._session.project().path(anchor.path) + (f"::{anchor.symbol}" if anchor.symbol else "")
            for anchor in dict.fromkeys(pinned)
            if anchor
        ]
