"""Which memory, if any, each entry of a source became last time."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from rapidfuzz import fuzz, process, utils

from navkg.importers import provenance
from navkg.importers.candidate import Candidate
from navkg.index.cache import Cache
from navkg.model import Entry, name_key
from navkg.write.capture import Draft

_REWORDED_FROM = 75
_REWORDED_IN_ITS_SECTION_FROM = 60
_MAX_COMPARISONS = 5_000_000


def with_unique_keys(candidates: list[Candidate]) -> list[Candidate]:
    """One rule may stand under two headings, and one heading may come twice."""
    seen: Counter[tuple[str, str | None]] = Counter()
    unique = []
    for candidate in candidates:
        earlier = seen[candidate.source, candidate.key]
        seen[candidate.source, candidate.key] += 1
        is_unique = candidate.key is None or not earlier
        unique.append(candidate if is_unique else candidate.replace(key=f"{candidate.key}\n#{earlier}"))
    return unique


def match(candidates: list[Candidate], memories: list[Entry]) -> tuple[dict[int, list[Entry]], list[Entry]]:
    """The memories of each candidate that has any, by position; and the live ones that left their source.

    An entry has several if it was imported for several agents.
    """
    sources = {candidate.source for candidate in candidates if candidate.key is not None}
    left: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for note in memories:
        if str(note.fields.get("source")) in sources and (key := provenance.recorded(note).get("key")):
            left[str(note.fields["source"]), key].append(note)
    lasting = {at: candidate for at, candidate in enumerate(candidates) if candidate.key is not None}
    matched = {at: notes for at, one in lasting.items() if (notes := left.pop(_identity(one, one.key), None))}
    new: dict[str, dict[int, Candidate]] = defaultdict(dict)
    for at, candidate in lasting.items():
        # Of the fragments that an earlier version made of it, one becomes the whole. The others have not left.
        parts = [notes for key in candidate.former_keys if (notes := left.pop(_identity(candidate, key), None))]
        if at not in matched and parts:
            matched[at] = min(parts, key=lambda notes: notes[0].resolved)
        elif at not in matched and not candidate.left_out:
            new[candidate.source][at] = candidate
    # A new rule is never taken for a resolved one, which would hide it.
    orphans: dict[str, dict[Entry, list[Entry]]] = defaultdict(dict)
    for (source, _), notes in left.items():
        if live := [note for note in notes if not note.resolved]:
            orphans[source][live[0]] = live
    for source, groups in orphans.items():
        matched |= {at: groups.pop(note) for at, note in _reworded(new[source], list(groups)).items()}
    return matched, [note for groups in orphans.values() for notes in groups.values() for note in notes]


def _identity(candidate: Candidate, key: str | None) -> tuple[str, str]:
    return candidate.source, provenance.digests({"key": key})["key"]


def _reworded(new: dict[int, Candidate], orphans: list[Entry]) -> dict[int, Entry]:
    """Rules have no ids: one that went and a similar one that came, in the same file, are one rule edited."""
    if len(new) * len(orphans) > _MAX_COMPARISONS:
        return {}
    sections = [str(note.fields.get("section", "")) for note in orphans]
    texts = [_wording(note.summary, section) for note, section in zip(orphans, sections, strict=True)]
    scored = []
    for at, candidate in new.items():
        wording = _wording(candidate.draft.summary, candidate.section)
        near = process.extract(wording, texts, scorer=fuzz.token_ratio, score_cutoff=_REWORDED_IN_ITS_SECTION_FROM)
        for text, score, index in near:
            closeness = fuzz.ratio(wording, text)
            # An entity's facts never pass to another entity, however alike they read.
            may_have_moved = closeness >= _REWORDED_FROM and candidate.draft.entity == orphans[index].entity
            if may_have_moved or sections[index] == candidate.section:
                scored.append((-score - closeness, at, index))
    scored += _only_change_of_a_section(new, sections, texts)
    paired: dict[int, Entry] = {}
    taken = set()
    for _, at, index in sorted(scored):
        if at not in paired and index not in taken:
            paired[at] = orphans[index]
            taken.add(index)
    return paired


def _only_change_of_a_section(
    new: dict[int, Candidate], sections: list[str], texts: list[str]
) -> Iterator[tuple[float, int, int]]:
    """Where one rule went and one came, half their words in common are enough: "Use pnpm" and "Always use bun"."""
    came, went = Counter(candidate.section for candidate in new.values()), Counter(sections)
    for at, candidate in new.items():
        if came[candidate.section] == went[candidate.section] == 1:
            index = sections.index(candidate.section)
            words = set(_wording(candidate.draft.summary, candidate.section).split()), set(texts[index].split())
            if len(words[0] & words[1]) * 2 >= min(map(len, words)):
                yield 0, at, index


def _wording(summary: str, section: str) -> str:
    return utils.default_process(summary.removeprefix(section))


class Repeats:
    """Finds the memory that says what a draft says, or said it when it was imported, whatever its source."""

    def __init__(self, cache: Cache, memories: Iterable[Entry]) -> None:
        self._cache = cache
        self._by_summary: dict[str, list[tuple[Entry, provenance.Digests]]] = defaultdict(list)
        for note in memories:
            self.add(note, provenance.recorded(note))

    def add(self, note: Entry, imported: provenance.Digests) -> None:
        for summary in {provenance.digests({"summary": note.summary})["summary"], imported.get("summary", "")}:
            self._by_summary[summary].append((note, imported))

    def of(self, draft: Draft) -> Entry | None:
        wanted = provenance.digests(provenance.parts_of_draft(draft))
        stated = [name for name in ("body", "anchors") if getattr(draft, name)]
        for note, imported in self._by_summary.get(wanted["summary"], ()):
            now = provenance.digests(provenance.parts_of_note(note, self._cache.body(note)))
            says_it = any(all(found.get(name) == wanted[name] for name in stated) for found in (imported, now))
            if says_it and note.type == draft.type and name_key(note.agent or "") in ("", name_key(draft.agent or "")):
                return note
        return None
