"""The health report with its score, and what the knowledge base holds in numbers."""

from collections import Counter
from pathlib import Path

from navkg.base.escaping import edit_command
from navkg.base.record import Record
from navkg.graph import current, defects
from navkg.index.browse import is_stale
from navkg.index.cache import Cache
from navkg.index.database import discard_if_damaged
from navkg.index.links import Network
from navkg.model import Entry
from navkg.notes import graphfile
from navkg.notes.layout import GRAPH_PATH
from navkg.project import Project
from navkg.project.identity import personal_folders
from navkg.sources.personal import PersonalProject
from navkg.upkeep import findings as find
from navkg.upkeep.findings import DEFECT, Finding
from navkg.upkeep.lean import Texts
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


class _GraphCheck(Record):
    """What there is to say of graph.json, so that it need not be kept. `sizes` counts the nodes of each bucket."""

    tracked: bool
    sizes: dict[str, int]
    edges: int
    high_confidence: int
    orphans: int
    findings: list[Finding]


def discard_damaged_caches(project: Project) -> None:
    """Each is made again when it is next opened. The vectors have checksums of their own."""
    stores = [PersonalProject(folder, whose, project) for whose, folder in personal_folders(project).items()]
    for state in filter(None, {store.state_folder() for store in (project, *stores) if store.exists()}):
        for path in Path(state).rglob(f"*-{'[0-9a-f]' * 8}.sqlite"):
            discard_if_damaged(str(path))


def graph_or_finding(project: Project, texts: Texts) -> tuple[graphfile.Graph | None, list[Finding]]:
    """graph.json, or else the finding that it is corrupt."""
    try:
        return current.stored_graph(project, texts.shared), []
    except graphfile.CorruptGraphError as error:
        mendable = graphfile.has_conflict_markers(graphfile.read_graph_bytes(project) or b"")
        fix = "navkg build" if mendable else edit_command(GRAPH_PATH)
        return None, [find.about_graph(DEFECT, "corrupt-graph", str(error).replace(GRAPH_PATH, "the file", 1), fix)]


def health(cache: Cache) -> Health:
    """The graphs, the claims and the findings are each large, so each step lets go of its own before the next."""
    project = cache.project
    unread = list(find.in_scan(project))
    notes, graph = _with_graph(cache)
    memories = [note for note in notes if note.kind == "memory"]
    findings = [*find.in_files(notes), *find.secrets_in(project, notes), *find.in_meaning(cache, notes)]
    findings += [*find.in_resolutions(project, memories), *find.in_constraints(cache), *unread]
    findings += [*find.in_code(cache, memories), *graph.findings]
    counts = Counter(finding.code for finding in findings)
    failing = {finding.code for finding in findings if finding.severity == DEFECT}
    low = counts["low-confidence"]
    groups = sum(bool(group & failing) for group in _SCORED_GROUPS) + (low > 0) + counts["orphans"]
    return Health(
        score=max(0, 100 - 15 * groups - 5 * low),
        ok=not failing,
        total_nodes=sum(graph.sizes.values()),
        total_edges=graph.edges,
        memories=graph.sizes.get("memories", 0),
        high_confidence=graph.high_confidence,
        low_confidence=low,
        tasks=graph.sizes.get("tasks", 0),
        concepts=graph.sizes.get("concepts", 0),
        orphan_nodes=graph.orphans,
        duplicate_edges=counts["duplicate-edge"],
        dangling_edges=counts["dangling-edge"],
        confidence_out_of_range=counts["confidence-out-of-range"],
        broken_file_links=counts["broken-link"],
        unindexed_memory_files=counts["unindexed-memory"],
        graph_tracked=graph.tracked,
        findings=find.in_order(findings),
    )


def _with_graph(cache: Cache) -> tuple[list[Entry], _GraphCheck]:
    project, texts = cache.project, Texts()
    stored, findings = graph_or_finding(project, texts)
    notes = texts.notes(cache)
    del texts
    old = stored or graphfile.empty_graph()
    tracked = stored is not None and current.is_graph_tracked(project, old)
    new = current.next_graph(project, old, notes, tracked=tracked)
    described = old if tracked else new
    orphans = defects.orphans(described)
    indexed = described["nodes"].get("memories", ())
    trusted = (note for note in notes if note.kind == "memory" and (note.confidence or 0) >= HIGH_CONFIDENCE)
    check = _GraphCheck(
        tracked=tracked,
        sizes={bucket: len(nodes) for bucket, nodes in described["nodes"].items()},
        edges=len(described["edges"]),
        high_confidence=sum(note.id in indexed for note in trusted),
        orphans=len(orphans),
        findings=findings,
    )
    if stored is not None:
        findings += find.in_graph(old, defects.node_ids(old) | defects.node_ids(new))
        drift = current.drift(old, new, notes)
        del new, described, indexed
        findings += find.in_drift(drift, old, notes, tracked=tracked)
    if len(orphans) > _ORPHANS_TOLERATED:
        message = f"{len(orphans)} nodes are under no concept, such as {orphans[0]}"
        findings.append(
            find.about_graph(find.WARNING, "orphans", message, "navkg build, then navkg edit ID --concepts NAME")
        )
    return notes, check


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
        stale=sum(is_stale(note, cache.project.config.staleness_threshold_days) for note in live),
        kinds=dict(Counter(note.kind for note in notes).most_common()),
        types=dict(Counter(str(note.type) for note in live).most_common()),
        tasks=dict(Counter(str(note.status) for note in notes if note.kind == "task").most_common()),
        top_concepts=dict(concepts.most_common(10)),
    )
