"""A project's own test of its recall: questions, each with the notes that must answer it."""

from typing import Any

from navkg.base import limits
from navkg.base.errors import InvalidInputError, NotFoundError
from navkg.base.record import Record
from navkg.base.text import decode
from navkg.base.yamlfile import read_yaml
from navkg.index.cache import Cache
from navkg.index.lookup import find
from navkg.index.scope import Scope
from navkg.model import KINDS, Hit, Note
from navkg.notes.values import text_of
from navkg.project import Project
from navkg.recall.query import query
from navkg.recall.select import RecallRequest, select
from navkg.sources import lookup

CASES_PATH = ".agent/eval.yaml"
_EXAMPLE = "- question: Why do sessions drop in tests?\n  expect: [mem-7k3qx9f2]"
_KEYS = ("question", "expect", "limit", "agent")


class Case(Record):
    question: str
    expect: tuple[str, ...]
    limit: int
    agent: str | None


class Expected(Record):
    """`rank` is the note's place among the answers, from 1. Without one, `problem` says why it is a miss."""

    id: str
    rank: int | None = None
    problem: str | None = None


class Answer(Record):
    """`found` has the ids that came back, best first."""

    question: str
    passed: bool
    expected: tuple[Expected, ...]
    found: tuple[str, ...]


class Evaluation(Record):
    passed: int
    failed: int
    answers: tuple[Answer, ...]


def read_cases(project: Project, typed: str | None, limit: int) -> list[Case]:
    name = typed or CASES_PATH
    if typed:
        try:
            with open(typed, "rb") as file:
                data: bytes | None = file.read(limits.NOTE_BYTES + 1)
        except OSError as error:
            raise InvalidInputError(f"{name} can't be read: {error.strerror}") from None
    elif (data := project.read(CASES_PATH)) is None:
        raise NotFoundError(f"there is no {CASES_PATH}; list the questions there like this:\n{_EXAMPLE}")
    if len(data or b"") > limits.NOTE_BYTES:
        raise InvalidInputError(f"{name} is too large: the limit is {limits.NOTE_BYTES:,} bytes")
    document = read_yaml(decode(data or b"").text, name)
    items = document.get("questions") if isinstance(document, dict) else document
    if not items or not isinstance(items, list):  # a check with no questions could never fail
        raise InvalidInputError(f"{name} must be a list of questions, like this:\n{_EXAMPLE}")
    return [_case(item, f"{name}: question {number}", limit) for number, item in enumerate(items, 1)]


def _case(item: Any, where: str, limit: int) -> Case:
    values = {key.lower(): value for key, value in item.items()} if isinstance(item, dict) else {}
    if unknown := [key for key in values if key not in _KEYS]:
        raise InvalidInputError(f"{where} has the key {unknown[0][:40]!r}; the keys are {', '.join(_KEYS)}")
    question, stated = text_of(values.get("question")), values.get("expect") or []
    expect = [text_of(name) or "" for name in (stated.split(",") if isinstance(stated, str) else stated)]
    if not question or not expect or not all(expect):
        raise InvalidInputError(f"{where} needs a `question`, and in `expect` the ids or paths of notes")
    limits.check_length(where, question, limits.QUERY_CHARACTERS)
    most = text_of(values.get("limit")) or str(limit)
    if not most.isdecimal() or len(most) > 6:
        raise InvalidInputError(f"{where}: the limit must be a whole number, not {most[:40]!r}")
    return Case(question=question, expect=tuple(expect), limit=int(most), agent=text_of(values.get("agent")))


def evaluate(cache: Cache, cases: list[Case], scope: Scope) -> Evaluation:
    answers = tuple(_answer(cache, case, scope.replace(agent=case.agent or scope.agent)) for case in cases)
    passed = sum(answer.passed for answer in answers)
    return Evaluation(passed=passed, failed=len(answers) - passed, answers=answers)


def _answer(cache: Cache, case: Case, scope: Scope) -> Answer:
    """Asked as `recall` would ask it or, where a document is expected, as `query` would; by words alone, as in CI."""
    notes = {reference: _meant(cache, reference) for reference in case.expect}
    found: list[Hit]
    if any(isinstance(note, Note) and note.kind != "memory" for note in notes.values()):
        found = query(cache, case.question, Scope(kinds=KINDS, concepts="entities", agent=scope.agent), case.limit)
    else:
        found = select(cache, RecallRequest(scope=scope, text=case.question, limit=case.limit))
    ranks = {note.id: rank for rank, note in enumerate(found, 1)}
    expected = tuple(
        Expected(id=reference, problem=note)
        if isinstance(note, str)
        else Expected(id=note.id, rank=ranks.get(note.id), problem=None if note.id in ranks else _why_not(note, case))
        for reference, note in notes.items()
    )
    passed = all(each.rank for each in expected)
    return Answer(question=case.question, passed=passed, expected=expected, found=tuple(ranks))


def _meant(cache: Cache, reference: str) -> Note | str:
    """The note, or why there is none."""
    try:
        return lookup.show(cache, reference, Scope()) if ":" in reference else find(cache, reference)
    except NotFoundError as error:
        return str(error).partition("\n")[0].partition(";")[0].rstrip(":")


def _why_not(note: Note, case: Case) -> str:
    if note.resolved:
        return "it is resolved" + (f", and superseded by {note.superseded_by}" if note.superseded_by else "")
    if note.agent and not case.agent:
        return f"it is for the agent {note.agent}"
    return f"it is not among the first {case.limit}"
