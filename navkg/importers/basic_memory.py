"""basic-memory's notes: a memory for the note, with its relations as links, and one for each observation."""

import re
from collections.abc import Iterator

from navkg.importers.candidate import ImportItem, Skipped, SourceFile, lasting_candidate, summarised
from navkg.importers.sections import type_named_by
from navkg.model import Link
from navkg.notes.markdown import without_code
from navkg.notes.markdown.document import header_of, parse
from navkg.notes.markdown.passages import list_items, part_digest
from navkg.notes.values import concepts_of, text_of
from navkg.prose.sentences import sentences
from navkg.write.capture import Draft

# A transcript's times, a diary's dates and a footnote's number stand in brackets too.
_TIME = r"[^\[\]\n]{0,40}\d:\d\d|(?i:[^\w\]\n]|\d|(?<=\d) ?(?:[ap]m|min|[hms])){1,40}+\]"
_CATEGORY = re.compile(rf"\[(?![ -~]\]|{_TIME})([^\[\]()\n]{{1,80}})\][ \t]+(?=\S)")
_NAME = r"(?!(?i:[\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})(?![\w/-]))[^\W\d][\w/-]*"  # a colour's code is no tag
_TAG = re.compile(rf"(?<!\S)#({_NAME})")
_TAGS_AT_THE_END = re.compile(rf"(?: #{_NAME}){{1,20}}(?= \([^()]*\)$|$)")
_WANTS_AN_OBJECT = re.compile(r"(?i)(?:\b(?:in|to|on|at|is|are|as|with|uses?|the|channel|called|named|or|and)|[:=])$")
_RELATION = re.compile(
    r"""(?:"([^"\n]+)"|'([^'\n]+)'|([^\s\[]+))[ \t]+\[\[([^\[\]|#\n]++)[^\[\]\n]*\]\]\s*(?:\(.*\))?"""
)
_OWN_LINE = re.compile(r"^[-*] (?:\[[a-z][a-z_ -]{1,40}\] \w|\w{1,40} \[\[[^\]\n]{1,200}\]\] *(?:\(|$))", re.M)


def looks_like_basic_memory(source: SourceFile) -> bool:
    if "permalink" in (header := header_of(source.text)) and "layout" not in header:  # Jekyll has both
        return True
    return bool(re.search(r"(?im)^## (?:observations\s+[-*] \[[^\]\n]{2,}\] |relations\s+[-*] \S+ \[\[)", source.text))


def has_basic_memory_lines(source: SourceFile) -> bool:
    """Weaker signs: frontmatter is optional, and observations and relations need no heading."""
    kind = text_of(header_of(source.text).get("type"))
    return kind in ("note", "schema") or bool(_OWN_LINE.search(without_code(source.text)))


def read_basic_memory(source: SourceFile) -> Iterator[ImportItem]:
    document = parse(source.text)
    kind = text_of(document.header.get("type")) or "note"
    if kind.lower() == "schema":
        yield Skipped(where=source.name, reason="it is a schema, not knowledge")
        return
    title = text_of(document.header.get("title")) or document.title or source.stem
    items = list(list_items(document.blocks()))
    relations = (match for item in items if (match := _RELATION.fullmatch(item.text)))
    opening = next((block.text for block in document.blocks() if block.kind == "paragraph"), "")
    note = Draft(
        summary=summarised(title, opening),
        type=type_named_by(kind) or "learning",
        body=document.body,
        concepts=concepts_of(document.header.get("tags")),
        links=tuple(Link(to=match[4].strip(), type=match[1] or match[2] or match[3]) for match in relations),
        fields={"name": title},  # what wikilinks call it
    )
    names = (source.name, title, text_of(document.header.get("permalink")) or title, source.stem)
    yield lasting_candidate(source, "", note, names=names, rests_on=tuple(map(part_digest, sentences(opening))))
    for item in items:
        category = _CATEGORY.match(item.text)
        if category or (_TAG.search(item.text) and not item.text.startswith("[")):
            text = _without_tags(item.text[category.end() if category else 0 :])
            context = f"{title} ({category[1]})" if category else title
            observation = Draft(
                summary=summarised(context, text),
                type=type_named_by(category[1] if category else "") or "fact",
                concepts=concepts_of([*_TAG.findall(item.text), *note.concepts]),
                links=(Link(to=source.name, type="part-of"),),
            )
            rests_on = (part_digest(item.text),)
            yield lasting_candidate(source, text, observation, line=item.line, section=context, rests_on=rests_on)


def _without_tags(text: str) -> str:
    """The first of the tags at the end stays where the sentence needs it, as in "Ask in #support"."""
    if not (tags := _TAGS_AT_THE_END.search(text)):
        return text
    needed = f" {tags[0].split()[0]}" if _WANTS_AN_OBJECT.search(text[: tags.start()][-20:]) else ""
    return text[: tags.start()] + needed + text[tags.end() :]
