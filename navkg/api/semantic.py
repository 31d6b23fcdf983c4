"""`kb.semantic`: search by meaning as well as by words."""

import os

from navkg.api.session import ApiSection
from navkg.base.record import Record
from navkg.index import vectors
from navkg.index.scope import EVERYTHING
from navkg.search import embedding, semantic
from navkg.search.vector_store import VectorStore


class SemanticStatus(Record):
    """`embedded` of the `notes` have a vector. `model_path` is None until the model is installed."""

    enabled: bool
    model: str
    model_path: str | None
    notes: int
    embedded: int


class Semantic(ApiSection):
    def enable(self, *, source: str | os.PathLike[str] | None = None) -> SemanticStatus:
        """Turn it on for this working tree, and embed the notes that have no vector yet. Safe to interrupt and repeat.

        Unless the model is installed, it is copied from the folder `source` or downloaded from Hugging Face.
        """
        project = self._session.project()
        project.require()
        embedding.install(None if source is None else os.fspath(source))
        path, passages = vectors.create(project), self._passages()
        VectorStore(path, passages).catch_up(project, progress="Embedding notes")
        return self._status(passages)

    def disable(self) -> SemanticStatus:
        """Turn it off and delete this working tree's vectors. The model stays, for other projects."""
        vectors.delete(self._session.project())
        return self.status()

    def status(self) -> SemanticStatus:
        """Whether it is on, and how far embedding has got."""
        return self._status(self._passages())

    def _passages(self) -> dict[int, str]:
        with self._session.read() as cache:
            return semantic.passages(cache, EVERYTHING)

    def _status(self, passages: dict[int, str]) -> SemanticStatus:
        path = vectors.location(self._session.project())
        return SemanticStatus(
            enabled=path is not None,
            model=embedding.NAME,
            model_path=embedding.folder() if embedding.is_installed() else None,
            notes=len(passages),
            embedded=len(passages) - VectorStore(path, passages).count_missing() if path else 0,
        )
