"""`kb.semantic`: search by meaning as well as by words."""

import glob
import os

from navkg.api.session import ApiSection
from navkg.index import vectors
from navkg.index.scope import EVERYTHING
from navkg.project import with_progress
from navkg.record import Record
from navkg.search import embedding, semantic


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
        missing = passages.missing(vectors.load(path))
        semantic.embed(embedding.load(), path, passages, with_progress(project, "Embedding notes", missing))
        return self._status(passages)

    def disable(self) -> SemanticStatus:
        """Turn it off and delete this working tree's vectors. The model stays, for other projects."""
        if path := vectors.location(self._session.project()):
            for file in glob.glob(
                os.path.join(glob.escape(os.path.dirname(path)), "vectors*.sqlite")
            ):  # the code's too
                os.unlink(file)
        return self.status()

    def status(self) -> SemanticStatus:
        """Whether it is on, and how far embedding has got."""
        return self._status(self._passages())

    def _passages(self) -> semantic.Passages:
        with self._session.read() as cache:
            return semantic.Passages(cache, EVERYTHING)

    def _status(self, passages: semantic.Passages) -> SemanticStatus:
        path = vectors.location(self._session.project())
        stored = vectors.load(path) if path else {}
        return SemanticStatus(
            enabled=path is not None,
            model=embedding.NAME,
            model_path=embedding.folder() if embedding.is_installed() else None,
            notes=len(passages.digests),
            embedded=sum(digest in stored for digest in passages.digests.values()),
        )
