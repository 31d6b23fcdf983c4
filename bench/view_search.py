"""How often the page's first hit is that of `navkg query`. Prints a markdown table; exits 1 if a set is below 90%.

    python -m bench.view_search DATA [--baseline NAVKG]

DATA has tasks.tar.xz and lessons/. NAVKG is another version's program, whose page is asked the same.
"""

import argparse
import json
import lzma
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from bench.projects import empty_project, read_rows, table, tasks_project, write_memory
from navkg import KnowledgeBase, view_html

TARGET = 0.9
EACH = 40
_TYPE = """async (queries) => {
  const box = document.getElementById("query"), found = [];
  for (const query of queries) {
    box.value = query;
    box.dispatchEvent(new Event("input"));
    await new Promise((done) => setTimeout(done));
    const rows = [...document.querySelectorAll(".results .row")];
    found.push(rows.map((row) => decodeURIComponent(row.hash.split("/").at(-1))));
  }
  return found;
}"""


def hits_on_page(page: Page, queries: Sequence[str]) -> list[list[str]]:
    """The ids that are listed after each query is put in the search box."""
    return page.evaluate(_TYPE, list(queries))


def made_up(titles: Sequence[str], count: int) -> dict[str, list[str]]:
    """Queries of the kinds that people type, from the words of some titles."""
    choose = random.Random(count)
    words = [word for title in titles for word in re.findall(r"\b[a-z]{2,}\b", title.lower())]
    long, short = [word for word in words if len(word) >= 6], [word for word in words if len(word) <= 4]

    def typo(word: str) -> str:
        at = choose.randrange(1, len(word) - 1)
        rest = choose.choice([word[at + 1 :], word[at + 1] + word[at] + word[at + 2 :], word[at] + word[at:]])
        return word[:at] + rest

    return {
        "one word": choose.choices(words, k=count),
        "two words": [" ".join(choose.sample(words, 2)) for _ in range(count)],
        "typos": list(map(typo, choose.choices(long, k=count))),
        "short plurals": [f"{word}s" for word in choose.choices(short, k=count)],
    }


def projects(data: Path, scratch: Path) -> Iterator[tuple[str, Path, list[str]]]:
    for path in sorted(data.glob("lessons/*.jsonl.xz")):
        rows = [json.loads(line) for line in lzma.decompress(path.read_bytes()).splitlines()]
        root = empty_project(scratch / path.name.partition(".")[0])
        for row in (row for row in rows if "id" in row):
            tags = map(json.dumps, row["concepts"])
            write_memory(root, row["id"], row["summary"], type="pitfall", concepts=tags, body=row["body"])
        yield "lessons", root, [row["query"] for row in rows if row.get("relevant")]
    queries = [row["query"] for row in read_rows(data / "tasks-queries.jsonl")]
    yield "tasks", tasks_project(scratch / "tasks", data), queries


def first_hits(browser: Browser, file: Path, queries: Sequence[str]) -> list[list[str]]:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(file.as_uri(), timeout=0)
        page.wait_for_selector("body[data-ready]", timeout=0)
        return [found[:1] for found in hits_on_page(page, queries)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--baseline")
    arguments = parser.parse_args()
    agreed: dict[tuple[str, str], list[list[bool]]] = {}
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, root, own in projects(arguments.data, Path(scratch)):
            kb, files = KnowledgeBase(root), [root.with_suffix(".html")]
            kinds = made_up([note.summary for note in kb.list()], EACH)
            kinds["its own queries"] = [" ".join(query.split())[:200].strip() for query in own]
            asked = [(kind, query, kb.query(query, semantic=False)) for kind in kinds for query in kinds[kind]]
            asked = [(kind, query, hits[0].id) for kind, query, hits in asked if hits]
            files[0].write_bytes(view_html(kb).encode())
            if arguments.baseline:
                files.append(root.with_suffix(".old.html"))
                subprocess.run([arguments.baseline, "view", "-o", files[1]], cwd=root, check=True, capture_output=True)
            pages = [first_hits(browser, file, [query for _, query, _ in asked]) for file in files]
            for (kind, query, wanted), *found in zip(asked, *pages, strict=True):
                agreed.setdefault((name, kind), []).append([first == [wanted] for first in found])
                if found[0] != [wanted]:
                    print(f"{root.name}: {query!r} gives {found[0]}, not {wanted}", file=sys.stderr)
    shares = {key: [sum(column) / len(rows) for column in zip(*rows, strict=True)] for key, rows in agreed.items()}
    rows = ([*key, str(len(agreed[key])), *(f"{share:.1%}" for share in shares[key])] for key in shares)
    print(table(("set", "queries", "asked", "same first hit", *["baseline"] * bool(arguments.baseline)), rows))
    by_set: dict[str, list[bool]] = {}
    for (name, _), answers in agreed.items():
        by_set.setdefault(name, []).extend(answer[0] for answer in answers)
    return any(sum(same) < TARGET * len(same) for same in by_set.values())


if __name__ == "__main__":
    sys.exit(main())
