"""Whether the file that a memory was imported from still says what it said."""

from navkg.anchors.memo import Memo, version_of
from navkg.base import limits
from navkg.base.errors import InvalidInputError
from navkg.base.hints import TYPE_CHECKING
from navkg.model import SOURCE_LINES, Note, watched_source
from navkg.project import Project

if TYPE_CHECKING:
    from navkg.anchors.tree import Tree

# Teams move their rules from one of these to another.
_SIBLINGS = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
_REWORDED_FROM = 65


def is_known_to_hold(project: Project, note: Note) -> bool:
    """Whether an earlier check found it in the file as that is now. It spares a warm hook the modules that judge."""
    source = str(note.fields.get("source"))
    try:
        data = project.read(source) if type(project) is Project else None
    except (InvalidInputError, OSError):
        return False
    if data is None:
        return False
    if SOURCE_LINES not in note.fields:
        return Memo(project).get(_reworded_subject(source, note), version_of(data)) is False
    passages = Memo(project).get(f"passages {source}", version_of(data)) or ""
    return all(digest in passages for digest in str(note.fields[SOURCE_LINES]).split("-"))


def left_source(tree: "Tree", note: Note) -> str | None:
    """Why the memory no longer has the backing of its source, if it hasn't."""
    if (source := watched_source(note)) is None:
        return None
    changed = f"{source} no longer says this"
    if SOURCE_LINES not in note.fields:
        return changed if _was_reworded(tree, source, note) else None
    wanted, name = str(note.fields[SOURCE_LINES]).split("-"), source.rpartition("/")[2]
    siblings = (source.removesuffix(name) + other for other in _SIBLINGS if name in _SIBLINGS)
    if _holds(tree, source, wanted) or any(_holds(tree, path, wanted) for path in siblings):
        return None
    if tree.read(source) is not None:
        return changed
    return None if tree.is_out_of_reach(source) or tree.is_ignored(source) else f"its source {source} is gone"


def _holds(tree: "Tree", path: str, wanted: list[str]) -> bool:
    data = tree.read(path)
    if data is None or len(data) > limits.NOTE_BYTES:
        return data is not None  # too long to read again in a hook
    subject, version = f"passages {path}", version_of(data)
    passages = tree.memo.get(subject, version)
    if passages is None:
        from navkg.base.stray_bytes import as_formerly_read
        from navkg.notes.markdown.passages import all_digests, source_text

        readings = map(source_text, filter(None, (data, as_formerly_read(data))))
        passages = " ".join(set().union(*map(all_digests, readings)))  # one string loads faster than many
        tree.memo.put(subject, version, passages)
    return all(digest in passages for digest in wanted)


def _was_reworded(tree: "Tree", source: str, note: Note) -> bool:
    """For a memory that records no passages. Its users were told to take imported rules out, so that is no doubt."""
    data = tree.read(source)
    if data is None or len(data) > limits.NOTE_BYTES or note.links:  # an observation, which lost its tags, has links
        return False
    subject, version = _reworded_subject(source, note), version_of(data)
    verdict: bool | None = tree.memo.get(subject, version)
    if verdict is None:
        rule = note.summary.removeprefix(f"{note.fields.get('section')}: ")
        verdict = _has_only_a_likeness(data, rule, str(note.fields["source_digest"])[:12])
        tree.memo.put(subject, version, verdict)
    return verdict


def _reworded_subject(source: str, note: Note) -> str:
    return f"reworded {source} {note.fields['source_digest']} {note.summary}"


def _has_only_a_likeness(data: bytes, rule: str, key: str) -> bool:
    from hashlib import sha256

    # Only then is the summary the source's own wording, uncut and unedited.
    if not sha256(rule.encode()).hexdigest().startswith(key):
        return False
    from rapidfuzz import fuzz, utils

    from navkg.notes.markdown.passages import source_text, wordings

    wanted = utils.default_process(rule)
    texts = list(map(utils.default_process, wordings(source_text(data))))
    # A rule may span several blocks.
    words, whole = wanted.split(), " ".join(" ".join(texts).split())
    if f" {' '.join(words)} " in f" {whole} ":
        return False
    return any(fuzz.ratio(wanted, text) >= _REWORDED_FROM for text in texts)
