"""The health check on what is staged. Only what the commit brings in can block it."""

from collections.abc import Iterator

from navkg import globs
from navkg.anchors.past import GitTree
from navkg.anchors.verify import Verified, affected
from navkg.config import CONFIG_PATH
from navkg.git import commits, staged, worktree
from navkg.graph import current, defects
from navkg.graph.build import build_graph
from navkg.index.cache import Cache, open_cache
from navkg.index.scope import EVERYTHING
from navkg.index.snapshot import Snapshot, open_snapshot
from navkg.model import Entry, name_key
from navkg.notes import graphfile, layout
from navkg.notes.frontmatter import read_header
from navkg.notes.parse import parse_note
from navkg.notes.values import names_of
from navkg.project import Project
from navkg.record import Record
from navkg.upkeep import findings as find
from navkg.upkeep.findings import DEFECT, Finding
from navkg.upkeep.health import graph_or_finding
from navkg.write.concepts import meaning

_DRIFT = frozenset({"unindexed-memory", "unindexed-resolved", "out-of-step", "broken-link"})
_BLOCKING = frozenset({"unreadable", "conflict-markers", "duplicate-id", "unknown-concept", "secret", "corrupt-graph"})


class StagedCheck(Record):
    """`blocking` are the defects that the commit brings in; `warnings` those that were there before.

    `affected` has the memories whose code the commit changes, which never block it.
    """

    blocking: tuple[Finding, ...] = ()
    warnings: tuple[Finding, ...] = ()
    affected: tuple[Verified, ...] = ()


def check_staged(project: Project) -> StagedCheck:
    worktree.require_repository(project.root)
    changed = staged.staged_changes(project.root)
    include = project.config.include
    if not any(path.startswith(".agent/") or any(globs.matches(glob, path) for glob in include) for path in changed):
        with open_cache(project) as cache:
            return StagedCheck(affected=_affected(cache, project, changed))
    copy = Snapshot(project, "staged", "HEAD", staged.staged_blobs(project.root))
    copy.warn = lambda message: None  # a corrupt graph is a finding here
    with open_snapshot(copy) as cache:
        return _check(cache, project, changed)


def _check(cache: Cache, project: Project, changed: set[str]) -> StagedCheck:
    notes = cache.notes(order="path")
    touched = [note for note in notes if note.path in changed]
    graph, findings = graph_or_finding(cache.project)
    findings += [
        *find.in_files(notes),
        *find.in_resolutions(cache.project, notes),
        *find.secrets_in(cache, touched),
        *_new_unknown_concepts(cache, project, touched),
    ]
    if graph is not None and graphfile.read_graph_bytes(cache.project) is not None:
        new = build_graph(graph, notes, current.included_documents(cache.project, notes))
        findings += find.in_graph(graph, defects.node_ids(graph) | defects.node_ids(new))
        findings += find.in_drift(current.drift(graph, new, notes), graph, notes, tracked=True)
    stems = {path.rpartition(".")[0] for path in changed}  # a resolution file counts as its note
    claims = {note.id: note.claimed_id for note in notes}
    contested = {claimed for note_id, claimed in claims.items() if note_id != claimed}
    arrivals = {
        note.claimed_id for note in touched if note.claimed_id in contested and _is_new_claim(cache, project, note)
    }

    def blocks(finding: Finding) -> bool:
        if finding.code == "duplicate-id":
            return claims[finding.id or ""] in arrivals
        if finding.code in _DRIFT:
            mended_by_build = finding.fix == "navkg build"
            touches = finding.path.rpartition(".")[0] in stems or not changed.isdisjoint(
                (layout.GRAPH_PATH, CONFIG_PATH)
            )
            return mended_by_build and (touches or (finding.path == layout.GRAPH_PATH and bool(touched)))
        return finding.code in _BLOCKING and finding.severity == DEFECT and finding.path in changed

    restage = f"navkg build && git add {layout.GRAPH_PATH} (and stage the notes that it describes)"
    blocking = [
        found.replace(severity=DEFECT, fix=restage if found.code in _DRIFT else found.fix)
        for found in findings
        if blocks(found)
    ]
    warnings = [found for found in findings if found.severity == DEFECT and not blocks(found)]
    return StagedCheck(blocking=tuple(blocking), warnings=tuple(warnings), affected=_affected(cache, project, changed))


def _affected(cache: Cache, project: Project, changed: set[str]) -> tuple[Verified, ...]:
    head = commits.head(project.root) if cache.count_anchored() else None
    if head is None:
        return ()
    after = GitTree(project, head, staged.staged_blobs(project.root))
    return tuple(affected(cache, EVERYTHING, changed, GitTree(project, head), after))


def _committed(project: Project, path: str) -> Entry | None:
    """The note as the last commit has it, also from before it was resolved or reopened."""
    for candidate in (path, layout.toggle_resolved(path)):
        if (data := staged.committed_file(project.root, candidate)) is not None:
            return parse_note(candidate, data)[0]
    return None


def _is_new_claim(cache: Cache, project: Project, note: Entry) -> bool:
    assert note.path is not None
    before = _committed(project, note.path)
    moved_not_copied = before is not None and (
        before.path == note.path or cache.project.read(before.path or "") is None
    )
    return not (before and moved_not_copied and before.id == cache.file_note(note.path).id)


def _new_unknown_concepts(cache: Cache, project: Project, touched: list[Entry]) -> Iterator[Finding]:
    vocabulary = cache.vocabulary()
    for path in [note.path for note in touched if note.path and vocabulary.concepts]:
        note = cache.file_note(path)
        unknown = [tag for tag in note.concepts if not meaning(vocabulary, tag)]
        # A document's `tags` belong to whatever tool wrote them; its `concepts` are ours.
        if unknown and (note.kind == "memory" or "concepts" in read_header(cache.project.text(path)).values):
            before = _committed(project, path)
            had = {name_key(tag) for tag in (*(before.concepts if before else ()), *_in_committed_graph(project, note))}
            yield from (find.unknown_concept(note, tag, DEFECT) for tag in unknown if name_key(tag) not in had)


def _in_committed_graph(project: Project, note: Entry) -> tuple[str, ...]:
    """A first edit moves a node's concepts into its file, which doesn't make them new."""
    try:
        graph = graphfile.load_graph(staged.committed_file(project.root, layout.GRAPH_PATH))
    except graphfile.CorruptGraphError:
        return ()
    return names_of(graph["nodes"].get(graphfile.BUCKETS[note.kind], {}).get(note.id, {}).get("concepts"))
