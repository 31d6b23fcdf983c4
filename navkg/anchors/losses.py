"""Look for an anchor's evidence and names in today's code. This parses and searches, so `doubt.py` remembers it."""

from navkg.anchors.evidence import named, picked, with_evidence
from navkg.anchors.lines import UNDER
from navkg.anchors.picking import is_secret, written
from navkg.anchors.search import OutOfTimeError, Search
from navkg.anchors.tree import Tree
from navkg.model import Anchor
from navkg.notes.frontmatter import read_header
from navkg.text import decode

_LIKE_ENOUGH = 60
_MOST_LINES_COMPARED = 5_000


def lost_lines(search: Search, anchor: Anchor, place: Anchor, unchanged: bool) -> tuple[dict[str, str], list[str]]:
    """Each line that is no more, with the one that took its place or ""; and the files that others moved to.

    `place` is where the anchored code is now. If it is `unchanged`, its code can only have been reformatted.
    """
    text, region = search.text(place.path), search.region(place)
    lost, homes = {}, []
    for line, copies in zip(anchor.evidence, (*anchor.copies, *[0] * len(anchor.evidence)), strict=False):
        if not region.isdisjoint(text.find(line)):
            continue
        if found := _new_copies(search, line, place, copies):
            homes += found
            continue
        number, after = _successor(search, line, place, anchor.evidence)
        if not (unchanged and number in region and not text.is_running_text(line)):
            lost[line] = after
    return lost, homes


def lost_names(search: Search, names: tuple[str, ...], near: str) -> tuple[list[str], list[str]]:
    """Those that no code has, and a file for each of the others."""
    lost, homes = [], []
    for name in names:
        try:
            home = search.home_of(name, near)
        except OutOfTimeError:  # most names are still there
            continue
        homes += [home] if home else []
        lost += [] if home else [name]
    return lost, homes


def renewed(search: Search, anchor: Anchor, unchanged: bool, summary: str, body: str) -> tuple[str, ...]:
    """The evidence of a confirmed memory: the lines that hold, and for the others their successors or a new pick."""
    lost, _ = lost_lines(search, anchor, anchor, unchanged)
    lines = [lost.get(line, line) for line in anchor.evidence]
    return tuple(filter(None, lines if all(lines) else [*lines, *picked(search, anchor, summary, body)]))


def own_name(anchor: Anchor, summary: str) -> tuple[str, ...]:
    """The anchored symbol's name, if the memory uses it."""
    name = (anchor.symbol or "").rpartition(".")[2]
    return (name,) if name in named(summary) or name in summary.split() else ()


def as_it_was(pinned: Tree, anchor: Anchor, summary: str, note: bytes, give_up: float | None) -> Anchor | None:
    """With the evidence that the code had when it was pinned. None if time runs out."""
    text = decode(note).text
    try:
        return with_evidence(Search(pinned, give_up), [anchor], summary, text[read_header(text).body_start :])[0]
    except OutOfTimeError:
        return None


def _new_copies(search: Search, line: str, place: Anchor, known: int) -> list[str]:
    """The files that show that a line has moved: it stands elsewhere more often than it did."""
    found = []
    try:
        for path in search.copies(line, place):
            found.append(path)
            if len(found) > known:
                return found
    except OutOfTimeError:
        pass
    return []


def _successor(search: Search, line: str, place: Anchor, evidence: tuple[str, ...]) -> tuple[int, str]:
    """The number and text of the line that is most like a lost one, if any is much like it."""
    from rapidfuzz.fuzz import ratio

    text, region = search.text(place.path), search.region(place)
    *headings, wanted = line.split(UNDER)
    taken = {number for other in evidence for number in text.find(other)} | set(text.find(wanted))
    is_comment = text.is_running_text(wanted)

    def likeness(number: int) -> float:
        other = text.lines[number - 1]
        score = ratio(wanted, other.code or (other.comment if is_comment else ""))
        under = sum(heading.code in headings for heading in text.above(other)) if headings else 0
        return score + 10 * under - (0 if number in region else 20)

    numbers = sorted(set(range(1, len(text.lines) + 1)) - taken, key=lambda number: (number not in region, number))
    best = max(numbers[:_MOST_LINES_COMPARED], key=likeness, default=0)
    if not best or likeness(best) < _LIKE_ENOUGH:
        return 0, ""
    after = written(text, text.lines[best - 1], region, wanted)
    return best, "" if is_secret(after) else after
