"""What the agent is told when its edit undoes a remembered fix."""

from collections.abc import Sequence

from navkg.anchors.check import FRESH, Checker
from navkg.anchors.lookup import anchored_to
from navkg.anchors.tree import WorkingTree
from navkg.base.errors import GitError
from navkg.base.escaping import framed
from navkg.base.hints import TYPE_CHECKING
from navkg.base.text import one_line, shortened
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.index.shown import Account, open_shown
from navkg.model import Anchor, Note, follows_this_code
from navkg.project import Project
from navkg.project.budget import OutOfTimeError
from navkg.recall.files import Touch
from navkg.sources import projects

if TYPE_CHECKING:
    from navkg.anchors.undone import Undone

_MAX_SHOWN = 3
_LINE_CHARACTERS = 300
_HEADING = "This edit undoes a fix that this repository remembers, and may bring its bug back."
_ADVICE = "Keep the fix. If it is no longer needed, or is now done another way, `navkg resolve` or `confirm` its id."


def warning(cache: Cache, scope: Scope, edits: Sequence[Touch], cap: int) -> str:
    paths, live = [edit.path for edit in edits], scope.replace(live=True)
    try:
        near = projects.gather(cache, lambda one: anchored_to(one, live, paths))
        found = _undone(cache.project, [note for note in near if follows_this_code(note)], edits)
    except (GitError, OutOfTimeError) as error:  # which must not cost the agent its notes
        cache.project.warn(f"the edit was not checked for undone fixes: {error or 'there was no time'}")
        return ""
    if found:
        given = {fix.id: f"the edit undid its fix in {fix.path}" for fix in found[:_MAX_SHOWN]}
        with open_shown(cache.project) as record:
            record.account(Account(moment="edit", files=paths[:3], given=given, left_out={}))
    sizes = [(shown, lines) for shown in range(min(len(found), _MAX_SHOWN), 0, -1) for lines in (None, 2)]
    texts = (_worded(found, *size) for size in sizes)
    return next((text for text in texts if len(text.encode(errors="replace")) <= cap), "")


def _undone(project: Project, notes: Sequence[Note], edits: Sequence[Touch]) -> list["Undone"]:
    """Since the last commit. Git is asked only once the code of a fix has changed."""
    checker = Checker(WorkingTree(project), quick=True)
    notes = [note for note in notes if any(one.fix and checker.check(one)[0] != FRESH for one in note.anchors)]
    if not notes:
        return []
    from navkg.anchors.following.past import GitTree
    from navkg.anchors.undone import undone_fixes

    changed = checker.tree.uncommitted
    found = undone_fixes(notes, changed, GitTree(project, "HEAD", fetch=False), checker) if changed else []
    return [fix for fix in found if _is_news(checker, fix, edits)]


def _is_news(checker: Checker, fix: "Undone", edits: Sequence[Touch]) -> bool:
    """Not if it was said of this very code, and the edit only wrote elsewhere in the file."""
    from navkg.anchors.evidence.search import Search

    tree, search = checker.tree, Search(checker.tree)
    subject, version = f"undone {fix.id}", tree.fingerprint(fix.path, fix.symbol) or ""
    was_said = tree.memo.get(subject, version)
    tree.memo.put(subject, version, True)
    written = {one_line(line) for edit in edits for line in edit.text.splitlines()} - {""}
    region = search.region(Anchor(path=fix.path, symbol=fix.symbol))
    there = (one_line(line) for number, line in enumerate(search.text(fix.path).raw, 1) if number in region)
    return not (was_said and written and written.isdisjoint(there))


def _worded(found: Sequence["Undone"], shown: int, lines: int | None) -> str:
    from navkg.anchors.undone import wording

    rows = [
        row
        for fix in found[:shown]
        for row in (f"- {fix.id}: {fix.summary}", *(f"  {line}" for line in wording(fix)[:lines]))
    ]
    more = [f"- and {len(found) - shown:,} more, which `navkg diff` lists"] if found[shown:] else []
    return framed("\n".join([_HEADING, *(shortened(row, _LINE_CHARACTERS) for row in rows), *more, _ADVICE]))
