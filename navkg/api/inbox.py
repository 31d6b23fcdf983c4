"""`kb.inbox`: lessons that navkg has noticed, which wait to be worded."""

import builtins
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from typing import Any

from navkg.anchors.pin import Pinner
from navkg.api.session import ApiSection
from navkg.api.writing import Writing
from navkg.base.checks import as_sequence
from navkg.base.errors import NavkgError
from navkg.conversations import store as conversations
from navkg.conversations.offers import as_proposals
from navkg.inbox import store
from navkg.inbox.proposal import Proposal
from navkg.write.capture import Captured


class Inbox(ApiSection):
    """A proposal is this user's alone. Only an exchange is recalled. Every `id` may be a unique prefix."""

    def list(self) -> builtins.list[Proposal]:
        """Those that wait, best first."""
        with self._session.read(personal=True) as cache:
            exchanges = as_proposals(cache) if conversations.exists(cache.project) else []
            return store.best_first([*store.waiting(cache), *exchanges])

    def show(self, id: str) -> Proposal:
        """One that waits."""
        return store.named(self.list(), id)

    def accept(self, id: str, summary: str | None = None, type: str | None = None, **options: Any) -> Captured:
        """Make a memory of a proposal. `options` are those of `capture`.

        What isn't given comes from the proposal: the type, the symptoms and the anchors that still exist. Without a
        `summary` it is taken as it stands, with its evidence as the body.
        """
        self.show(id)  # a wrong id makes no inbox
        with nullcontext() if options.get("dry_run") else store.deciding(self._session.project()):
            return self._accept(self.show(id), summary, type, options)

    def dismiss(self, ids: str | Sequence[str], *, dry_run: bool = False) -> builtins.list[Proposal]:
        """Drop proposals for good: all of them, or none if one isn't there."""
        waiting = self.list()
        found = builtins.list(dict.fromkeys(store.named(waiting, id) for id in as_sequence(ids)))
        if not dry_run:
            self._close(found)
        return found

    def _accept(self, proposal: Proposal, summary: str | None, type: str | None, options: dict[str, Any]) -> Captured:
        if options.get("anchors") is None:
            options["anchors"] = self._still_there(proposal.anchors)
        if summary is None and proposal.origin != "correction":  # whose evidence is a user's prompt
            options["body"] = options.get("body") or proposal.text
        options["symptoms"] = options.get("symptoms") or proposal.symptoms
        worded = proposal.summary if summary is None else summary
        note = Writing(self._session).capture(worded, type or proposal.type, origin=proposal.key, **options)
        if not options.get("dry_run"):
            with suppress(NavkgError):  # where the inbox can't be written, the memory's origin hides the proposal
                self._close([proposal])
        return note

    def _close(self, proposals: Sequence[Proposal]) -> None:
        for proposal in proposals:
            store.close(self._session.project(), proposal.id)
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
