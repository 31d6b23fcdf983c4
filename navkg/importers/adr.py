"""Architecture decision records, as MADR and adr-tools write them: a decision a file."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from navkg.dates import date_or_none, today
from navkg.importers.candidate import (
    SUPERSEDED_BY,
    SUPERSEDES,
    ImportItem,
    Skipped,
    SourceFile,
    lasting_candidate,
    name_from,
    summarised,
)
from navkg.model import Link
from navkg.notes.markdown.document import Document, DocumentSection, parse
from navkg.notes.values import concepts_of, names_of, text_of
from navkg.write.capture import Draft

_NUMBERED = re.compile(r"(?i)(?:adr[-_ ]?)?(\d{1,5})(?!\d|-\d\d-\d\d)")
_TITLE_NUMBER = re.compile(r"(?i)^\[?(?:adr[-_ ]?\d+\]?\s*[.:–—-]?|\d+\s*[.:–—-]|0\d+)\s+")
_PARTS = re.compile(r"(?im)^(?:#{2,3} +|[-*] +)?\**(status|context|decision|consequences)\b")
_STATUSES = {
    "superseded": r"super[sc]eded|replaced",
    "deprecated": r"deprecated|obsolete|retired",
    "rejected": r"rejected|declined|withdrawn|abandoned",
    "proposed": r"proposed|draft|pending|under review",
    "accepted": r"accepted|approved|adopted|decided|implemented|amended",
}
_RELATION = re.compile(
    r"(?i)\b(?P<partly>(?:partly|partially|in part) )?"
    r"(?P<verb>(?:super[sc]eded|replaced|amended|clarified|extended) by"
    r"|super[sc]edes|replaces|amends|clarifies|extends)\b"
)
_TARGET = re.compile(
    r"(?i)\[[^\]\n]{0,200}\]\(<?(?P<file>[^()#\n]{1,300}\.md)"
    r"|(?:\badr[-_ ]?|^[\s:*\[]{0,9}(?=\d+(?!\d|-\d)))(?P<number>\d{1,5})"
)


def looks_like_adr(source: SourceFile) -> bool:
    parts = {part.lower() for part in _PARTS.findall(source.text)}
    return "decision" in parts and len(parts) >= (2 if _NUMBERED.match(source.stem) else 3)


def names_of_record(path: str) -> tuple[str, ...]:
    """How other records in its folder may refer to the one at `path`."""
    folder, name = posixpath.split(path)
    number = _NUMBERED.match(name)
    return (path, f"{folder}/{int(number[1])}") if number else (path,)


def read_adr(source: SourceFile) -> Iterator[ImportItem]:
    if re.fullmatch(
        r"(?i)readme|index|toc|(?:[\d_-]*|x+-)(?:adr[-_]?\d*[-_]?)?template(?:-bare)?(?:-minimal)?", source.stem
    ):
        yield Skipped(where=source.name, reason="it is an index or a template, not a decision")
        return
    document = parse(source.text)
    title = _TITLE_NUMBER.sub("", document.title or text_of(document.header.get("title")) or "")
    stated = _stated(document, "status")
    links = tuple(dict.fromkeys(_links(source, document, stated)))
    status = "superseded" if any(link.type == SUPERSEDED_BY for link in links) else _status(stated)
    if status in ("proposed", "rejected"):  # it would replace the other, were it accepted
        links = tuple(link.replace(type="relates-to") if link.type == SUPERSEDES else link for link in links)
    decided = date_or_none(_stated(document, "date"))
    draft = Draft(
        summary=summarised(title or name_from(source.stem), _decision(document)),
        type="decision",
        body=document.body,
        concepts=concepts_of(document.header.get("tags")),
        links=links,
        fields={"status": status, **({"created": decided, "last_validated": today()} if decided else {})},
    )
    yield lasting_candidate(source, "", draft, names=names_of_record(source.name))


def _section(document: Document, *names: str) -> DocumentSection | None:
    headed = (section for section in document.sections if section.trail)
    return next((section for section in headed if section.trail[-1].lower().lstrip("0123456789. ") in names), None)


def _stated(document: Document, label: str) -> str:
    """From the header, a section of that name, or a line such as `* Status: x` or `| Status | x |`."""
    if typed := document.typed.get(label, "").strip().strip("\"'"):
        return typed
    if section := _section(document, label):
        return section.text()
    line = re.search(rf"(?im)^[-*#>|_ \t]{{0,9}}{label}[*_ ]{{0,4}}[:|][*_ ]*(.+)", document.body)
    return line[1].strip("| ") if line else ""


def _status(stated: str) -> str | None:
    """The first status word, leaving out those that are struck through or hold only in part."""
    text = re.sub(r"(?i)~~[^~]*~~|\b(?:partly|partially|not) \w+|\[[^\]\n]{0,200}\]\(", " ", stated[:2000])
    found = (
        (match.start(), name)
        for name, words in _STATUSES.items()
        if (match := re.search(rf"(?i)\b(?:{words})\b", text))
    )
    return min(found, default=(0, None))[1]


def _decision(document: Document) -> str:
    section = _section(document, "decision", "decision outcome", "decisions")
    if section is None:
        return ""
    opening = section.blocks[0].text
    return opening if opening.endswith((".", "。", "!")) else section.text()


def _links(source: SourceFile, document: Document, status: str) -> Iterator[Link]:
    keyed = (f"{re.sub('[-_]', ' ', key)} {name}" for key, value in document.header.items() for name in names_of(value))
    labelled = re.findall(r"(?im)^[-*>|_ \t]{0,9}((?:super[sc]ede|amend)\w*\b.*)", document.body)
    folder = posixpath.dirname(source.name)
    for line in (*status.split("\n"), *labelled, *(line for line in keyed if _RELATION.match(line))):
        relations = list(_RELATION.finditer(line[:2000]))
        ends = [relation.start() for relation in relations[1:]] + [2000]
        for relation, end in zip(relations, ends, strict=False):
            clause = re.split(r"(?<!\d)[.;] (?![^\[\]]{0,300}+\])", line[relation.end() : end])[0]
            for target in _TARGET.finditer(clause):
                name = unquote(target["file"]).rpartition("/")[2] if target["file"] else int(target["number"])
                yield Link(to=names_of_record(posixpath.join(folder, str(name)))[-1], type=_link_type(relation))


def _link_type(relation: re.Match[str]) -> str:
    verb = relation["verb"].lower().replace(" ", "-").replace("superced", "supersed")
    verb = {"replaces": SUPERSEDES, "replaced-by": SUPERSEDED_BY}.get(verb, verb)
    return f"partly-{verb}" if relation["partly"] else verb
