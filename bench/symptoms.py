"""Does a recorded error find its note when it comes again, and only then? The output is that of real tools.

python -m bench.symptoms [--lessons FOLDER] [--keep FILE] [--misses]
"""

import argparse
import json
import lzma
import os
import random
import re
import shutil
import subprocess
import tempfile
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import yaml

from bench import postgres
from bench.projects import empty_project, sentences, table, write_memory
from navkg.base.text import without_debris
from navkg.failures.lines import signature
from navkg.index.cache import open_cache
from navkg.index.scope import EVERYTHING
from navkg.project import Project
from navkg.recall.symptoms import matching

Case = dict[str, Any]
PROGRAMS = {"pytest": "python", "pip": "python", "mypy": "python", "shell": "bash"}
COLOURS = {"FORCE_COLOR": "1", "PY_COLORS": "1", "CARGO_TERM_COLOR": "always", "MYPY_FORCE_COLOR": "1"}


def produce(folder: Path) -> Iterator[Case]:
    """Each case three times: as recorded, again somewhere else and in colour, and about another thing."""
    tools = yaml.safe_load(Path(__file__).with_name("symptom_cases.yaml").read_text())
    with ExitStack() as stack:
        database = f"{stack.enter_context(postgres.server())}/postgres" if postgres.programs() else ""
        for name, tool in tools.items():
            if not shutil.which(PROGRAMS.get(name, name)) or (name == "psql" and not database):
                print(f"{name} is not installed, and is left out")
                continue
            for number, case in enumerate(tool["cases"]):
                same, other = case["things"]
                runs = {"first": (same, {}), "again": (same, COLOURS), "other": (other, {})}
                made = {
                    role: run(
                        folder / role / f"{name}{number}{role}", tool, case, thing, {"DATABASE": database, **more}
                    )
                    for role, (thing, more) in runs.items()
                }
                yield {**case, **made, "tool": name, "id": f"mem-{name}{number}"}


def run(folder: Path, tool: Case, case: Case, thing: str, variables: dict[str, str]) -> tuple[str, str]:
    choose = random.Random(folder.name)
    values = {"@X": thing, "@F": f"{folder.parent.name}_file", "@N": choose.randrange(3, 250)}
    values |= {"@P": postgres.free_port(), "@H": choose.randbytes(6).hex()}

    def filled(text: str) -> str:
        for name, value in values.items():
            text = text.replace(name, str(value))
        return text

    folder.mkdir(parents=True)
    if "source" in case:
        (folder / filled(f"@F.{tool['suffix']}")).write_text(
            "\n" * choose.randrange(40) + filled(case["source"]) + "\n"
        )
    command = filled(tool["run"])
    environment = os.environ | variables | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(
        ["bash", "-c", f"exec 2>&1; {command}"],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode, f"{command} should have failed"
    return command, done.stdout


def copied(case: Case) -> tuple[str, str]:
    """The line that a person would copy, and the fragment of it."""
    for line in case["first"][1].splitlines():
        if match := re.search(case["says"], line):
            return line.strip(), match[0]
    raise ValueError(f"{case['id']} did not say {case['says']}:\n{case['first'][1]}")


# A note's symptoms and its body.
FORMS: dict[str, Callable[[Case], tuple[list[str], str]]] = {
    "Whole trace": lambda case: ([case["first"][1][-2000:]], ""),
    "One line": lambda case: ([copied(case)[0]], ""),
    "Fragment": lambda case: ([copied(case)[1]], ""),
    "Prose": lambda case: ([case["prose"]], ""),
    "Quoted in a span": lambda case: ([], f"We saw `` {copied(case)[0]} `` and then `exit code 1`."),
    "Quoted in a fence": lambda case: ([], f"We saw:\n\n```\n{case['first'][1]}\n```\n"),
}


def log(lines: int) -> str:
    choose = random.Random(lines)
    return "".join(
        f"12:{n % 60:02}:07 {'INFO' if n % 2 else 'step'} [{n}] {choose.choice(sentences())}\n" for n in range(lines)
    )


def disguises(output: str, filler: str) -> dict[str, str]:
    lines = without_debris(output).splitlines()
    return {
        "as printed": output,
        "stamped": "\r\n".join(f"2026-03-04T10:11:{n % 60:02}.123Z {line}" for n, line in enumerate(lines)),
        "wrapped": "\n".join(textwrap.fill(line, 60, break_long_words=False) for line in lines),
        "broken": "\n".join(line[at : at + 60] for line in lines for at in range(0, len(line), 60)),
        "buried": f"{filler}{output}{filler}",
    }


def write_note(root: Path, id: str, symptoms: list[str], body: str) -> None:
    path = write_memory(root, id, "A pitfall", type="pitfall", body=body)
    path.write_text(path.read_text().replace("\n", f"\nsymptoms: {json.dumps(symptoms)}\n", 1))


def accuracy(folder: Path, cases: list[Case], misses: bool) -> str:
    filler, rows = log(2000), []
    for form, written in FORMS.items():
        root = empty_project(folder / form)
        for case in cases:
            write_note(root, case["id"], *written(case))
        counts: Counter[str] = Counter()
        with open_cache(Project(str(root))) as cache:
            for case in cases:
                for role in ("again", "other"):
                    command, output = case[role]
                    for disguise, text in disguises(output, filler).items():
                        ids = [note.id for note in matching(cache, EVERYTHING, command, text, 1)]
                        counts[role] += ids == [case["id"]] if role == "again" else bool(ids)
                        counts["all"] += role == "again"
                        if misses and ids != ([case["id"]] if role == "again" else []):
                            print(form, case["id"], role, disguise, ids, sep=" | ")
        rows.append([form, *(f"{counts[role] / counts['all']:.1%}" for role in ("again", "other"))])
    return table(["The note has", "Again", "Other"], rows)


def false_matches(folder: Path, cases: list[Case], lessons: Path, misses: bool) -> str:
    """The lessons are about other projects, so any match counts as wrong."""
    root = empty_project(folder / "lessons")
    rows = [
        json.loads(line)
        for path in lessons.glob("*.jsonl.xz")
        for line in lzma.decompress(path.read_bytes()).splitlines()
    ]
    notes = {row["summary"]: row["body"] for row in rows if "summary" in row}
    for number, (summary, body) in enumerate(notes.items()):
        write_memory(root, f"mem-{number}", summary, type="pitfall", body=body)
    with open_cache(Project(str(root))) as cache:
        found = [
            (case["id"], matching(cache, EVERYTHING, *case[role], 1)) for case in cases for role in ("again", "other")
        ]
    wrong = [(id, hits[0].summary) for id, hits in found if hits]
    return f"{len(wrong)} of {len(found)} errors match one of {len(notes):,} lessons" + (f": {wrong}" if misses else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", type=Path, help="a folder of real lessons, as *.jsonl.xz")
    parser.add_argument("--keep", type=Path, help="save the tools' output here, or use what is saved")
    parser.add_argument("--misses", action="store_true", help="list each wrong answer")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        kept = options.keep or folder / "cases.json"
        if not kept.exists():
            kept.write_text(json.dumps(list(produce(folder))))
        cases = json.loads(kept.read_text())
        print(f"{len(cases)} errors\n{accuracy(folder, cases, options.misses)}")
        for role in ("again", "other"):
            equal = [case["id"] for case in cases if signature(case["first"][1]) == signature(case[role][1])]
            print(f"Equal signatures, first and {role}: {len(equal)}", flush=True)
        if options.lessons:
            print(false_matches(folder, cases, options.lessons, options.misses))


if __name__ == "__main__":
    main()
