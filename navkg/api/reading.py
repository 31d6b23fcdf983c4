"""The daily verbs that only read."""

from collections.abc import Sequence

from navkg.anchors.freshness import reranked_by_freshness, with_freshness
from navkg.api.session import ApiSection
from navkg.checks import checked_choices, checked_count, checked_query, name_list
from navkg.errors import NavkgError, NotFoundError
from navkg.index.cache import Cache
from navkg.model import KINDS, MEMORY_TYPES, FullNote, Hit, Neighbour, Note
from navkg.sources.projects import SourceFilter, gather, ranked

Notes = list[Note]  # inside the class, `list` is the method


class Reading(ApiSection):
    def recall(
        self,
        text: str = "",
        *,
        concepts: Sequence[str] = (),
        files: Sequence[str] = (),
        type: str | None = None,
        auto: bool = False,
        limit: int = 5,
        projects: Sequence[str] = (),
        all_projects: bool = False,
        semantic: bool = True,
        explain: bool = False,
        as_of: str | None = None,
    ) -> list[Hit]:
        """The live memories that best match a text, some concepts or, with `auto`, the work at hand.

        Constraints of a concept that is given or named come first, and don't count toward `limit`.
        Shared sources take part; `projects` searches only the projects named, and `all_projects` every source too.
        `files` asks for what is anchored to those paths. `as_of`, here and below, reads git at a revision or date.
        `semantic` mixes in meaning where that is enabled; `explain` fills each hit's `why`.
        """
        from navkg.recall.select import RecallRequest, select

        request = RecallRequest(
            scope=self._session.recallable().replace(types=checked_choices("the type", type, MEMORY_TYPES)),
            text=checked_query("the query", text),
            concepts=name_list(concepts),
            files=name_list(files),
            auto=auto,
            limit=checked_count("the limit", limit),
            semantic=semantic,
            explain=explain,
            reach=SourceFilter(names=name_list(projects), everyone=all_projects),
        )
        return self._session.read(lambda cache: select(cache, request), as_of)

    def query(
        self,
        text: str,
        *,
        kind: str | None = None,
        type: str | None = None,
        limit: int = 10,
        projects: Sequence[str] = (),
        all_projects: bool = False,
        semantic: bool = True,
        explain: bool = False,
        as_of: str | None = None,
    ) -> list[Hit]:
        """Everything known about a text, of every kind and resolved or not, best first and with excerpts."""
        from navkg.recall.query import search
        from navkg.recall.select import SPARE_HITS

        scope = self._session.searchable(kind, type)
        checked, most = checked_query("the query", text), checked_count("the limit", limit)
        reach = SourceFilter(names=name_list(projects), everyone=all_projects)

        def find(cache: Cache) -> Sequence[Hit]:
            return search(cache, checked, scope, most + SPARE_HITS, semantic=semantic, explain=explain)

        return self._session.read(
            lambda cache: reranked_by_freshness(cache, ranked(cache, find, reach), most, explain=explain), as_of
        )

    def show(self, id: str, *, as_of: str | None = None) -> FullNote:
        """One note with its body and links. Like every `id` here, it may be a unique prefix or a path.

        `NAME:id` opens a note of a source or, failing that, of a project on the hub.
        """
        from navkg.sources.lookup import show

        try:
            return self._session.read(
                lambda cache: with_freshness(cache, [show(cache, id, self._session.visible())])[0], as_of
            )
        except NotFoundError as error:
            from navkg.hub.address import hub_url

            if ":" not in id or as_of or not hub_url():
                raise
            not_here = str(error)
        try:
            from navkg.api.hub import Hub

            return Hub(self._session).show(id)
        except NavkgError as error:
            raise type(error)(f"{not_here}\n{error}") from None

    def related(self, id: str, *, depth: int = 2) -> list[Neighbour]:
        """The notes at most `depth` links away, nearest first."""
        from navkg.sources.lookup import related

        return self._session.read(
            lambda cache: related(cache, id, self._session.visible(), checked_count("the depth", depth))
        )

    def list(
        self,
        *,
        kind: str | None = None,
        type: str | None = None,
        concept: str | None = None,
        resolved: bool = False,
        stale: bool = False,
        as_of: str | None = None,
    ) -> Notes:
        """Every note that passes the filters. Resolved memories are listed only, and alone, with `resolved`."""
        from navkg.index.browse import listing

        scope = self._session.visible().replace(
            kinds=checked_choices("the kind", kind, KINDS), types=checked_choices("the type", type, MEMORY_TYPES)
        )

        def read(cache: Cache) -> Notes:
            return listing(cache, scope, concept=concept, resolved=resolved, stale=stale)

        # A shared source's constraints bind here as the project's own do; its other notes are only searched.
        with_shared = scope.types == ("constraint",)
        return self._session.read(
            lambda cache: with_freshness(cache, gather(cache, read) if with_shared else read(cache)), as_of
        )
