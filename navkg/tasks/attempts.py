"""Record how work on a task went. Each outcome and turn is a new file with a random name, so branches never clash."""

from collections.abc import Mapping, Sequence

from navkg.base import checks, limits
from navkg.base.dates import now, today
from navkg.base.errors import InvalidInputError
from navkg.base.text import one_line, with_lf
from navkg.index.scope import Scope
from navkg.model import Entry, Link
from navkg.notes import layout
from navkg.notes.frontmatter.write import render_note
from navkg.notes.values import link_values
from navkg.tasks.read import MODES, RESULTS, VERDICTS, attempts, task_concepts
from navkg.write.capture import Draft
from navkg.write.writer import Writer

MAX_TURNS = 10_000
_HEADLINE_CHARACTERS = 300


def outcome_draft(task: Entry, result: str, summary: str, tried: str, learned: str, agent: str | None) -> Draft:
    """It carries the task's title and concepts, which is how a similar task comes to meet it."""
    title = task.summary if task.id in task.summary else f"{task.entity_label or task.id}: {task.summary}"
    parts = {"Task": title, "Tried": tried.strip(), "Learned": learned.strip()}
    return Draft(
        summary=summary,
        type="outcome",
        concepts=task_concepts(task),
        agent=agent or task.agent,
        body="\n\n".join(f"**{label}**: {text}" for label, text in parts.items() if text),
        links=(Link(to=task.id, type="learned-from"),),
        fields={"task": task.id, "result": checks.checked_choice("the result", result, RESULTS), "recorded_at": now()},
    )


def record_turn(
    writer: Writer,
    task: Entry,
    *,
    number: int | None,
    mode: str | None,
    action: str,
    verdict: str | None,
    feedback: str,
    files: Sequence[str],
    blockers: Sequence[str],
    criteria: Mapping[str, str],
    agent: str | None,
) -> str:
    """Returns the new note's path."""
    earlier = attempts(writer.cache, Scope(), task).turns
    number = max((turn.turn for turn in earlier), default=0) + 1 if number is None else number
    if not 1 <= number <= MAX_TURNS:
        raise InvalidInputError(f"the turn must be from 1 to {MAX_TURNS:,}, not {number}")
    mode = (mode or ("continuing_work" if number > 1 else "fresh_start")).replace("-", "_")
    verdict = verdict and checks.checked_choice("the verdict", verdict, VERDICTS)
    action, feedback = (with_lf(checks.checked_body(text)).strip() for text in (action, feedback))
    blockers = [checks.checked_line("a blocker", blocker) for blocker in blockers]
    if not (action or verdict or feedback or blockers or files or criteria):
        raise InvalidInputError("the turn is empty: say what was done, or what the reviewer made of it")
    gist = one_line((action or feedback) if verdict == "approved" else (feedback or action)) or "; ".join(blockers)
    gist = gist if len(gist) <= _HEADLINE_CHARACTERS else gist[:_HEADLINE_CHARACTERS].rstrip() + "…"
    suffix, agent, name = layout.random_suffix(), agent or task.agent, task.entity_label or task.id
    values = {
        "id": f"turn-{suffix}",
        "summary": f"Turn {number} of {name}" + (f", {verdict}" if verdict else "") + (f": {gist}" if gist else ""),
        "task": task.id,
        "turn": number,
        "mode": checks.checked_choice("the mode", mode, MODES),
        "action": action,
        "verdict": verdict,
        "feedback": feedback,
        "files": [writer.project.relative(checks.checked_line("a file", path)) for path in files],
        "blockers": blockers,
        "criteria": {
            checks.checked_line("a criterion", name): checks.checked_line("a criterion's status", state)
            for name, state in criteria.items()
        },
        "agent": agent and checks.checked_name("the agent", agent),
        "created": today(),
        "recorded_at": now(),
        "links": [link_values(Link(to=task.id, type="turn-of"))],
    }
    text, path = render_note(values), f"{layout.TURNS}/{layout.slug(task.id)}/{number}-{suffix}.md"
    limits.check_length("the turn", text, limits.HEADER_CHARACTERS)
    writer.create(path, text)
    return path
