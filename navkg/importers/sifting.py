"""Which pieces of an instruction file are rules, and why the others stay out."""

import re

from navkg.importers import signs
from navkg.importers.pieces import CODE, POINTS_AHEAD, Piece, points_back
from navkg.importers.signs import INSISTS, binds, gives_order, has_imperative
from navkg.importers.wording import commands, is_example_label, names_a_command, prose_of
from navkg.notes.markdown.document import Block, plain
from navkg.notes.markdown.passages import is_lead_in
from navkg.prose.sentences import sentences
from navkg.prose.word_classes import ADVISING, FORBIDDING, either, is_ban

_DESCRIPTION = "it describes, and says nothing to do"
_DATA = "it is code or a table, with no rule to it"
_INCLUSIONS = re.compile(r"(?:@[\w./~-]+\.\w+\s*)+")
_LINKS_ONLY = re.compile(r"(?:[\s\d.*|·•-]*+\[?!?\[[^\]\n]*+\]\([^)\n]*+\)(?:\]\([^)\n]*+\))?)++[\s|]*+")
_POINTER = re.compile(
    r"(?i)(?:[\w ]{1,30}: )?(?:see|refer to|read more|for (?:more|full|further|details|detailed|deeper|complete))\b"
)
_STAMP = re.compile(
    r"(?i)\W*+(?:(?:\w+ )?version|last (?:updated?|modified|reviewed)|updated|date|created|status|authors?|maintainers?"
    r"|licen[sc]e|copyright|generated(?: on| by)?)(?:\W{0,3}[:|©]|\W{1,3}v?\d)|\W*+v\d+\.\d"
)
_TREE_LINE = re.compile(r"(?m)^[ \t]*+(?:.{0,40}[├└│┌]|[|`+]-- |(?:- )?`?[\w./-]++(?<=/)`?(?:[ \t]|$))")
_DEFINITION = re.compile(
    r"(?i)^[^:.]{1,40}(?::| [-—–]) (?!.*\b(?:all|every|only|not|over|for)\b)|\b(?:handles|automatically|handled by)\b"
)
_SLOGAN_WORDS = 14


def reasons(
    pieces: list[Piece], headings: tuple[str, ...], title: tuple[str, ...], *, english: bool
) -> list[str | None]:
    """For each piece of a section, why it is no rule. `title` is the file's, where it speaks for the section."""
    items = [piece for piece in pieces if piece.is_item]
    share = sum(gives_order(prose_of(item)) for item in items) / (len(items) or 1)
    above = (*filter(_orders_below, title), *headings)

    def by_content(piece: Piece) -> str | None:
        if english:
            return _by_words(piece, above, share, piece is pieces[0])
        # Of another language, the words aren't known.
        return _DATA if piece.blocks[0].kind in (*CODE, "table") and not commands(piece.blocks[0]) else None

    return [_by_form(piece, headings) or by_content(piece) for piece in pieces]


def _by_form(piece: Piece, headings: tuple[str, ...]) -> str | None:
    prose = prose_of(piece)
    if _INCLUSIONS.fullmatch(piece.text):
        return "it only includes another file, which can be imported by itself"
    if _LINKS_ONLY.fullmatch(piece.text) or not re.search(r"[^\W\d_]", re.sub(r"<[^<>]*>", "", piece.text)):
        return "it is a table of contents, a link or markup"
    if any(map(_is_tree, piece.blocks)) and not gives_order(prose, plainly=True):
        return "it is a directory tree or a diagram"
    if _STAMP.match(prose) and not gives_order(prose, plainly=True):
        return "it is a version or status line"
    if _is_slogan(piece, prose, headings):
        return "it is a slogan"
    labels = [plain(block.text) for block in piece.blocks if block.kind not in CODE]
    if len(labels) < len(piece.blocks) and labels and all(map(is_example_label, labels)):
        return "it is an example"
    if len(piece.blocks) == 1 and is_lead_in(piece.text) and not gives_order(" ".join(sentences(prose)[:-1])):
        is_whole = gives_order(prose) and not POINTS_AHEAD.search(prose) and len(prose.split()) > 3
        return None if is_whole and not prose.endswith((":", "\uff1a")) else "it only introduces what follows"
    return None


def _by_words(piece: Piece, headings: tuple[str, ...], share: float, is_first: bool) -> str | None:
    """`share` is that of the section's list items that give an order."""
    heading, whole = "".join(headings[-1:]), prose_of(piece)
    said = [one for one in sentences(whole) if not (signs.ABOUT_ITSELF.match(one) or _is_pointer(one))]
    prose, label = " ".join(said), "".join(sentences(piece.introduction)[-1:])
    is_about_itself = signs.ABOUT_ITSELF.match(whole) and not (INSISTS.search(prose) or has_imperative(prose))
    if is_about_itself or (whole and not said):
        return "it is about the file or its reader, or points to another"
    if whole and points_back(piece.text) and not (label or (heading and not signs.RULES_HEADING.search(heading))):
        return "it refers to something that it doesn't name"
    if any(signs.PASSING_HEADING.search(text) and not _orders_below(text) for text in (label, heading)):
        return None if INSISTS.search(prose) else "it is a plan, a record or praise"
    setting = _setting(label, headings)
    if setting == "description" and any(block.kind == "ordered_list" for block in piece.blocks) and not binds(prose):
        return None if any(map(commands, piece.blocks)) else _DESCRIPTION  # the steps are the program's
    if gives_order(prose, plainly=setting == "description") or names_a_command(prose):
        return None
    if any(commands(block) or _is_table_of_rules(block) for block in piece.blocks):
        return None
    if is_first and not piece.is_item and heading.count(" ") > 1 and gives_order(heading, plainly=True):
        return None  # the heading is the rule, and this is its reason
    if not prose:
        return _DATA
    return None if _is_rule_by_its_place(piece, prose, label, headings, share) else _DESCRIPTION


def _is_rule_by_its_place(piece: Piece, prose: str, label: str, headings: tuple[str, ...], share: float) -> bool:
    """For one that has no word of an order, such as "Classes: PascalCase"."""
    heading, setting = "".join(headings[-1:]), _setting(label, headings)
    is_listed = piece.is_item or any(block.items or block.kind == "line" for block in piece.blocks)
    if piece.joined and is_lead_in(piece.blocks[0].text) and _orders_below(plain(piece.blocks[0].text)):
        return True
    is_announced = setting == "rules" and (any(map(_orders_below, (label, heading))) or any(map(is_ban, headings)))
    if is_announced and (is_listed or is_ban(heading) or "`" in piece.text):
        return True
    if setting == "" and is_listed and not (heading or label):
        return True
    # Among orders, it is one too, with a verb that isn't known or with none. A label and a few nouns are not.
    is_among_orders = piece.is_item and share >= {"rules": 1 / 2, "": 2 / 3}.get(setting, 2)
    return is_among_orders and not _DEFINITION.search(prose)


def _setting(label: str, headings: tuple[str, ...]) -> str:
    """What the nearest telling lead-in or heading announces: `rules`, a `description`, or neither."""
    for text in (label, *reversed(headings)):
        if _orders_below(text):
            return "rules"
        if signs.DESCRIBING_HEADING.search(text):
            return "description"
    return ""


def _orders_below(label: str) -> bool:
    is_occasion = label.lower().startswith(("when ", "before ", "after "))
    return bool(is_occasion or signs.RULES_HEADING.search(label) or is_ban(label) or gives_order(label, plainly=True))


def _is_pointer(sentence: str) -> bool:
    return bool(_POINTER.match(sentence)) and not re.search(r"(?i)\b(?:before|when|must|always)\b", sentence)


def _is_tree(block: Block) -> bool:
    return block.kind != "table" and len(_TREE_LINE.findall(block.text)) >= max(2, block.text.count("\n") // 3)


def _is_table_of_rules(block: Block) -> bool:
    if block.kind != "table":
        return False
    head, _, *rows = block.text.split("\n")
    if re.search(r"(?i)\b(?:do|don['’]t|instead|rule|commands?|conventions?|avoid|use|fix|solution|when)\b", head):
        return True
    return sum(any(gives_order(cell.strip(), plainly=True) for cell in row.split("|")) for row in rows) * 2 > len(rows)


def _is_slogan(piece: Piece, prose: str, headings: tuple[str, ...]) -> bool:
    """A few words that name nothing, set apart by quotes, emphasis or their place."""
    if len(prose.split()) > _SLOGAN_WORDS or "`" in piece.text or piece.lead_in:
        return False
    bare = plain(piece.text).strip("*_ ")
    is_quoted = re.fullmatch(r"[\"“][^\"“”]+[\"”](?: ?[-—–].*)?\.?", bare)
    if is_quoted or signs.SLOGAN_HEADING.search("".join(headings[-1:])):
        return not re.search(rf"(?i)\bmust\b|^{either(FORBIDDING, ADVISING)}\b", prose)
    is_set_apart = bool(re.fullmatch(r">.*|([*_]+)[^*_]+\1\W*", piece.text, re.S)) and not piece.is_item
    is_cheer = bare.endswith("!") and len(bare.split()) <= 4
    return ((is_set_apart and not headings) or is_cheer) and not binds(prose)
