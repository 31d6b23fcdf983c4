"""What the agent is told when its edit breaks a rule."""

from collections.abc import Sequence

from navkg.base.errors import GitError
from navkg.base.escaping import framed
from navkg.base.text import shortened
from navkg.git import worktree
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
    is_unchecked = worktree.inner_repositories(project.root, (breach.path for breach in breaches))
    heading = f"{_HEADING}." if is_unchecked else f"{_HEADING}, and the commit check will refuse it."
    texts = (_worded(heading, breaches, shown) for shown in range(min(len(breaches), _MAX_SHOWN), -1, -1) if breaches)
    return next((text for text in texts if len(text.encode(errors="replace")) <= cap), "")


def _worded(heading: str, breaches: Sequence[Breach], shown: int) -> str:
    rows = [
        f"- {breach.path}:{breach.line}: {breach.text}\n"
        f"  {breach.id} forbids `{breach.forbidden}`: {shortened(breach.summary, _SUMMARY_CHARACTERS)}"
        for breach in breaches[:shown]
    ]
    more = [f"- and {len(breaches) - shown:,} more, which `navkg diff` lists"] if breaches[shown:] else []
    return framed("\n".join([heading, *rows, *more, _ADVICE]))
