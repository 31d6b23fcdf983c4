"""Merge findings into a spec's graph."""

import json
import time
from typing import Any

from navkg.project import Project
from navkg.record import Record
from navkg.secrets import refuse_secrets
from navkg.specs import files, schema
from navkg.specs.files import SpecData
from navkg.specs.merge import Merge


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
    with files.writing(project, dry_run):
        spec = files.load(project, files.find_id(project, reference))
        graph, merge = spec.graph, Merge(overwrite)
        graph["metadata"] = _metadata(spec, findings.pop("metadata", {}), source, overwrite)
        merge.objects(graph, findings)
        known = set(spec.warnings)
        warnings = [warning for warning in schema.check(graph, "the merged graph") if warning not in known]
        files.save(project, spec.path, graph, dry_run=dry_run)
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
