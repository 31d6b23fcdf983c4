"""Which symbol one change turned a symbol into. Only what the change brought can be that: a twin is no move."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from string import punctuation

from navkg.anchors.following.change import Change, language, nearness, only_best
from navkg.anchors.following.past import holds
from navkg.anchors.tree import PARSED_BYTES
from navkg.model import last_name
from navkg.symbols.read import digest, with_tokens

Named = tuple[str, str]  # a path, and a symbol in it

_ALIKE_NAMESAKE, _ALIKE_RENAMED = 0.4, 0.8
_MIN_TOKENS_RENAMED_AND_CHANGED = 50
_MIN_TOKENS_RENAMED_AND_MOVED = 12  # `LIMIT = 10` gone here and `RETRIES = 10` new there are strangers
_MAX_USES_OF_NAME = 8


class Successors:
    def __init__(self, change: Change) -> None:
        self._change = change
        self._arrivals: dict[str, list[Named]] = {}
        self._found: dict[tuple[Named, str | None], Named | None] = {}

    def of(self, old: Named, pinned: str | None = None) -> Named | None:
        """`pinned` is another fingerprint that the code has had."""
        if (old, pinned) not in self._found:
            self._found[old, pinned] = self._with_its_surroundings(old) or self._alone(old, pinned)
        return self._found[old, pinned]

    def _with_its_surroundings(self, old: Named) -> Named | None:
        """Under its own name, in the file or the class that it was in."""
        path, symbol = old
        change, (owner, _, name) = self._change, symbol.rpartition(".")
        if (file := change.file_after(path)) and holds(change.after, file, symbol):
            return file, symbol
        has_left = owner and holds(change.before, path, owner) and not holds(change.after, path, owner)
        if has_left and (new := self.of((path, owner))) and holds(change.after, new[0], f"{new[1]}.{name}"):
            return new[0], f"{new[1]}.{name}"
        return None

    def _alone(self, old: Named, pinned: str | None) -> Named | None:
        change, name = self._change, last_name(old[1])
        files = [path for path in change.new if language(path) == language(old[0])]
        word = name.encode()
        namesakes = [
            new for new in self._arrived(p for p in files if word in change.new[p]) if last_name(new[1]) == name
        ]
        prints = {pinned, change.before.fingerprint(*old)}
        if same := [new for new in namesakes if change.after.fingerprint(*new) in prints]:
            return self._chosen(old, same)
        tokens = self._old_tokens(old)
        if alike := [new for new in namesakes if likeness(tokens, self._new_tokens(new)) >= _ALIKE_NAMESAKE]:
            return self._chosen(old, alike)
        home = change.file_after(old[0]) or old[0]
        at_home = list(self._arrived([home] if home in change.new else []))
        if renamed := self._renamed(old, prints, at_home):
            return self._chosen(old, renamed)
        if len(tokens) >= _MIN_TOKENS_RENAMED_AND_MOVED:
            words = sorted({token for token in tokens if token.isidentifier()} - {name}, key=len)[-5:]
            holders = (path for path in files if all(word.encode() in change.new[path] for word in words))
            if renamed := self._renamed(old, prints, self._arrived(holders)):
                return self._chosen(old, renamed)
        if len(tokens) < _MIN_TOKENS_RENAMED_AND_CHANGED:
            return None
        return self._chosen(old, [new for new in at_home if likeness(tokens, self._new_tokens(new)) >= _ALIKE_RENAMED])

    def _renamed(self, old: Named, prints: set[str | None], arrived: Iterable[Named]) -> list[Named]:
        return [new for new in arrived if prints.intersection(prints_as(old[1], new[1], self._new_tokens(new)))]

    def _chosen(self, old: Named, candidates: list[Named]) -> Named | None:
        """The one nearest, unless other code that left has as good a claim to it."""
        new = only_best((new, (*self._claim(old, new), *nearness(old[0], new[0]))) for new in candidates)
        if new is None:
            return None
        change, source = self._change, self._change.file_before(new[0])
        if source is None:
            return new
        left = (
            (source, name) for name in change.before.fingerprints(source).keys() - change.after.fingerprints(new[0])
        )
        claim = self._claim(old, new)
        rivals = (one for one in left if one[1] != old[1] or source != old[0])
        return None if any(self._claim(rival, new) >= claim for rival in rivals) else new

    def _claim(self, old: Named, new: Named) -> tuple[float, ...]:
        """By the code but for its name, then by the name, then by whether its class left with it."""
        name, new_name = last_name(old[1]), last_name(new[1])
        before, after = self._old_tokens(old), self._new_tokens(new)
        alike = likeness(*([token for token in tokens if token not in (name, new_name)] for tokens in (before, after)))
        owner = old[1].rpartition(".")[0]
        owner_stays = bool(owner) and holds(self._change.after, old[0], owner)
        if name != new_name:
            return False, alike, owner == new[1].rpartition(".")[0], likeness(list(name), list(new_name))
        return True, alike, old[1] == new[1], not owner_stays

    def _arrived(self, paths: Iterable[str]) -> Iterator[Named]:
        change = self._change
        for path in paths:
            if path not in self._arrivals:
                change.after.share.require()
                source = change.file_before(path)
                had = change.before.fingerprints(source) if source else {}
                self._arrivals[path] = [(path, name) for name in change.after.fingerprints(path) if name not in had]
            yield from self._arrivals[path]

    def _old_tokens(self, old: Named) -> list[str]:
        return tokens_of(old[0], self._change.before.read(old[0]) or b"").get(old[1], [])

    def _new_tokens(self, new: Named) -> list[str]:
        return tokens_of(new[0], self._change.new[new[0]]).get(new[1], [])


@lru_cache(maxsize=32)
def tokens_of(path: str, data: bytes) -> dict[str, list[str]]:
    return {one.name: tokens for one, tokens in with_tokens(path, data)} if len(data) <= PARSED_BYTES else {}


def prints_as(old: str, new: str, tokens: list[str]) -> Iterator[str]:
    """The fingerprints that the symbol `new` would have under the name `old`. A fingerprint covers the name.

    A recursive call was renamed with it, and a call of another thing of that name was not.
    """
    renamed = {last_name(new): last_name(old)}
    yield digest([renamed.get(token, token) for token in tokens])
    uses = [at for at, token in enumerate(tokens) if token in renamed]
    for at in uses[:_MAX_USES_OF_NAME] if len(uses) > 1 else ():
        yield digest([*tokens[:at], last_name(old), *tokens[at + 1 :]])
    old_parts, new_parts = old.split("."), new.split(".")
    if len(old_parts) == len(new_parts) > 1:  # a Go method names its type
        renamed = dict(zip(new_parts, old_parts, strict=True))
        yield digest([renamed.get(token, token) for token in tokens])


def likeness(one: list[str], other: list[str]) -> float:
    """From 0 to 1, by the pairs of neighbouring words that they share. Any two pieces of code share punctuation."""
    words = ([token for token in tokens if token.strip(punctuation)] for tokens in (one, other))
    pairs, others = (Counter(pairwise(each)) for each in words)
    return 2 * (pairs & others).total() / (pairs.total() + others.total() or 1)
