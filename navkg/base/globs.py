"""Globs from the project root: `*`, `?`, `**`, `[abc]` and `{a,b}`. Hooks match them, so this imports nothing heavy.

A repository's globs are untrusted, and a regular expression made from one can backtrack for hours. Here a match reads
each character of the path once.
"""

import re
from functools import lru_cache

from navkg.base import limits
from navkg.base.errors import InvalidInputError
from navkg.base.text import composed

# `**/` and `**` become one character each before braces are written out, so that `{a,*}*` makes no `**`.
_FOLDERS, _ANYTHING = "\0", "\1"
_STARS = f"*{_FOLDERS}{_ANYTHING}"


class Glob:
    """Follows every way to match at once: a state has a bit for each place in the pattern that the text has reached.

    Brackets match one of their characters or themselves, because web frameworks name folders `[id]`.
    """

    def __init__(self, alternatives: list[str]) -> None:
        self.endings = tuple(map(_ending, alternatives))  # a matching name has one of them
        self._places: dict[str, int] = {}
        self._classes: dict[str, int] = {}  # the places of `[`, by what the brackets hold
        self._inside = self._closers = self._ends = starts = 0
        bit = 1
        for alternative in alternatives:
            starts |= bit
            for at, held in _classes(alternative):
                self._classes[held] = self._classes.get(held, 0) | bit << at
                self._inside |= ((2 << len(held)) - 1) * bit << at
                self._closers |= bit << at + len(held) + 1
            for character in alternative:
                self._places[character] = self._places.get(character, 0) | bit
                bit <<= 1
            self._ends |= bit
            bit <<= 1
        self._star, self._folders, self._anything = (self._places.pop(star, 0) for star in _STARS)
        self._any_one = self._places.pop("?", 0)
        self._moves: dict[str, tuple[int, int, int]] = {}
        self._start = self._past_stars(starts)

    def matches(self, path: str) -> bool:
        """Whether `path` matches, or lies in a folder that does."""
        return bool(self._read(path) & self._ends)

    def reaches_into(self, folder: str) -> bool:
        """Whether anything in `folder` could match."""
        return bool(self._read(f"{folder}/"))

    def _read(self, path: str) -> int:
        state = self._start
        for character in composed(path):
            if not state or (character == "/" and state & self._ends):
                break
            passed, opened, kept = self._moves.get(character) or self._move(character)
            # Adding carries a bit from a `[` to its `]`.
            closed = ((state & opened) + self._inside) & self._closers
            state = self._past_stars((state & passed | closed) << 1 | state & kept) | state & self._folders
        return state

    def _past_stars(self, state: int) -> int:
        """A star may match nothing. Adding carries a bit through a whole run of them."""
        stars = self._star | self._folders | self._anything
        return state | ((state & stars) + stars) ^ stars

    def _move(self, character: str) -> tuple[int, int, int]:
        """The places that it gets past, the brackets that hold it, and the stars that take it."""
        passed = self._places.get(character, 0)
        if character == "/":
            move = passed, 0, self._anything | self._folders
        else:
            opened = sum(places for held, places in self._classes.items() if _holds(held, character))
            move = passed | self._any_one, opened, self._anything | self._star
        self._moves[character] = move
        return move


def is_glob(pattern: str) -> bool:
    return any(character in pattern for character in "*?[{")


def fixed_folder(pattern: str) -> str:
    """The folder that holds every match."""
    return re.split(r"[*?\[{]", pattern, maxsplit=1)[0].rpartition("/")[0]


def matches(pattern: str, path: str) -> bool:
    """Whether `path` is `pattern`, matches it, or lies in a folder that does."""
    plain = _plain(pattern)
    if plain in ("", ".") or f"{composed(path)}/".startswith(f"{plain}/"):
        return True
    return is_glob(plain) and compiled(pattern).matches(path)


def selects(patterns: tuple[str, ...], path: str) -> bool:
    """Whether one of the patterns matches, and none of those that start with `!`."""
    matching = [pattern for pattern in patterns if matches(pattern.removeprefix("!"), path)]
    return bool(matching) and not any(pattern.startswith("!") for pattern in matching)


@lru_cache(maxsize=4096)
def compiled(pattern: str) -> Glob:
    """One that is past the limit matches nothing."""
    return Glob(_written_out(pattern))


def problem(pattern: str) -> str | None:
    if not is_glob(pattern) or compiled(pattern).endings:
        return None
    limit = f"the limit is {limits.GLOB_CHARACTERS:,} characters with its braces written out"
    return f"the glob {pattern[:60]!r} is too long to match anything: {limit}"


def check(pattern: str) -> None:
    if found := problem(pattern):
        raise InvalidInputError(found)


def _plain(pattern: str) -> str:
    return composed(pattern).removeprefix("./").strip("/")


def _written_out(pattern: str) -> list[str]:
    """The pattern's alternatives, without braces; none if that takes more than the limit."""
    if len(pattern) > limits.GLOB_CHARACTERS:
        return []
    text = _plain(pattern).replace("**/", _FOLDERS).replace("**", _ANYTHING)
    current, start = [""], 0
    open_braces: list[tuple[list[str], list[str]]] = []  # what came before each, and its finished choices
    for at in [*_brace_marks(text), len(text)]:
        current = _joined(current, [text[start:at]])
        mark, start = text[at : at + 1], at + 1
        if mark == "{":
            open_braces.append((current, []))
            current = [""]
        elif mark == ",":
            before, choices = open_braces.pop()
            open_braces.append((before, choices := _joined([""], choices + current)))
            current = [""] if choices and current else []
        elif mark == "}":
            before, choices = open_braces.pop()
            current = _joined(before, choices + current) if current else []
        if not current:
            break
    return current


def _joined(starts: list[str], ends: list[str]) -> list[str]:
    size = len(ends) * sum(map(len, starts)) + len(starts) * sum(map(len, ends)) + len(starts) * len(ends) - 1
    return [start + end for start in starts for end in ends] if size <= limits.GLOB_CHARACTERS else []


def _brace_marks(text: str) -> list[int]:
    """Where the braces that offer a choice are, and their commas. Any others, as in `{{name}}`, are text."""
    marks: list[int] = []
    unclosed: list[list[int]] = []
    for at, character in enumerate(text):
        if character == "{":
            unclosed.append([at])
        elif character == "," and unclosed:
            unclosed[-1].append(at)
        elif character == "}" and unclosed and len(found := unclosed.pop()) > 1:
            marks += [*found, at]
    return sorted(marks)


def _classes(text: str) -> list[tuple[int, str]]:
    """The place of each `[` that is closed within its name, and what it holds."""
    found, opener = [], None
    for at, character in enumerate(text):
        if character == "]" and opener is not None and at > opener + 1:
            found.append((opener, text[opener + 1 : at]))
        if character in f"[]/{_STARS}":
            opener = at if character == "[" else None
    return found


def _holds(held: str, character: str) -> bool:
    negated = held[0] in "!^" and len(held) > 1
    at = int(negated)
    while at < len(held):
        width = 3 if held[at + 1 : at + 2] == "-" and at + 2 < len(held) else 1
        if held[at] <= character <= held[at + width - 1]:
            return not negated
        at += width
    return negated


def _ending(alternative: str) -> str:
    return alternative[max(map(alternative.rfind, f"]?/{_STARS}")) + 1 :]
