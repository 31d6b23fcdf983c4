"""The code graph's accuracy and speed on a Python package. Needs grimp and jedi.

    python bench/code_graph.py FOLDER PACKAGE [--sample 1000]      FOLDER holds the package, as site-packages does
    python bench/code_graph.py FOLDER                              any language: only sizes and times

The folder is copied first, so nothing is written to it.
"""

import argparse
import ast
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import Pool
from pathlib import Path
from typing import Any, NamedTuple

from fingerprints import ast_definitions

from navkg import KnowledgeBase
from navkg.codegraph.results import CodeNode
from navkg.codegraph.store import open_code_graph
from navkg.index.cache import open_cache
from navkg.project import Project


class Edge(NamedTuple):
    path: str  # the file and line that it is written on
    line: int
    target_path: str
    target_name: str
    target_line: int
    target_kind: str
    source: str
    relation: str
    guess: bool


@contextmanager
def scratch_copy(folder: Path, part: str = "") -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / folder.resolve().name
        left_out = shutil.ignore_patterns(".git", "__pycache__")
        shutil.copytree(folder / part, root / part, symlinks=True, ignore=left_out)
        subprocess.run(["git", "init", "--quiet", root], check=True)
        yield root


def edges_from(root: Path, suffixes: tuple[str, ...]) -> list[Edge]:
    """The edges that are written in files with these suffixes, and lead into a file."""
    with open_cache(Project(str(root))) as notes, open_code_graph(notes) as graph:
        return sorted(
            Edge(edge.path, edge.line, to.path, to.name, to.line, to.kind, edge.node.name, edge.relation, edge.guess)
            for to in graph.nodes()
            for edge in graph.edges(to.id, "in")
            if to.path and edge.path.endswith(suffixes)
        )


def python_nodes(root: Path) -> list[CodeNode]:
    with open_cache(Project(str(root))) as notes, open_code_graph(notes) as graph:
        return [node for node in graph.nodes() if (node.path or "").endswith(".py")]


def python_edges(root: Path, relation: str, guess: bool) -> list[Edge]:
    found = (edge for edge in edges_from(root, (".py",)) if edge.target_path.endswith(".py"))
    return [edge for edge in found if (edge.relation, edge.guess) == (relation, guess)]


def agreement(what: str, found: set[Any], true: set[Any]) -> None:
    both = len(found & true)
    print(f"{what}: {len(true)} true, precision {both / len(found):.2%}, recall {both / len(true):.2%}")
    for wrong in sorted(found ^ true)[:10]:
        print("  extra:" if wrong in found else "  missed:", wrong)


def definitions(root: Path) -> None:
    true = {
        (file.relative_to(root).as_posix(), name, node.lineno)
        for file in root.rglob("*.py")
        for name, node in ast_definitions(ast.parse(file.read_bytes()))
    }
    found = {(n.path, n.name, n.line) for n in python_nodes(root) if n.kind in ("class", "function", "method")}
    agreement("definitions against ast", found, true)


def imports(root: Path, package: str) -> None:
    import grimp

    def dotted(path: str) -> str:
        return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")

    sys.path.insert(0, str(root))
    graph = grimp.build_graph(package, cache_dir=None)
    true = {(a, b) for a in graph.modules for b in graph.find_modules_directly_imported_by(a) if a != b}
    found = {(dotted(edge[0]), dotted(edge[2])) for edge in python_edges(root, "imports", False) if edge[5] == "module"}
    agreement("imports against grimp", found, true)


def jedi_verdict(root: Path, edge: Edge) -> str:
    """Whether jedi takes any call that ends its name on this line to the edge's target."""
    import jedi

    path, line, target_path, target_name, target_line, *_ = edge
    source = (root / path).read_text()
    script = jedi.Script(source, path=root / path, project=jedi.Project(root))
    tree = ast.parse(source)
    callees = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
    callees += [each for node in ast.walk(tree) for each in getattr(node, "decorator_list", ())]
    here = [each for each in callees if each.end_lineno == line and isinstance(each, ast.Name | ast.Attribute)]
    same_name = [each for each in here if ast.unparse(each).rpartition(".")[2] == target_name.rpartition(".")[2]]
    answers = [
        name
        for callee in same_name or here
        for name in script.infer(line, callee.end_col_offset)
        + script.goto(line, callee.end_col_offset, follow_imports=True)
    ]
    if any(name.module_path == root / target_path and name.line == target_line for name in answers):
        return "agrees"
    return "disagrees" if answers else "has no answer"


def calls(root: Path, size: int) -> None:
    for guess, what in ((False, "calls"), (True, "guessed calls")):
        edges = python_edges(root, "calls", guess)
        sample = random.Random(7).sample(edges, min(len(edges), size // 4 if guess else size))
        with Pool(1, maxtasksperchild=1) as pool:  # jedi fails once its parser's cache overflows
            verdicts = pool.starmap(jedi_verdict, [(root, edge) for edge in sample], chunksize=100)
        counts = ", ".join(f"{verdict} on {verdicts.count(verdict)}" for verdict in sorted(set(verdicts)))
        print(f"{what}: {len(sample)} of {len(edges)} sampled; jedi {counts}")
        for edge, verdict in zip(sample, verdicts, strict=True):
            if verdict != "agrees" and not guess:
                print(f"  {verdict}: {edge[0]}:{edge[1]} -> {edge[2]}::{edge[3]}")


def seconds(action: Callable[[], object]) -> float:
    """CPU time, with that of workers and git: neither more cores nor other jobs flatter it."""
    start = time.process_time() + sum(os.times()[2:4])
    action()
    return time.process_time() + sum(os.times()[2:4]) - start


def speed(root: Path, runs: int) -> None:
    kb = KnowledgeBase(root)
    sources = sorted(root.rglob("*.py"))
    parsing, extracting = [], []
    for _ in range(runs):
        shutil.rmtree(root / ".git" / "navkg", ignore_errors=True)
        parsing.append(seconds(lambda: all(ast.parse(file.read_bytes()) for file in sources)))
        extracting.append(seconds(kb.code.extract))
    made = kb.code.extract()
    print(f"{made.files} files, {sum(made.nodes.values())} nodes, {made.guesses} guesses among edges {made.edges}")
    print(f"extraction: {statistics.median(extracting):.2f} s; with nothing changed {seconds(kb.code.extract):.2f} s")
    if sources:
        ratio = statistics.median(ours / theirs for ours, theirs in zip(extracting, parsing, strict=True))
        print(f"ast.parse: {statistics.median(parsing):.2f} s, so extraction takes {ratio:.2f} times as long")
        edited = max(sources, key=lambda file: file.stat().st_size)
        edited.write_bytes(edited.read_bytes() + b"\ndef added(): pass\n")
        took = seconds(lambda: print(f"after one edit: {kb.code.extract().parsed} parsed", end=""))
        print(f", {took:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("package", nargs="?")
    parser.add_argument("--sample", type=int, default=1000, help="calls to check against jedi")
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()
    with scratch_copy(arguments.folder, arguments.package or "") as root:
        speed(root, arguments.runs)
        if arguments.package:
            definitions(root)
            imports(root, arguments.package)
            calls(root, arguments.sample)


if __name__ == "__main__":
    main()
