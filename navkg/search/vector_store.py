"""The vectors of some texts, for notes and for code alike: embed those that are missing, and find the nearest."""

import hashlib
import time
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Generic, TypeVar

from navkg.index import vectors
from navkg.project import Project, with_progress
from navkg.project.budget import Share
from navkg.search import embedding

if TYPE_CHECKING:
    from navkg.search.embedding import Vectors

K = TypeVar("K")
_SAVE_EVERY = 100
_ROWS_AT_ONCE = 500


class VectorStore(Generic[K]):
    """A vector is stored under the digest of its text as given; the model reads what `prepare` makes of that."""

    def __init__(self, path: str, texts: Mapping[K, str], prepare: Callable[[str], str] = str) -> None:
        self._path, self._texts, self._prepare = path, texts, prepare
        self._digests = {key: _digest(text) for key, text in texts.items()}
        self._stored = vectors.load(path)

    def count_missing(self) -> int:
        return sum(digest not in self._stored for digest in self._digests.values())

    def catch_up(self, project: Project, seconds: float = float("inf"), progress: str = "") -> None:
        """Embed and store what is missing, for as long as `seconds` allows. What is done is kept, even on Ctrl-C."""
        model, share = embedding.load(), Share(ends=time.monotonic() + seconds)
        missing = {digest: self._texts[key] for key, digest in self._digests.items() if digest not in self._stored}
        unsaved: dict[bytes, bytes] = {}
        try:
            for digest in with_progress(project, progress, list(missing)) if progress else missing:
                if share.is_spent():
                    break
                vector = embedding.pooled(model.tokens(self._prepare(missing[digest])))
                self._stored[digest] = unsaved[digest] = vector.astype("<f2").tobytes()
                if len(unsaved) == _SAVE_EVERY:
                    vectors.save(self._path, unsaved)
                    unsaved = {}
        finally:
            if unsaved:
                vectors.save(self._path, unsaved)

    def nearest(self, query: "Vectors", limit: int) -> dict[K, float]:
        """The cosines of the nearest texts that have a vector, best first."""
        import numpy as np

        known = {key: self._stored[digest] for key, digest in self._digests.items() if digest in self._stored}
        matrix = np.frombuffer(b"".join(known.values()), dtype="<f2").reshape(len(known), len(query))
        keys, cosines = list(known), matrix.astype(np.float32) @ query
        return {keys[at]: float(cosines[at]) for at in np.argsort(-cosines, kind="stable")[:limit]}

    def close_pairs(self, cosine: float) -> Iterator[tuple[K, K]]:
        """Each text that has a vector, after the nearest of the texts before it, if that is at least so near."""
        import numpy as np

        known = {key: self._stored[digest] for key, digest in self._digests.items() if digest in self._stored}
        keys, matrix = list(known), np.array([np.frombuffer(one, dtype="<f2") for one in known.values()], np.float32)
        for start in range(0, len(keys), _ROWS_AT_ONCE):
            end = start + _ROWS_AT_ONCE
            for at, row in enumerate(np.tril(matrix[start:end] @ matrix[:end].T, start - 1), start):
                if row.max() >= cosine:
                    yield keys[int(row.argmax())], keys[at]


def _digest(text: str) -> bytes:
    return hashlib.blake2b(f"{embedding.NAME} {text}".encode(errors="replace"), digest_size=12).digest()
