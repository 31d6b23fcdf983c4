"""What `health` and the pre-commit check can find, each with its file and the command that mends it."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache as memoized
from operator import attrgetter

from navkg.anchors.evidence.private import private_evidence
from navkg.anchors.freshness import with_freshness
from navkg.anchors.tree import WorkingTree
from navkg.base.errors import InvalidInputError
from navkg.base.escaping import edit_command, quoted
from navkg.base.record import Record
from navkg.base.secrets import holds_secret, secrets_in_bytes, withheld
from navkg.base.text import with_lf
from navkg.config import CONFIG_PATH
from navkg.context.overflow import overflows
from navkg.git.publishing import kept_private
from navkg.graph import defects
from navkg.graph.current import Drift
from navkg.index.browse import is_stale
from navkg.index.cache import Cache
from navkg.index.links import Targets
from navkg.model import Entry, Note, anchor_text, excluded_text, watched_source
from navkg.notes import graphfile, layout
from navkg.notes.graphfile import Graph
from navkg.notes.layout import GRAPH_PATH
from navkg.notes.parse import STRAY_BYTES, conflict_line
from navkg.notes.scan import matching, passed_over
from navkg.notes.specgraph import MAX_BYTES
from navkg.notes.vocabulary import Vocabulary
from navkg.project import Project
from navkg.setup.find import found_beside_included
from navkg.upkeep.duplicates import alike
from navkg.write.concepts import meaning
from navkg.write.confidence import LOW_CONFIDENCE

DEFECT, WARNING, ADVISORY, NOTICE = SEVERITIES = ("defect", "warning", "advisory", "notice")
_BUILD = "navkg build"
_CONVERT = "navkg repair, with --encoding unless the bytes are Windows-1252"


class Finding(Record):
    """A `defect` fails the check. A `warning` or an `advisory` wants a person's eye; a `notice` clears by itself."""

    severity: str
    code: str
    message: str
    path: str
    line: int | None = None
    id: str | None = None
    fix: str


def about(note: Note, severity: str, code: str, message: str, fix: str = "", line: int | None = None) -> Finding:
    """With no `fix`, it is to edit the file."""
    path = note.path or GRAPH_PATH
    fix = fix or edit_command(path)
    return Finding(
        severity=severity, code=code, message=withheld(message), path=path, line=line, id=note.id, fix=withheld(fix)
    )


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """The gravest first, and those of one code together."""
    by_code = sorted(findings, key=attrgetter("code"))
    return tuple(sorted(by_code, key=lambda finding: SEVERITIES.index(finding.severity)))


def about_graph(severity: str, code: str, message: str, fix: str) -> Finding:
    return Finding(severity=severity, code=code, message=message, path=GRAPH_PATH, fix=fix)


def in_files(notes: list[Entry]) -> Iterator[Finding]:
    holders = {note.id: note for note in notes if note.kind != "concept"}
    for note in notes:
        for problem in note.problems:
            severity = DEFECT if problem.fatal else ADVISORY if problem.code == "unquoted" else WARNING
            fix = _CONVERT if problem.code == STRAY_BYTES else ""
            yield about(note, severity, problem.code, problem.message, fix, problem.line)
        if note.id != note.claimed_id:
            holder = holders.get(note.claimed_id, note).path or GRAPH_PATH
            message = f"{holder} has the id {note.claimed_id} too; this one answers to {note.id}"
            # Task numbers do get reused, in an archive above all, and each file stays findable.
            yield about(note, DEFECT if note.kind == "memory" else WARNING, "duplicate-id", message)


def in_scan(project: Project) -> Iterator[Finding]:
    for path, reason in sorted(passed_over(project).items()):
        yield about(Entry(id=path, path=path), WARNING, "passed-over", f"this is not read: {reason}").replace(id=None)


def in_include(project: Project, notes: list[Entry]) -> Iterator[Finding]:
    """What `include` names and doesn't find, and what has appeared beside the documents that it does find."""
    patterns = [pattern for pattern in project.config.include if not pattern.startswith("!")]
    paths, included = sorted({note.path for note in notes if note.path}), set()
    for pattern in patterns:
        included.update(found := matching(pattern, paths))
        if not found:
            message = f"`include` has {pattern}, which matches no document"
            fix = f"{edit_command(CONFIG_PATH)}, or navkg init --include-found"
            yield Finding(severity=WARNING, code="empty-include", message=message, path=CONFIG_PATH, fix=fix)
    for first, *others in found_beside_included(project, included).values() if included else ():
        message = "this lies beside included documents, and is not indexed" + f"; nor are {len(others):,} more" * bool(
            others
        )
        fix = f"navkg init --include-found, or add !{first} to `include`"
        yield Finding(severity=ADVISORY, code="not-included", message=message, path=first, fix=fix)


def in_resolutions(project: Project, notes: list[Entry]) -> Iterator[Finding]:
    """Two branches that resolve one memory differently conflict in the file beside it."""
    for note in notes:
        if note.path and layout.in_resolved(note.path):
            path = layout.resolution_path(note.path)
            with suppress(InvalidInputError):  # too large, or a link out of the project: it is not read at all
                if line := conflict_line(with_lf(project.text(path))):
                    message = "the file holds merge conflict markers"
                    yield about(note.replace(path=path), DEFECT, "conflict-markers", message, line=line)


def secrets_in(project: Project, notes: list[Entry], graph: Graph) -> Iterator[Finding]:
    """The first in each file, whether or not its reader keeps that part, and those that only graph.json holds."""
    seen = set()
    for note in notes:
        found = []
        beside = [layout.resolution_path(note.path)] if note.path and layout.in_resolved(note.path) else []
        for path in filter(None, (note.path, *beside)):
            if path not in seen:
                seen.add(path)
                with suppress(InvalidInputError, OSError):  # `in_files` names what can't be read
                    first = secrets_in_bytes(project.read(path, MAX_BYTES) or b"")[:1]
                    found += [secret(path, name, line).replace(id=note.id) for name, line, _ in first]
        if not found and note.node and holds_secret([note.node, _node_of(note, graph)]):
            found.append(secret(GRAPH_PATH, f"a secret in {withheld(note.id)}", None).replace(id=note.id))
        # An included document isn't navkg's to fail, and a guide may well show a sample.
        is_included = note.kind != "spec" and note.path and not note.path.startswith(f"{layout.AGENT}/")
        yield from (one.replace(severity=WARNING) if is_included else one for one in found)


def _node_of(note: Entry, graph: Graph) -> object:
    return graphfile.own_node(graph, graphfile.BUCKETS[note.kind], note.node or "")


def secret(path: str, name: str, line: int | None) -> Finding:
    message = f"this looks like {name}: remove it, and rotate it"
    return Finding(severity=DEFECT, code="secret", message=message, path=path, line=line, fix=edit_command(path))


def in_graph(graph: Graph, known: set[str]) -> Iterator[Finding]:
    for code, edges, wording in (
        ("duplicate-edge", defects.duplicate_edges(graph["edges"]), "is repeated"),
        ("dangling-edge", defects.dangling_edges(graph["edges"], known), "has an end that doesn't exist"),
    ):
        for source, target, link_type in map(graphfile.edge_key, edges):
            yield about_graph(DEFECT, code, f"the edge {source} -> {target} ({link_type}) {wording}", "navkg repair")
    for node_id, value in defects.out_of_range(graph).items():
        yield about_graph(DEFECT, "confidence-out-of-range", f"{node_id} has confidence {value}", "navkg repair")
    for node_id in defects.dead_index_entries(graph, known):
        message = f"the concept index lists {node_id}, which doesn't exist"
        yield about_graph(ADVISORY, "dead-index-entry", message, "navkg repair")
    if graphfile.FORMAT_KEY in graph and re.search(r":\d\d\.\d{6}", str(graph.get("last_updated"))):
        message = "Navigator has written to the graph since navkg took it over; only one of them may"
        yield about_graph(WARNING, "two-writers", message, "turn off Navigator's knowledge graph, then navkg build")


def in_drift(drift: Drift, old: Graph, notes: list[Entry], *, tracked: bool) -> Iterator[Finding]:
    lag = DEFECT if tracked else NOTICE
    by_path, by_id = {note.path: note for note in notes}, {note.id: note for note in notes}
    fileless = {*drift.gone, *drift.gone_memories, *drift.broken_links}
    nodes = ((node_id, node) for _, node_id, node in graphfile.all_nodes(old) if node_id in fileless)
    references = {node_id: graphfile.referenced_path(node) for node_id, node in nodes}
    behind = []
    for severity, code, paths in (
        (lag, "unindexed-memory", drift.unindexed_memories),
        (ADVISORY if tracked else NOTICE, "unindexed-resolved", drift.unindexed_resolved),
        (lag, "out-of-step", drift.unindexed_documents),
    ):
        behind += [
            about(by_path[path], severity, code, "graph.json has no node for this file", _BUILD) for path in paths
        ]
    for node_id in drift.outdated:
        note = by_id.get(node_id) or Note(id=node_id)
        behind.append(about(note, lag, "out-of-step", "graph.json has an older reading of this file", _BUILD))
    for code, ids in (("out-of-step", drift.gone), ("broken-link", drift.gone_memories)):
        for node_id in ids:
            message = f"graph.json still has {node_id}, whose file is gone"
            behind.append(about(Note(id=node_id, path=references[node_id]), lag, code, message, _BUILD))
    yield from behind
    if drift.edges_differ and not behind:
        yield about_graph(lag, "out-of-step", "its edges differ from the links in the notes", _BUILD)
    for node_id in drift.broken_links:
        note = Note(id=node_id, path=references.get(node_id))
        message = f"this file is missing, so only graph.json has {node_id}"
        yield about(note, DEFECT, "broken-link", message, "navkg reconcile --write-files --execute")


def in_meaning(cache: Cache, notes: list[Entry]) -> Iterator[Finding]:
    memories = [note for note in notes if note.kind == "memory" and not note.resolved]
    days, vocabulary = cache.project.config.staleness_threshold_days, cache.vocabulary()
    is_known = memoized(lambda tag: meaning(vocabulary, tag))
    for note in memories:
        if note.type != "constraint" and (note.confidence or 0) < LOW_CONFIDENCE:
            message = f"{note.id} has confidence {note.confidence:g}"
            fix = f"navkg confirm {quoted(note.id)}, or navkg prune --execute"
            yield about(note, WARNING, "low-confidence", message, fix)
        if is_stale(note, days):
            age = f"was last validated on {note.last_validated}" if note.last_validated else "was never validated"
            fix = f"navkg confirm {quoted(note.id)}, or navkg resolve {quoted(note.id)}"
            yield about(note, ADVISORY, "stale", f"{note.id} {age}", fix)
        for tag in note.concepts if vocabulary.concepts else ():
            if not is_known(tag):
                yield unknown_concept(note, tag, ADVISORY)
    yield from _respelled_concepts(vocabulary)
    for first, second, conflicting, ordered in alike(cache.project, memories):
        code, verb = ("conflict", "may contradict") if conflicting else ("duplicate", "may repeat")
        message = f"{second.id} {verb} {first.id}"
        fix = f"navkg resolve {quoted(first.id)} --superseded-by {quoted(second.id)}" if ordered else "navkg review"
        yield about(second, ADVISORY, code, message, fix)
    yield from _dead_links(notes)


def _dead_links(notes: list[Entry]) -> Iterator[Finding]:
    linking = [note for note in notes if note.links]
    targets = Targets(notes if linking else ())
    for note in linking:
        for link in note.links:
            if not targets.loose(link.to, note.path):
                message = f"it links to {link.to}, which doesn't exist"
                yield about(note, WARNING, "dead-link", message, f"navkg unlink {quoted(note.id)} {quoted(link.to)}")


def in_code(cache: Cache, memories: list[Entry]) -> Iterator[Finding]:
    """Doubt alone is no defect."""
    tree = WorkingTree(cache.project)
    applies = memoized(lambda anchor: any(map(anchor.covers, tree.paths())) or tree.is_out_of_reach(anchor.path))
    for note in with_freshness(cache, [note for note in memories if not note.resolved]):
        is_emptied = note.freshness == "fresh" and all(one.excluded and not applies(one) for one in note.anchors)
        is_unmatched = note.freshness == "gone" and not any(one.fingerprint or applies(one) for one in note.anchors)
        if note.anchors and (is_emptied or (is_unmatched and (watched_source(note) or not note.doubted))):
            scope = ", ".join(anchor_text(anchor) + excluded_text(anchor) for anchor in note.anchors)
            fix = f"navkg anchor add {quoted(note.id)} PATH, or navkg resolve {quoted(note.id)}"
            if source := watched_source(note):
                fix = f"{edit_command(source)}, then navkg import {quoted(source)}"
            yield about(note, WARNING, "never-applies", f"{note.id} applies to no file: none matches {scope}", fix)
        elif marked := [one.path for one in note.anchors if one.path[:1] == "!" and not applies(one)]:
            message = f"the anchor {marked[0]} is read as a name, and excludes nothing"
            both = f"{quoted(note.id)} {quoted(marked[0])}"
            yield about(
                note, WARNING, "never-applies", message, f"navkg anchor remove {both} && navkg anchor add {both}"
            )
        elif note.doubted:
            fix = f"navkg confirm {quoted(note.id)}" if note.freshness != "gone" else f"navkg verify {quoted(note.id)}"
            if (source := watched_source(note)) and f"{source} no longer" in str(note.reason):
                fix = f"navkg import {quoted(source)}, {fix}"
            message = f"{note.id} is doubted: {withheld(note.reason)}"
            yield about(note, ADVISORY, "doubted", message, f"{fix}, or navkg resolve {quoted(note.id)}")


def in_evidence(project: Project, notes: list[Entry]) -> Iterator[Finding]:
    private = private_evidence(project.root, notes)
    quoting = [
        (note, one) for note in notes for one in note.anchors if one.path in private if one.evidence or one.removed
    ]
    unpublished = kept_private(project.root, {note.path for note, _ in quoting})
    for note, anchor in quoting:
        if note.path not in unpublished:
            message = f"its evidence quotes {anchor.path}, and {private[anchor.path]}; rotate any secret in those lines"
            fix = f"navkg anchor remove {quoted(note.id)} {quoted(anchor_text(anchor))}"
            if note.kind == "memory" and not note.resolved and os.path.isfile(os.path.join(project.root, anchor.path)):
                fix = f"navkg confirm {quoted(note.id)}"
            yield about(note, WARNING, "private-evidence", message, fix)


def in_constraints(cache: Cache) -> Iterator[Finding]:
    for over in overflows(cache):
        message = f"{over.missing} of the {over.total} constraints that apply {over.occasion} don't fit a hook's reply"
        fix = "navkg list --type constraint, then resolve or narrow some"
        yield about(over.first, WARNING, "constraint-overflow", message, fix)


def _respelled_concepts(vocabulary: Vocabulary) -> Iterator[Finding]:
    """Only a merge of two branches, or a hand, registers one name twice."""
    for name, concept in vocabulary.concepts.items():
        if (same := vocabulary.registered(name) or name) != name:
            fix = f"navkg concept merge {quoted(concept.id)} {quoted(same)} --execute"
            yield about(concept, ADVISORY, "duplicate", f"the concept {name} is also registered as {same}", fix)


def unknown_concept(note: Note, tag: str, severity: str) -> Finding:
    message = f"the concept {tag!r} is not in the vocabulary"
    return about(note, severity, "unknown-concept", message, f"navkg concept add {quoted(tag)}")
