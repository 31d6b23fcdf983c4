"""What every part of the API shares: the project, who is asking, and the two ways in."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from navkg.checks import checked_choices
from navkg.errors import InvalidInputError
from navkg.index.cache import Cache, with_cache
from navkg.index.scope import Scope, recallable
from navkg.model import KINDS, MEMORY_TYPES
from navkg.project import Progress, Project, find_root

if TYPE_CHECKING:
    from navkg.write.writer import Writer

T = TypeVar("T")


class Session:
    """Holds no open file or connection, so one may serve many threads and outlive any change on disk."""

    def __init__(
        self, start: str, agent: str | None, warn: Callable[[str], None] | None, progress: Progress | None
    ) -> None:
        if not os.path.isdir(start):
            raise InvalidInputError(f"{start} is not a folder")
        self.start = os.path.realpath(start)
        self.root = find_root(start)
        self.agent = agent or os.environ.get("NAVKG_AGENT") or None
        self.warn, self.progress = warn, progress

    def project(self) -> Project:
        return Project(self.root, warn=self.warn, progress=self.progress)

    def read(self, action: Callable[[Cache], T], as_of: str | None = None) -> T:
        project = self.project()
        if as_of is not None:
            from navkg.index.snapshot import read_as_of

            return read_as_of(project, as_of, action)
        if not project.exists():
            project.warn(f"{self.root} has no .agent folder; `navkg init` starts one")
        return with_cache(project, action)

    def write(self, action: Callable[["Writer"], T], *, dry_run: bool = False) -> T:
        from navkg.write.writer import write

        return write(self.project(), action, dry_run=dry_run)

    def visible(self) -> Scope:
        """What a person sees: everything, unless they ask as an agent."""
        return Scope(agent=self.agent)

    def searchable(self, kind: str | None, type: str | None) -> Scope:
        """What a query covers. Concepts are searched only when asked for by kind."""
        kinds = checked_choices("the kind", kind, KINDS) or tuple(name for name in KINDS if name != "concept")
        return self.visible().replace(kinds=kinds, types=checked_choices("the type", type, MEMORY_TYPES))

    def recallable(self) -> Scope:
        return recallable(self.agent)


class ApiSection:
    def __init__(self, access: Session) -> None:
        self._session = access
