"""The notes that record or quote the error that a command has just printed."""

from navkg.failures.reading import Cue, FailedOutput
from navkg.index import symptoms
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import Hit, hit

_SPARE = 20  # read beyond the limit, so that confidence can decide between equals


def matching(cache: Cache, scope: Scope, command: str, output: str, limit: int) -> list[Hit]:
    """Best first: a recorded symptom, then a quote, then a description. Scores compare across caches."""
    if not symptoms.has_any(cache.db):
        return []
    reading = FailedOutput(command, output)
    cues: dict[int, Cue] = {}
    for rowid, stored in symptoms.filed_under(cache.db, scope, reading.keys):
        if reading.holds(cue := Cue(*stored)):
            cues[rowid] = max(cues.get(rowid, cue), cue, key=_score)
    best = sorted(cues.items(), key=lambda pair: -_score(pair[1]))[: limit + _SPARE]
    hits = [hit(cache.by_rowid(rowid), _score(cue), why=(_reason(cue),)) for rowid, cue in best]
    return sorted(hits, key=lambda one: (-one.score, one.kind != "memory", -(one.confidence or 0), one.id))[:limit]


def _reason(cue: Cue) -> str:
    return f'the output has its error "{" … ".join(map(" ".join, cue.phrases))}"'


def _score(cue: Cue) -> float:
    """The more of the error it spells out, the surer."""
    length = sum(map(len, cue.phrases))
    return cue.trust * (0.75 + 0.25 * length / (length + 5))
