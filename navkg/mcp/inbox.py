"""The inbox has no tool of its own: `query` lists it, `show` opens, `capture` accepts and `resolve` dismisses."""

import re
from contextlib import suppress

from navkg.base.checks import checked_count
from navkg.base.errors import GitError
from navkg.inbox.proposal import ID_PREFIX
from navkg.inbox.store import named
from navkg.kb import KnowledgeBase
from navkg.mcp.session import framed_reply
from navkg.render import inbox as render

_HOW = (
    "These are unreviewed. For each, read the evidence (show has all of it) and check it against today's code. If it "
    "still holds and would save someone a mistake, capture it with proposal=ID and a summary of one sentence that "
    "stands alone; its anchors come along. Drop the others with resolve, whose id takes several with spaces between."
)


def is_proposal(id: str) -> bool:
    """By its whole form, since a project may call its own documents PROP-12."""
    return bool(re.match(rf"\s*{ID_PREFIX}[0-9a-f]{{10}}(?![\w-])", id))


def listed(kb: KnowledgeBase, limit: int) -> str:
    """With what is new in git's history, since an agent may have no other way to run `learn`."""
    with suppress(GitError):
        kb.learn()
    if not (proposals := kb.inbox.list()):
        return "The inbox is empty."
    return f"{framed_reply(render.listing(proposals, checked_count('the limit', limit)))}\n{_HOW}"


def shown(kb: KnowledgeBase, id: str) -> str:
    return framed_reply(render.full(named(kb.inbox.list(), id)))


def dismissed(kb: KnowledgeBase, ids: str) -> str:
    return f"Dismissed {', '.join(proposal.id for proposal in kb.inbox.dismiss(ids.replace(',', ' ').split()))}"
