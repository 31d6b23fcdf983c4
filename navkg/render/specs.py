"""Spec graphs, and the checks against them."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from navkg.base.text import shortened
from navkg.codegraph.unread import sentences
from navkg.notes.specgraph import Item, flat, items
from navkg.render.notes import plural, some
from navkg.specs.contract import Contract, Expectation
from navkg.specs.freshness import Freshness, SpecGraph
from navkg.specs.query import SpecMatches
from navkg.specs.update import Aggregate, Provided, SpecUpdate
from navkg.specs.validate import Validation

_ADVICE = {"fresh": "", "aging": ": consider analysing the code again", "stale": ": analyse the code again"}
_MAX_NAMED = 10


def graph(spec: SpecGraph) -> str:
    if not spec.exists:
        return f"{spec.path} doesn't exist yet; the first `navkg spec update` creates it."
    listed = [item.placed(spec.id) for item in items(spec.graph)]
    return "\n".join([spec.path, *_freshness(spec.freshness), *_entries(listed, detailed=False)])


def matches(found: SpecMatches) -> str:
    dated = found.freshness and (found.results or found.freshness.updated_at)
    head = _freshness(found.freshness) if found.freshness and dated else []
    return "\n".join([*head, *_entries(found.results, detailed=True)]).strip("\n")


def _freshness(age: Freshness) -> list[str]:
    lines = ["Age unknown: metadata.updated_at has no date"]
    if age.age_days is not None:
        when = f"{plural(age.age_days, 'day')} ago" if age.age_days else "less than a day ago"
        lines = [f"Updated {when} ({age.status}){_ADVICE[age.status]}"]
    files = {"Changed since": age.changed_files, "Not in the code": age.missing_files}
    return lines + [f"{label}: {some(paths, _MAX_NAMED)}" for label, paths in files.items() if paths]


def _entries(entries: Iterable[dict[str, Any]], *, detailed: bool) -> list[str]:
    lines = []
    for (spec, section), group in groupby(entries, key=lambda entry: (entry["spec"], entry["section"])):
        members = list(group)
        lines += ["", f"{spec}: {section} ({len(members)})"]
        for entry in members:
            item = Item(section=section, group="", values=entry)
            names = dict.fromkeys(filter(None, (item.text("id"), item.label())))
            lines += [f"  {shortened('  '.join(names), 200)}"] if names else []
            details = (
                (key, flat(value)) for key, value in entry.items() if detailed and key not in ("spec", "section")
            )
            lines += [f"    {key}: {text}" for key, text in details if text and text not in names]
    return lines


def updated(done: SpecUpdate, overwrite: str = "--overwrite") -> str:
    verb = "Would update" if done.dry_run else "Updated"
    lines = [f"{verb} {done.path}: {len(done.added)} added, {len(done.changed)} changed"]
    if isinstance(done, Provided):
        lines += [f"  {each['file']} ({each['type']}): {some(each['symbols'], _MAX_NAMED)}" for each in done.provides]
    if done.kept:
        lines.append(f"Kept as they were ({overwrite} replaces them): {some(done.kept, _MAX_NAMED)}")
    return "\n".join(lines)


def validation(result: Validation) -> str:
    groups = {"ok": result.satisfied, "error": result.errors, "warning": result.warnings, "hint": result.suggestions}
    lines = [f"{label:<8} {message}" for label, messages in groups.items() for message in messages]
    counts = f"{plural(len(result.errors), 'error')}, {plural(len(result.warnings), 'warning')}"
    return "\n".join([*lines, *sentences(result.unread), f"{'Valid' if result.valid else 'Not valid'}: {counts}"])


def contract(result: Contract) -> str:
    met = sum(each.satisfied for each in result.expectations)
    verdict = f"{'Satisfied' if result.satisfied else 'Unsatisfied'}: {met} of {len(result.expectations)} met"
    return "\n".join([*map(_expectation, result.expectations), verdict])


def _expectation(each: Expectation) -> str:
    details = (
        each.found_at and f"at {each.found_at}",
        each.provided_by and f"from {', '.join(each.provided_by)}",
        each.note,
        each.suggestions and f"did you mean {' or '.join(each.suggestions)}?",
    )
    said = "; ".join(str(detail) for detail in details if detail)
    return f"{'ok' if each.satisfied else 'unmet':<6} {each.symbol or each.file}: {said}"


def aggregated(done: Aggregate) -> str:
    patterns = done.graph["patterns"]
    counts = (
        f"{plural(len(patterns['architectural']), 'pattern')} and {plural(len(patterns['conventions']), 'convention')}"
    )
    return f"{'Would write' if done.dry_run else 'Wrote'} {done.path}: {counts} from {plural(len(done.specs), 'spec')}"
