"""`kb.hub`: an organisation's notes on PostgreSQL. Importing this needs the `hub` extra."""

from collections.abc import Sequence

from navkg.api.session import ApiSection
from navkg.base import limits
from navkg.base.checks import checked_count, name_list
from navkg.hub import schema, store
from navkg.hub.connection import Address, connected
from navkg.hub.push import push
from navkg.hub.results import HubProject, HubStatus, Pushed
from navkg.hub.search import Search
from navkg.model import FullNote, Hit
from navkg.project.identity import checked_project_name, project_id


class Hub(ApiSection):
    """The hub's URL comes from NAVKG_HUB_URL or the user's own settings. Each call has a connection of its own."""

    def push(self, *, project: str | None = None, dry_run: bool = False) -> Pushed:
        """Publish the committed notes, in one transaction, unless the hub has a newer commit.

        `project` is the id to publish under, if not the project's own.
        """
        here = self._session.project()
        name = project_id(here, project)
        with connected() as connection:
            return push(connection, here, name, dry_run=dry_run)

    def status(self) -> HubStatus:
        """Every project on the hub."""
        with connected() as connection, schema.reading(connection) as exists:
            projects = tuple(store.projects(connection, exists=exists))
        return HubStatus(address=str(Address()), project=project_id(self._session.project()), projects=projects)

    def remove(self, project: str, *, execute: bool = False) -> HubProject:
        """Take a project off the hub. Without `execute`, only return what would go."""
        name = checked_project_name("the project id", project)
        with connected() as connection:
            with schema.reading(connection) as exists:
                (stored,) = store.projects(connection, [name], exists=exists)
            if execute:
                with schema.writing(connection, name):
                    store.remove(connection, name)
        return stored

    def query(
        self,
        text: str,
        *,
        projects: Sequence[str] = (),
        kind: str | None = None,
        type: str | None = None,
        limit: int = 10,
        explain: bool = False,
    ) -> list[Hit]:
        """Like `KnowledgeBase.query`, by words alone, over all the hub's projects or some. Ids are `PROJECT:id`."""
        limits.check_length("the query", text, limits.QUERY_CHARACTERS)
        scope = self._session.searchable(kind, type)
        wanted = sorted({checked_project_name("a project id", name) for name in name_list(projects)})
        most = checked_count("the limit", limit)
        with connected() as connection, schema.reading(connection) as exists:
            if wanted:
                store.projects(connection, wanted, exists=exists)
            return Search(connection, scope, wanted).best(text, most, explain=explain) if exists else []

    def show(self, id: str) -> FullNote:
        """The note `PROJECT:id` as the hub has it."""
        limits.check_length("the id", id, limits.QUERY_CHARACTERS)
        typed, _, reference = id.strip().partition(":")
        name = checked_project_name("the project id", typed)
        with connected() as connection, schema.reading(connection) as exists:
            store.projects(connection, [name], exists=exists)
            return store.show(connection, name, reference, self._session.visible())
