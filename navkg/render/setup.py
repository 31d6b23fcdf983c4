"""What `init` found, did, and leaves to do."""

import os
from collections.abc import Mapping, Sequence

from navkg.base.escaping import quoted
from navkg.config import CONFIG_PATH
from navkg.git.run import is_under_jj
from navkg.render.notes import plural, some
from navkg.setup.find import Documents
from navkg.setup.start import Setup

_NOUNS = {"lessons": "lesson", "decisions": "decision record", "runbooks": "runbook", "guides": "guide"}
_MAX_NAMED = 3
_SEEDED = (
    "\nSeeded {}, which reach only an agent with NAVKG_AGENT or --agent set to implementer or reviewer."
    "\n`navkg list --type constraint` shows them; edit or resolve those that don't fit."
)


def some_of(paths: Sequence[str]) -> str:
    """One more name takes no more room than `and 1 more`."""
    return some(paths, _MAX_NAMED + (len(paths) == _MAX_NAMED + 1))


def by_kind(documents: Sequence[Documents]) -> dict[str, list[Documents]]:
    """Under one line for each kind, such as `39 lessons: docs/solutions/`."""
    kinds: dict[str, list[Documents]] = {}
    for group in documents:
        kinds.setdefault(group.kind, []).append(group)
    return {
        f"{plural(sum(group.files for group in groups), _NOUNS[kind])}: "
        + some_of([group.glob.removesuffix("**") for group in groups]): groups
        for kind, groups in kinds.items()
    }


def planned(setup: Setup) -> str:
    lines = [f"Would create {path}" for path in setup.created + setup.seeded]
    lines += [f"Would include {line}" for line in by_kind(setup.included)]
    return "\n".join(lines) or "Nothing to create."


def started(setup: Setup) -> str:
    notes = f", with {plural(setup.notes, 'note')}" if setup.notes else ""
    overview = f" {setup.overview} is indexed as the project's overview." if setup.overview else ""
    seeded = _SEEDED.format(plural(len(setup.seeded), "constraint")) if setup.seeded else ""
    folder = ".agent" if os.path.samefile(setup.root, os.curdir) else os.path.join(setup.root, ".agent")
    return f"{'Started' if setup.created else 'Found'} a knowledge base in {folder}/{notes}.{overview}{seeded}"


def included(setup: Setup) -> str:
    return _listed(f"Read in place, through `include` in {CONFIG_PATH}:", setup.included) if setup.included else ""


def offer(documents: Sequence[Documents]) -> str:
    heading = f"Not indexed; `navkg init --include-found` adds them to knowledge_graph.include in {CONFIG_PATH}:"
    return _listed(heading, documents)


def inbox(waiting: int) -> str:
    found = f"The inbox has {plural(waiting, 'proposal')} from this project's history (`navkg inbox` lists them)."
    return f'{found}\nAsk your agent: "work through the navkg inbox"' if waiting else ""


def next_steps(setup: Setup, wiring: Mapping[str, str], importable: Sequence[str]) -> str:
    """`wiring` has the commands that would wire a host in, each with its reason."""
    steps = dict(wiring)
    inside = [path for path in importable if not path.startswith(("~", "/"))]
    if inside:
        steps["navkg import"] = f"bring in {some_of(inside)}"
    for path in (path for path in importable if path not in inside):
        word = f"~/{quoted(path[2:])}" if path.startswith("~/") else quoted(path)
        steps[f"navkg import {word}"] = "bring in Claude Code's own memory"
    steps['navkg capture "What you learned" --type learning'] = "save a memory"
    steps['navkg recall "a question"'] = "find it again"
    if setup.in_repository:
        steps |= {"navkg commit": "share it", "navkg install git": "check notes before each commit"}
    elif not is_under_jj(setup.root):
        steps["git init"] = "to share it"
    width = max(len(step) for step in steps if len(step) <= 50) + 2
    return "\n".join(["Next:", *(f"  {step:<{width}} # {why}" for step, why in steps.items())])


def _listed(heading: str, documents: Sequence[Documents]) -> str:
    return "\n".join([heading, *(f"  {line}" for line in by_kind(documents))])
