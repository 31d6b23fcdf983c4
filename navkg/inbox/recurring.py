"""Commands that fail the same way in one conversation after another, and the form that works instead.

The tally holds facts with their times, and no counts. So the hooks and old transcripts may add the same ones, in any
order, and the lessons come out the same.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from navkg.base.hints import Any, NamedTuple
from navkg.base.text import shortened
from navkg.inbox import store
from navkg.inbox.errors import Mistake, mistake_of
from navkg.inbox.forms import UNPREPARED, Form, forms_of, has_masked_operand, is_alike, may_replace, runs_the_same
from navkg.inbox.masks import MASK, kept_line, masked_line
from navkg.inbox.place import KEPT_SECONDS
from navkg.inbox.proposal import Proposal, digest
from navkg.inbox.watch import NAME, Lesson, Watch, listed
from navkg.index.cache import Cache
from navkg.project import Project

_TALLY = "failures"
_YEAR_SECONDS = 365 * 24 * 3600  # a line that is heeded stops the failures, so their age says little
_TRYING_SECONDS, _PREPARED_SECONDS = 3600, 7 * 24 * 3600
_STEPS_TO_A_CURE = 6
_MOST_ERRORS, _MOST_FACTS, _MOST_SHAPES, _MOST_LESSONS = 200, 200, 3_000, 30
_FORM_CHARACTERS = 100


class Run(NamedTuple):
    """`conversation` is a digest, `call` the host's name for the tool call or "", and `folder` where it ran or ""."""

    conversation: str
    call: str
    at: float
    command: str
    folder: str


class Failed(NamedTuple):
    """`forms` has the program and the shape of each command in the line that may have caused it."""

    conversation: str
    at: float
    symptom: str
    forms: list[list[str]]


class Cure(NamedTuple):
    """One that is not `alike` merely came next, which takes a second conversation to mean anything."""

    conversation: str
    at: float
    program: str
    shape: str
    fails: str
    working_shape: str
    works: str
    alike: bool

    @property
    def is_step(self) -> bool:
        """Whether it is the failing form after a step such as an install, which each new worktree may need."""
        return self.shape.endswith(UNPREPARED)

    @property
    def advice(self) -> tuple[str, str]:
        return "" if self.is_step else self.shape, self.working_shape


class Tally:
    """By each error's key, its failures and its cures; and by shape, when a form last worked."""

    def __init__(self, root: str, stored: Any = None) -> None:
        self._root = root
        self._failures: dict[str, dict[str, Failed]] = {}
        self._cures: dict[str, dict[str, Cure]] = {}
        self._worked: dict[str, float] = {}
        self._trying: dict[str, list[dict[str, Any]]] = {}
        self._prepared: dict[str, float] = {}  # when each conversation last set something up
        with suppress(AttributeError, KeyError, TypeError):  # what is damaged held nothing that anyone wrote
            failures = {key: {id: Failed(*one) for id, one in all.items()} for key, all in stored["failures"].items()}
            cures = {key: {id: Cure(*one) for id, one in all.items()} for key, all in stored["cures"].items()}
            self._failures, self._cures = failures, cures
            self._worked, self._trying = dict(stored["worked"]), dict(stored["trying"])
            self._prepared = dict(stored["prepared"])

    def failed(self, run: Run, mistake: Mistake | None) -> None:
        self._step(run)
        if not mistake:
            return
        shapes = [[form.program, mistake.shape_of(form)] for form in mistake.forms]
        failed = Failed(run.conversation, run.at, kept_line(mistake.symptom), shapes)
        # A forked conversation's transcript repeats its parent's calls.
        id = digest(f"{run.call} {shapes}" if len(run.call) > 8 else f"{run.conversation} {run.at}")
        self._add_failure(mistake.key, id, failed)
        attempt = {**vars(mistake.replace(symptom="")), "left": _STEPS_TO_A_CURE, "call": run.call, "at": run.at}
        self._trying[run.conversation] = [*self._trying.get(run.conversation, ()), attempt]

    def succeeded(self, run: Run) -> None:
        for form in forms_of(self._root, run.command, run.folder):
            for shape in form.shapes if form.is_sure else ():
                if not (shape == form.unprepared and run.conversation in self._prepared):
                    self._worked[shape] = max(run.at, self._worked.get(shape, 0))
            if form.sets_up:
                self._prepared[run.conversation] = run.at
            if attempts := self._trying.get(run.conversation):
                self._trying[run.conversation] = [each for each in attempts if self._stays_open(each, run, form)]
        self._step(run)

    def edited(self, conversation: str) -> None:
        """Whatever works from now on may owe that to the edit."""
        self._trying.pop(conversation, None)

    def _step(self, run: Run) -> None:
        attempts = self._trying.pop(run.conversation, [])
        for attempt in attempts:
            attempt["left"] -= not run.call or run.call != attempt["call"]  # twin hooks report one call
            attempt["call"] = run.call
        if attempts := [attempt for attempt in attempts if attempt["left"] > 0]:
            self._trying[run.conversation] = attempts

    def _stays_open(self, attempt: dict[str, Any], run: Run, later: Form) -> bool:
        mistake = Mistake(**{name: attempt[name] for name in ("key", "symptom", "kind", "forms")})
        failed = [Form(*form) for form in mistake.forms]
        steps = [Form(*form) for form in attempt.get("steps", ())]
        retried = next((form for form in failed if form.placed == later.placed), None)
        if not retried and mistake.kind != "misused" and _is_step(failed[-1], later):
            attempt["steps"] = [*steps, later]
            return True
        if steps:
            if retried and later.is_sure and runs_the_same(retried, later):
                self._add_cure(mistake.key, _cure_by_steps(run, steps, retried))
            return later.is_look and not later.writes
        others = [form for form in failed if may_replace(form, later) and mistake.shape_of(form) != later.launched]
        alike = [form for form in others if is_alike(form, later)]
        # Other arguments may run other tests, and where they are masked nobody can tell what differed.
        if mistake.kind == "red" or (mistake.kind == "error" and any(map(has_masked_operand, alike))):
            alike = [form for form in alike if runs_the_same(form, later)]
        is_stand_in = mistake.is_misuse and not attempt.get("has_moved_on") and not later.is_look
        for form in [] if retried else alike[:1] or others[:is_stand_in]:
            self._add_cure(mistake.key, _cure(run, mistake, form, later, is_alike=bool(alike)))
        attempt["has_moved_on"] = attempt.get("has_moved_on") or not later.is_look
        may_have_mended = (later.writes or not later.is_look) and not mistake.is_misuse
        return not (alike or (later.is_sure and (retried or may_have_mended)))

    def _add_failure(self, key: str, id: str, failed: Failed) -> None:
        known = self._failures.setdefault(key, {})
        known[id] = min(failed, known.get(id, failed))

    def _add_cure(self, key: str, cure: Cure) -> None:
        known, id = self._cures.setdefault(key, {}), digest(f"{cure.conversation} {cure.shape} {cure.working_shape}")
        known[id] = max(cure, known.get(id, cure))

    def merge(self, other: "Tally") -> None:
        for key, failures in other._failures.items():
            for id, failed in failures.items():
                self._add_failure(key, id, failed)
        for key, cures in other._cures.items():
            for cure in cures.values():
                self._add_cure(key, cure)
        self._worked |= {shape: max(at, self._worked.get(shape, 0)) for shape, at in other._worked.items()}

    def lessons(self) -> list[Lesson]:
        """The most recurrent first. A form that fails in two ways is named once."""
        found = filter(None, map(self._lesson, self._failures))
        distinct: dict[str, Lesson] = {}
        for lesson in sorted(found, key=lambda one: (-one.conversations, -one.last, one.key)):
            distinct.setdefault(lesson.fails + lesson.works or lesson.key, lesson)
        return list(distinct.values())

    def _lesson(self, key: str) -> Lesson | None:
        failures, cures = list(self._failures[key].values()), list(self._cures.get(key, {}).values())
        for cure in self._best_first(cures, failures):
            since = self._worked.get(cure.shape, 0)
            same = [one for one in failures if one.at > since and any(cure.program == each for each, _ in one.forms)]
            if lesson := _repeated(key, same):
                return lesson.replace(fails=cure.fails, works=cure.works)
        # With no other form, its success says only that someone applied a cure, which a note may hold.
        since = max((self._worked.get(cure.shape, 0) for cure in cures if cure.alike), default=0)
        return _repeated(key, [one for one in failures if one.at > max(since, time.time() - KEPT_SECONDS)])

    def _best_first(self, cures: list[Cure], failures: list[Failed]) -> list[Cure]:
        """Those that still hold, by how many conversations agree."""
        failed_at = {shape: one.at for one in sorted(failures, key=lambda one: one.at) for _, shape in one.forms}
        holding = [
            one for one in cures if one.at > max(self._worked.get(one.shape, 0), failed_at.get(one.working_shape, 0))
        ]
        agreeing: dict[tuple[str, str], set[str]] = {}
        for cure in holding:
            agreeing.setdefault(cure.advice, set()).add(cure.conversation)
        votes = {cure: len(agreeing[cure.advice]) for cure in holding}
        return sorted(
            (cure for cure in holding if cure.alike or votes[cure] > 1),
            key=lambda cure: (not cure.alike, -votes[cure], len(cure.fails + cure.works), cure.fails, cure.works),
        )

    def prune(self) -> None:
        now = time.time()
        recent = {key: _newest(facts, now - _YEAR_SECONDS) for key, facts in self._failures.items()}

        def worth(key: str) -> tuple[bool, float, str]:
            facts = list(recent[key].values())
            return key in self._cures and _repeated(key, facts) is not None, max(one.at for one in facts), key

        self._failures = {key: recent[key] for key in sorted(filter(recent.get, recent), key=worth)[-_MOST_ERRORS:]}
        self._cures = {
            key: _newest(self._cures[key], now - _YEAR_SECONDS) for key in self._failures.keys() & self._cures
        }
        needed = self._shapes()
        newest = sorted(self._worked, key=lambda shape: (shape in needed, self._worked[shape], shape))[-_MOST_SHAPES:]
        self._worked = {shape: self._worked[shape] for shape in newest}
        self._trying = {one: all for one, all in self._trying.items() if all and now - all[-1]["at"] < _TRYING_SECONDS}
        self._prepared = {one: at for one, at in self._prepared.items() if now - at < _PREPARED_SECONDS}

    def _shapes(self) -> dict[str, float]:
        """When each last failed."""
        failed = [(one.at, shape) for all in self._failures.values() for one in all.values() for _, shape in one.forms]
        cured = [(one.at, one.shape) for all in self._cures.values() for one in all.values()]
        return {shape: at for at, shape in sorted([*failed, *cured])}

    def watch(self) -> Watch:
        lessons = self.lessons()
        with_cures = [one for one in lessons if one.works][:_MOST_LESSONS]
        kept = {*with_cures, *[one for one in lessons if not one.works][:_MOST_LESSONS]}
        failing = {shape for shape, at in self._shapes().items() if at > self._worked.get(shape, 0)}
        cures = (cure for all in self._cures.values() for cure in all.values())
        steps = {cure.working_shape for cure in cures if cure.is_step and cure.shape in failing}
        return Watch(
            lessons=tuple(one.to_json() for one in lessons if one in kept),
            shapes=tuple(sorted(failing | steps)),
            trying=tuple(self._trying),
        )

    def to_json(self) -> dict[str, object]:
        return {
            "failures": self._failures,
            "cures": self._cures,
            "worked": self._worked,
            "trying": self._trying,
            "prepared": self._prepared,
        }


def _cure(run: Run, mistake: Mistake, failed: Form, later: Form, *, is_alike: bool) -> Cure:
    is_moved = failed.shape == later.shape
    shape, working = (failed.placed, later.placed) if is_moved else (mistake.shape_of(failed), later.shape)
    fails, works = _worded(failed, is_moved), _worded(later, is_moved)
    return Cure(run.conversation, run.at, failed.program, shape, fails, working, works, is_alike)


def _is_step(failed: Form, later: Form) -> bool:
    is_plain = later.sets_up and not has_masked_operand(later) and later.folder != MASK
    return is_plain and may_replace(failed, later) and not is_alike(failed, later)


def _cure_by_steps(run: Run, steps: list[Form], form: Form) -> Cure:
    first = ", ".join(dict.fromkeys(_worded(step, step.folder != form.folder) for step in steps))
    fails = _worded(form, False)
    return Cure(
        run.conversation,
        run.at,
        form.program,
        form.unprepared,
        fails,
        steps[0].shape,
        f"{first} and then {fails}",
        False,
    )


def _worded(form: Form, with_folder: bool) -> str:
    place = " in the project's root" if form.folder == "." else f" in {form.folder}/"
    return f"`{shortened(form.text, _FORM_CHARACTERS)}`{place * with_folder}"


def _repeated(key: str, failures: list[Failed]) -> Lesson | None:
    if (conversations := len({one.conversation for one in failures})) < 2:
        return None
    last = max(failures, key=lambda one: (one.at, one.symptom))
    return Lesson(key=key, symptom=last.symptom, conversations=conversations, last=last.at)


def _newest(facts: dict[str, Any], since: float) -> dict[str, Any]:
    kept = sorted((fact.at, id) for id, fact in facts.items() if fact.at > since)
    return {id: facts[id] for _, id in kept[-_MOST_FACTS:]}


def mistake_in(root: str, run: Run, output: str) -> Mistake | None:
    forms = forms_of(root, run.command, run.folder)
    if not (mistake := mistake_of(forms, output)):  # a mask may hide the very words that show it to be ordinary work
        return None
    masked = masked_line(root, run.command).without_echoes(output)
    return mistake if masked == output else mistake_of(forms, masked)


def stored_tally(project: Project) -> Tally:
    return Tally(project.root, store.read_mark(project, _TALLY))


@contextmanager
def changing(project: Project) -> Iterator[Tally]:
    """A lesson whose failing form has worked again loses its proposal too."""
    with store.deciding(project):
        before = {one.id for one in listed(project) if one.works}
        yield (tally := stored_tally(project))
        tally.prune()
        store.write_mark(project, _TALLY, tally.to_json())
        store.write_mark(project, NAME, tally.watch().to_json())
        for id in before - {one.id for one in tally.lessons() if one.works}:
            store.discard(project, id)


def propose(cache: Cache, lessons: list[Lesson]) -> list[Proposal]:
    """Those that are new in the inbox."""
    return [proposal for one in lessons if one.works and store.put(cache, proposal := one.proposal())]
