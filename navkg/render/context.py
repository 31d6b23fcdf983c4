"""How a context came about, how an evaluation went, and what the hooks have shown."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from navkg.base.escaping import without_breaks
from navkg.base.text import shortened
from navkg.context.usage import Observed, Usage
from navkg.render.notes import plural

if TYPE_CHECKING:
    from navkg.context.assemble import Context
    from navkg.context.why import Reply
    from navkg.recall.evaluation import Evaluation
_MAX_ROWS = 30


def explanation(context: "Context") -> str:
    lines = [f"Used about {context.tokens:,} of {context.budget:,} tokens.", *(f"  {why}" for why in context.reasons)]
    placed = [*context.notes, *(entity for entity in context.entities if entity.section == "entities")]
    for section in dict.fromkeys([*(note.section for note in placed), *context.shares]):
        notes = [note for note in placed if note.section == section]
        share = f" (share {context.shares[section]:.0%})" if section in context.shares else ""
        lines.append(f"{section}{share}: {sum(note.tokens for note in notes):,} tokens")
        lines += [
            f"  {note.id}, {note.tokens:,} tokens{', shortened' * note.shortened}: {'; '.join(note.why)}"
            for note in notes
        ]
    return "\n".join(lines)


def evaluation(result: "Evaluation") -> str:
    lines = []
    for answer in result.answers:
        ranks = ", ".join(f"{each.id} at {each.rank}" for each in answer.expected if each.rank)
        lines.append(f"{'ok  ' if answer.passed else 'MISS'}  {answer.question}" + (f"  ({ranks})" if ranks else ""))
        if not answer.passed:
            lines += [f"      {each.id}: {each.problem}" for each in answer.expected if each.problem]
            lines.append(f"      found: {', '.join(answer.found) or 'nothing'}")
    return "\n".join([*lines, f"{result.passed} passed, {result.failed} failed"])


def replies(found: Sequence["Reply"]) -> str:
    lines = []
    for reply in found:
        is_quiet = not reply.notes
        lines += [f"{reply.at}  {reply.moment} {', '.join(reply.files)}".rstrip() + ": no note came near" * is_quiet]
        for note in reply.notes:
            summary = shortened(note.summary or "", 80)
            lines += [f"  {'given' if note.given else 'left out':<8}  {note.id}  {summary}".rstrip()]
            lines += [f"{'':<12}{note.reason}"]
    silent = "No hook has answered in this worktree yet. `navkg install --check` says whether any is wired."
    return "\n".join(map(without_breaks, lines)) or silent


def happened(seen: Observed) -> list[str]:
    """A sentence for each kind of thing that did happen."""
    stayed_away, heeded = seen.errors_met - seen.errors_come_back, seen.rulings_given - seen.rulings_repeated
    sentences = (
        (seen.commands_stopped, "command", "Guards stopped {}."),
        (seen.lines_pointed_out, "forbidden line", f"Hooks pointed out {{}}, and saw {seen.lines_removed:,} removed."),
        (
            seen.errors_met,
            "error",
            f"Hooks had a note for {{}}: {stayed_away:,} didn't come back in that conversation, "
            f"and {seen.errors_come_back:,} did.",
        ),
        (
            seen.rulings_given,
            "earlier ruling",
            f"Agents were given {{}}: {heeded:,} didn't have to be repeated, and {seen.rulings_repeated:,} did.",
        ),
    )
    lines = [sentence.format(plural(count, noun)) for count, noun, sentence in sentences if count]
    nothing = "navkg saw no command stopped, and no forbidden line, known error or earlier ruling."
    return [*(lines or [nothing]), f"The hooks' replies cost about {plural(seen.tokens, 'token')}."]


def usage(report: Usage) -> str:
    if not (report.replies or report.observed.tokens):
        return "No hook has shown anything in this checkout yet. `navkg install --check` says whether any is wired."
    listed, unlisted = report.memories[:_MAX_ROWS], report.memories[_MAX_ROWS:]
    width = max((len(note.id) for note in listed), default=0)
    lines = [
        "In the last 30 days:",
        *(f"  {line}" for line in happened(report.observed)),
        "",
        *([f"Since {report.since}, hooks gave {_cost(report.replies, report.tokens)}."] if report.replies else []),
        *(f"  {name:<14} {_cost(hook.replies, hook.tokens)}" for name, hook in report.hooks.items()),
        "",
        *([f"Shown  Tokens  {'Last':<10}  Note"] if listed else []),
        *(
            f"{note.count:>5}  {note.tokens:>6,}  {note.last_shown}  {note.id:<{width}}  "
            + shortened(note.summary or "(not in this working tree)", 70)
            for note in listed
        ),
        *([f"…and {len(unlisted):,} more, which --json lists."] if unlisted else []),
        *([f"Never shown: {plural(report.never_shown, 'live memory', 'live memories')}."] * bool(report.never_shown)),
    ]
    return "\n".join(lines).rstrip()


def _cost(replies: int, tokens: int) -> str:
    return f"{plural(replies, 'reply', 'replies')}, about {plural(tokens, 'token')}"
