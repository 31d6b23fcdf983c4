"""The pairs that `health` raises: on labelled cases, and on real lessons, which it prints to be read.

python bench/contradictions.py [DATA] [--semantic]
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import yaml
from lessons import project_of, read_sets
from projects import table
from quality import Row

from navkg import KnowledgeBase

CODES = ("conflict", "duplicate")


def raised(root: Path, notes: list[Row], semantic: bool) -> list[tuple[str, str, str]]:
    """Each pair's code and ids."""
    kb = KnowledgeBase(project_of(root, notes))
    if semantic:
        kb.semantic.enable()
    found = [(one.code, one.message.split()) for one in kb.upkeep.health().findings if one.code in CODES]
    return [(code, words[-1], words[0]) for code, words in found]


def on_cases(root: Path, semantic: bool) -> None:
    cases = yaml.safe_load(Path(__file__).with_name("contradiction_cases.yaml").read_text(encoding="utf-8"))
    notes = [
        {"id": f"{label}-{number}-{side}", "summary": summary, "body": "", "concepts": []}
        for label, pairs in cases.items()
        for number, pair in enumerate(pairs)
        for side, summary in enumerate(pair)
    ]
    # Cases resemble each other by chance, so each label has a project of its own, and only a case's own pair counts.
    rows = []
    for label, pairs in cases.items():
        found = raised(root, [note for note in notes if note["id"].startswith(label)], semantic)
        counts = Counter(code for code, first, second in found if first[:-1] == second[:-1])
        rows.append([label, str(len(pairs)), *(str(counts[code]) for code in CODES)])
    print(table(["Written as", "Pairs", "Raised as a conflict", "Raised as a duplicate"], rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--semantic", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "project")
        on_cases(root, options.semantic)
        for lessons in read_sets(options.data) if options.data else ():
            summaries = {note["id"]: note["summary"] for note in lessons.notes}
            for code, first, second in raised(root, lessons.notes, options.semantic):
                print(f"{lessons.name}: {code}\n  {summaries[first]}\n  {summaries[second]}")


if __name__ == "__main__":
    main()
