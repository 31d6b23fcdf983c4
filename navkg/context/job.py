"""What kind of job a context is for, and so how large its budget is and how that is shared out."""

from collections.abc import Mapping

from navkg.base.errors import InvalidInputError
from navkg.base.record import Record
from navkg.config import CONFIG_PATH, Config
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import Entry
from navkg.recall import subjects
from navkg.search.floor import for_job
from navkg.search.rank import relevant
from navkg.tasks.read import Attempts, complexity_of, failed

SHARES = {"outcomes": 30, "patterns": 25, "architecture": 20, "pitfalls": 15, "facts": 10}
_USUAL_COMPLEXITY = 5
_COMPLEX_FROM = 7
_REFINEMENT_LEANING, _COMPLEX_LEANING = 2.0, 1.5
# A plan needs what was decided and what is so; the code needs how it is done here, and what goes wrong.
_PHASE_LEANINGS = {
    "planning": {"architecture": 2.5, "facts": 2.0},
    "implementation": {"patterns": 2.0, "pitfalls": 2.5},
}


class JobOptions(Record):
    """What the caller said about the job. None is left to be inferred."""

    complexity: int | None = None
    budget: int | None = None
    turn: int | None = None
    first_of_type: bool | None = None
    refinement: bool | None = None
    phase: str | None = None


class Job(Record):
    """`shares` add up to 1. `reasons` say where each of the other values came from."""

    complexity: int
    turn: int
    first_of_type: bool
    refinement: bool
    budget: int
    shares: Mapping[str, float]
    reasons: tuple[str, ...]
    phase: str | None = None


def plan(cache: Cache, scope: Scope, given: JobOptions, task: Entry | None, body: str, past: Attempts) -> Job:
    stated = task and complexity_of(task, body)
    complexity = given.complexity or stated or _USUAL_COMPLEXITY
    turn = given.turn or max((earlier.turn for earlier in past.turns), default=0) + 1
    refinement = given.refinement
    if refinement is None:
        refinement = bool(past.outcomes) and failed(past.outcomes[-1])
    first = given.first_of_type
    if first is None:
        first = task is not None and not past.outcomes and not _has_precedent(cache, scope, task)
    base = 2_000 if complexity <= 3 else 6_000 if complexity >= _COMPLEX_FROM else 4_000
    source = "given" if given.complexity else "the task says so" if stated else "the default"
    extras = [
        (percent, f"+{percent}%: {name} ({'given' if said else why})")
        for applies, said, percent, name, why in (
            (first, given.first_of_type, 30, "first of its type", "no finished task or outcome is like it"),
            (refinement, given.refinement, 20, "a refinement", "its last outcome is a failure"),
            (turn > 1, given.turn, 15, f"turn {turn}", "by the turns recorded"),
        )
        if applies
    ]
    budget = base * (100 + sum(percent for percent, _ in extras)) // 100
    reasons = [f"{base:,} tokens: complexity {complexity} ({source})", *(reason for _, reason in extras)]
    reasons = reasons if given.budget is None else [f"{given.budget:,} tokens: given"]
    reasons += [f"{name} × {factor:g}: {given.phase} (given)" for name, factor in leanings(given.phase).items()]
    return Job(
        complexity=complexity,
        turn=turn,
        first_of_type=first,
        refinement=refinement,
        budget=budget if given.budget is None else given.budget,
        shares=_shares(cache.project.config, refinement, complexity, given.phase),
        reasons=tuple(reasons),
        phase=given.phase,
    )


def leanings(phase: str | None) -> Mapping[str, float]:
    """The sections that a phase puts first, and by how much it multiplies their shares."""
    return _PHASE_LEANINGS[phase] if phase else {}


def _has_precedent(cache: Cache, scope: Scope, task: Entry) -> bool:
    """A finished task of its `task_type`; failing that, one with a concept of its; or an outcome that resembles it."""
    done = scope.of_kinds("task").replace(statuses=("done",))
    if isinstance(kind := task.fields.get("task_type"), str):
        alike = cache.with_field(done, "task_type", kind, limit=2)  # one may be the task itself
    else:
        alike = cache.tagged(done, subjects.keys_of(cache.vocabulary(), task.concepts), limit=2)
    if any(other.id != task.id for other in alike):
        return True
    outcomes = scope.replace(kinds=("memory",), types=("outcome",), live=True)
    return bool(cache.count(outcomes) and relevant(cache, task.summary, outcomes, 1, keep=for_job))


def _shares(config: Config, refinement: bool, complexity: int, phase: str | None) -> dict[str, float]:
    stated = config.block.get("context_shares") or {}
    where = f"{CONFIG_PATH}: knowledge_graph.context_shares"
    if not isinstance(stated, dict) or stated.keys() - SHARES.keys():
        raise InvalidInputError(f"{where} must be an object with some of the keys {', '.join(SHARES)}")
    if not all(type(share) in (int, float) and 0 <= share <= 100 for share in stated.values()):
        raise InvalidInputError(f"{where} must have percentages, from 0 to 100")
    as_fractions = any(0 < share < 1 for share in stated.values()) and max(stated.values()) <= 1
    shares = {name: float(share) for name, share in SHARES.items()}
    shares |= {name: share * (100 if as_fractions else 1) for name, share in stated.items()}
    shares["pitfalls"] *= _REFINEMENT_LEANING if refinement else 1
    shares["architecture"] *= _COMPLEX_LEANING if complexity >= _COMPLEX_FROM else 1
    shares |= {name: shares[name] * factor for name, factor in leanings(phase).items()}
    return {name: share / (sum(shares.values()) or 1) for name, share in shares.items()}
