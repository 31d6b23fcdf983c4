"""What a task expects to exist, against what other tasks provide and the code defines."""

from collections.abc import Iterator
from typing import Any

from navkg.base.errors import InvalidInputError
from navkg.base.record import Record
from navkg.notes import specgraph
from navkg.notes.specgraph import Item
from navkg.notes.values import first_text
from navkg.specs.codebase import Codebase, near, symbol_name
from navkg.specs.files import Spec
from navkg.symbols.read import supports


class Expectation(Record):
    """A symbol, a file, or a symbol in a file. `note` says why it is unsatisfied, or what to know if it isn't."""

    file: str | None
    symbol: str | None
    satisfied: bool = False
    found_at: str | None = None
    provided_by: tuple[str, ...] = ()
    note: str | None = None
    suggestions: tuple[str, ...] = ()


class Contract(Record):
    satisfied: bool
    task: str | None
    expectations: tuple[Expectation, ...]


def check_contract(code: Codebase, spec: Spec, task: Any) -> Contract:
    stated = task if isinstance(task, dict) else {"expects": task}
    if "expects" not in stated:
        raise InvalidInputError("the task has no `expects`, so there is nothing to check")
    task_id = first_text(stated, "task_id", "id", "task")
    provided = [item for item in specgraph.items(spec.graph) if item.section == "provides"]
    checked = tuple(_checked(code, provided, task_id, expected) for expected in _expectations(stated["expects"]))
    return Contract(satisfied=all(each.satisfied for each in checked), task=task_id, expectations=checked)


def _expectations(expects: Any) -> Iterator[Expectation]:
    """Each is `{file, symbols}`, `Symbol`, `PATH` or `PATH::Symbol`."""
    if not isinstance(expects, list):
        raise InvalidInputError("$.expects: must be of type array")
    for at, each in enumerate(expects):
        if isinstance(each, str):
            head, _, tail = each.partition("::")
            each = {"file": head, "symbols": tail} if "/" in head or supports(head) else {"symbols": each}
        item = Item(section="expects", group="", values=each if isinstance(each, dict) else {})
        paths, symbols = item.paths(), item.texts("symbols") + item.texts("symbol")
        is_malformed = item.values.get("symbols") and not symbols
        if is_malformed or not (paths or symbols):
            raise InvalidInputError(f"$.expects[{at}]: must name a `file`, its `symbols` or both, as text")
        for symbol in symbols or [""]:
            yield Expectation(file=paths[0] if paths else None, symbol=symbol or None)


def _checked(code: Codebase, provided: list[Item], task_id: str | None, expected: Expectation) -> Expectation:
    files = code.files(expected.file) if expected.file else None
    name = symbol_name(expected.symbol or "")
    claims = [item for item in provided if not name or name in map(symbol_name, item.texts("symbols"))]
    if name and (found := code.definitions(name, files)):
        recorded = {path for item in provided for path in item.paths()}
        best = next((each for each in found if each.path in recorded), found[0])
        names = {best.symbol.name, best.symbol.name.partition(".")[0]}
        claims += [item for item in provided if names & set(map(symbol_name, item.texts("symbols")))]
        return _provided(expected.replace(found_at=f"{best.path}:{best.symbol.line}"), claims, best.path, task_id)
    if not name and files:
        return _provided(expected.replace(found_at=files[0]), claims, files[0], task_id)
    for path in (path for item in claims for path in item.paths() if name and not code.tree.has_symbols(path)):
        if code.is_file(path) and (files is None or path in files):
            unverified = expected.replace(found_at=path, note="taken on trust: navkg reads no symbols in that language")
            return _provided(unverified, claims, path, task_id)
    return _unsatisfied(code, provided, claims, expected, files)


def _provided(expected: Expectation, claims: list[Item], path: str, task_id: str | None) -> Expectation:
    tasks = dict.fromkeys(item.text("task_id") for item in claims if path in item.paths())
    others = tuple(task for task in tasks if task.casefold() != (task_id or "").casefold())
    if tasks and not others:
        return expected.replace(note=f"only {task_id} itself provides it")
    note = expected.note if others else "no task is recorded as providing it"
    return expected.replace(satisfied=True, provided_by=others, note=note)


def _unsatisfied(
    code: Codebase, provided: list[Item], claims: list[Item], expected: Expectation, files: list[str] | None
) -> Expectation:
    name = symbol_name(expected.symbol or "")
    if files == []:
        note = f"there is no {expected.file}"
    elif files and not any(map(code.tree.has_symbols, files)):
        note = f"navkg reads no symbols in {expected.file}, and no task is recorded as providing it"
    elif name and (doubt := code.may_hide(name, files)):
        note = f"not checked: {doubt}"
    else:
        note = f"{expected.file or 'the code'} doesn't define it"
    if not name:
        return expected.replace(note=note, suggestions=tuple(near(expected.file or "", code.tree.paths())))
    if claims:
        note += f", though {claims[0].text('task_id')} is recorded as providing it in {claims[0].text('file')}"
    elsewhere = [f"{found.path}::{found.symbol.name}" for found in code.definitions(name)[:3]] if expected.file else []
    known = [symbol.name for path in (files or [])[:20] for symbol in code.symbols(path)]
    known += [symbol for item in provided for symbol in item.texts("symbols") if symbol != name]
    return expected.replace(note=note, suggestions=tuple(elsewhere or near(name, known)))
