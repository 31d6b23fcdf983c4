"""Whether a note already says what a hook has noticed, however that note came to be written."""

from navkg.inbox.proposal import Proposal
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import OFFERED_KINDS
from navkg.prose.words import analyse, split
from navkg.recall.select import RecallRequest, select
from navkg.sources import projects

_LIVE = Scope(kinds=OFFERED_KINDS, live=True)
_MOSTLY = 0.7
# They make a sentence a correction, and are not what it is about.
_TONE = "no nope always never please remember actually told going forward future rule use must instead"


def is_said(cache: Cache, proposal: Proposal) -> bool:
    if proposal.origin == "error":
        from navkg.recall.symptoms import matching

        return bool(projects.ranked(cache, lambda one: matching(one, _LIVE, "", "\n".join(proposal.symptoms), 1)))
    if proposal.origin != "correction":  # `learn` has compared its own
        return False
    stated = _terms(proposal.summary) - _terms(_TONE)
    nearest = select(cache, RecallRequest(scope=_LIVE.of_kinds("memory"), text=proposal.summary, limit=3))
    return any(len(stated & _terms(note.summary)) >= max(1, _MOSTLY * len(stated)) for note in nearest)


def _terms(text: str) -> set[str]:
    return {term for word in split(text) for term in analyse(word)[0].split()}
