"""Find regular expressions in navkg whose time grows faster than their input: `python -m bench.regexes`.

Worst cases are made from each pattern's own parse tree: text that leads up to a repeat, a long run of what the repeat
takes, and an ending that fails. Growth is compared in CPU time, so a busy machine doesn't change the verdict.
"""

import ast
import importlib
import math
import re
import signal
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any, NamedTuple

import navkg

_FLAGS_AT = {"compile": 1, "search": 2, "match": 2, "fullmatch": 2, "findall": 2, "finditer": 2, "split": 3, "sub": 4}
_USES = {*_FLAGS_AT, "subn"} - {"compile"}
_CHARACTERS = " a0\nA-_./*#:`\"'[(<{\\|=é\t"
_LENGTH = 2_000
_GROWTH = 6  # so linear time grows 6 times, and quadratic time 36
_NOTICEABLE_SECONDS = 0.0001  # well under what the quickest quadratic pattern takes on an idle machine
_GIVE_UP_SECONDS = 0.2


class Use(NamedTuple):
    place: str
    pattern: re.Pattern[Any]
    method: str  # match, fullmatch, or finditer for all that search


def uses() -> Iterator[Use]:
    """Every pattern in a call of `re`, or held by a module. In an f-string, a local value counts as one word."""
    package = Path(navkg.__file__).parent
    trees = {path: ast.parse(path.read_bytes()) for path in sorted(package.rglob("*.py"))}
    seen = set()
    for path, tree in trees.items():
        relative = path.relative_to(package.parent)
        names = vars(importlib.import_module(".".join(relative.with_suffix("").parts).removesuffix(".__init__")))
        assigned = {node.value: ast.unparse(node.targets[0]) for node in tree.body if isinstance(node, ast.Assign)}
        for node in ast.walk(tree):
            if pattern := _pattern_in(node, names):
                method = node.func.attr  # type: ignore[attr-defined]
                methods = _methods(assigned[node], tree) if node in assigned else {method}  # type: ignore[index]
                seen.add(pattern)
                for one in {each if each in ("match", "fullmatch") else "finditer" for each in methods}:
                    yield Use(f"{relative}:{node.lineno}", pattern, one)  # type: ignore[attr-defined]
    for path in trees:
        name = ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__")
        for pattern in set(_held([value for key, value in vars(sys.modules[name]).items() if key[:2] != "__"])) - seen:
            seen.add(pattern)
            yield Use(name, pattern, "finditer")


def _pattern_in(node: ast.AST, names: dict[str, Any]) -> re.Pattern[Any] | None:
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.args):
        return None
    if (
        getattr(node.func.value, "id", "") != "re"
        or (at := _FLAGS_AT.get(node.func.attr.replace("subn", "sub"))) is None
    ):
        return None
    flags = [*node.args[at : at + 1], *(word.value for word in node.keywords if word.arg == "flags")]
    local = {part.id: "word" for part in ast.walk(node.args[0]) if isinstance(part, ast.Name) and part.id not in names}
    try:
        return re.compile(*(eval(ast.unparse(part), {**local, **names}) for part in [node.args[0], *flags]))
    except (TypeError, AttributeError, NameError, KeyError, ValueError, re.error):  # put together as the program runs
        return None


def _methods(name: str, tree: ast.AST) -> set[str]:
    """How a module uses a compiled pattern. One that it passes on may be used in any way."""
    loads = [node for node in ast.walk(tree) if getattr(node, "id", "") == name and isinstance(node.ctx, ast.Load)]  # type: ignore[attr-defined]
    methods = [node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute) and node.value in loads]
    return set(methods) & _USES if len(methods) == len(loads) > 0 else {"search"}


def _held(value: object) -> Iterator[re.Pattern[Any]]:
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, (list, tuple, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _held(item)


def _samples(items: Any, before: str, cases: set[tuple[str, str]], breadth: int) -> list[str]:
    """Some texts that `items` match. Adds a start and a run to `cases` for each repeat on the way."""
    texts = [""]
    for operation, argument in items:
        kind, so_far = str(operation), before + texts[0]
        if kind.endswith("_REPEAT"):
            least, most, body = argument
            bodies = _samples(body, so_far, cases, breadth)
            options = [one * least for one in bodies[:2]] + [bodies[0] * max(least, 1)]
            for one in bodies if most > 500 else ():
                starts = [before + text for text in texts[: 1 + breadth // 10]]
                cases.update(case for start in starts for case in ((start, one), ("", start + one), ("", start)))
                cases.update({(so_far, one + bodies[-1]), ("", f"{so_far}{one} ")})
        elif kind == "BRANCH":
            options = [one for branch in argument[1] for one in _samples(branch, so_far, cases, breadth)[:2]]
        elif kind in ("SUBPATTERN", "ATOMIC_GROUP"):
            options = _samples(argument[-1] if kind == "SUBPATTERN" else argument, so_far, cases, breadth)
        elif kind.startswith("ASSERT"):
            _samples(argument[1], so_far, cases, breadth)
            options = [""]
        elif kind == "LITERAL":
            options = [chr(argument)]
        elif kind in ("IN", "ANY", "NOT_LITERAL"):
            one_character = _compiler.compile(_parser.SubPattern(_parser.State(), [(operation, argument)]), re.UNICODE)
            own = [chr(value) for part, value in argument if str(part) == "LITERAL"] if kind == "IN" else []
            options = [one for one in dict.fromkeys([*_CHARACTERS, *own]) if one_character.match(one)] or ["一"]
        else:
            options = [""]
        texts = list(dict.fromkeys([*(texts[0] + one for one in options), *(text + options[0] for text in texts)]))[
            :breadth
        ]
    return texts


def worst_case(use: Use, breadth: int) -> str | None:
    """An input whose time grows too fast, as a Python expression."""
    cases: set[tuple[str, str]] = set()
    _samples(_parser.parse(use.pattern.pattern, use.pattern.flags), "", cases, breadth)
    # Two repeats that can trade text: what lies between them, over and over.
    starts = {start for start, run in cases if ("", f"{start}{run} ") in cases}
    cases |= {
        (one, two[len(one) :] + gap) for one in starts for two in starts if two.startswith(one) for gap in ("", " ")
    }
    for start, run in sorted(case for case in cases if case[1]):
        for end in ("\0", "\n\0"):
            short, long = (start + run * (size // len(run)) + end for size in (_LENGTH, _LENGTH * _GROWTH))
            if _seconds(use, short) > _NOTICEABLE_SECONDS and _grows(use, short, long):
                return f"{start!r} + {run!r} * n + {end!r}"
    return None


def _grows(use: Use, short: str, long: str) -> bool:
    """Load only ever adds CPU time, up to double, so the quickest run of each counts."""
    limit = 3 * _GROWTH * min(_seconds(use, short) for _ in range(3))
    return all(_seconds(use, long) >= limit for _ in range(3))


def _seconds(use: Use, text: str) -> float:
    subject = text.encode() if isinstance(use.pattern.pattern, bytes) else text
    previous = signal.signal(signal.SIGVTALRM, _give_up)
    started = time.thread_time()
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, _GIVE_UP_SECONDS)
        use.pattern.findall(subject) if use.method == "finditer" else getattr(use.pattern, use.method)(subject)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except TimeoutError:
        return math.inf
    finally:
        signal.signal(signal.SIGVTALRM, previous)
    return time.thread_time() - started


def _give_up(*_: object) -> None:
    raise TimeoutError


def findings(found: list[Use], breadth: int = 30) -> list[str]:
    """`breadth` is how many texts are tried for each repeat."""
    return [
        f"{use.place} {use.method} {use.pattern.pattern!r:.70}: {case}"
        for use in found
        if (case := worst_case(use, breadth))
    ]


if __name__ == "__main__":
    every = [use for use in uses() if any(part in use.place for part in sys.argv[1:] or [""])]
    slow = findings(every)
    print(*slow, f"{len(slow)} of {len(every)} uses of a pattern grow faster than their input", sep="\n")
    sys.exit(bool(slow))
