"""Memories that say the same thing, or opposite things. Hints for a person: nothing is merged on a score."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

from navkg.base.errors import NavkgError
from navkg.base.text import with_lf
from navkg.index import vectors
from navkg.model import Note
from navkg.notes.frontmatter import read_header
from navkg.project import Project
from navkg.search.vector_store import VectorStore
from navkg.upkeep.claims import CONFLICT, Claim, by_meaning, by_words, claims

DISTINCT = "distinct-from"  # the link by which a person says that two memories both hold

_RAREST_WORDS = 3
_MIN_OVERLAP = 0.25
_NEIGHBOURS = 12  # per word; what keeps the work linear in the number of memories
_PARAPHRASE = 0.83  # a cosine
_SECONDS_TO_EMBED = 20.0


class Pair(NamedTuple):
    """`first` is the older, if the notes say which is: that is `ordered`."""

    first: Note
    second: Note
    conflicting: bool
    ordered: bool


class _Gist(NamedTuple):
    """`words` are those of the whole summary, sorted."""

    note: Note
    claims: tuple[Claim, ...]
    words: tuple[str, ...]


def alike(project: Project, memories: Sequence[Note]) -> list[Pair]:
    """At most one pair for each memory, with the earlier memory that it most resembles.

    An outcome tells what happened once, so it neither repeats nor denies another.
    """
    lasting = sorted((note for note in memories if note.type != "outcome"), key=lambda n: (n.created or "", n.id))
    said = cache(_said)
    gists = [_Gist(note, *said(note.summary)) for note in lasting]
    found = {later.id: (earlier, later, verdict) for earlier, later, verdict in _in_other_words(project, gists)}
    found |= {later.id: (earlier, later, verdict) for earlier, later, verdict in _in_like_words(gists)}
    moment = cache(partial(_moment, project))
    return [_pair(moment, *one) for one in found.values()]


def _said(summary: str) -> tuple[tuple[Claim, ...], tuple[str, ...]]:
    stated = claims(summary)
    return stated, tuple(sorted(set(stated[0].terms)))


def _in_like_words(gists: list[_Gist]) -> Iterator[tuple[Note, Note, str]]:
    frequency = Counter(chain.from_iterable(gist.words for gist in gists))
    seen: dict[object, tuple[_Gist, ...]] = {}
    for gist in gists:
        shared = sorted([word for word in gist.words if frequency[word] > 1], key=frequency.__getitem__)
        keys = (gist.words, *shared[:_RAREST_WORDS])
        groups = [seen.get(key, ()) for key in keys]
        for other in _nearest_first(gist, groups):
            if (verdict := by_words(other.claims, gist.claims)) and _are_comparable(gist.note, other.note):
                yield other.note, gist.note, verdict
                break
        for key, group in zip(keys, groups, strict=True):
            seen[key] = (*group, gist)[-_NEIGHBOURS:]


def _nearest_first(gist: _Gist, groups: list[tuple[_Gist, ...]]) -> Iterator[_Gist]:
    """The first group has the very same words, and mostly ends the search."""
    same, *others = groups
    yield from same
    in_common, count = set(gist.words).intersection, len(gist.words)
    near = {
        other.note.id: (overlap, other)
        for group in others
        for other in group
        if (shared := len(in_common(other.words)))
        and _MIN_OVERLAP <= (overlap := shared / (count + len(other.words) - shared)) < 1
    }
    yield from (other for _, other in sorted(near.values(), key=lambda found: -found[0]))


def _in_other_words(project: Project, gists: list[_Gist]) -> Iterator[tuple[Note, Note, str]]:
    """Where search by meaning is enabled. With their bodies, different lessons from one job would look alike."""
    if len(gists) < 2 or not (path := vectors.location(project, vectors.OF_SUMMARIES)):
        return
    try:
        store = VectorStore(path, {at: gist.note.summary for at, gist in enumerate(gists)})
        if store.count_missing():
            store.catch_up(project, _SECONDS_TO_EMBED)
    except NavkgError as error:
        project.warn(f"memories are compared by their words alone: {error}")
        return
    if waiting := store.count_missing():
        project.warn(f"{waiting:,} memories are not yet compared by meaning; the next run goes on with them")
    for earlier, later in store.close_pairs(_PARAPHRASE):
        one, other = gists[earlier], gists[later]
        if _are_comparable(one.note, other.note) and (verdict := by_meaning(one.claims, other.claims)):
            yield one.note, other.note, verdict


def _are_comparable(one: Note, other: Note) -> bool:
    """Not if they are about different entities, agents or code, or a person has told them apart."""
    paths = [(ours, theirs) for ours in one.anchors for theirs in other.anchors]
    meet = not paths or any(a.path == b.path or a.covers(b.path) or b.covers(a.path) for a, b in paths)
    told_apart = any(link.type == DISTINCT and link.to in (one.id, other.id) for link in (*one.links, *other.links))
    return meet and not told_apart and (one.entity, one.agent) == (other.entity, other.agent)


def _pair(moment: Callable[[str | None], datetime | None], first: Note, second: Note, verdict: str) -> Pair:
    ordered = bool(first.created and second.created) and first.created != second.created
    if not ordered and (one := moment(first.path)) and (other := moment(second.path)):
        first, second, ordered = (first, second, one != other) if one < other else (second, first, one != other)
    return Pair(first, second, verdict == CONFLICT, ordered)


def _moment(project: Project, path: str | None) -> datetime | None:
    """The index keeps only the day. A file's own time says nothing: a clone or a confirmation renews it."""
    with suppress(NavkgError, OSError, ValueError):
        text = project.text(path) if path else ""
        stated = str(read_header(with_lf(text)).values.get("created")) if re.search(r":(?<=\d:)\d", text) else ""
        if ":" in stated:
            moment = datetime.fromisoformat(stated)
            return moment.replace(tzinfo=moment.tzinfo or UTC)
    return None
