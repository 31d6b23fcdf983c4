"""What the agent is told when its edit breaks a rule."""

from collections.abc import Sequence

from navkg.anchors.tree import WorkingTree
from navkg.base.errors import GitError
from navkg.base.escaping import framed
from navkg.base.text import decode, short_digest, shortened, with_lf
from navkg.git import worktree
from navkg.index.shown import POINTED_OUT, REMOVED, Account, open_shown
from navkg.project import Project
from navkg.recall.files import Touch
from navkg.rules.check import Breach, in_edits
from navkg.rules.in_force import Rule

_MAX_SHOWN = 5
_SUMMARY_CHARACTERS = 300
_HEADING = "This edit adds text that a constraint of this repository forbids"
_ADVICE = "Change the line. A comment on it that names the constraint's id excuses a deliberate exception."


def warning(project: Project, rules: Sequence[Rule], edits: Sequence[Touch], cap: int) -> str:
    try:
        breaches = in_edits(project, rules, edits)
    except GitError as error:  # which must not cost the agent its notes
        project.warn(f"the edit was not checked: {error}")
        return ""
    _follow(project, edits, breaches)
    is_unchecked = worktree.inner_repositories(project.root, (breach.path for breach in breaches))
    heading = f"{_HEADING}." if is_unchecked else f"{_HEADING}, and the commit check will refuse it."
    texts = (_worded(heading, breaches, shown) for shown in range(min(len(breaches), _MAX_SHOWN), -1, -1) if breaches)
    return next((text for text in texts if len(text.encode(errors="replace")) <= cap), "")


def _follow(project: Project, edits: Sequence[Touch], breaches: Sequence[Breach]) -> None:
    """Count the lines that are newly pointed out, and the earlier ones that an edit has removed."""
    tree, paths = WorkingTree(project), {edit.path for edit in edits}
    lines = {path: with_lf(decode(tree.read(path) or b"").text).split("\n") for path in paths}
    found = [[one.id, one.path, _digest("".join(lines[one.path][one.line - 1 : one.line]))] for one in breaches]
    with open_shown(project, "worktree") as shown:
        before = shown.open_breaches()
        gone = [one for one in before if one[1] in paths and one[2] not in map(_digest, lines[one[1]])]
        new = [one for one in found if one not in before]
        kept = [*(one for one in before if one not in gone), *new]
        for id, path, _ in gone:
            if reworded := next((one for one in new if one[:2] == [id, path]), None):
                new.remove(reworded)
            elif not any(id in line for line in lines[path]):  # which excuses it
                shown.happened(REMOVED, [id])
        shown.happened(POINTED_OUT, (id for id, _, _ in new))
        if kept != before:
            shown.leave_breaches(kept)
        if breaches:
            given = {one.id: f"it forbids what line {one.line} of {one.path} has" for one in breaches[:_MAX_SHOWN]}
            shown.account(Account(moment="edit", files=sorted(paths)[:3], given=given, left_out={}))


def _digest(line: str) -> str:
    return short_digest(line.strip().encode(errors="replace"))[:10]


def _worded(heading: str, breaches: Sequence[Breach], shown: int) -> str:
    rows = [
        f"- {breach.path}:{breach.line}: {breach.text}\n"
        f"  {breach.id} forbids `{breach.forbidden}`: {shortened(breach.summary, _SUMMARY_CHARACTERS)}"
        for breach in breaches[:shown]
    ]
    more = [f"- and {len(breaches) - shown:,} more, which `navkg diff` lists"] if breaches[shown:] else []
    return framed("\n".join([heading, *rows, *more, _ADVICE]))
