"""Make a constraint forbid some texts from now on."""

from collections import Counter
from collections.abc import Sequence

from navkg.git.worktree import in_repository
from navkg.index.rows import FORBID
from navkg.model import Entry
from navkg.rules.in_force import EXISTING, rule_of, stated
from navkg.rules.lines import has_idle_star
from navkg.write.graph_only import move_into_file
from navkg.write.writer import Writer

_MAX_EXISTING = 1_000  # a header has a limit


def forbid(writer: Writer, note: Entry, patterns: Sequence[str]) -> tuple[Entry, int]:
    """The note, and how many lines match already. Capturing a rule again pardons no line that has broken it since."""
    from navkg.rules.check import existing  # git, which other captures don't need

    rule = rule_of(writer.cache, note)
    code = writer.project.code
    if not (code.exists() or in_repository(code.root)):  # a global rule, captured in what may be the home folder
        code = writer.project
    count, digests = existing(code, rule.replace(patterns=tuple(patterns)))
    if not (new := tuple(pattern for pattern in patterns if pattern not in rule.patterns)):
        return note, count
    if len(new) < len(patterns):
        digests = existing(code, rule.replace(patterns=new))[1]
    for pattern in filter(has_idle_star, new):
        writer.project.warn(rf"the * in {pattern!r} stands for any text; write \* for a real asterisk")
    kept = sorted((Counter(stated(note, EXISTING)) | Counter(digests)).elements())
    if len(kept) > _MAX_EXISTING:
        writer.project.warn(f"only {_MAX_EXISTING:,} matching lines that the main branch lacks are let through")
    path = move_into_file(writer, note)
    writer.set_values(path, {FORBID: [*rule.patterns, *new], EXISTING: kept[:_MAX_EXISTING] or None})
    return writer.note_at(path), count
