"""The public API. Each method imports what only it needs, since start-up is most of a recall's time."""

import os
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Generic, TypeVar, cast

from navkg.api.reading import Reading
from navkg.api.session import ApiSection, Session
from navkg.api.writing import Writing
from navkg.base.errors import InvalidInputError
from navkg.project import find_root
from navkg.project.identity import project_id

if TYPE_CHECKING:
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
    from navkg.conversations.past import LearnedConversations
    from navkg.learn.run import Learned
    from navkg.setup.find import Documents
    from navkg.setup.start import Setup


Section = TypeVar("Section", bound=ApiSection)


class _Lazy(Generic[Section]):
    """A section of the API: the class of the attribute's name, from a module of `api` that is imported on use."""

    def __init__(self, module: str | None = None) -> None:
        self._module = module

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, kb: "KnowledgeBase | None", owner: type) -> Section:
        if kb is None:  # `help` asks the class
            return cast(Section, self)
        from importlib import import_module

        section: type[Section] = getattr(import_module(f"navkg.api.{self._module or self._name}"), self._name.title())
        return section(kb._session)


class KnowledgeBase(Reading, Writing):
    """One project's knowledge. Every call sees the files as they are at that moment, and is safe across threads.

    `root` is the project, or any folder in it. `agent` reads as that agent (default: NAVKG_AGENT). `on_warning`
    receives messages meant for a person; `on_progress` a label, the steps done and their total during long work.
    With `from_current_folder`, relative paths are read as a shell reads them, and not from the project's root.
    Whatever navkg refuses raises a `NavkgError`.
    """

    anchors: "_Lazy[Anchors]" = _Lazy()
    code: "_Lazy[Code]" = _Lazy()
    concepts: "_Lazy[Concepts]" = _Lazy("entities")
    entities: "_Lazy[Entities]" = _Lazy()
    history: "_Lazy[History]" = _Lazy("anchors")
    hub: "_Lazy[Hub]" = _Lazy()
    imports: "_Lazy[Imports]" = _Lazy()
    inbox: "_Lazy[Inbox]" = _Lazy()
    interview: "_Lazy[Interview]" = _Lazy("entities")
    semantic: "_Lazy[Semantic]" = _Lazy()
    sources: "_Lazy[Sources]" = _Lazy()
    specs: "_Lazy[Specs]" = _Lazy()
    tasks: "_Lazy[Tasks]" = _Lazy()
    upkeep: "_Lazy[Upkeep]" = _Lazy()

    def __init__(
        self,
        root: str | os.PathLike[str] = ".",
        *,
        agent: str | None = None,
        on_warning: Callable[[str], None] | None = None,
        on_progress: Callable[[str, int, int], None] | None = None,
        from_current_folder: bool = False,
    ) -> None:
        super().__init__(Session(os.fspath(root), agent, on_warning, on_progress, from_current_folder))

    @property
    def root(self) -> "Path":
        """The folder that holds, or will hold, `.agent`."""
        from pathlib import Path

        return Path(self._session.root)

    @property
    def project_id(self) -> str:
        """What the project is called among others: NAVKG_PROJECT, the config's `project_id`, or its folder's name."""
        return project_id(self._session.project())

    @property
    def exists(self) -> bool:
        """Whether `root` has a knowledge base."""
        return self._session.project().exists()

    @property
    def projects_below(self) -> list[str]:
        """The roots of the projects in the folders below `root`, as in a workspace."""
        from navkg.project.children import roots_below

        return roots_below(self._session.root)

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
        from navkg.setup.start import initialise, seeded

        start = self._session.start
        self._session.root = start if here else find_root(start, leave_submodule=False)
        setup = initialise(self._session.project(), track_graph=track_graph, documents=documents, dry_run=dry_run)
        return seeded(self._session.project(), setup, dry_run=dry_run) if seed else setup

    def learn(self, since: str | None = None, *, fetch: bool = True, dry_run: bool = False) -> "Learned":
        """Fill the inbox from git's history: mistakes that recur, and explained reverts and fixes.

        `since` is a revision or a date. A commit is read only once, and nothing is proposed twice.
        Without `fetch`, a partial clone uses only what it has.
        """
        from navkg.git.partial import offline
        from navkg.git.worktree import require_repository
        from navkg.learn.run import learn

        if since is not None and not since.strip():
            raise InvalidInputError("`since` is empty; give a revision or a date")
        require_repository(self._session.root)
        with self._session.read() as cache, nullcontext() if fetch else offline():
            return learn(cache, since, dry_run=dry_run)

    def learn_conversations(
        self, paths: Sequence[str | os.PathLike[str]] = (), *, dry_run: bool = False
    ) -> "LearnedConversations":
        """Keep what the user settled in the transcripts at `paths`, which are files or folders.

        With none, it reads this project's from Claude Code, Codex, Gemini CLI and Copilot CLI. Nothing is read twice.
        """
        from navkg.conversations.past import learn_conversations

        (project := self._session.project()).require()
        given = [paths] if isinstance(paths, str | os.PathLike) else paths
        return learn_conversations(project, [self._session.file(path) for path in given], dry_run=dry_run)

    def transcripts(self) -> Sequence[str]:
        """Those that `learn_conversations` would read by default. It looks only at which folder each was held in."""
        from navkg.conversations.past import transcripts_of
        from navkg.conversations.store import is_on

        return transcripts_of(project) if is_on(project := self._session.project()) else []
