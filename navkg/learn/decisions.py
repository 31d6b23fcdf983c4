"""The rows of finished tasks' decision tables, as proposals."""

import re
from collections.abc import Container, Iterator

from navkg.anchors.evidence.wording import without_urls
from navkg.anchors.pin import Pinner
from navkg.git.publishing import kept_private
from navkg.inbox.proposal import Proposal
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.learn.history import History
from navkg.learn.lead import ReadLead, is_own, main_files
from navkg.learn.prose import words_digest
from navkg.model import Entry, anchor_text
from navkg.notes.values import names_of
from navkg.tasks.decisions import Decision, decisions_in

_PATH = re.compile(r"(?<![\w@./-])[\w@.-]++(?:/[\w@.-]++)*+(?:::[\w.]++)?")
_MOST_ANCHORS = 3


def decisions(cache: Cache, history: History, changed: Container[str] | None) -> Iterator[ReadLead]:
    """With `changed`, only of the tasks among those files."""
    pinner = Pinner(cache.project)
    tasks = cache.notes(Scope(kinds=("task",), statuses=("done",)))
    private = kept_private(cache.project.root, {task.path for task in tasks})
    for task in (task for task in tasks if task.path not in private):
        body = cache.body(task) if changed is None or task.path in changed else ""
        rows = decisions_in(body)
        of_task = _of_task(pinner, history, task, body) if rows else ()
        for row in rows:
            proposal = Proposal(
                key=f"decision:{task.id}:{words_digest(row.summary)}",
                origin="decision",
                summary=row.summary,
                text=_evidence(task, row),
                anchors=_named(pinner, row.summary) or of_task,
                type="decision",
                score=0.25 + 0.25 * bool(row.rationale) + 0.1 * bool(row.rejected),
            )
            yield ReadLead(proposal, (row.summary,), {})


def _of_task(pinner: Pinner, history: History, task: Entry, body: str) -> tuple[str, ...]:
    """The code that it names, else that which was committed with it, else its own file."""
    declared = [*map(anchor_text, task.anchors), *names_of(task.fields.get("files"))]
    if named := _named(pinner, " ".join([*declared, body])):
        return named
    return tuple(main_files(history.changed_with(task.path))[:_MOST_ANCHORS] or [task.path]) if task.path else ()


def _named(pinner: Pinner, text: str) -> tuple[str, ...]:
    """The first few files and folders of the project that a text names."""
    paths = (path.rstrip(".") for path in dict.fromkeys(_PATH.findall(without_urls(text))))
    anchors = (pinner.pin_if_there(path) for path in paths if ("/" in path or "." in path) and is_own(path))
    return tuple(dict.fromkeys(anchor_text(anchor) for anchor in anchors if anchor))[:_MOST_ANCHORS]


def _evidence(task: Entry, row: Decision) -> str:
    rejected = f"\nRejected: {'; '.join(row.rejected)}" if row.rejected else ""
    return f"{task.id}: {task.summary} ({task.path})\n\n{row.summary}{rejected}"
