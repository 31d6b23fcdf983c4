"""How well a language is read, on any checkout. Nothing is written to it.

    python bench/languages.py definitions FOLDER SUFFIX...     against Universal Ctags, listing each difference
    python bench/languages.py formatted FOLDER COPY            false alarms in a copy that a formatter rewrote
    python bench/languages.py edges FOLDER SUFFIX...           a seeded sample of edges, to be read against the source

A definition agrees with a tag that has its last name and stands on one of its lines.
"""

import argparse
import json
import random
import re
import shlex
import subprocess
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from code_graph import Edge, edges_from, scratch_copy
from fingerprints import formatted

from navkg.symbols.grammars import clean
from navkg.symbols.read import Symbol, symbols

# Ctags' names for types and for what can be called. Its tags of other kinds only confirm navkg's definitions.
KINDS = (
    "class,struct,union,enum,interface,trait,module,object,annotation,type,typedef,typealias,talias,"
    "function,func,method,singletonMethod,generator,getter,setter,macro"
)
CTAGS = ("--quiet", "--options=NONE", "--output-format=json", "--fields=NFnK", "--extras=-{anonymous}", "--sort=no")


class Tag(NamedTuple):
    name: str
    line: int
    kind: str


def last_name(name: str) -> str:
    return re.split(r"\.|::|\\", re.sub(r"[\s`]", "", name))[-1]


def ctags(root: Path, paths: Sequence[str], parser: str) -> dict[str, list[Tag]]:
    command = ["ctags", *CTAGS, "--kinds-C++=+p", "--kinds-C=+p", "--guess-language-eagerly", "-f", "-", "-L", "-"]
    command = shlex.split(parser) or command
    done = subprocess.run(command, cwd=root, input="\n".join(paths).encode(), stdout=subprocess.PIPE, check=True)
    tags: dict[str, list[Tag]] = {path: [] for path in paths}
    for tag in map(json.loads, done.stdout.splitlines()):
        if "line" in tag and "name" in tag:
            tags[tag["path"]].append(Tag(tag["name"], tag["line"], tag["kind"]))
    return tags


def agrees(symbol: Symbol, tag: Tag) -> bool:
    return any(start <= tag.line <= end for start, end in symbol.spans) and last_name(symbol.name) == last_name(
        tag.name
    )


def source_line(root: Path, path: str, line: int) -> str:
    lines = clean((root / path).read_bytes()).decode(errors="replace").split("\n")
    return "".join(lines[line - 1 : line]).strip()[:160]


def definitions(root: Path, suffixes: tuple[str, ...], kinds: Iterable[str], parser: str) -> None:
    files = (file for file in root.rglob("*") if file.name.endswith(suffixes) and file.is_file())
    paths = sorted(file.relative_to(root).as_posix() for file in files if ".git" not in file.parts)
    counts: Counter[str] = Counter()
    for path, tags in ctags(root, paths, parser).items():
        found = symbols(path, (root / path).read_bytes())
        wanted, ours = [tag for tag in tags if tag.kind in kinds], [each for each in found if each.kind != "variable"]
        missed = [tag for tag in wanted if not any(agrees(symbol, tag) for symbol in found)]
        extra = [symbol for symbol in ours if not any(agrees(symbol, tag) for tag in tags)]
        counts.update(tags=len(wanted), missed=len(missed), ours=len(ours), extra=len(extra))
        for side, different in (("only Ctags", missed), ("only navkg", extra)):
            for each in different:
                print(f"  {side}: {path}:{each.line} {each.kind} {each.name} | {source_line(root, path, each.line)}")
    print(f"{len(paths)} files")
    print(f"navkg has {share(counts['tags'] - counts['missed'], counts['tags'])} of Ctags' types and functions")
    print(f"Ctags has {share(counts['ours'] - counts['extra'], counts['ours'])} of navkg's")


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / (whole or 1):.2%})"


def sample_edges(root: Path, suffixes: tuple[str, ...], size: int, seed: int, guesses: bool) -> None:
    found = edges_from(root, suffixes)
    for (relation, guess), count in sorted(Counter((edge.relation, edge.guess) for edge in found).items()):
        print(f"{count} {relation}{' (guesses)' * guess}")
    pool = [edge for edge in found if edge.guess == guesses]
    for number, edge in enumerate(sorted(random.Random(seed).sample(pool, min(size, len(pool)))), 1):
        print(f"\n{number}. {edge.source} {edge.relation} {edge.target_path}::{edge.target_name}")
        print(*both_ends(root, edge), sep="\n")


def both_ends(root: Path, edge: Edge) -> list[str]:
    ends = [(edge.path, edge.line)] + [(edge.target_path, edge.target_line)] * (edge.target_kind != "module")
    return [f"   {path}:{line} | {source_line(root, path, line)}" for path, line in ends]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mode", choices=("definitions", "formatted", "edges"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("more", nargs="+", metavar="SUFFIX|COPY", help="how the files' names end, such as .c .h")
    parser.add_argument("--kinds", default=KINDS, help="the kinds of tag to expect, with commas between them")
    parser.add_argument("--parser", default="", help="a command to run in place of Ctags: see bench/parsers")
    parser.add_argument("--size", type=int, default=50, help="edges in the sample")
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--guesses", action="store_true", help="sample the guesses instead of the other edges")
    arguments = parser.parse_args()
    if arguments.mode == "definitions":
        definitions(arguments.folder, tuple(arguments.more), arguments.kinds.split(","), arguments.parser)
    elif arguments.mode == "formatted":
        counts = formatted(arguments.folder, Path(arguments.more[0]))
        print(", ".join(f"{count} {what}" for what, count in counts.items()))
    else:
        with scratch_copy(arguments.folder) as root:
            sample_edges(root, tuple(arguments.more), arguments.size, arguments.seed, arguments.guesses)


if __name__ == "__main__":
    main()
