"""Architecture decision records, as MADR and adr-tools write them: a decision a file."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from navkg.base.dates import date_or_none
from navkg.importers.candidate import (
    MAX_IMPORTED_SUMMARY,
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
from navkg.notes.markdown import without_code
from navkg.notes.markdown.document import Document, DocumentSection, parse, plain, tables
from navkg.notes.markdown.passages import part_digest, section_digest
from navkg.notes.standing import (
    NUMBERED,
    current_entry,
    is_partial,
    record_name,
    stated_status,
    status_in,
    status_in_header,
    whole_records,
)
from navkg.notes.values import concepts_of, names_of, text_of
from navkg.prose.sentences import sentences
from navkg.write.capture import Draft

_TITLE_NUMBER = re.compile(r"(?i)^\[?(?:adr[-_ ]?\d+\]?\s*[.:–—-]?|\d+\s*[.:–—-]|0\d+)\s+")
_PARTS = re.compile(r"(?im)^(?:#{2,3} +|[-*] +)?\**(status|context|decision|consequences)\b")
_RELATION = re.compile(
    r"(?i)\b(?P<partly>(?:partly|partially|in part) )?"
    r"(?P<verb>(?:super[sc]eded|replaced|amended|clarified|extended) by"
    r"|super[sc]edes|replaces|amends|clarifies|extends)\b"
)
_TARGET = re.compile(
    r"(?i)\[[^\]\n]{0,200}\]\(<?(?P<file>[^()#\n]{1,300}\.md)"
    r"|(?P<dated>\b\d{4}-?\d\d-?\d\d-[a-z][\w-]{0,200})"
    r"|(?:\badr[-_ ]?|^[\s:*]{0,9}(?:\[(?![^\]\n]{0,200}\]\(<?[^()#\n]{1,300}\.md))?(?=\d+(?!\d"
    r"|-\d)))(?P<number>\d{1,5})(?!\d)"
)
_RECORDS_FOLDER = re.compile(r"(?i)(?:.*/)?(?:adrs?|decisions|decision-records)(?=/)")
_CHOICE = re.compile(
    r"(?i)\b(?:we(?: will|['’]ll| shall| are going to|(?: have|['’]ve)?(?: \w+)? (?:decided?|chose"
    r"|chosen|choose|opt(?:ed)?"
    r"|agreed?|adopt(?:ed)?|selected|settled|went with|go with|picked|use))|chosen option|(?:was|is"
    r"|been) (?:decided|chosen"
    r"|selected|adopted)|(?:the|our) decision is)\b|^instead\b"
)


def looks_like_adr(source: SourceFile) -> bool:
    parts = {part.lower() for part in _PARTS.findall(without_code(source.text))}
    return "decision" in parts and len(parts) >= (2 if re.match(NUMBERED, source.stem) else 3)


def names_of_record(path: str) -> tuple[str, ...]:
    """How other records in its folder may refer to the one at `path`."""
    names = (path, record_name(path)) if re.match(NUMBERED, posixpath.basename(path)) else (path,)
    return (in_any_category(names[-1]), *names)


def records_folder(path: str) -> str:
    """The folder of all the records, above any category's."""
    return found[0] if (found := _RECORDS_FOLDER.match(path)) else posixpath.dirname(path)


def in_any_category(name: str) -> str:
    """What a record is called where its own category has none of that number."""
    return f"{records_folder(name)}/*/{posixpath.basename(name)}"


def read_adr(source: SourceFile) -> Iterator[ImportItem]:
    if re.fullmatch(
        r"(?i)readme|index|toc|(?:[\d_-]*|x+-)(?:adr[-_]?\d*[-_]?)?template(?:-bare)?(?:-minimal)?", source.stem
    ):
        yield Skipped(where=source.name, reason="it is an index or a template, not a decision")
        return
    document = parse(source.text)
    title = _TITLE_NUMBER.sub("", document.title or text_of(document.header.get("title")) or "")
    stated, status_rests_on = _stated(document, "status")
    own = status_in_header(document.header) or stated_status(re.sub("(?m)^    .*", "", without_code(document.body)))
    stated = stated if status_in(stated) or not status_in(own) else own
    links = tuple(dict.fromkeys(_links(source, document, stated)))
    status = "superseded" if any(link.type == SUPERSEDED_BY for link in links) else status_in(stated)
    if status in ("proposed", "rejected"):  # it would replace the other, were it accepted
        links = tuple(link.replace(type="relates-to") if link.type == SUPERSEDES else link for link in links)
    decided = date_or_none(_stated(document, "date")[0])
    decision = _section(document, "decision", "decision outcome", "decisions")
    title = title or name_from(source.stem)
    draft = Draft(
        summary=summarised(title, _choice(decision, MAX_IMPORTED_SUMMARY - len(title) - 2) if decision else ""),
        type="decision",
        body=document.body,
        concepts=concepts_of(document.header.get("tags")),
        links=links,
        fields={"status": status, "created": decided},
    )
    said = [section_digest(section) for section in ([decision] if decision else document.sections[-1:])]
    rests_on = (*filter(None, [status_rests_on]), *said)
    yield lasting_candidate(source, "", draft, names=names_of_record(source.name), rests_on=rests_on)


def _section(document: Document, *names: str) -> DocumentSection | None:
    headed = (section for section in document.sections if section.trail)
    return next((section for section in headed if section.trail[-1].lower().lstrip("0123456789. ") in names), None)


def _prose(document: Document) -> str:
    """Code may show a `status: rejected` of its own."""
    return without_code("\n\n".join(block.text for block in document.blocks() if block.kind != "code_block"))


def _stated(document: Document, label: str) -> tuple[str, str]:
    """The value, and the digest of where it stands: the header, a section, a table or a line such as `* Status: x`."""
    if typed := document.typed.get(label, "").strip().strip("\"'"):
        return typed, part_digest(f"{label}: {document.typed[label]}")
    if section := _section(document, label):
        return without_code(section.text()), section_digest(section)
    for table in (block for block in document.blocks() if block.kind == "table"):
        rows = [[plain(cell).strip(": ") for cell in row] for _, found in tables(table.text) for row in found]
        names = [name.lower() for name in rows[0]] if rows else []
        # `| Status | Rejected |` is a row, and a table of several options has a status for each.
        is_row = len(names) == 2 and (status_in(names[1]) or date_or_none(names[1]))
        if label in names and len(rows) == 2 and not is_row:
            row = table.text.split("\n")[2]
            return next(tables(table.text))[1][1][names.index(label)], part_digest(row)
    labelled = re.finditer(rf"(?im)^[-*#>|_ \t]{{0,9}}{label}[*_ ]{{0,4}}[:|][*_ ]*(.+)", _prose(document))
    line = next((found for found in labelled if "|" not in found[1].strip("| ") or "|" not in found[0][:3]), None)
    return (line[1].strip("| "), part_digest(line[0])) if line else ("", "")


def _choice(section: DocumentSection, room: int) -> str:
    """The section's opening, or from the sentence that says what was chosen, if the opening doesn't get to it."""
    first = section.blocks[0].text
    opening = first if first.endswith((".", "。", "!")) else section.text()
    said = sentences(plain(section.text()))
    at = next((at for at, sentence in enumerate(said) if _CHOICE.search(sentence)), 0)
    if len(" ".join(said[: at + 1])) <= min(room, len(plain(opening))):
        return opening
    start = 0 if len(" ".join(said[: at + 1])) <= room else at
    return " ".join(said[start : at + 1 if start < at else None])


def _links(source: SourceFile, document: Document, status: str) -> Iterator[Link]:
    keyed = (f"{re.sub('[-_]', ' ', key)} {name}" for key, value in document.header.items() for name in names_of(value))
    labelled = re.findall(r"(?im)^[-*>|_ \t]{0,9}((?:super[sc]ede|amend)\w*\b.*)", _prose(document))
    current = current_entry(status)
    labelled = [line for line in labelled if line in current or line not in status]
    for line in (*current.split("\n"), *labelled, *(line for line in keyed if _RELATION.match(line))):
        relations = list(_RELATION.finditer(line[:2000]))
        ends = [relation.start() for relation in relations[1:]] + [2000]
        for relation, end in zip(relations, ends, strict=False):
            clause = re.split(r"(?<!\d)[.;] (?![^\[\]]{0,300}+\])", line[relation.end() : end])[0]
            for place, target in enumerate(_TARGET.finditer(clause)):
                kind = _link_type(relation)
                if kind in (SUPERSEDES, SUPERSEDED_BY):
                    is_denied = re.search(r"(?i)\b(?:not|never|be)\W+$", line[: relation.start()][-20:])
                    is_aside = kind == SUPERSEDED_BY and line in current and status_in(status) != "superseded"
                    if is_partial(clause):
                        kind = f"partly-{kind}"
                    elif is_denied or is_aside or place >= len(whole_records(clause)):
                        kind = Link.type
                yield Link(to=names_of_record(_path_of(target, source.name))[-1], type=kind)


def _path_of(target: re.Match[str], source: str) -> str:
    """A link that leads out of the records, such as a URL, is taken by its file's name."""
    folder = posixpath.dirname(source)
    name = unquote(target["file"] or "") or (f"{target['dated']}.md" if target["dated"] else str(int(target["number"])))
    path = posixpath.normpath(posixpath.join(folder, name))
    is_record = ":" not in name and _RECORDS_FOLDER.match(source) and records_folder(path) == records_folder(source)
    return path if is_record else posixpath.join(folder, posixpath.basename(name))


def _link_type(relation: re.Match[str]) -> str:
    verb = relation["verb"].lower().replace(" ", "-").replace("superced", "supersed")
    verb = {"replaces": SUPERSEDES, "replaced-by": SUPERSEDED_BY}.get(verb, verb)
    return f"partly-{verb}" if relation["partly"] else verb
