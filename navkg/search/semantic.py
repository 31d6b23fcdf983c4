"""Mix what a query means into the ranking by words.

A stored vector for each note finds the near ones. The few best are then compared with the query token by token,
which tells them apart better than one cosine does.
"""

import hashlib
import time
from collections.abc import Callable, Iterable, Mapping
from itertools import takewhile
from typing import TYPE_CHECKING

from navkg.errors import NavkgError
from navkg.index import vectors
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.search import embedding
from navkg.search.scoring import Scored, best_first

if TYPE_CHECKING:
    from navkg.search.embedding import Model, Vectors

_PASSAGE_CHARACTERS = 600  # about what the model reads
_COMPARED_BY_WORDS = 15
_COMPARED_BY_VECTOR = 10
_MIN_SIMILARITY = 0.25  # for a note that shares no word with the query
_SECONDS_TO_CATCH_UP = 1.0
_SAVE_EVERY = 50
# Meaning's share of the score. It has less say on a long note, of which the model reads only the start, unless no
# note comes near a good match by words.
_FULL_SHARE, _MIN_SHARE = 0.55, 0.05
_GOOD_BY_WORDS = 0.5
# The closeness of texts that have nothing in common, and of those that say the same.
_UNRELATED, _SAME = 0.3, 0.85


class Passages:
    """What the model reads of each note in scope: its summary and the start of its body."""

    def __init__(self, cache: Cache, scope: Scope) -> None:
        self.digests: dict[int, bytes] = {}
        self.texts: dict[bytes, str] = {}
        for rowid, summary, body in cache.openings(scope, _PASSAGE_CHARACTERS):
            text = _passage(summary, body)
            self.digests[rowid] = hashlib.blake2b(
                f"{embedding.NAME} {text}".encode(errors="replace"), digest_size=12
            ).digest()
            self.texts[self.digests[rowid]] = text

    def missing(self, stored: Mapping[bytes, bytes]) -> list[bytes]:
        return [digest for digest in self.texts if digest not in stored]


def embed(model: "Model", path: str, passages: Passages, digests: Iterable[bytes]) -> dict[bytes, bytes]:
    """Embed and store some passages. What is done is kept, even on Ctrl-C."""
    done: dict[bytes, bytes] = {}
    unsaved: dict[bytes, bytes] = {}
    try:
        for digest in digests:
            done[digest] = unsaved[digest] = _pooled(model.tokens(passages.texts[digest])).astype("<f2").tobytes()
            if len(unsaved) == _SAVE_EVERY:
                vectors.save(path, unsaved)
                unsaved = {}
    finally:
        if unsaved:
            vectors.save(path, unsaved)
    return done


def mix(
    cache: Cache, path: str, text: str, scope: Scope, scored: list[Scored], judge: Callable[[list[int]], list[Scored]]
) -> list[Scored]:
    """`scored` and the notes near `text`, reordered. `judge` scores more notes by words. On failure, words answer."""
    try:
        model = embedding.load()
        query = model.tokens(text)
        nearest = _nearest(cache, path, model, _pooled(query), scope)
    except NavkgError as error:
        cache.project.warn(f"searching by words alone: {error}. `navkg semantic enable` mends it, `disable` ends this")
        return scored
    compared = {found.note.id: found for found in (*scored[:_COMPARED_BY_WORDS], *judge(nearest))}
    doubt = 1 - max((found.score for found in scored), default=0.0) / _GOOD_BY_WORDS
    mixed = []
    for found in (*compared.values(), *(found for found in scored if found.note.id not in compared)):
        body = cache.body(found.note)
        meaning, reason = 0.0, "meaning was not compared"
        if found.note.id in compared:
            tokens = model.tokens(_passage(found.note.summary, body))
            meaning = _closeness(query, tokens)
            found, reason = (
                found.replace(similarity=float(_pooled(query) @ _pooled(tokens))),
                f"meaning is {meaning:.2f}",
            )
        share = max(_MIN_SHARE, _FULL_SHARE * max(doubt, min(1.0, _PASSAGE_CHARACTERS / (len(body) + 1))))
        mixed.append(
            found.adjusted((1 - share) * found.score + share * meaning, f"{reason}, and makes {share:.0%} of the score")
        )
    return best_first(mixed)


def _nearest(cache: Cache, path: str, model: "Model", query: "Vectors", scope: Scope) -> list[int]:
    import numpy as np

    passages, stored = Passages(cache, scope), vectors.load(path)
    give_up = min(time.monotonic() + _SECONDS_TO_CATCH_UP, cache.project.deadline or float("inf"))
    stored |= embed(model, path, passages, takewhile(lambda _: time.monotonic() < give_up, passages.missing(stored)))
    if waiting := len(passages.missing(stored)):
        cache.project.warn(f"{waiting:,} notes can't be found by meaning yet; `navkg semantic enable` embeds them")
    rowids = [rowid for rowid, digest in passages.digests.items() if digest in stored]
    matrix = np.frombuffer(b"".join(stored[passages.digests[rowid]] for rowid in rowids), dtype="<f2")
    cosines = matrix.reshape(len(rowids), len(query)).astype(np.float32) @ query
    best = np.argsort(-cosines, kind="stable")[:_COMPARED_BY_VECTOR]
    return [rowids[index] for index in best if cosines[index] >= _MIN_SIMILARITY]


def _closeness(query: "Vectors", note: "Vectors") -> float:
    """From 0 to about 1: how near each of the query's tokens is to the nearest token of the note."""
    nearest = (_unit(query[1:-1]) @ _unit(note).T).max(axis=1)
    return max(0.0, (float(nearest.mean()) - _UNRELATED) / (_SAME - _UNRELATED)) if len(nearest) else 0.0


def _passage(summary: str, body: str) -> str:
    body = body[:_PASSAGE_CHARACTERS].strip()
    return body if summary in body else f"{summary}\n{body}".strip()


def _pooled(tokens: "Vectors") -> "Vectors":
    return _unit(tokens.mean(axis=0))


def _unit(values: "Vectors") -> "Vectors":
    scaled: Vectors = values / (values * values).sum(axis=-1, keepdims=True) ** 0.5
    return scaled
