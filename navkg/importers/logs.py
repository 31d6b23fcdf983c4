"""A file that logs many lessons or decisions, and a table of lessons in any file: a memory an entry."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator

from navkg.importers.candidate import Candidate, ImportItem, SourceFile, cut, lasting_candidate, summarised
from navkg.importers.generated import generated_lines
from navkg.notes import entries as log
from navkg.notes.entries import LogEntry
from navkg.notes.logs import statuses
from navkg.notes.markdown.document import parse, plain, standing_text
from navkg.notes.markdown.passages import block_digests, part_digest
from navkg.notes.standing import RETIRED
from navkg.write.capture import Draft

Reader = Callable[[SourceFile], Iterable[ImportItem]]
_TITLE_CHARACTERS = 160


def is_log(source: SourceFile) -> bool:
    return bool(log.entries_of_log(source.name, standing_text(source.text)))


def by_entry(read: Reader, source: SourceFile, *, items: bool = True, rest: bool = True) -> Iterator[ImportItem]:
    """The entries, and what `read` makes of the `rest`. Without `items`, those of a list are left to it too."""
    text = standing_text(source.text)
    entries = log.entries_of_log(source.name, text)
    entries = entries or [entry for entry in log.entries_in(source.name, text) if rest and entry.form == "row"]
    entries, undivided = [entry for entry in entries if items or entry.form != "item"], list(read(source))
    before = {one.key: one for one in undivided if isinstance(one, Candidate)}
    if entries and (generated := generated_lines(source.text)):  # those are `read`'s to leave out
        entries = [entry for entry in entries if entry.lines.start + 1 not in generated]
    if not (entries and before):
        yield from undivided
        return
    anchors = next((one.draft.anchors for one in before.values()), ())
    for one in read(source.replace(text=log.without(source.text, entries))) if rest else ():
        same = before.pop(one.key, None) if isinstance(one, Candidate) else None
        yield one.replace(rests_on=same.rests_on) if same else one
    # What an earlier version made of an entry's lines becomes that entry. A whole table becomes its first row.
    former: dict[int, list[str]] = {}
    ends = [entry.lines.stop for entry in entries]
    for key, one in before.items():
        line = one.where.removeprefix(source.name).lstrip(":") or "1"
        former.setdefault(bisect_right(ends, int(line) - 1), []).extend((key or "", *one.former_keys))
    digests = {block.line - 1: digest for block, digest in block_digests(parse(source.text)).items() if not block.items}
    lines = text.split("\n")
    for at, (entry, status) in enumerate(zip(entries, statuses(entries), strict=True)):
        draft = _draft(source, entry, status).replace(anchors=anchors)
        own = entry.lines[-1:] if entry.form == "row" else entry.lines
        blocks = tuple(digests[line] for line in own if line in digests)
        yield lasting_candidate(
            source,
            entry.name,
            draft,
            line=own.start + 1,
            headings=entry.headings,
            rests_on=blocks or (part_digest(lines[own.start]),),
            former_keys=tuple(former.get(at, ())),
            left_out=f"it is {status}" if status in RETIRED and draft.type != "decision" else None,
        )


def _draft(source: SourceFile, entry: LogEntry, status: str | None) -> Draft:
    body, title = entry.text.partition("\n")[2].strip(), plain(entry.title)
    if entry.form == "item":
        summary = summarised("", f"{title} {body}")
    else:
        remedy = log.remedy_of(entry) or body * (entry.form == "section")
        summary = summarised(cut(title, _TITLE_CHARACTERS).rstrip(".") if remedy else title, remedy)
    body = body if title.rstrip(".") in summary else entry.text
    if log.is_decision(source.name, entry):
        return Draft(summary=summary, type="decision", body=body, fields={"status": status})
    return Draft(summary=summary, type="pitfall" if log.remedy_of(entry) else "learning", body=body)
