"""`kb.sources`: other repositories whose knowledge this project reads."""

import builtins
from collections.abc import Sequence

from navkg.api.session import ApiSection
from navkg.base.checks import name_list
from navkg.sources import manage
from navkg.sources.entries import known_sources
from navkg.sources.manage import Source


class Sources(ApiSection):
    """Only `add` and `sync` use the network."""

    def add(
        self, name: str, location: str, *, shared: bool = False, private: bool = False, dry_run: bool = False
    ) -> Source:
        """Read the project in a folder, or at a git URL, as `name`. Repeating it updates `shared`.

        A `shared` source joins every recall, context and hook; any other waits to be asked for. The source is
        proposed to teammates in the project's config, unless it is `private`.
        """
        return manage.add(self._session.project(), name, location, shared=shared, private=private, dry_run=dry_run)

    def accept(self, name: str) -> Source:
        """Trust a source that the project's config names. One at a git URL then needs a `sync`."""
        return manage.accept(self._session.project(), name)

    def sync(self, only: Sequence[str] = ()) -> builtins.list[Source]:
        """Fetch the accepted git sources, or `only` some. One that fails has a `problem`, and keeps its last copy."""
        return manage.sync(self._session.project(), name_list(only))

    def remove(self, name: str, *, dry_run: bool = False) -> Source:
        """Stop reading a source, and take it out of the project's config. The repository itself is left alone."""
        return manage.remove(self._session.project(), name, dry_run=dry_run)

    def list(self) -> builtins.list[Source]:
        """Every source, accepted or not."""
        project = self._session.project()
        return [manage.describe(project, source) for source in known_sources(project).values()]
