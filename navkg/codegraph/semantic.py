"""How like a query a node is: by words and, where semantic search is enabled, by meaning."""

import re
from collections.abc import Callable
from functools import cache
from itertools import count
from typing import TYPE_CHECKING

from navkg.base.errors import NavkgError
from navkg.codegraph.results import CodeNode
from navkg.codegraph.store import CodeGraph
from navkg.index import vectors
from navkg.project import Project
from navkg.prose.words import analyse, split, terms
from navkg.search import embedding
from navkg.search.vector_store import VectorStore

if TYPE_CHECKING:
    from navkg.search.embedding import Vectors

Similarity = Callable[[str], float]

_UNRELATED, _SAME = 0.25, 0.7  # the cosine of texts that have nothing in common, and of those that say the same
_MAX_EMBEDDED = 1000  # each takes milliseconds; the walk asks about the nearest nodes first
_KINDS_NOT_EMBEDDED = ("variable", "config", "package")  # these are many, and say little beyond their words
_MIN_CLOSENESS = 0.2
_MAX_NEAR = 50
_SECONDS_TO_CATCH_UP = 2.0


def query_terms(text: str) -> list[str]:
    """Without grammar words, unless it has no others."""
    main = " ".join(analyse(word)[0] for word in split(text)).split()
    return list(dict.fromkeys(main or terms(text)))


def similarity_to(project: Project, query: str) -> Similarity:
    wanted, embedded = set(query_terms(query)), count()
    try:
        meant = _vector(query) if vectors.location(project) else None
    except NavkgError as error:
        project.warn(f"comparing by words alone: {error}")
        meant = None

    @cache
    def similarity(text: str) -> float:
        by_words = len(wanted.intersection(terms(text))) / (len(wanted) or 1)
        if meant is None or by_words == 1 or next(embedded) >= _MAX_EMBEDDED:
            return by_words
        return max(by_words, _closeness(float(meant @ _vector(text))))

    return similarity


def _vector(text: str) -> "Vectors":
    return embedding.pooled(embedding.load().tokens(_as_words(text)))


def _closeness(cosine: float) -> float:
    return min(1.0, max(0.0, (cosine - _UNRELATED) / (_SAME - _UNRELATED)))


def nearest(project: Project, graph: CodeGraph, text: str) -> dict[str, float]:
    """The closeness, from 0 to 1, of the nearest nodes by id. Empty where meaning is off or can't be used."""
    try:
        store = embed(project, graph, _SECONDS_TO_CATCH_UP)
    except NavkgError as error:
        project.warn(f"searching by words alone: {error}")
        return {}
    cosines = store.nearest(_vector(text), _MAX_NEAR) if store else {}
    return {node: value for node, cosine in cosines.items() if (value := _closeness(cosine)) >= _MIN_CLOSENESS}


def embed(project: Project, graph: CodeGraph, seconds: float = float("inf")) -> VectorStore[str] | None:
    """The nodes' vectors by id, where meaning is on. The missing ones are made for as long as `seconds` allows."""
    if not (path := vectors.location(project, vectors.OF_CODE)):
        return None
    store = VectorStore(path, {node.id: _passage(node) for node in graph.nodes(_KINDS_NOT_EMBEDDED)}, _as_words)
    store.catch_up(project, seconds, "Embedding code")
    if waiting := store.count_missing():
        project.warn(f"{waiting:,} symbols can't be found by meaning yet; `navkg code extract` embeds them")
    return store


def _passage(node: CodeNode) -> str:
    name = node.name.rpartition(".")[0] if node.id == node.path else node.name
    return f"{name} {node.summary}".strip()


def _as_words(text: str) -> str:
    return re.sub(r"[_./]|(?<=[a-z])(?=[A-Z])", " ", text)
