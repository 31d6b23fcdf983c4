"""Today's code at a proposal's anchor, so that it can be judged without opening the file."""

from collections.abc import Sequence

from navkg.anchors.tree import PARSED_BYTES, WorkingTree
from navkg.base.secrets import withheld
from navkg.base.text import decode, shortened, with_lf, without_debris
from navkg.git.publishing import kept_private
from navkg.inbox.proposal import Excerpt, Proposal, line_digest
from navkg.inbox.redact import WITHHELD, redacted
from navkg.project import Project
from navkg.symbols.read import outline

_LINES = 8
_LINES_BEFORE = 2
_LINE_CHARACTERS = 140


def with_code(project: Project, proposals: Sequence[Proposal]) -> list[Proposal]:
    """It is read when it is shown and never stored. A file that git keeps out of a commit is not read."""
    tree, places = WorkingTree(project), [_places(proposal) for proposal in proposals]
    private = kept_private(project.root, {path for some in places for path, _ in some})
    excerpts = (
        (_excerpt(tree, path, symbol, proposal.focus_lines) for path, symbol in some if path not in private)
        for proposal, some in zip(proposals, places, strict=True)
    )
    return [one.replace(code=next(filter(None, its), None)) for one, its in zip(proposals, excerpts, strict=True)]


def _places(proposal: Proposal) -> list[tuple[str, str]]:
    """A folder has no code of its own, so the file that was fixed in it stands for it."""
    anchors = [*proposal.anchors, *filter(None, [proposal.focus_path])]
    places = [(path, symbol) for path, _, symbol in (anchor.partition("::") for anchor in anchors)]
    return sorted(places, key=lambda place: place[0] != proposal.focus_path)


def _excerpt(tree: WorkingTree, path: str, symbol: str, focus: Sequence[str]) -> Excerpt | None:
    """Where the fix wrote most lines, or else from a symbol's start. A long file's start shows nothing."""
    data = tree.read(path)
    if not data or len(data) > PARSED_BYTES or b"\0" in data:
        return None
    text = with_lf(decode(data).text).removesuffix("\n")
    lines = text.split("\n")
    spans = [(one.line, one.end_line) for one in outline(path, data) if one.name == symbol] if symbol else []
    if symbol and not spans:
        return None
    spans = spans or [(1, len(lines))]
    fixed = [
        (number, first, last)
        for first, last in spans
        for number, line in enumerate(lines[first - 1 : last], first)
        if focus and line_digest(line) in focus
    ]
    found = max(fixed, key=lambda one: sum(0 <= other[0] - one[0] < _LINES for other in fixed), default=None)
    if not (found or symbol) and len(lines) > _LINES:
        return None
    at, first, last = found or (spans[0][0], *spans[0])
    start = max(first, min(at - _LINES_BEFORE, last - _LINES + 1))
    shown = lines[start - 1 : min(last, start + _LINES - 1)]
    # A few lines from the middle of a key don't look like one, so the whole file says which lines are secret.
    safe = set(withheld(text).split("\n"))
    masked = redacted("\n".join(line if line in safe else WITHHELD for line in shown))
    cut = (shortened(line, _LINE_CHARACTERS) for line in without_debris(masked).split("\n"))
    return Excerpt(path=path, line=start, lines=tuple(cut))
