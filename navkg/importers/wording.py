"""A rule's summary, which may be all that an agent sees of it."""

import re

from navkg.importers.candidate import MAX_IMPORTED_SUMMARY, context_of, cut, summarised
from navkg.importers.pieces import CODE, POINTS_AHEAD, Piece, points_back
from navkg.importers.signs import ABOUT_ITSELF, gives_order
from navkg.notes.markdown.document import Block, plain
from navkg.prose.sentences import sentences
from navkg.prose.word_classes import OCCASIONS, either, is_ban

_LEAD_IN_CHARACTERS = 150
_INLINE_CODE_LINES = 3
_IN_THE_BODY = " (example in the body)"
_SHELLS = ("bash", "sh", "shell", "zsh", "fish", "console", "powershell", "pwsh", "cmd", "bat")
_PROGRAM = re.compile(
    r"(?m)^[ \t]*+(?:\$ |\./|(?:cd|npm|npx|pnpm|yarn|bun|deno|make|just|cargo|go|uv|pip|poetry|pytest"
    r"|python3?|docker|git|mvn|gradle|dotnet|bundle|composer|mix|flutter|swift) )"
)
_COMMAND_FOR_A_JOB = re.compile(
    r"(?:[^`:]{1,60}: )?`([^`]++)`(?! (?!or |from |in |to )[a-z])"
    r"|(?:[^`]{1,80}\. )?(?:To|For) [^`:]{1,60}[:,] `([^`]++)`"
)
_CONDITION = re.compile(rf"(?i)^{either(OCCASIONS, 'whenever')}\b|\bonly\b")
_ANNOUNCEMENT = re.compile(
    r"(?i)(?:^|,? )(?:(?:please|always|you must|you should) )?(?:follow|observe|apply|adhere to|keep in mind) "
    r"(?:these|the following)(?: \w+)? (?:rules|guidelines|conventions|principles|practices|standards)$"
)
_TICK_BOX = re.compile(r"(?<!\S)\[[ xX]\] ")
_EXAMPLE_LABEL = re.compile(r"(?i)(?<=[.!?]) (?:for )?(?:example|instance|e\.g\.)s?:$")


def prose_of(piece: Piece) -> str:
    """Its words on one line, without blocks of code or tables."""
    if not any(block.kind in (*CODE, "table") for block in piece.blocks):
        return plain(piece.text)
    return plain("\n\n".join(block.text for block in piece.blocks if block.kind not in (*CODE, "table")))


def is_example_label(text: str) -> bool:
    """Such as "❌ Wrong, raw HTML:"."""
    return bool(re.fullmatch(r"(?i)\W*+(?:good|bad|correct|incorrect|wrong|right|examples?)\b[^.:]*+:?", text))


def names_a_command(prose: str) -> bool:
    """Whether it gives the command for a job, as in "Tests: `make test`" or "`make test` - run the tests"."""
    given = _COMMAND_FOR_A_JOB.match(prose)
    return bool(given and _PROGRAM.match(f"{given[1] or given[2]} ") and prose.strip("`") != given[1])


def commands(block: Block) -> str:
    """A block of shell commands on one line, each with its comment. Empty for any other block."""
    if block.kind != "fence":
        return ""
    opening, *lines = block.text.replace("\\\n", " ").split("\n")
    language = opening.strip("`~ ").lower()
    if not (language in _SHELLS or (language in ("", "text") and _PROGRAM.search(block.text))):
        return ""
    said, comment = [], ""
    for line in (" ".join(line.split()) for line in lines if line.strip("`~ ")):
        if line.startswith("#"):
            comment += f"{line.strip('#:. ')}: "
            continue
        if re.fullmatch(r"[A-Z][A-Z\d_]*=\S*(?: #.*)?", line):  # a setting
            comment = ""
            continue
        command, _, remark = line.removeprefix("$ ").partition(" # ")
        said.append(f"{comment}`{command}`" + (f" ({remark})" if remark else ""))
        comment = ""
    return "; ".join(said)


def context(headings: tuple[str, ...], piece: Piece) -> str:
    """The two nearest headings, any above them that forbids or sets a condition, and the lead-in."""
    telling = [heading for heading in headings[:-2] if is_ban(heading) or _CONDITION.search(heading)]
    return ": ".join(filter(None, (context_of(*telling[-1:], *headings[-2:]), lead_in(piece))))


def lead_in(piece: Piece) -> str:
    """What the lead-in adds to the meaning: its last sentence, and any before it that this needs."""
    said = sentences(piece.introduction)
    start = len(said) - 1
    while start > 0 and (points_back(said[start]) or len(said[start].split()) < 3):
        start -= 1
    text = _ANNOUNCEMENT.sub("", " ".join(said[max(start, 0) :]).rstrip(":\uff1a. "))
    kept = cut(text, _LEAD_IN_CHARACTERS)
    if is_ban(text) and not is_ban(kept):  # cutting must not turn a ban into an order
        words = text.split()
        first = next(at for at, word in enumerate(words) if is_ban(word) or at == len(words) - 1)
        return cut("… " + " ".join(words[max(0, first - 4) :]), _LEAD_IN_CHARACTERS)
    return kept


def summary(context: str, piece: Piece) -> str:
    room = MAX_IMPORTED_SUMMARY - len(context) - len(": ")
    text = _TICK_BOX.sub("", _without_examples(piece, room))
    if ABOUT_ITSELF.match(text) and (rest := sentences(text)[1:]) and not points_back(rest[0]):
        text = " ".join(rest)
    text = _from_its_order(text, room)
    said = sentences(text)
    if text.endswith((":", "\uff1a")):  # what it announces is not in this piece
        is_apart = len(said) > 1 and not gives_order(said[-1])
        text = " ".join(said[:-1]) if is_apart or (said[1:] and POINTS_AHEAD.search(said[-1])) else text[:-1]
    return summarised(context, text)


def _without_examples(piece: Piece, room: int) -> str:
    """Code stays in where it is short or a command. Half an example may be the half that shows what not to do."""
    if not any(block.kind in CODE for block in piece.blocks):
        return plain(piece.text)
    parts = [commands(block) or plain(block.text) for block in piece.blocks]
    examples = [block for block in piece.blocks if block.kind in CODE and not commands(block)]
    is_short = all(block.text.count("\n") <= _INLINE_CODE_LINES + 1 for block in examples)
    if not examples or not prose_of(piece) or (is_short and len(" ".join(parts)) <= room):
        return " ".join(parts)
    said = [part for part, block in zip(parts, piece.blocks, strict=True) if block.kind not in CODE or commands(block)]
    prose = " ".join(part for part in said if not is_example_label(part)) or said[0]
    prose = _EXAMPLE_LABEL.sub("", prose)
    return prose.rstrip(":\uff1a") + _IN_THE_BODY if prose.endswith((":", "\uff1a")) else prose


def _from_its_order(text: str, room: int) -> str:
    """Where the order would be cut off, the description before it goes instead."""
    said = sentences(text) if len(text) > room else []
    first = next((at for at, sentence in enumerate(said) if gives_order(sentence)), 0)
    if len(" ".join(said[: first + 1])) <= room:
        return text
    while first and points_back(said[first]):
        first -= 1
    return " ".join(said[first:])
