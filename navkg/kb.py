"""The public API. Each method imports what only it needs, since start-up is most of a recall's time."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from navkg.api.reading import Reading
from navkg.api.session import Session
from navkg.api.writing import Writing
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
    from navkg.learn.run import Learned
    from navkg.setup.find import Documents
    from navkg.setup.start import Setup


class KnowledgeBase(Reading, Writing):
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
        from navkg.setup.seeds import seeded
        from navkg.setup.start import initialise

        if here:
            self._session.root = self._session.start
        setup = initialise(self._session.project(), track_graph=track_graph, documents=documents, dry_run=dry_run)
        return seeded(self._session.project(), setup, dry_run=dry_run) if seed else setup

    def learn(self, since: str | None = None, *, dry_run: bool = False) -> "Learned":
        """Fill the inbox from explained reverts and fixes, finished tasks' decisions and comments that warn.

        `since` is a revision or a date. A commit is read only once, and nothing is proposed twice.
        """
        from navkg.api.learn import learn

        return learn(self._session, since, dry_run=dry_run)

    @property
    def upkeep(self) -> "Upkeep":
        from navkg.api.upkeep import Upkeep

        return Upkeep(self._session)

    @property
    def inbox(self) -> "Inbox":
        from navkg.api.inbox import Inbox

        return Inbox(self._session)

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
