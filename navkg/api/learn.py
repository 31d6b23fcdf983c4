"""`kb.learn`: proposals from what the project has already written down."""

from navkg.api.session import Session
from navkg.base.errors import InvalidInputError
from navkg.git.worktree import require_repository
from navkg.learn import run
from navkg.learn.run import Learned


def learn(session: Session, since: str | None, *, dry_run: bool) -> Learned:
    if since is not None and not since.strip():
        raise InvalidInputError("`since` is empty; give a revision or a date")
    require_repository(session.root)
    with session.read() as cache:
        return run.learn(cache, since, dry_run=dry_run)
