"""How like a query a node is: by words and, where semantic search is enabled, by meaning."""

import hashlib
import os
import re
import time
from collections.abc import Callable
from functools import cache
from itertools import count, takewhile
from typing import TYPE_CHECKING

from navkg.codegraph.results import CodeNode
from navkg.codegraph.store import CodeGraph
from navkg.errors import NavkgError
from navkg.index import vectors
from navkg.index.words import analyse, split, terms
from navkg.project import Project, with_progress
from navkg.search import embedding

if TYPE_CHECKING:
    from navkg.search.embedding import Model, Vectors

Similarity = Callable[[str], float]

_UNRELATED, _SAME = 0.25, 0.7  # the cosine of texts that have nothing in common, and of those that say the same
_MAX_EMBEDDED = 1000  # each takes milliseconds; the walk asks about the nearest nodes first
_VECTORS_FILE = "vectors-code.sqlite"  # apart from the notes' vectors, which every recall loads whole
_EMBEDDED = "kind NOT IN ('variable', 'config', 'package')"  # these are many, and say little beyond their words
_MIN_CLOSENESS = 0.2
_MAX_NEAR = 50
_SECONDS_TO_CATCH_UP = 2.0
_SAVE_EVERY = 200


def query_terms(text: str) -> list[str]:
    """Without grammar words, unless it has no others."""
    main = " ".join(analyse(word)[0] for word in split(text)).split()
    return list(dict.fromkeys(main or terms(text)))


def similarity_to(project: Project, query: str) -> Similarity:
    wanted = set(query_terms(query))
    by_meaning = _meaning(project, query) if vectors.location(project) else None

    @cache
    def similarity(text: str) -> float:
        by_words = len(wanted.intersection(terms(text))) / (len(wanted) or 1)
        return max(by_words, by_meaning(text)) if by_meaning and by_words < 1 else by_words

    return similarity


def _meaning(project: Project, query: str) -> Similarity | None:
    from navkg.search import embedding

    try:
        model = embedding.load()
    except NavkgError as error:
        project.warn(f"comparing by words alone: {error}")
        return None

    wanted, embedded = vector_of(model, query), count()
    return lambda text: closeness(float(wanted @ vector_of(model, text))) if next(embedded) < _MAX_EMBEDDED else 0.0


def vector_of(model: "Model", text: str) -> "Vectors":
    mean = model.tokens(re.sub(r"[_./]|(?<=[a-z])(?=[A-Z])", " ", text)).mean(axis=0)  # identifiers as words
    unit: Vectors = mean / (mean @ mean) ** 0.5
    return unit


def closeness(cosine: float) -> float:
    return min(1.0, max(0.0, (cosine - _UNRELATED) / (_SAME - _UNRELATED)))


def nearest(project: Project, graph: CodeGraph, text: str) -> dict[str, float]:
    """The closeness, from 0 to 1, of the nearest nodes by id. Empty where meaning is off or can't be used."""
    if not vectors.location(project):
        return {}
    try:
        wanted = vector_of(embedding.load(), text)
        known = embed(project, graph, _SECONDS_TO_CATCH_UP)
    except NavkgError as error:
        project.warn(f"searching by words alone: {error}")
        return {}
    import numpy as np

    identifiers = list(known)
    matrix = np.frombuffer(b"".join(known.values()), dtype="<f2").reshape(len(known), len(wanted))
    cosines = matrix.astype(np.float32) @ wanted
    best = ((identifiers[at], closeness(float(cosines[at]))) for at in np.argsort(-cosines, kind="stable")[:_MAX_NEAR])
    return {identifier: value for identifier, value in best if value >= _MIN_CLOSENESS}


def embed(project: Project, graph: CodeGraph, seconds: float = float("inf")) -> dict[str, bytes]:
    """Each node's vector by id. Those that are missing are made and stored, for as long as `seconds` allows."""
    notes_path = vectors.location(project)
    if not notes_path:
        return {}
    path, model = os.path.join(os.path.dirname(notes_path), _VECTORS_FILE), embedding.load()
    texts = {node.id: _passage(node) for node in graph.nodes(_EMBEDDED)}
    digests = {text: _digest(text) for text in texts.values()}
    stored, give_up = vectors.load(path), time.monotonic() + seconds
    missing = [text for text, digest in digests.items() if digest not in stored]
    for start in takewhile(
        lambda _: time.monotonic() < give_up,
        with_progress(project, "Embedding code", range(0, len(missing), _SAVE_EVERY)),
    ):
        batch = missing[start : start + _SAVE_EVERY]
        made = {digests[text]: vector_of(model, text).astype("<f2").tobytes() for text in batch}
        vectors.save(path, made)
        stored |= made
    known = {identifier: stored[digests[text]] for identifier, text in texts.items() if digests[text] in stored}
    if waiting := len(texts) - len(known):
        project.warn(f"{waiting:,} symbols can't be found by meaning yet; `navkg code extract` embeds them")
    return known


def _passage(node: CodeNode) -> str:
    name = node.name.rpartition(".")[0] if node.id == node.path else node.name
    return f"{name} {node.summary}".strip()


def _digest(text: str) -> bytes:
    return hashlib.blake2b(f"{embedding.NAME} {text}".encode(errors="replace"), digest_size=12).digest()
