"""Give anchors their evidence: the lines that were given, or else those that the memory's words pick."""

import re
from collections.abc import Sequence

from navkg.anchors.evidence import wording
from navkg.anchors.evidence.lines import Line, tokens_of
from navkg.anchors.evidence.picking import is_secret, pick, written
from navkg.anchors.evidence.search import Search
from navkg.anchors.pin import Pinner, line_range
from navkg.base import limits
from navkg.base.errors import InvalidInputError, NotFoundError, SecretError
from navkg.base.text import shortened
from navkg.git.publishing import kept_private
from navkg.model import Anchor, anchor_text, last_name
from navkg.project import Project
from navkg.symbols.read import enclosing

MOST_GIVEN = 12
_MOST_NAMES = 6
_GIVEN_CHARACTERS = 2_000
_BARE_RANGE = re.compile(r"L?\d{1,9}[-–]L?\d{1,9}")
_FILE_NAME = re.compile(r"(?i)\.(?:py|[cm]?[jt]sx?|go|rs|java|md|txt|ya?ml|toml|json|lock|cfg|ini|sh|html|css|sql)$")


def pin_with_evidence(
    project: Project,
    targets: Sequence[str],
    summary: str,
    body: str,
    given: Sequence[str] = (),
    *,
    watch: bool = True,
    fixes: Sequence[str] = (),
) -> tuple[Anchor, ...]:
    """Each of `targets` as typed, pinned. `given` has text from the anchored code, or ranges of its lines.

    The commits `fixes` bring anchors and evidence of their own.
    """
    pinner = Pinner(project)
    pinned = [(typed, pinner.pin(typed)) for typed in targets]
    anchors = {anchor_text(anchor): anchor for _, anchor in pinned}
    if not watch:
        if given or fixes:
            raise InvalidInputError(f"an anchor that isn't watched takes no {'evidence' if given else 'fix'}")
        return tuple(anchor.replace(fingerprint=None, watch=False) for anchor in anchors.values())
    search = Search(pinner.tree)
    for revision in fixes:
        from navkg.anchors.evidence.fixes import fix_anchors, joined  # git's history, which other captures don't need

        for fixed in fix_anchors(search, revision, summary, [anchor for _, anchor in pinned]):
            anchors[anchor_text(fixed)] = joined(anchors.get(anchor_text(fixed), fixed), fixed)
    stated = {name: list(anchor.evidence) for name, anchor in anchors.items()}
    for text in given:
        path, lines = _given_lines(pinner, search, list(anchors.values()), text)
        for line in lines:
            anchor = _holder(search, anchors, path, line.number)
            found = written(search.text(path), line, search.region(anchor), text)
            stated.setdefault(anchor_text(anchor), []).append(found)
    for typed, anchor in pinned:
        if (numbers := line_range(typed)) and not kept_private(project.root, [anchor.path]):
            stated.setdefault(anchor_text(anchor), []).extend(_in_range(search, anchor, numbers, summary, body))
    chosen = [anchor.replace(evidence=tuple(filter(None, stated.get(name, ())))) for name, anchor in anchors.items()]
    return with_evidence(search, chosen, summary, body)


def with_evidence(search: Search, anchors: Sequence[Anchor], summary: str, body: str) -> tuple[Anchor, ...]:
    """Evidence is picked for those that have none. The first that is watched also gets the memory's other names."""
    done = [_rested(search, anchor, summary, body) if anchor.watch else anchor for anchor in anchors]
    if first := next((anchor for anchor in done if anchor.watch), None):
        said = " ".join(line for anchor in done for line in (*anchor.evidence, *anchor.removed, anchor.symbol or ""))
        names = [name for name in named(summary) if not re.search(rf"(?<!\w){re.escape(name)}(?!\w)", said)]
        # What a rule for a whole folder warns of may well go from the code: that is the rule at work.
        names = [name for name in names if first.fingerprint or not wording.is_warned_off(name, summary)]
        there = tuple(name for name in names[:_MOST_NAMES] if search.home_of(name, first.path))
        done[done.index(first)] = first.replace(names=there)
    return tuple(done)


def named(text: str) -> list[str]:
    """The code and the strings that a text names. Of `a.b`, only `b` need stand in the code as it is written."""
    names = [name for name in wording.code_names(text) if not _FILE_NAME.search(name)]
    strings = [string for string in wording.quoted(text) if f"`{string}`" not in text]
    last_parts = (last_name(name) for name in names)
    return [name for name in dict.fromkeys([*strings, *last_parts]) if len(name) > 2 and not is_secret(name)]


def picked(search: Search, anchor: Anchor, summary: str, body: str) -> list[str]:
    """Nothing from a file that git keeps private: notes are committed."""
    if not anchor.fingerprint or search.tree.is_private(anchor.path):
        return []
    text = search.text(anchor.path)
    lines = pick(text, search.region(anchor), anchor.symbol, summary, body)
    return [*pick(text, _constants(search, anchor, summary), None, summary, ""), *lines]


def _constants(search: Search, anchor: Anchor, summary: str) -> list[int]:
    """The lines elsewhere in the file that give a name in the anchored code a value that the memory states."""
    lines, region = search.text(anchor.path).lines, search.region(anchor)
    used = {word for line in lines if line.number in region for word in re.findall(r"\w+", line.code)}
    numbers, strings = wording.numbers(summary), wording.quoted(summary)
    return [
        first
        for name, ((first, last), *_) in search.tree.spans(anchor.path).items()
        if first == last <= len(lines) and first not in region and last_name(name) in used
        if (value := lines[first - 1].code.partition("=")[2])
        if numbers & wording.numbers(value) or any(string in value for string in strings)
    ]


def _rested(search: Search, anchor: Anchor, summary: str, body: str) -> Anchor:
    region, text = search.region(anchor), search.text(anchor.path)
    lines = dict.fromkeys(anchor.evidence if anchor.evidence or anchor.fix else picked(search, anchor, summary, body))
    evidence = tuple(sorted(lines, key=lambda line: min(region.intersection(text.find(line)), default=0)))
    # A line outside the anchored code is no copy of itself.
    copies = [max(0, len(list(search.copies(line, anchor))) - region.isdisjoint(text.find(line))) for line in evidence]
    return anchor.replace(evidence=evidence, copies=tuple(copies) if any(copies) else (), names=())


def _in_range(search: Search, anchor: Anchor, numbers: range, summary: str, body: str) -> list[str]:
    """A long range only says where to pick."""
    text = search.text(anchor.path)
    lines = _telling(text.lines[numbers.start - 1 : numbers.stop - 1])
    if len(lines) > MOST_GIVEN:
        return pick(text, [line.number for line in lines], anchor.symbol, summary, body)
    return [found for line in lines if not is_secret(found := written(text, line, search.region(anchor), summary))]


def _given_lines(pinner: Pinner, search: Search, anchors: list[Anchor], given: str) -> tuple[str, list[Line]]:
    limits.check_length("the evidence", given, _GIVEN_CHARACTERS)
    if not anchors:
        raise InvalidInputError("evidence is part of the anchored code, so give an anchor too")
    typed = f"{anchors[0].path}:{given.strip()}" if _BARE_RANGE.fullmatch(given.strip()) else given
    found = _quoted_lines(search, anchors, given) if typed == given else None
    if not found and " " not in typed.strip() and (numbers := line_range(typed, single=True)):
        path = pinner.pin(typed).path
        found = path, search.text(path).lines[numbers.start - 1 : numbers.stop - 1]
    path, lines = found or ("", [])
    if any(is_secret(text) for text in (given, *(line.code or line.comment for line in lines))):
        raise SecretError("the evidence holds what looks like a secret, so nothing was saved. Give another line")
    if not (lines := _telling(lines)):
        places = ", ".join(dict.fromkeys(anchor.path for anchor in anchors))
        raise NotFoundError(f"the evidence {shortened(given, 80)!r} is not in {places}; quote it as the file has it")
    if len(lines) > MOST_GIVEN:
        raise InvalidInputError(f"the evidence is {len(lines)} lines of {path}; give at most {MOST_GIVEN}")
    if reason := kept_private(pinner.project.root, [path]).get(path):
        raise InvalidInputError(f"{path}: {reason}, so its lines can't be evidence: notes are committed")
    return path, lines


def _quoted_lines(search: Search, anchors: list[Anchor], given: str) -> tuple[str, list[Line]] | None:
    """The whole lines that have a text: in the anchored code, else in its files, else in an anchored folder."""
    for anchor in anchors:
        if lines := search.text(anchor.path).quoted(given, search.region(anchor)):
            return anchor.path, lines
    areas = [anchor for anchor in anchors if not anchor.fingerprint]
    inside = (path for area in areas for path in search.files_with(given, area.path) if area.covers(path))
    for path in (*(anchor.path for anchor in anchors), *inside):
        if lines := search.text(path).quoted(given, range(len(search.text(path).raw) + 1)):
            return path, lines
    return None


def _holder(search: Search, anchors: dict[str, Anchor], path: str, number: int) -> Anchor:
    """The anchor that keeps a line: the one around it, else one in its file, else a new one."""
    in_file = [anchor for anchor in anchors.values() if anchor.path == path]
    if found := [anchor for anchor in in_file if number in search.region(anchor)] or in_file:
        return found[0]
    symbol = enclosing(search.tree.symbols(path), number)
    name = symbol.name if symbol else None
    anchor = Anchor(path=path, symbol=name, fingerprint=search.tree.fingerprint(path, name))
    return anchors.setdefault(anchor_text(anchor), anchor)


def _telling(lines: list[Line]) -> list[Line]:
    """Without blank lines and lone brackets, and without comments unless there is nothing else."""
    code = [line for line in lines if re.search(r"\w", "".join(tokens_of(line.code)))]
    return code or [line for line in lines if re.search(r"\w", line.comment)]
