"""What a reader is given, and what it gives back, and how it words a summary."""

import re
from typing import Any

from navkg.base.record import Record
from navkg.base.text import one_line
from navkg.notes.markdown.document import plain
from navkg.prose.sentences import sentences
from navkg.write.capture import Draft

IMPORTED_CONFIDENCE = 0.8
MAX_IMPORTED_SUMMARY = 300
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
    headings: tuple[str, ...] = ()  # those above it in its file
    rests_on: tuple[str, ...] = ()  # the digests of the passages that say it
    former_keys: tuple[str, ...] = ()  # those of its parts, which an earlier version imported one by one
    left_out: str | None = None  # why it is no rule; it may still tell what became of an earlier import


ImportItem = Candidate | Skipped


def lasting_candidate(
    source: SourceFile, key: str, draft: Draft, *, line: int | None = None, **fields: Any
) -> Candidate:
    """A candidate that later imports of the same file keep up to date."""
    fields |= {} if source.in_project else {"rests_on": ()}
    return Candidate(
        where=f"{source.name}:{line}" if line else source.name,
        draft=draft.replace(confidence=IMPORTED_CONFIDENCE),
        source=source.name,
        key=key if source.lasting else None,
        **fields,
    )


def summarised(context: str, markdown: str) -> str:
    """`context: text`, cut at the end of a sentence, or else of a word, when it is too long."""
    text = ": ".join(filter(None, (context, plain(markdown))))
    if len(text) <= MAX_IMPORTED_SUMMARY:
        return text
    start = text[:MAX_IMPORTED_SUMMARY]
    outside_code = re.sub(r"`[^`]*`?", lambda span: "`" * len(span[0]), start)
    outside_brackets = re.sub(r"\([^()]*\)?", lambda aside: "(" * len(aside[0]), outside_code)
    *whole, _ = sentences(f"{outside_brackets}X")  # the last is cut short
    sentence_end = outside_brackets.rfind(whole[-1]) + len(whole[-1]) - 1 if whole else -1
    if sentence_end > max(len(context), MAX_IMPORTED_SUMMARY // 3):
        return start[: sentence_end + 1]
    item_end = outside_code.rfind("; ")
    return f"{start[:item_end]}…" if item_end > MAX_IMPORTED_SUMMARY // 2 + len(context) else cut(text)


def cut(text: str, length: int = MAX_IMPORTED_SUMMARY) -> str:
    """At the end of a word, in a script that has words."""
    if len(text) <= length:
        return text
    word_end = text.rfind(" ", 0, length)
    return text[: word_end if word_end > length // 3 else length - 1].rstrip(";,:") + "…"


def context_of(*parts: str) -> str:
    return " / ".join(cut(part, 80) for part in dict.fromkeys(parts) if part)


def name_from(stem: str) -> str:
    """`systemPatterns` and `system_patterns` as `System patterns`."""
    return one_line(re.sub(r"[-_]|(?<=[a-z])(?=[A-Z])", " ", stem)).capitalize()
