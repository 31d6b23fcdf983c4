"""Store what the readers found: add what is new, update what changed at the source, and say what was left out."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from navkg.anchors.doubt import source_doubt
from navkg.anchors.tree import WorkingTree
from navkg.base import checks
from navkg.base.dates import today
from navkg.base.errors import GitError, InvalidInputError, SecretError
from navkg.base.record import Record
from navkg.base.secrets import find_secrets
from navkg.base.text import canonical
from navkg.git import worktree
from navkg.importers import provenance
from navkg.importers.adr import in_any_category, names_of_record
from navkg.importers.candidate import Candidate, ImportItem, Skipped
from navkg.importers.enrich import Enricher
from navkg.importers.matching import Repeats, match, with_unique_keys
from navkg.importers.provenance import digests_of, origin_values, update
from navkg.index.scope import Scope
from navkg.model import SOURCE_LINES, UNWATCHED, Entry, Link, Note, name_key
from navkg.notes.markdown.passages import digest
from navkg.notes.values import unique_names
from navkg.project import with_progress
from navkg.write.capture import checked, create_memory
from navkg.write.concepts import meaning
from navkg.write.writer import Writer

_PATHS_A_COMMAND = 100
_MAX_HEADINGS_LISTED = 60


class Options(Record):
    """`type` overrides the one that the readers chose. With no `sections`, everything is imported."""

    type: str | None = None
    agent: str | None = None
    sections: tuple[str, ...] = ()

    def covers(self, candidate: Candidate) -> bool:
        wanted = set(map(_heading_key, self.sections))
        return not wanted or not wanted.isdisjoint(map(_heading_key, candidate.headings))


def check_sections(readings: list[ImportItem], sections: Sequence[str]) -> None:
    """A misspelt heading would otherwise import less without a word."""
    headings = list(dict.fromkeys(name for one in readings if isinstance(one, Candidate) for name in one.headings))
    known = set(map(_heading_key, headings))
    if missing := [section for section in sections if _heading_key(section) not in known]:
        more = f"; and {len(headings) - _MAX_HEADINGS_LISTED:,} more" if headings[_MAX_HEADINGS_LISTED:] else ""
        shown = "; ".join(headings[:_MAX_HEADINGS_LISTED])
        listed = f"the headings are: {shown}{more}" if headings else "there is none to pick"
        raise InvalidInputError(f"no section has the heading {missing[0]!r}; {listed}")


def _heading_key(heading: str) -> str:
    """Case, markup, emoji and a leading number don't count."""
    words = " ".join(re.findall(r"[^\W_][\w+#]*", canonical(heading).casefold()))
    return re.sub(r"^(?:\d+ )+", "", words)


class Imported(Record):
    """`kept` changed at the source but were edited here too; `gone` are no longer in their source, and stay."""

    added: tuple[Note, ...]
    updated: tuple[Note, ...]
    existing: tuple[Note, ...]
    kept: tuple[Note, ...]
    gone: tuple[Note, ...]
    skipped: tuple[Skipped, ...]
    unknown_concepts: tuple[str, ...]
    dry_run: bool


def store(writer: Writer, readings: list[ImportItem], options: Options) -> Imported:
    """Bad entries are skipped and the rest saved."""
    return _Import(writer, options).run(readings)


class _Import:
    def __init__(self, writer: Writer, options: Options) -> None:
        self.writer, self.options = writer, options
        self.vocabulary = writer.cache.vocabulary()
        every = writer.cache.notes(Scope(kinds=("memory",)))
        self.taken = {note.id for note in every}
        # An import for one agent leaves the others' memories alone.
        ours = ("", name_key(options.agent or ""))
        self.memories = [note for note in every if not options.agent or name_key(note.agent or "") in ours]
        self.repeats = Repeats(writer.cache, self.memories)
        self.enricher = Enricher(writer.cache)
        self.skipped: list[Skipped] = []
        self.paths: dict[str, dict[str, None]] = {"added": {}, "updated": {}, "kept": {}}
        self.existing: dict[str, Entry] = {}

    def run(self, readings: list[ImportItem]) -> Imported:
        # All of a file is matched, whatever part was chosen: the rest has not left it.
        candidates = with_unique_keys([found for one in self._watched(readings) if (found := self._checked(one))])
        matched, gone = match(candidates, self.memories)
        owned = {at: notes for at, notes in matched.items() if self.options.covers(candidates[at])}
        for at, notes in owned.items():
            for note in notes:
                self.repeats.add(note, digests_of(candidates[at]))
        placed = {at: notes[0] for at, notes in matched.items()}
        new = [at for at, candidate in enumerate(candidates) if at not in matched and self.options.covers(candidate)]
        for at in with_progress(self.writer.project, "Importing", new):
            candidate = candidates[at]
            if candidate.left_out:
                self.skipped.append(Skipped(where=candidate.where, reason=candidate.left_out))
            elif twin := self.repeats.of(candidate.draft):
                placed[at] = self.existing[twin.id] = twin
                if candidate.key is not None and (twin in gone or self._has_lost_its_source(twin)):
                    owned[at] = [twin]
            elif created := self._create(candidate):
                placed[at], owned[at] = created, [created]
        # Links come last, when all that they may point at has an id.
        ids = self._ids_by_name([(candidates[at], note) for at, note in sorted(placed.items())])
        for at, notes in sorted(owned.items()):
            for note in notes:
                self._update(note, _with_ids(candidates[at], note, ids))
        moved = {note.id for notes in owned.values() for note in notes}
        gone = [note for note in gone if note.id not in moved and not _was_confirmed_alone(note)]
        self._doubt(gone, {candidates[at].source for at in matched if candidates[at].rests_on})
        return self._result(gone)

    def _doubt(self, gone: list[Entry], in_use: set[str]) -> None:
        """Those that record no passages. A file that lost all its rules was only emptied, as its users were told to."""
        for note in gone:
            if note.path and SOURCE_LINES not in note.fields and note.fields.get("source") in in_use:
                rule = note.summary.removeprefix(f"{note.fields.get('section')}: ")
                self.writer.set_values(note.path, {SOURCE_LINES: digest(rule)})

    def _watched(self, readings: list[ImportItem]) -> list[ImportItem]:
        """A file that git ignores is missing from a teammate's checkout, where that must doubt nothing."""
        sources = sorted({one.source for one in readings if isinstance(one, Candidate) and one.rests_on})
        ignored: set[str] = set()
        with suppress(GitError):
            for start in range(0, len(sources), _PATHS_A_COMMAND):
                ignored |= worktree.ignored_files(self.writer.project.root, sources[start : start + _PATHS_A_COMMAND])
        return [
            one.replace(rests_on=()) if isinstance(one, Candidate) and one.source in ignored else one
            for one in readings
        ]

    def _checked(self, reading: ImportItem) -> Candidate | None:
        if isinstance(reading, Skipped):
            self.skipped.append(reading)
            return None
        draft = reading.draft
        # Before any other check, whose message might quote the text.
        if secrets := find_secrets("\n".join((reading.key or "", draft.summary, draft.body, draft.type))):
            if self.options.covers(reading):
                self.skipped.append(Skipped(where=reading.where, reason=f"it holds what looks like {secrets[0][0]}"))
            return None
        try:
            draft = checked(draft.replace(type=self.options.type or draft.type, agent=self.options.agent))
        except InvalidInputError as error:
            if self.options.covers(reading):
                self._skip(reading, error)
            return None
        tags = []
        for tag in draft.concepts:
            with suppress(InvalidInputError):  # a tag that can't be a concept costs only itself
                tags.append(meaning(self.vocabulary, tag) or checks.checked_name("the concept", tag))
        return reading.replace(draft=draft.replace(concepts=unique_names(tags)))

    def _skip(self, candidate: Candidate, error: InvalidInputError) -> None:
        is_secret = isinstance(error, SecretError)
        reason = "it holds what looks like a secret" if is_secret else str(error)
        invalid = not (is_secret or candidate.left_out)
        self.skipped.append(Skipped(where=candidate.where, reason=candidate.left_out or reason, invalid=invalid))

    def _create(self, candidate: Candidate) -> Entry | None:
        unlinked = candidate.replace(draft=candidate.draft.replace(links=()))
        draft = self.enricher.enriched(unlinked)
        origin = origin_values(unlinked)
        suffix, fields = "", {**draft.fields, **origin}
        if candidate.key is not None:  # no chance and no clock, so that two branches write the same bytes
            suffix = next(suffix for suffix in provenance.suffixes(candidate) if f"mem-{suffix}" not in self.taken)
            fields.setdefault("created", None)
        elif fields.get("created"):
            fields["last_validated"] = today()
        else:
            fields["created"] = today()
        try:
            memory_id, path = create_memory(self.writer, draft.replace(fields=fields), suffix)
        except InvalidInputError as error:
            self._skip(candidate, error)
            return None
        note = Entry(id=memory_id, path=path, type=draft.type, summary=draft.summary, agent=draft.agent, fields=origin)
        self.taken.add(memory_id)
        self.repeats.add(note, digests_of(unlinked))
        self.paths["added"][path] = None
        return note

    def _has_lost_its_source(self, note: Entry) -> bool:
        """Then its entry has moved, and the memory follows it."""
        source = str(note.fields.get("source"))
        was_in_project = provenance.recorded(note) and "." in source and not source.startswith(".../")
        is_missing = was_in_project and not os.path.lexists(os.path.join(self.writer.project.root, source))
        is_new = note.path in self.paths["added"]
        return bool(is_missing or (not is_new and source_doubt(WorkingTree(self.writer.project), note)))

    def _ids_by_name(self, placed: list[tuple[Candidate, Entry]]) -> dict[str, str]:
        """What this import names outranks what earlier ones did, and an exact name a respelled one."""
        ids: dict[str, str] = {}
        for note in filter(provenance.recorded, self.memories):
            records = names_of_record(str(note.fields.get("source"))) if note.type == "decision" else ()
            ids |= dict.fromkeys((*records, name_key(str(note.fields.get("name", "")))), note.id)
        named = [(name, note.id) for candidate, note in reversed(placed) for name in candidate.names]
        return ids | {name_key(name): note_id for name, note_id in named} | dict(named)

    def _update(self, note: Entry, candidate: Candidate) -> None:
        is_new = note.path in self.paths["added"]
        origin = origin_values(candidate)
        if SOURCE_LINES not in note.fields:  # that key alone is no reason to rewrite what an earlier version stored
            del origin[SOURCE_LINES]
        is_current = all(note.fields.get(key) == value for key, value in origin.items())
        changed = kept = False
        is_as_asked = self.options.type in (None, note.type) and (note.agent or not self.options.agent)
        if note.path and not (is_current and is_as_asked):
            try:
                changed, kept = update(self.writer, note.path, candidate, self.options.type)
            except InvalidInputError as error:
                self._skip(candidate, error)
                return
        if note.path and not is_new and (changed or kept):
            self.paths["kept" if kept else "updated"][note.path] = None
        else:
            self.existing[note.id] = note

    def _result(self, gone: list[Entry]) -> Imported:
        notes = {outcome: _dated(map(self.writer.note_at, paths)) for outcome, paths in self.paths.items()}
        touched = {path for paths in self.paths.values() for path in paths}
        tags = (tag for note in (*notes["added"], *notes["updated"]) for tag in note.concepts)
        return Imported(
            added=notes["added"],
            updated=notes["updated"],
            kept=notes["kept"],
            existing=_dated(note for note in self.existing.values() if note.path not in touched),
            gone=_dated(gone),
            skipped=tuple(self.skipped),
            unknown_concepts=unique_names(
                tag for tag in tags if self.vocabulary.concepts and not meaning(self.vocabulary, tag)
            ),
            dry_run=self.writer.dry_run,
        )


def _was_confirmed_alone(note: Entry) -> bool:
    """`confirm` unties a memory from the source that has dropped it."""
    return note.fields.get(SOURCE_LINES) == UNWATCHED and note.last_validated is not None


def _dated(notes: Iterable[Entry]) -> tuple[Note, ...]:
    """Programs expect dates in an import's result. Where the file has none, they are this import's."""
    return tuple(
        note.replace(created=note.created or today(), last_validated=note.last_validated or today()) for note in notes
    )


def _with_ids(candidate: Candidate, note: Entry, ids: dict[str, str]) -> Candidate:
    """A link to something that was never imported is dropped; the text still names it."""
    links: list[Link] = []
    for link in candidate.draft.links:
        target = ids.get(link.to) or ids.get(name_key(link.to)) or ids.get(in_any_category(link.to))
        if target and target != note.id:
            links.append(link.replace(to=target))
    return candidate.replace(draft=candidate.draft.replace(links=tuple(dict.fromkeys(links))))
