"""Whether every rule could be read. A check that goes on without one would pass what that one forbids."""

from navkg.base.errors import NavkgError
from navkg.index.cache import Cache
from navkg.index.rows import FORBID
from navkg.index.scope import Scope
from navkg.notes.forbidding import BAD_RULE, is_bad_rule
from navkg.sources import projects


def require_readable(cache: Cache, *, every_source: bool = False) -> None:
    """A source may be missing from a teammate's machine, so only with `every_source` is that an error."""
    live = Scope(kinds=("memory",), live=True)
    for note in filter(is_bad_rule, projects.gather(cache, lambda one: one.with_field(live, FORBID))):
        problem = next(problem for problem in note.problems if problem.code == BAD_RULE)
        whose = note.project or note.personal
        raise NavkgError(f"{note.path}:{problem.line or 1}{f' ({whose})' * bool(whose)}: {problem.message}")
    for name, opened in cache.source_caches.items():
        if opened is None and (every_source or not name):
            raise NavkgError(f"the rules of {f'the source {name}' if name else 'the sources'} can't be read")
