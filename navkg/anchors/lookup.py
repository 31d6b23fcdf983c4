"""What is anchored to some paths. Hooks ask this, so while nothing changes it runs no parser and no git."""

from collections.abc import Iterable, Sequence

from navkg.anchors.following.whereabouts import Moves, known_moves, placed
from navkg.base import globs
from navkg.base.paths import reaches
from navkg.base.text import composed, unicode_forms
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import Anchor, Hit, Note, hit
from navkg.project import Project

_SYMBOL, _RELATED_SYMBOL, _FILE, _INSIDE = 4.0, 3.5, 3.0, 2.0  # folders and globs score from 1 to 2


def anchored_to(cache: Cache, scope: Scope, targets: Sequence[str], moves: Moves | None = None) -> list[Hit]:
    """The notes that apply to any of `targets`, each `PATH` or `PATH::Symbol` from the root. Most specific first.

    That is a symbol, a file, what lies in a folder that was asked about, then folders and globs, the deepest first.
    An anchor counts where its code is now, or else where `moves` has it.
    """
    if not targets:
        return []
    asked: dict[str, set[str]] = {}
    for target in targets:
        path, _, symbol = target.partition("::")
        asked.setdefault(composed(path), set()).add(symbol)
    moves = known_moves(cache, targets) if moves is None else moves
    around = {".", *(folder for path in asked for folder in _folders(path))}
    near = cache.anchor_paths_near(_in_any_form(asked), _in_any_form(around))
    covered = _covered(map(composed, {*near, *(path for path, _ in moves.values())}), asked, around)
    stored = [path for path in near if composed(path) in covered]
    stored += (old[0] for old, (path, _) in moves.items() if composed(path) in covered)

    def score(anchor: Anchor) -> float:
        path = composed(anchor.path)
        if anchor.excluded:
            return covered.get(path, 0) if any(_bears_on(anchor, target) for target in targets) else 0
        return _closeness(anchor, asked[path]) if path in asked else covered.get(path, 0)

    scored = (
        (note, max(map(score, placed(note, moves)))) for note in (cache.anchored_at(scope, stored) if stored else ())
    )
    hits = [hit(note, best) for note, best in scored if best]
    return sorted(hits, key=lambda found: (-found.score, -(found.confidence or 0), found.id))


def covered_targets(cache: Cache, note: Note, targets: Sequence[str]) -> tuple[str, ...]:
    """Those of `targets` for which `anchored_to` gives the note."""
    anchors = placed(note, known_moves(cache, targets))
    return tuple(sorted(target for target in set(targets) if any(_bears_on(anchor, target) for anchor in anchors)))


def _bears_on(anchor: Anchor, target: str) -> bool:
    path, _, symbol = target.partition("::")
    own, path = composed(anchor.path), composed(path)
    if own == path:
        return _closeness(anchor, {symbol}) > 0
    return path in (".", *_folders(own)) or (anchor.covers(path) and reaches(own, path))


def stored_targets(project: Project, typed: Iterable[str]) -> list[str]:
    """`PATH[::Symbol]` as typed, from the root. The files need not exist."""
    parts = (target.strip().partition("::") for target in typed)
    return [project.relative(path) + colons + symbol.replace("::", ".") for path, colons, symbol in parts]


def _in_any_form(paths: Iterable[str]) -> list[str]:
    return [form for path in paths for form in unicode_forms(path)]


def _covered(paths: Iterable[str], asked: dict[str, set[str]], around: set[str]) -> dict[str, float]:
    """The anchored paths that bear on those asked about, each with its score as a folder or glob would have it."""
    covered = {}
    for path in paths:
        if path in asked or path.rstrip("/") in asked:
            covered[path] = _area_score(path)
        elif (folder := path.rstrip("/")) in around:
            if any(reaches(path, target) for target in asked if folder in (".", *_folders(target))):
                covered[path] = _area_score(path)
        elif "." in asked or not asked.keys().isdisjoint(_folders(path)):
            covered[path] = _INSIDE
        elif globs.is_glob(path):
            start = globs.fixed_folder(path)
            if any(
                globs.matches(path, target) and reaches(path, target) for target in asked if target.startswith(start)
            ):
                covered[path] = _area_score(path)
    return covered


def _closeness(anchor: Anchor, symbols: set[str]) -> float:
    """For an anchor in the very path that was asked about. The symbol "" asks about all of it."""
    if not anchor.symbol:
        return _FILE
    if "" in symbols or anchor.symbol in symbols:
        return _SYMBOL
    own = f".{anchor.symbol}."
    related = (f".{name}.".startswith(own) or f".{name}." in own for name in symbols)
    return _RELATED_SYMBOL if any(related) else 0


def _area_score(pattern: str) -> float:
    parts = [part for part in pattern.split("/") if part not in ("", ".", "*", "**")]
    depth = sum(0.5 if globs.is_glob(part) else 1 for part in parts)
    return 2 - 1 / (1 + depth)


def _folders(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:length]) for length in range(1, len(parts))]
