"""How long the view takes to write, and to become usable in Chromium. Prints a markdown table; exits 1 on a miss.

    python bench/view.py [DATA] [--rounds 5] [--baseline NAVKG]

DATA is the folder with tasks.tar.xz; without it, only generated memories are timed. NAVKG is another version's
program, whose page is timed in turn with this one's.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from projects import generated_project, table, tasks_project

TARGET_SECONDS = 2
TYPED = "retry after timeout"
# Seconds from the start of navigation, or of an action, to the frame that shows the result.
_WATCH = """
window.frame = () =>
  new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now() / 1000))));
window.appears = (selector) => new Promise((done) => {
  const look = () => document.querySelector(selector) && (observer.disconnect(), done(frame()));
  const observer = new MutationObserver(look);
  observer.observe(document, { childList: true, subtree: true, attributes: true });
  look();
});
window.moments = Promise.all([appears("main .tiles"), appears("body[data-ready]")]);
"""
_USE = """async (typed) => {
  const timed = async (action, selector) => {
    const start = await frame();
    action();
    return (await appears(selector)) - start;
  };
  const box = document.getElementById("query"), keys = [];
  for (const letter of typed) {
    box.value += letter;
    keys.push(await timed(() => box.dispatchEvent(new Event("input")), ".results .row"));
  }
  const note = await timed(() => document.querySelector(".results .row").click(), ".note h1");
  const graph = await timed(() => (location.hash = "#/graph"), ".explorer canvas");
  return [Math.max(...keys), note, graph];
}"""
COLUMNS = ("overview shown", "all text searchable", "CPU until then", "slowest keystroke", "open a note", "concept map")


def write_page(program: list[str], root: Path, file: Path) -> float:
    start = time.perf_counter()
    subprocess.run([*program, "view", "-o", file], cwd=root, check=True, capture_output=True)
    return time.perf_counter() - start


def use_page(browser: Browser, file: Path) -> list[float]:
    """In a fresh profile, so that nothing is cached."""
    with browser.new_context(viewport={"width": 1360, "height": 860}) as context:
        page = context.new_page()
        page.add_init_script(_WATCH)
        tools = context.new_cdp_session(page)
        tools.send("Performance.enable")
        page.goto(file.as_uri())
        overview, searchable = page.evaluate("moments")
        # Other work on the machine stretches the clock's times, and this one much less.
        used = next(
            row["value"] for row in tools.send("Performance.getMetrics")["metrics"] if row["name"] == "ProcessTime"
        )
        return [overview, searchable, used, *page.evaluate(_USE, TYPED)]


def measure(browser: Browser, root: Path, programs: dict[str, list[str]], rounds: int) -> dict[str, list[float]]:
    """For each program, the page's megabytes, and the seconds to write it and for each of the COLUMNS."""
    who = ("-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0")
    for command in (("add", "-A"), (*who, "commit", "-qm", "Add the notes")):
        subprocess.run(["git", *command], cwd=root, check=True)
    runs: dict[str, list[list[float]]] = {name: [] for name in programs}
    # Each version keeps its own cache.
    copies = {name: shutil.copytree(root, f"{root}-{at}") for at, name in enumerate(programs)}
    for turn in range(rounds + 1):
        for name, program in programs.items():
            file = root.with_suffix(".html")
            writing = write_page(program, Path(copies[name]), file)
            if turn:  # the first builds the cache
                runs[name].append([file.stat().st_size / 1e6, writing, *use_page(browser, file)])
    return {name: [statistics.median(column) for column in zip(*rows, strict=True)] for name, rows in runs.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--baseline")
    arguments = parser.parse_args()
    programs = {"this": [sys.executable, "-m", "navkg"]}
    if arguments.baseline:
        programs["baseline"] = [arguments.baseline]
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        projects = {"10,000 memories": Path(scratch, "memories")}
        generated_project(projects["10,000 memories"], 10_000)
        if arguments.data:
            projects["task files"] = tasks_project(Path(scratch, "tasks"), arguments.data)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        results = {name: measure(browser, root, programs, arguments.rounds) for name, root in projects.items()}
        load = f", load {os.getloadavg()[0]:.1f}" if hasattr(os, "getloadavg") else ""
        print(f"Chromium {browser.version}, {os.cpu_count()} cores{load}; medians of {arguments.rounds}\n")
    rows = (
        [name, version, f"{size:.1f} MB", *(f"{1000 * value:,.0f} ms" for value in seconds)]
        for name, versions in results.items()
        for version, (size, *seconds) in versions.items()
    )
    print(table(("project", "version", "page", "writing it", *COLUMNS), rows))
    return any(versions["this"][3] > TARGET_SECONDS for versions in results.values())


if __name__ == "__main__":
    sys.exit(main())
