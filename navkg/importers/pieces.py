"""Cut a section of an instruction file into pieces that can each be read alone."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from navkg.base.record import Record
from navkg.importers.signs import RULES_HEADING, gives_order
from navkg.notes.markdown.document import Block, DocumentSection, plain
from navkg.notes.markdown.passages import is_lead_in
from navkg.prose.sentences import sentences
from navkg.prose.word_classes import INSISTING, LINKING, POINTING_BACK, either, is_ban

CODE = ("fence", "code_block")
POINTS_AHEAD = re.compile(r"(?i)\b(?:the following|as follows|below|these|like (?:this|so)|this (?:pattern|format))\b")
_POINTS_BACK = re.compile(
    rf"(?i)\W*+(?:(?:{either(LINKING)}|instead(?! of)|or|same|likewise|similarly"
    r"|in (?:that|this|such|these) cases?|for (?:example|instance)|e\.g|why|reason|rationale"
    r"|exceptions?|except|examples?"
    r"|because|good|bad|correct|incorrect|wrong|right)\b(?:(?<!good)(?<!bad)(?<!correct)(?<!right)(?<!same)|\W{0,3}:)"
    r"|(?:all (?:two|three|four|of these)|both (?:must|are|should)|doing so|the (?:above|former|latter))\b"
    rf"|(?:(?:{either(INSISTING)}|if|when|only|you|should) )*+(?:[a-z]+ )?"
    rf"(?:one(?= as\b)|it(?! is (?:\w+ )?(?:to|that)\b)|{either(POINTING_BACK)}|them|^that|that(?=[.,]| is)"
    r"|this(?! (?:project|repo\w*|code ?base|app\w*|package|library|crate|monorepo|workspace|folder"
    r"|directory|file)))\b)"
)
_TIES_TOGETHER = re.compile(
    r"(?i)\b(?:together|both|either|in (?:this |that |the following )?order|order of|in sync"
    r"|in step|at once|same commit"
    r"|(?:one|any|all) of|at least one|these (?:two|three|four|\d)|priorit\w+|precedence|only (?:if"
    r"|when)|unless|when to)\b"
)
_STEPS = re.compile(r"(?i)\b(?:steps?|workflow|process|how to|set ?up|adding|creating|releas\w+)\b")
_SEQUENCE = re.compile(
    r"(?i)\b(?:before|after|when|flow|order|priority|procedure|cycle|loop|start|started|deploy\w*|debugging|install\w*"
    r"|contributing|troubleshooting|how)\b|^(?:to|add|create|new) "
)
_RULE_LIST = re.compile(r"(?i)\b(?:rules|principles|guidelines|conventions|requirements|standards|practices)\b")
_STEP = re.compile(r"(?i)\**(?:step )?\d{1,2}[.):]")
_TICKED = re.compile(r"^\[[ xX]\] ")
_LABEL_WORDS = 6
_MAX_BLOCKS = 50  # of one piece: more code than that illustrates no rule
_plain = lru_cache(maxsize=1)(plain)  # each item of a list asks for the same lead-in


class Piece(Record):
    """`lead_in` introduces the list that it stands in.

    `joined` has the texts that it was put together from, each of which an earlier version imported by itself.
    """

    blocks: tuple[Block, ...]
    text: str
    lead_in: Block | None = None
    joined: tuple[str, ...] = ()

    @property
    def line(self) -> int:
        return self.blocks[0].line

    @property
    def is_item(self) -> bool:
        return self.blocks[0].kind == "list_item"

    @property
    def introduction(self) -> str:
        return _plain(self.lead_in.text) if self.lead_in else ""


def pieces_of(section: DocumentSection, *, by_line: bool) -> list[Piece]:
    """`by_line` is for a file with no markup, and a rule on each line."""
    groups: list[list[Piece]] = []
    for piece in _with_whole_procedure(list(_tied(_smallest(section), section))):
        for each in _lines(piece) if by_line else [piece]:
            first = groups[-1][0] if groups else None
            if first and (_continues(first, each) or (points_back(each.text) and _can_follow(first, each))):
                groups[-1].append(each)
            else:
                groups.append([each])
    return [_together(group) if group[1:] else group[0] for group in groups]


def points_back(text: str) -> bool:
    """Whether it opens with a word that needs what came before: "This…", "Otherwise…", "Run it…"."""
    opening = text.partition("\n\n")[0]
    is_announcing = is_lead_in(opening) and len(sentences(opening)) == 1  # "These two files change together:"
    return bool(
        (found := _POINTS_BACK.match(plain(opening[:200]))) and not (is_announcing and "these" in found[0].lower())
    )


def _with_whole_procedure(pieces: list[Piece]) -> list[Piece]:
    """Steps that are numbered by hand, or that code has cut into several lists, are one procedure."""
    steps = [at for at, piece in enumerate(pieces) if not piece.is_item and _STEP.match(piece.text)]
    if not steps or not (steps[1:] or (steps[0] and pieces[steps[0] - 1].blocks[-1].kind in CODE)):
        return pieces
    start = steps[0] - (steps[0] > 0 and not re.match(r"\D*1\b", pieces[steps[0]].text))
    is_restarted = any(re.match(r"\D*1\b", pieces[at].text) for at in steps if at > start)
    return pieces if is_restarted else [*pieces[:start], _together(pieces[start:])]


def _continues(before: Piece, piece: Piece) -> bool:
    """A lead-in with no blank line above it is read as the end of the item before, and the rest of the list is its."""
    first = before.blocks[0]
    is_same_list = before.is_item and piece.is_item and before.lead_in == piece.lead_in
    return is_same_list and "\n" in first.text and is_lead_in(first.text)


def _can_follow(before: Piece, piece: Piece) -> bool:
    """The first item of a list may refer to its lead-in, and so may each of the others."""
    return not piece.lead_in or (before.lead_in == piece.lead_in and not points_back(before.text))


def _smallest(section: DocumentSection) -> list[Piece]:
    """A paragraph or a list item, with the code or table that follows it. A procedure stays whole."""
    pieces: list[Piece] = []
    previous, lead_in = "", None
    for block in section.blocks:
        introduced = previous == "paragraph" and is_lead_in(pieces[-1].text)
        lead_in = None if block.kind == "paragraph" else lead_in
        if block.items and not _is_one_rule(block, pieces[-1].text if introduced else "", section):
            lead_in = pieces[-1].blocks[-1] if previous == "paragraph" and _introduces(pieces[-1]) else lead_in
            if pieces and pieces[-1].blocks == (lead_in,) and (introduced or not gives_order(plain(pieces[-1].text))):
                pieces.pop()
            pieces += [Piece(blocks=(item,), text=_TICKED.sub("", item.text), lead_in=lead_in) for item in block.items]
        elif introduced or (pieces and _illustrates(block, pieces[-1], previous)):
            last = pieces[-1]
            pieces[-1] = last.replace(blocks=(*last.blocks, block), text=f"{last.text}\n\n{block.text}")
        else:
            pieces.append(Piece(blocks=(block,), text=block.text))
        previous = block.kind
    return pieces


def _introduces(paragraph: Piece) -> bool:
    """A lead-in may lack its colon: "Never do any of the following.", or a bare "Error handling"."""
    ending = "".join(sentences(plain(paragraph.text))[-1:])
    is_label = len(ending.split()) <= _LABEL_WORDS and ending[-1:].isalnum()
    return is_lead_in(paragraph.text) or is_label or bool(POINTS_AHEAD.search(ending))


def _illustrates(block: Block, piece: Piece, previous: str) -> bool:
    """A table below a list is not about its last item, unless that item introduces it."""
    if len(piece.blocks) >= _MAX_BLOCKS:
        return False
    if block.kind == "table":
        return not previous.endswith("_list") or is_lead_in(piece.text)
    return block.kind in CODE


def _is_one_rule(listed: Block, lead_in: str, section: DocumentSection) -> bool:
    if all(re.fullmatch(r"[!-~]+", item.text) for item in listed.items):  # bare names, which say nothing alone
        return not listed.items[0].text.startswith(("@", "["))
    context = f"{''.join(section.trail[-1:])} {lead_in}"
    is_steps = listed.kind == "ordered_list" and not _RULE_LIST.search(context)
    return is_steps and bool(lead_in or _STEPS.search(context)) and not is_ban(lead_in)


def _tied(pieces: list[Piece], section: DocumentSection) -> Iterator[Piece]:
    """Each list whose items only hold together becomes one piece, with its lead-in."""
    by_line = {each.line: block for block in section.blocks for each in (block, *block.items)}
    for line, found in groupby(pieces, lambda piece: by_line[piece.line].line):
        listed, group = by_line[line], list(found)
        if not (group[0].is_item and len(group) > 1 and _is_joint(listed, group, "".join(section.trail[-1:]))):
            yield from group
            continue
        blocks = (*filter(None, [group[0].lead_in]), listed, *group[-1].blocks[1:])
        text = "\n\n".join(block.text for block in blocks)
        yield Piece(blocks=blocks, text=text, joined=tuple(piece.text for piece in group))


def _is_joint(listed: Block, items: list[Piece], heading: str) -> bool:
    lead_in = "".join(sentences(items[0].introduction)[-1:])
    label = lead_in or heading
    are_orders = sum(gives_order(plain(item.text)) for item in items) * 2 > len(items)
    if all(_STEP.match(item.text) for item in items):
        return True
    if tie := _TIES_TOGETHER.search(label):  # "Never do any of these" forbids each
        return not (tie[0].lower() in ("any of", "all of") and (is_ban(label) or are_orders))
    if is_ban(label):
        return False
    if listed.kind == "ordered_list" and not RULES_HEADING.search(label) and _SEQUENCE.search(label):
        return True
    # The order is in the lead-in, and the items are its objects. Or they are a glossary, of use only as a whole.
    is_glossary = all(re.match(r"\**`[^`\n]+`\**(?::| [-—–(]|$)", item.text) for item in items)
    return not are_orders and (is_glossary or (gives_order(lead_in) and not _RULE_LIST.search(lead_in)))


def _together(pieces: list[Piece]) -> Piece:
    return pieces[0].replace(
        blocks=tuple(block for piece in pieces for block in piece.blocks),
        text="\n\n".join(piece.text if piece.text[-1:] in ".!?:`|*" else f"{piece.text}." for piece in pieces),
        joined=tuple(text for piece in pieces for text in piece.joined or (piece.text,)),
    )


def _lines(piece: Piece) -> list[Piece]:
    lines = piece.text.split("\n")
    if len(lines) == 1 or not all(line[:1].isupper() for line in lines):
        return [piece]
    blocks = [Block(kind="line", text=text, line=number) for number, text in enumerate(lines, piece.line)]
    found: list[Piece] = []
    lead_in = None
    for block in blocks:
        if is_lead_in(block.text) and block is not blocks[-1]:
            lead_in = block
        else:
            found.append(Piece(blocks=(block,), text=block.text, lead_in=lead_in))
    return found
