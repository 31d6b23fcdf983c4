"""Merge findings into a spec's graph, and every spec's patterns into one file."""

import json
import time
from copy import deepcopy
from typing import Any

from navkg.base.record import Record
from navkg.base.secrets import refuse_secrets
from navkg.notes import specgraph
from navkg.notes.layout import SPECS
from navkg.project import Project
from navkg.specs import files, schema
from navkg.specs.files import Spec, SpecData
from navkg.specs.freshness import timestamp

# What makes two objects in a list the same one: the first of these that an object has every key of.
_IDENTITIES = (("id",), ("task_id", "file"), ("method", "path"), ("name",), ("file", "line"))
GLOBAL_PATH = f"{SPECS}/.global-knowledge-graph.json"
# What makes two specs' entries one. Their ids don't: every spec has a pat-001.
_SAME_BY = {"architectural": ("name", "convention"), "conventions": ("category", "rule")}


class SpecUpdate(Record):
    """`added`, `changed` and `kept` hold JSON paths; the last are values that only `overwrite` would have changed."""

    id: str
    path: str
    added: tuple[str, ...]
    changed: tuple[str, ...]
    kept: tuple[str, ...]
    warnings: tuple[str, ...]
    dry_run: bool


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def update(
    project: Project, reference: str, findings: Any, source: dict[str, str], *, overwrite: bool, dry_run: bool
) -> SpecUpdate:
    """`source` has the `agent` and the `focus` to record, where they were given."""
    refuse_secrets(json.dumps([findings, source], indent=0, ensure_ascii=False).replace("\\n", "\n"), "the update")
    schema.check(findings, "the input", is_update=True)
    spec_id = files.find_id(project, reference)
    findings = deepcopy(findings)  # merging takes it apart, and the call may start again
    with files.writing(project, files.graph_path(spec_id), dry_run) as (stored, save):
        spec = files.parsed(spec_id, stored)
        graph, merge = spec.graph, Merge(overwrite)
        graph["metadata"] = _metadata(spec, findings.pop("metadata", {}), source, overwrite)
        merge.objects(graph, findings)
        known = set(spec.warnings)
        warnings = [warning for warning in schema.check(graph, "the merged graph") if warning not in known]
        save(graph)
    return SpecUpdate(
        id=spec.id,
        path=spec.path,
        added=tuple(merge.added),
        changed=tuple(merge.changed),
        kept=tuple(merge.kept),
        warnings=tuple(warnings),
        dry_run=dry_run,
    )


def _metadata(spec: files.Spec, stated: SpecData, source: dict[str, str], overwrite: bool) -> SpecData:
    moment = now()
    metadata: SpecData = spec.graph.get("metadata", {}) if spec.exists else {}
    sources = [*metadata.get("analysis_sources", ())]
    given = stated.pop("analysis_sources", [])
    sources += [each for each in given if each not in sources]
    if source or not given:
        sources.append({"agent": "navkg", "timestamp": moment, **source})
    Merge(overwrite).objects(metadata, stated)
    defaults = {"spec_id": spec.id, "created_at": moment, "updated_at": moment, "version": files.FORMAT_VERSION}
    return (
        metadata
        | {key: value for key, value in defaults.items() if not metadata.get(key)}
        | {"updated_at": moment, "analysis_sources": sources}
    )


class Merge:
    """Changes a graph in place, and notes the JSON path of what it `added`, `changed`, or `kept` against the update."""

    def __init__(self, overwrite: bool) -> None:
        self.overwrite = overwrite
        self.added: list[str] = []
        self.changed: list[str] = []
        self.kept: list[str] = []

    def objects(self, old: dict[str, Any], new: dict[str, Any], path: str = "$") -> None:
        for key, value in new.items():
            inner = f"{path}.{key}"
            if old.get(key) is None:
                if not isinstance(value, dict | list):
                    self.added += [inner] if value is not None else []
                    old[key] = value
                    continue
                old[key] = type(value)()  # and merged into, so that the update's own repeats are folded too
            if isinstance(old[key], dict) and isinstance(value, dict):
                self.objects(old[key], value, inner)
            elif isinstance(old[key], list) and isinstance(value, list) and not self._replaces(old[key], value):
                self._lists(old[key], value, inner)
            elif _spelling(old[key]) != _spelling(value):
                (self.changed if self.overwrite else self.kept).append(inner)
                old[key] = value if self.overwrite else old[key]

    def _replaces(self, old: list[Any], new: list[Any]) -> bool:
        """A list of plain values is one value to overwrite. Entries are only ever added to."""
        return self.overwrite and bool(old) and not any(isinstance(item, dict) for item in (*old, *new))

    def _lists(self, old: list[Any], new: list[Any], path: str) -> None:
        present = {_spelling(item) for item in old}
        positions = {identity: at for at, item in enumerate(old) if (identity := _identity(item))}
        for item in new:
            identity = _identity(item)
            if _spelling(item) in present:
                continue
            if identity in positions:
                self.objects(old[positions[identity]], item, f"{path}[{positions[identity]}]")
                continue
            if identity and "name" not in json.loads(identity):  # overloads share a name
                positions[identity] = len(old)
            self.added.append(f"{path}[{len(old)}]")
            present.add(_spelling(item))
            old.append(item)


def _identity(item: Any) -> str:
    keys = next((keys for keys in _IDENTITIES if isinstance(item, dict) and item.keys() >= set(keys)), ())
    return _spelling({key: item[key] for key in keys}) if keys else ""


def _spelling(value: Any) -> str:
    return json.dumps(value, sort_keys=True)


class Aggregate(Record):
    path: str
    specs: tuple[str, ...]
    graph: SpecData
    dry_run: bool


def aggregate(project: Project, *, dry_run: bool) -> Aggregate:
    """The same specs give the same bytes: dates come from them, and the order from their names."""
    with files.writing(project, GLOBAL_PATH, dry_run) as (_, save):
        specs = [spec for spec_id in files.spec_ids(project) if (spec := files.load(project, spec_id)).exists]
        graph = {"metadata": _joint_metadata(specs), "patterns": {group: _patterns(specs, group) for group in _SAME_BY}}
        save(graph)
    return Aggregate(path=GLOBAL_PATH, specs=tuple(spec.id for spec in specs), graph=graph, dry_run=dry_run)


def _joint_metadata(specs: list[Spec]) -> SpecData:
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
                said = tuple(
                    item.text(key) if key in ("convention", "rule") else item.text(key).casefold()
                    for key in _SAME_BY[group]
                )
                entry = entries.setdefault(said if any(said) else (name,), {"id": name})
                Merge(overwrite=False).objects(entry, {**item.values, "specs": [spec.id]})
    return list(entries.values())


class Provided(SpecUpdate):
    provides: tuple[dict[str, Any], ...]
