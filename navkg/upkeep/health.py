"""The health report with its score, and what the knowledge base holds in numbers."""

from collections import Counter
from typing import Any

from navkg.base.errors import NavkgError
from navkg.base.escaping import edit_command
from navkg.base.record import Record
from navkg.base.text import with_slashes
from navkg.graph import current, defects
from navkg.graph.patch import is_up_to_date
from navkg.index.browse import stale_among
from navkg.index.cache import Cache, open_cache
from navkg.index.links import Network
from navkg.index.private import personal_folders
from navkg.model import Entry
from navkg.notes import graphfile
from navkg.notes.parse import STRAY_BYTES
from navkg.project import Project
from navkg.sources.personal import PersonalProject
from navkg.upkeep import findings as find
from navkg.upkeep import inspections as inspect
from navkg.upkeep import lapse
from navkg.upkeep.findings import DEFECT, WARNING, Finding
from navkg.write.concepts import list_concepts
from navkg.write.confidence import HIGH_CONFIDENCE

_ORPHANS_TOLERATED = 10
# Each group that has a defect costs 15 points, however many it has.
_SCORED_GROUPS = (
    {"duplicate-edge"},
    {"dangling-edge"},
    {"confidence-out-of-range"},
    {"broken-link"},
    {"unindexed-memory", "out-of-step"},
    {"unreadable", "conflict-markers", "duplicate-id", "secret", "corrupt-graph"},
)


class Health(Record):
    """`ok` is false when there is an integrity defect."""

    score: int
    ok: bool
    total_nodes: int
    total_edges: int
    memories: int
    high_confidence: int
    low_confidence: int
    tasks: int
    concepts: int
    orphan_nodes: int
    duplicate_edges: int
    dangling_edges: int
    confidence_out_of_range: int
    broken_file_links: int
    unindexed_memory_files: int
    graph_tracked: bool
    findings: tuple[Finding, ...]


def health(cache: Cache) -> Health:
    project, notes = cache.project, cache.notes()
    notes.sort(key=lambda note: (note.path or "", note.id))  # SQLite would copy each whole note to sort them
    memories = [note for note in notes if note.kind == "memory"]
    findings, of_graph = _with_graph(cache, notes)
    findings += [*find.in_files(notes), *inspect.in_meaning(cache, notes), *find.in_resolutions(project, memories)]
    findings += [*inspect.in_constraints(cache), *inspect.in_scan(project), *inspect.in_code(cache, memories)]
    findings += [*inspect.in_evidence(project, notes), *inspect.in_include(project, notes)]
    counts = Counter(finding.code for finding in findings)
    failing = {finding.code for finding in findings if finding.severity == DEFECT}
    low = counts["low-confidence"]
    groups = sum(bool(group & failing) for group in _SCORED_GROUPS) + (low > 0) + counts["orphans"]
    return Health(
        score=max(0, 100 - 15 * groups - 5 * low),
        ok=not failing,
        low_confidence=low,
        duplicate_edges=counts["duplicate-edge"],
        dangling_edges=counts["dangling-edge"],
        confidence_out_of_range=counts["confidence-out-of-range"],
        broken_file_links=counts["broken-link"],
        unindexed_memory_files=counts["unindexed-memory"],
        findings=find.in_order(find.masked(findings)),
        **of_graph,
    )


def _with_graph(cache: Cache, notes: list[Entry]) -> tuple[list[Finding], dict[str, Any]]:
    """The findings, and the fields of `Health`, that need graph.json. It is large, and is let go before the others."""
    project = cache.project
    stored, findings = find.graph_or_finding(project)
    old = stored or graphfile.empty_graph()
    tracked = stored is not None and current.is_graph_tracked(project, old)
    private = current.private_notes(project, cache.file_paths(), tracked=tracked)
    is_current = stored is not None and is_up_to_date(cache, private, tracked=tracked)
    new = old if is_current else current.next_graph(project, old, notes, tracked=tracked, private=private)
    graph = old if tracked else new
    nodes, orphans = graph["nodes"], defects.orphans(graph)
    if stored is not None:
        findings += find.in_graph(old, defects.node_ids(old) | defects.node_ids(new))
        findings += () if is_current else find.in_drift(current.drift(old, new, notes), old, notes, tracked=tracked)
    if len(orphans) > _ORPHANS_TOLERATED:
        message = f"{len(orphans)} nodes are under no concept, such as {orphans[0]}"
        fix = "navkg build, then navkg edit ID --concepts NAME"
        findings.append(find.about_graph(WARNING, "orphans", message, fix))
    trusted = (note for note in notes if note.kind == "memory" and (note.confidence or 0) >= HIGH_CONFIDENCE)
    return [*findings, *inspect.secrets_in(cache, notes, old)], {
        **{bucket: len(nodes.get(bucket, ())) for bucket in ("memories", "tasks", "concepts")},
        "total_nodes": sum(map(len, nodes.values())),
        "total_edges": len(graph["edges"]),
        "high_confidence": sum(note.id in nodes.get("memories", ()) for note in trusted),
        "orphan_nodes": len(orphans),
        "graph_tracked": tracked,
    }


class Stats(Record):
    """`memories` counts the resolved ones too; `types` only the live ones."""

    notes: int
    edges: int
    memories: int
    live: int
    resolved: int
    stale: int
    kinds: dict[str, int]
    types: dict[str, int]
    tasks: dict[str, int]
    top_concepts: dict[str, int]


def stats(cache: Cache) -> Stats:
    notes = cache.notes()
    memories = [note for note in notes if note.kind == "memory"]
    live = [note for note in memories if not note.resolved]
    concepts = Counter({concept.name: concept.notes for concept in list_concepts(cache) if concept.notes})
    return Stats(
        notes=len(notes),
        edges=len(Network(cache).edges),
        memories=len(memories),
        live=len(live),
        resolved=len(memories) - len(live),
        stale=len(stale_among(cache, live)),
        kinds=dict(Counter(note.kind for note in notes).most_common()),
        types=dict(Counter(str(note.type) for note in live).most_common()),
        tasks=dict(Counter(str(note.status) for note in notes if note.kind == "task").most_common()),
        top_concepts=dict(concepts.most_common(10)),
    )


def personal_stores(project: Project) -> list[PersonalProject]:
    return [PersonalProject(folder, whose, project) for whose, folder in personal_folders(project).items()]


def with_personal_findings(project: Project, report: Health) -> Health:
    """What is wrong in this user's own files and clone never fails or scores the team's check."""
    findings = list(report.findings)
    if message := lapse.lapse(project.root):
        findings.append(Finding(severity=WARNING, code="check-lapsed", message=message, path=".agent", fix=lapse.FIX))
    for store in personal_stores(project):
        for finding in _in_files(store):
            path = f"{with_slashes(store.root)}/{finding.path}"
            severity = WARNING if finding.severity == DEFECT else finding.severity
            message = f"in a {store.personal} note: {finding.message}"
            fix = finding.fix if finding.code == STRAY_BYTES else edit_command(path)
            findings.append(finding.replace(severity=severity, message=message, path=path, fix=fix))
    return report.replace(findings=find.in_order(findings))


def _in_files(store: Project) -> list[Finding]:
    try:
        with open_cache(store) as cache:
            notes = cache.notes(order="path")
            secrets = inspect.secrets_in(cache, notes, graphfile.empty_graph())
            return find.masked([*find.in_files(notes), *secrets, *inspect.in_scan(store)])
    except NavkgError as error:
        return [Finding(severity=WARNING, code="unreadable", message=str(error), path=".agent", fix="")]
