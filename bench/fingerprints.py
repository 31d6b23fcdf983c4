"""False alarms and misses of symbol fingerprints.

    python bench/fingerprints.py releases OLD NEW [NEWER ...]   folders of successive releases of a Python package
    python bench/fingerprints.py formatted BEFORE AFTER         a source tree, and a copy that a formatter rewrote

`releases` takes Python's `ast` as the truth for each function and class that both releases have. In `formatted`
every alarm is a false one. Both list the symbols that they got wrong.
"""

import argparse
import ast
import inspect
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from navkg.symbols.read import file_fingerprint, supports, symbols

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def ast_definitions(node: ast.AST, prefix: str = "") -> Iterator[tuple[str, ast.stmt]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, DEFINITIONS):
            yield prefix + child.name, child
            yield from ast_definitions(child, f"{prefix}{child.name}.")
        else:
            yield from ast_definitions(child, prefix)


def truth(source: bytes) -> dict[str, str]:
    """Each definition's syntax tree, but for the u"" prefix and a docstring's margins."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            node.kind = None
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str):
            lines = inspect.cleandoc(node.value.value).strip().split("\n")
            node.value.value = "\n".join(line.rstrip() for line in lines)
    dumps: dict[str, str] = {}
    for name, definition in ast_definitions(tree):
        dumps[name] = dumps.get(name, "") + ast.dump(definition)
    return dumps


def changed_files(old: Path, new: Path) -> Iterator[tuple[str, bytes, bytes]]:
    for file in sorted(old.rglob("*")):
        path = file.relative_to(old).as_posix()
        if file.is_file() and (new / path).is_file() and supports(path, file.read_bytes()):
            before, after = file.read_bytes(), (new / path).read_bytes()
            if before != after:
                yield path, before, after


def fingerprints(path: str, source: bytes) -> dict[str, str]:
    return {symbol.name: symbol.fingerprint for symbol in symbols(path, source)}


def releases(old: Path, new: Path) -> Counter[str]:
    counts = Counter({"symbols in changed files": 0, "changed": 0, "false alarms": 0, "misses": 0})
    for path, before, after in changed_files(old, new):
        if not path.endswith(".py"):
            continue
        was, now = truth(before), truth(after)
        pinned, current = fingerprints(path, before), fingerprints(path, after)
        for name in sorted(was.keys() & now.keys()):
            changed, alarm = was[name] != now[name], name not in current or pinned.get(name) != current[name]
            counts.update({"symbols in changed files": 1, "changed": int(changed)})
            if changed != alarm:
                counts["false alarms" if alarm else "misses"] += 1
                print(f"  {'false alarm' if alarm else 'miss'}: {path}::{name}")
    return counts


def formatted(old: Path, new: Path) -> Counter[str]:
    counts = Counter({"files rewritten": 0, "files flagged": 0, "symbols": 0, "false alarms": 0})
    for path, before, after in changed_files(old, new):
        pinned, current = fingerprints(path, before), fingerprints(path, after)
        alarms = [name for name in pinned if pinned[name] != current.get(name)]
        flagged = file_fingerprint(path, before) != file_fingerprint(path, after)
        counts.update({"files rewritten": 1, "files flagged": int(flagged)})
        counts.update({"symbols": len(pinned), "false alarms": len(alarms)})
        if alarms or flagged:
            print(f"  false alarm: {path} {' '.join(alarms)}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mode", choices=("releases", "formatted"))
    parser.add_argument("folders", nargs="+", type=Path)
    arguments = parser.parse_args()
    if len(arguments.folders) < 2 or not all(folder.is_dir() for folder in arguments.folders):
        parser.error("give two or more folders")
    for old, new in pairwise(arguments.folders):
        counts = (releases if arguments.mode == "releases" else formatted)(old, new)
        print(f"{old} -> {new}: " + ", ".join(f"{count} {what}" for what, count in counts.items()))


if __name__ == "__main__":
    main()
