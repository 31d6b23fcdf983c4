"""The notes that bear on a job: by its files, its task, its words and the entities in it. Nothing else gets in."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

from navkg.anchors.lookup import stored_targets
from navkg.base.record import Record
from navkg.index.cache import Cache
from navkg.index.scope import Scope
from navkg.model import GUIDE_KINDS, OFFERED_KINDS, Entry, Hit, Note, hit, name_key
from navkg.recall import constraints, subjects
from navkg.recall import files as recall_files
from navkg.recall.files import NAMED_SCORE
from navkg.search import floor
from navkg.search.rank import relevant
from navkg.sources import projects

_TYPES_BY_SECTION = {
    "outcomes": ("outcome",),
    "patterns": ("pattern",),
    "architecture": ("decision",),
    "pitfalls": ("pitfall",),
    "facts": ("fact", "learning"),
}
# A shared tag is weak evidence: it adds a few notes to a section, and no more.
_MAX_BY_TAG_ALONE = 3
_IMPACT_DEPTH = 3


class Topic(Record):
    """`texts` are searched one by one. `concepts` were stated or named."""

    texts: tuple[str, ...]
    concepts: tuple[str, ...]
    task: Entry | None


def section_of(note: Note) -> str:
    if note.kind == "concept":
        return "entities"
    if note.type == "constraint":
        return "constraints"
    if note.kind == "memory":
        return next(name for name, types in _TYPES_BY_SECTION.items() if note.type in types)
    return "patterns" if note.kind == "sop" or note.type == "pattern" else "architecture"


def on_files(cache: Cache, scope: Scope, files: Sequence[str]) -> list[Hit]:
    """What is anchored to the files, then to the code that depends on them. Entities can have anchors too."""
    if not files:
        return []
    wanted = scope.replace(kinds=("memory", "concept", *GUIDE_KINDS))
    targets = stored_targets(cache.project, files)
    direct = with_reason(
        "it is about the files", projects.ranked(cache, lambda one: recall_files.on_files(one, wanted, targets))
    )
    # The code graph costs a parse of the project, which is wasted unless some other note is anchored.
    if cache.count_anchored(scope) <= sum(
        note.kind == "memory" and bool(note.anchors) and note.score != NAMED_SCORE for note in direct
    ):
        return direct
    from navkg.codegraph.impact import impact_of
    from navkg.codegraph.store import open_code_graph

    with open_code_graph(cache) as graph:
        impact = impact_of(cache, graph, scope, files, _IMPACT_DEPTH, missing_ok=True)
    return direct + [note.replace(why=(f"on {note.why[0]}, which the files affect",)) for note in impact.notes]


def on_topic(cache: Cache, scope: Scope, topic: Topic, limit: int, *, semantic: bool, explain: bool) -> list[Hit]:
    """The strongest evidence first: a link to the task, a match by text, a fact of an entity, a shared concept."""
    anything = scope.replace(kinds=OFFERED_KINDS)
    task = topic.task
    found = projects.gather(cache, lambda one: _of_task(one, anything, task), projects.NO_SOURCES) if task else []
    for text in topic.texts:
        match = partial(_by_text, scope=scope, text=text, limit=limit, semantic=semantic, explain=explain)
        found += projects.ranked(cache, match)
    if topic.concepts:
        keys = subjects.keys_of(cache.vocabulary(), topic.concepts)
        found += projects.gather(cache, lambda one: _by_subject(one, anything, keys, limit))
    return found


def _of_task(cache: Cache, scope: Scope, task: Entry) -> list[Hit]:
    named = [*(link.to for link in task.links), *(mention.strip("[]").lstrip("/") for mention in task.mentions)]
    ends = ((edge.get("from"), edge.get("to")) for edge in cache.graph_only_edges())
    named += [str(end) for pair in ends if task.id in pair for end in pair]
    cited = cache.with_id_or_path(scope, named) if named else []
    learned = [note for note in cache.naming_task(scope, task.id) if note.type != "outcome"]
    return with_reason("the task is linked to it", cited) + with_reason("it links to the task", learned)


def _by_text(cache: Cache, scope: Scope, text: str, limit: int, semantic: bool, explain: bool) -> list[Hit]:
    search = partial(relevant, cache, text, limit=limit, semantic=semantic, explain=explain, keep=floor.for_job)
    found = search(scope)
    if len(found) == limit:  # one type may have crowded out the others, which have shares of their own
        counts = Counter(map(section_of, found))
        for name, types in _TYPES_BY_SECTION.items():
            if counts[name] < limit // 3:
                found += search(scope.replace(types=types), limit=limit // 3)
    documents = scope.replace(kinds=GUIDE_KINDS)
    if cache.has_any(documents):
        found += search(documents, limit=limit // 3)
    return [match.replace(why=("it matches the text", *match.why)) for match in found]


def _by_subject(cache: Cache, scope: Scope, keys: set[str], limit: int) -> list[Hit]:
    keys = keys | subjects.keys_of(cache.vocabulary(), keys)
    # A common tag may be on thousands of notes, so only the most trusted of each type are read.
    notes = cache.best_tagged(scope, keys, _MAX_BY_TAG_ALONE)
    notes = [note for note in constraints.strongest_first(notes) if note.type != "constraint"]
    own = [note for note in notes if name_key(note.entity or "") in keys]
    own = sorted(own, key=cache.vocabulary().priority, reverse=True)[:limit]
    tagged = [note for note in notes if name_key(note.entity or "") not in keys and not note.concepts_inferred]
    few = [note for note in tagged if note.type != "fact"]
    few += [note for note in tagged if note.type == "fact"][:_MAX_BY_TAG_ALONE]
    return with_reason("it is about an entity in scope", own) + with_reason("it has a concept of the job", few)


def with_reason(reason: str, notes: Iterable[Note]) -> list[Hit]:
    """The notes as hits, each saying why it is one."""
    return [hit(note, getattr(note, "score", 0.0), why=(reason,)) for note in notes]
