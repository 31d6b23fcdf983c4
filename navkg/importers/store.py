"""Store what the readers found: add what is new, update what changed at the source, and say what was left out."""

import os
from contextlib import suppress

from navkg import checks
from navkg.errors import InvalidInputError, SecretError
from navkg.importers import provenance
from navkg.importers.adr import names_of_record
from navkg.importers.candidate import Candidate, ImportItem, Skipped
from navkg.importers.enrich import Enricher
from navkg.importers.matching import Repeats, match, with_unique_keys
from navkg.importers.provenance import digests_of, origin_values, update
from navkg.index.scope import Scope
from navkg.model import Entry, Link, Note, name_key
from navkg.notes.values import unique_names
from navkg.project import with_progress
from navkg.record import Record
from navkg.secrets import find_secrets
from navkg.write.capture import checked, create_memory
from navkg.write.concepts import meaning
from navkg.write.writer import Writer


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


def store(writer: Writer, readings: list[ImportItem], memory_type: str | None) -> Imported:
    """Bad entries are skipped and the rest saved. `memory_type` overrides the type that the readers chose."""
    return _Import(writer, memory_type).run(readings)


class _Import:
    def __init__(self, writer: Writer, memory_type: str | None) -> None:
        self.writer, self.memory_type = writer, memory_type
        self.vocabulary = writer.cache.vocabulary()
        self.memories = writer.cache.notes(Scope(kinds=("memory",)))
        self.repeats = Repeats(writer.cache, self.memories)
        self.enricher = Enricher(writer.cache)
        self.skipped: list[Skipped] = []
        self.paths: dict[str, dict[str, None]] = {"added": {}, "updated": {}, "kept": {}}
        self.existing: dict[str, Entry] = {}

    def run(self, readings: list[ImportItem]) -> Imported:
        candidates = with_unique_keys([found for reading in readings if (found := self._checked(reading))])
        owned, gone = match(candidates, self.memories)
        for at, note in owned.items():
            self.repeats.add(note, digests_of(candidates[at]))
        placed = dict(owned)
        new = [at for at in range(len(candidates)) if at not in owned]
        for at in with_progress(self.writer.project, "Importing", new):
            if twin := self.repeats.of(candidates[at].draft):
                placed[at] = self.existing[twin.id] = twin
                if candidates[at].key is not None and self._has_lost_its_file(twin):
                    owned[at] = twin
            elif created := self._create(candidates[at]):
                placed[at] = owned[at] = created
        # Links come last, when all that they may point at has an id.
        ids = self._ids_by_name([(candidates[at], note) for at, note in sorted(placed.items())])
        for at, note in sorted(owned.items()):
            self._update(note, _with_ids(candidates[at], note, ids))
        return self._result([note for note in gone if note.id not in self.existing])

    def _checked(self, reading: ImportItem) -> Candidate | None:
        if isinstance(reading, Skipped):
            self.skipped.append(reading)
            return None
        draft = reading.draft
        # Before any other check, whose message might quote the text.
        if secrets := find_secrets("\n".join((reading.key or "", draft.summary, draft.body, draft.type))):
            self.skipped.append(Skipped(where=reading.where, reason=f"it holds what looks like {secrets[0][0]}"))
            return None
        try:
            draft = checked(draft.replace(type=self.memory_type or draft.type))
        except InvalidInputError as error:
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
        self.skipped.append(Skipped(where=candidate.where, reason=reason, invalid=not is_secret))

    def _create(self, candidate: Candidate) -> Entry | None:
        unlinked = candidate.replace(draft=candidate.draft.replace(links=()))
        draft = self.enricher.enriched(unlinked)
        origin = origin_values(unlinked)
        try:
            memory_id, path = create_memory(self.writer, draft.replace(fields={**draft.fields, **origin}))
        except InvalidInputError as error:
            self._skip(candidate, error)
            return None
        note = Entry(id=memory_id, path=path, type=draft.type, summary=draft.summary, fields=origin)
        self.repeats.add(note, digests_of(unlinked))
        self.paths["added"][path] = None
        return note

    def _has_lost_its_file(self, note: Entry) -> bool:
        """Then its entry has moved, and the memory follows it."""
        source = str(note.fields.get("source"))
        was_in_project = provenance.recorded(note) and "." in source and not source.startswith(".../")
        return bool(was_in_project) and not os.path.lexists(os.path.join(self.writer.project.root, source))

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
        is_current = all(note.fields.get(key) == value for key, value in origin_values(candidate).items())
        changed = kept = False
        if note.path and not (is_current and self.memory_type in (None, note.type)):
            try:
                changed, kept = update(self.writer, note.path, candidate, self.memory_type)
            except InvalidInputError as error:
                self._skip(candidate, error)
                return
        if note.path and not is_new and (changed or kept):
            self.paths["kept" if kept else "updated"][note.path] = None
        else:
            self.existing[note.id] = note

    def _result(self, gone: list[Entry]) -> Imported:
        notes = {outcome: tuple(map(self.writer.note_at, paths)) for outcome, paths in self.paths.items()}
        touched = {path for paths in self.paths.values() for path in paths}
        tags = (tag for note in (*notes["added"], *notes["updated"]) for tag in note.concepts)
        return Imported(
            added=notes["added"],
            updated=notes["updated"],
            kept=notes["kept"],
            existing=tuple(note for note in self.existing.values() if note.path not in touched),
            gone=tuple(gone),
            skipped=tuple(self.skipped),
            unknown_concepts=unique_names(
                tag for tag in tags if self.vocabulary.concepts and not meaning(self.vocabulary, tag)
            ),
            dry_run=self.writer.dry_run,
        )


def _with_ids(candidate: Candidate, note: Entry, ids: dict[str, str]) -> Candidate:
    """A link to something that was never imported is dropped; the text still names it."""
    links: list[Link] = []
    for link in candidate.draft.links:
        target = ids.get(link.to) or ids.get(name_key(link.to))
        if target and target != note.id:
            links.append(link.replace(to=target))
    return candidate.replace(draft=candidate.draft.replace(links=tuple(dict.fromkeys(links))))
