"""What a reader is given, and what it gives back."""

from typing import Any

from navkg.record import Record
from navkg.write.capture import Draft

IMPORTED_CONFIDENCE = 0.8
# Two link types that a memory's header has keys for.
SUPERSEDES, SUPERSEDED_BY = "supersedes", "superseded-by"


class SourceFile(Record):
    """`name` is what memories record: a path from the root if `in_project`. Standard input is not `lasting`."""

    name: str
    text: str
    in_project: bool = False
    lasting: bool = True

    @property
    def file_name(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def stem(self) -> str:
        return self.file_name.rpartition(".")[0] or self.file_name


class Skipped(Record):
    """Something that wasn't imported. It is `invalid` if it is malformed, and not left out on purpose."""

    where: str
    reason: str
    invalid: bool = False


class Candidate(Record):
    """One entry of a source, as a memory to be. Its draft's links point at other candidates' `names`."""

    where: str
    draft: Draft
    source: str
    key: str | None = None  # what stays the same when the entry is edited; None if the entry is never updated
    section: str = ""  # the context that the summary starts with
    names: tuple[str, ...] = ()
    topic: str = ""  # the text to find Navigator's keyword concepts in
    evidence: str = ""  # may hold PATH:LINE
    task: str = ""  # free text, which may be the id of the task that taught it


ImportItem = Candidate | Skipped


def lasting_candidate(
    source: SourceFile, key: str, draft: Draft, *, line: int | None = None, **fields: Any
) -> Candidate:
    """A candidate that later imports of the same file keep up to date."""
    return Candidate(
        where=f"{source.name}:{line}" if line else source.name,
        draft=draft.replace(confidence=IMPORTED_CONFIDENCE),
        source=source.name,
        key=key if source.lasting else None,
        **fields,
    )
