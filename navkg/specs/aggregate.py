"""The patterns of every spec, in one file."""

from typing import Any

from navkg.notes import specgraph
from navkg.notes.layout import SPECS
from navkg.project import Project
from navkg.record import Record
from navkg.specs import files
from navkg.specs.files import Spec, SpecData
from navkg.specs.freshness import timestamp
from navkg.specs.merge import Merge

GLOBAL_PATH = f"{SPECS}/.global-knowledge-graph.json"
# What makes two specs' entries one. Their ids don't: every spec has a pat-001.
_SAME_BY = {"architectural": ("name", "convention"), "conventions": ("category", "rule")}


class Aggregate(Record):
    path: str
    specs: tuple[str, ...]
    graph: SpecData
    dry_run: bool


def aggregate(project: Project, *, dry_run: bool) -> Aggregate:
    """The same specs give the same bytes: dates come from them, and the order from their names."""
    with files.writing(project, dry_run):
        specs = [spec for spec_id in files.spec_ids(project) if (spec := files.load(project, spec_id)).exists]
        graph = {"metadata": _metadata(specs), "patterns": {group: _patterns(specs, group) for group in _SAME_BY}}
        files.save(project, GLOBAL_PATH, graph, dry_run=dry_run)
    return Aggregate(path=GLOBAL_PATH, specs=tuple(spec.id for spec in specs), graph=graph, dry_run=dry_run)


def _metadata(specs: list[Spec]) -> SpecData:
    def dates(key: str) -> list[str]:
        stated = (spec.graph.get("metadata", {}).get(key) for spec in specs)
        return sorted(filter(timestamp, stated), key=lambda text: (timestamp(text), text))

    never = "1970-01-01T00:00:00Z"
    return {
        "spec_id": "global",
        "created_at": next(iter(dates("created_at")), never),
        "updated_at": next(reversed(dates("updated_at")), never),
        "version": files.FORMAT_VERSION,
        "specs": [spec.id for spec in specs],
    }


def _patterns(specs: list[Spec], group: str) -> list[dict[str, Any]]:
    entries: dict[tuple[str, ...], dict[str, Any]] = {}
    for spec in specs:
        for item in specgraph.items(spec.graph):
            if (item.section, item.group) == ("patterns", group):
                name = f"{spec.id}#{item.text('id')}"
                said = tuple(item.text(key).casefold() for key in _SAME_BY[group])
                entry = entries.setdefault(said if any(said) else (name,), {"id": name})
                Merge(overwrite=False).objects(entry, {**item.values, "specs": [spec.id]})
    return list(entries.values())
