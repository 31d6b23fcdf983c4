"""The passages of a file that was imported, each known by a digest of its words.

A digest survives reflowing, moving and a change of bullet or emphasis. It doesn't survive a move into or out of a list
of what is forbidden, which turns a rule into its opposite.
"""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256

from navkg.base.text import decode, with_lf, without_debris
from navkg.notes.live import live
from navkg.notes.markdown import unfenced
from navkg.notes.markdown.document import Block, Document, DocumentSection, parse, plain
from navkg.prose.sentences import sentences
from navkg.prose.word_classes import is_ban

_MAX_DEPTH = 6
_LAYOUT = re.compile(
    r"^[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]++(?:\[[ xX]\] )?|(?:```|~~~).*|[-|: ]++$)?|[ \t\r*_`\\|]|\n", re.M
)
_JSON_TEXT = re.compile(r'"(?:[^"\\\n]|\\.)*+"?')


def source_text(data: bytes) -> str:
    # Left by pasting from a web page or a terminal. After a bullet or a `#`, either would hide the markup.
    return without_debris(with_lf(unfenced(decode(data).text)).replace("\xa0", " "))


def is_lead_in(paragraph: str) -> bool:
    return paragraph.rstrip("*_ ").endswith((":", "\uff1a")) or bool(re.fullmatch(r"\*\*[^*\n.!]+\*\*", paragraph))


def digest(text: str, role: str = "") -> str:
    words = _LAYOUT.sub("", unicodedata.normalize("NFC", text)).rstrip(".;,")
    return sha256(f"{role}\n{words}".encode(errors="replace")).hexdigest()[:8]


def part_digest(text: str) -> str:
    """Of a line, a sentence or a value. It never passes for a whole block that has since grown."""
    return digest(text, "part")


def section_digest(section: DocumentSection) -> str:
    return digest(section.text(), "section")


def block_digests(document: Document) -> dict[Block, str]:
    """Of each heading, block and list item."""
    found = {heading: digest(heading.text) for heading in document.headings}
    for section in document.sections:
        under_ban = introduced_as_ban = any(map(is_ban, (document.title, *section.trail)))
        for block in section.blocks:
            role = "ban" if (introduced_as_ban if block.items else under_ban) else ""
            found |= {each: digest(each.text, role) for each in (block, *block.items)}
            if block.kind == "bullet_list":  # whose order means nothing
                found[block] = digest(" ".join(sorted(found[item] for item in block.items)))
            if block.kind == "paragraph":
                ending = "".join(sentences(plain(block.text))[-1:])
                introduced_as_ban = under_ban or (is_lead_in(block.text) and is_ban(ending))
    return found


def list_items(blocks: list[Block], depth: int = 0) -> Iterator[Block]:
    """At any depth, each without the items below it."""
    for item in (item for block in blocks for item in block.items):
        inner = parse(item.text).blocks() if "\n" in item.text and depth < _MAX_DEPTH else []
        if not any(block.items for block in inner):
            yield item
            continue
        yield item.replace(text="\n\n".join(block.text for block in inner if not block.items))
        yield from (each.replace(line=item.line + each.line - 1) for each in list_items(inner, depth + 1))


def wordings(text: str) -> list[str]:
    """Each list item and paragraph on one line."""
    blocks = [each.text for block in parse(text).blocks() for each in block.items or (block,)]
    return list(map(plain, blocks))


def all_digests(text: str) -> set[str]:
    """Everything in a file that a memory can rest on."""
    document = parse(text)
    parts = [*live(text).split("\n"), *(f"{key}: {value}" for key, value in document.typed.items())]
    parts += [item.text for item in list_items(document.blocks())]
    parts += [part for block in document.blocks() if block.kind == "paragraph" for part in sentences(block.text)]
    if text.lstrip().startswith(("{", "[")):
        for quoted in _JSON_TEXT.findall(text):
            with suppress(ValueError):
                parts.append(json.loads(quoted))
    found = {*block_digests(document).values(), *map(section_digest, document.sections), *map(part_digest, parts)}
    return found if live(text) == text else found | _as_typed(text)


def _as_typed(text: str) -> set[str]:
    """Earlier releases imported a passage along with its struck-out words and comments."""
    document, typed_and_live = parse(text, as_typed=True), zip(text.split("\n"), live(text).split("\n"), strict=True)
    standing = {number: line for number, (line, left) in enumerate(typed_and_live, 1) if left}
    blocks = (digest for block, digest in block_digests(document).items() if block.line in standing)
    parts = (part for line in standing.values() for part in (line, *sentences(line)))
    return {*blocks, *map(section_digest, document.sections), *map(part_digest, parts)}
