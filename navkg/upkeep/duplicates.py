"""Memories that say the same thing, or opposite things. Hints for a person: nothing is merged on a score."""

from binascii import crc32
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from navkg.anchors.memo import Memo
from navkg.base.errors import NavkgError
from navkg.index import vectors
from navkg.model import Entry
from navkg.project import Project
from navkg.upkeep.claims import CONFLICT, by_meaning, by_words, claims

DISTINCT = "distinct-from"  # the link by which a person says that two memories both hold

_REMEMBERED = "alike 5"  # raise the number when the same notes would give other words or pairs
_RAREST_WORDS = 3
_MIN_OVERLAP = 0.25
_NEIGHBOURS = 12  # per word; what keeps the work linear in the number of memories
_STOCK = 10  # memories with one sentence: it is a form of words then, and not what any of them says
_PARAPHRASE = 0.83  # a cosine
_SECONDS_TO_EMBED = 20.0


class Pair(NamedTuple):
    """`first` is the older, if the notes say which is: that is `ordered`."""

    first: Entry
    second: Entry
    conflicting: bool
    ordered: bool


class _Gist(NamedTuple):
    """`words` are sorted. `whole` and `main` mark its claims, and `denial` what it negates: with nothing, every bit."""

    note: Entry
    text: str
    words: tuple[str, ...]
    whole: int
    main: int
    denial: int
    negated: bool


_Match = tuple[str, str, str] | None  # the earlier memory's id, the later one's, and the verdict
_claims = lru_cache(maxsize=16_384)(claims)


def alike(project: Project, memories: Sequence[Entry]) -> list[Pair]:
    """At most one pair for each memory, with the earlier memory that it most resembles.

    An outcome tells what happened once, so it neither repeats nor denies another.
    """
    lasting = sorted((note for note in memories if note.type != "outcome"), key=lambda n: (n.created or "", n.id))
    found = {later.id: (earlier, later, verdict) for earlier, later, verdict in _in_other_words(project, lasting)}
    found |= {later.id: (earlier, later, verdict) for earlier, later, verdict in _in_like_words(project, lasting)}
    return [_pair(*one) for one in found.values()]


def _in_like_words(project: Project, notes: list[Entry]) -> Iterator[tuple[Entry, Entry, str]]:
    memo, by_id, checksums = Memo(project), {note.id: note for note in notes}, list(map(_checksum, notes))
    compared, said, matches = memo.get(_REMEMBERED) or ([], dict[str, Any](), dict[int, Any]())
    if checksums != compared:
        texts = _without_stock([note.summary for note in notes])
        said = {text: said.get(text) or _said(text) for text in dict.fromkeys(texts)}
        each = zip(checksums, notes, texts, strict=True)
        # A note's text also changes when one of its sentences becomes stock, and its checksum doesn't show that.
        matches = _matches({mark ^ len(text): _Gist(note, text, *said[text]) for mark, note, text in each}, matches)
        memo.put(_REMEMBERED, "", (checksums, said, matches))
    return ((by_id[earlier], by_id[later], verdict) for earlier, later, verdict in filter(None, matches.values()))


def _without_stock(summaries: list[str]) -> list[str]:
    """A sentence that many share, such as a template's, would make any two of them look alike."""
    parts = [summary.removesuffix(".").split(". ") for summary in summaries]
    counts = Counter(chain.from_iterable(sentences for sentences in parts if sentences[1:]))
    own = ([sentence for sentence in sentences if counts[sentence] < _STOCK] for sentences in parts)
    return [
        ". ".join(kept) if 0 < len(kept) < len(sentences) else summary
        for summary, sentences, kept in zip(summaries, parts, own, strict=True)
    ]


def _matches(gists: dict[int, _Gist], known: dict[int, _Match]) -> dict[int, _Match]:
    """A memory is compared again only when it, or one of the neighbours that it is compared with, is another."""
    frequency = Counter(chain.from_iterable(gist.words for gist in gists.values()))
    frequent = {word: count for word, count in frequency.items() if count > 1}
    seen: defaultdict[object, list[int]] = defaultdict(list)
    matches = {}
    for checksum, gist in gists.items():
        shared = sorted(filter(frequent.get, gist.words), key=frequent.__getitem__)
        same, *rarest = groups = [seen[key] for key in (gist.words, *shared[:_RAREST_WORDS])]
        key, gist_of = hash((checksum, *same, *(others := dict.fromkeys(chain(*rarest))))), gists.__getitem__
        matches[key] = known[key] if key in known else _match(gist, map(gist_of, same), map(gist_of, others))
        for group in groups:
            group.append(checksum)
            del group[:-_NEIGHBOURS]
    return matches


def _said(summary: str) -> tuple[tuple[str, ...], int, int, int, bool]:
    whole, main = (stated := _claims(summary))[0], stated[-1]
    denial = (whole.mark if whole.negated else -1) & (main.mark if main.negated else -1)
    return tuple(sorted(whole.words)), whole.mark, main.mark, denial, whole.negated


def _checksum(note: Entry) -> int:
    """Of all that decides a note's pairs. It is long enough to tell the notes apart."""
    text = f"{note.id} {note.summary} {note.entity} {note.agent} {note.anchors or ''} {note.links or ''}"
    return crc32(data := text.encode(errors="surrogatepass")) << 32 | crc32(data[::-1])


def _match(gist: _Gist, same: Iterable[_Gist], others: Iterable[_Gist]) -> _Match:
    """Those with the very `same` words mostly end the search."""
    for other in chain(same, _nearest_first(gist, others)):
        verdict = by_words(_claims(other.text), _claims(gist.text))
        if verdict and _are_comparable(gist.note, other.note):
            return other.note.id, gist.note.id, verdict
    return None


def _nearest_first(gist: _Gist, others: Iterable[_Gist]) -> Iterator[_Gist]:
    """Only those that `by_words` may match: two marks differ in no more bits than their claims do in words."""
    _, _, words, whole, main, denial, negated = gist
    count, in_common, either = len(words), set(words).intersection, whole | main
    near = [
        (overlap, other)
        for other in others
        if 5 * (apart := (whole ^ other.whole).bit_count()) <= 3 * (both := count + len(other.words))  # may overlap
        if (4 * apart <= both and negated == other.negated)  # a repeat
        or (apart <= 2 or (main ^ other.main).bit_count() <= 2)  # one word for another
        or ((whole ^ other.main).bit_count() <= 2 or (main ^ other.whole).bit_count() <= 2)
        or denial & (other.whole | other.main) == denial
        or other.denial & either == other.denial
        if (shared := len(in_common(other.words))) and _MIN_OVERLAP <= (overlap := shared / (both - shared)) < 1
    ]
    yield from (other for _, other in sorted(near, key=lambda found: -found[0]))


def _in_other_words(project: Project, notes: list[Entry]) -> Iterator[tuple[Entry, Entry, str]]:
    """Where search by meaning is enabled. With their bodies, different lessons from one job would look alike."""
    if len(notes) < 2 or not (path := vectors.location(project, vectors.OF_SUMMARIES)):
        return
    from navkg.search.vector_store import VectorStore

    try:
        store = VectorStore(path, {at: note.summary for at, note in enumerate(notes)})
        if store.count_missing():
            store.catch_up(project, _SECONDS_TO_EMBED)
    except NavkgError as error:
        project.warn(f"memories are compared by their words alone: {error}")
        return
    if waiting := store.count_missing():
        project.warn(f"{waiting:,} memories are not yet compared by meaning; the next run goes on with them")
    for earlier, later in store.close_pairs(_PARAPHRASE):
        one, other = notes[earlier], notes[later]
        if _are_comparable(one, other) and (verdict := by_meaning(_claims(one.summary), _claims(other.summary))):
            yield one, other, verdict


def _are_comparable(one: Entry, other: Entry) -> bool:
    """Not if they are about different entities, agents or code, or a person has told them apart."""
    paths = [(ours, theirs) for ours in one.anchors for theirs in other.anchors]
    meet = not paths or any(a.path == b.path or a.covers(b.path) or b.covers(a.path) for a, b in paths)
    told_apart = any(link.type == DISTINCT and link.to in (one.id, other.id) for link in (*one.links, *other.links))
    return meet and not told_apart and (one.entity, one.agent) == (other.entity, other.agent)


def _pair(first: Entry, second: Entry, verdict: str) -> Pair:
    """A file's own time says nothing: a clone or a confirmation renews it."""
    ordered = bool(first.created and second.created) and first.created != second.created
    if not ordered and (one := first.created_at) is not None and (other := second.created_at) is not None:
        first, second, ordered = (first, second, one != other) if one < other else (second, first, one != other)
    return Pair(first, second, verdict == CONFLICT, ordered)
