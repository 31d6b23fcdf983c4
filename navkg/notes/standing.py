"""Whether a document still holds: the status of a decision record or a guide, and the records that it replaces."""

import posixpath
import re
from typing import Any

from navkg.notes import values as read

RETIRED = ("superseded", "deprecated", "rejected")
_STATUSES = {
    "superseded": r"super[sc]eded|replaced",
    "deprecated": r"deprecated|obsolete|retired|archived|outdated|stale",
    "rejected": r"rejected|declined|withdrawn|abandoned",
    "proposed": r"proposed|draft|pending|under review",
    "accepted": r"accepted|approved|adopted|decided|implemented|amended",
}
_CHARACTERS_READ = 50_000
NUMBERED = r"(?i)(?:adr[-_ ]?)?(\d{1,5})(?!\d|-\d\d-\d\d)"
# Under a heading, in a table's column, or after a label.
_STATUS = (
    r"(?im)^(?:#{1,4} [\d. ]{0,5}status:?[ \t]*+\n\s*+((?:[^#\n].*+\n{0,2}+){1,4})"
    r"|(\|(?:[^|\n]*+\|){0,9}?)[ *]*+status[ *]*+\|.*+\n[-:| ]++\n(.*+)(?!\n\|)"
    r"|(?:[-*#>|_ \t]{0,9}+|\*\*.{0,80}[|·] \*\*)status[*_ ]{0,4}+[:|](.+))"
)
_SUCCESSION = r"(?im)^[-*>|_ \t]{0,9}+super[sc]ede(s|d[ -]by)\b(.*)"
_RECORD = r"(?i)([\w.-]{1,200}+)(?<=\.md)|(?:\badr[-_ ]?|^[\s:*|\[]{0,9}+)(\d{1,5})(?!\d|-\d\d-)"


def status_in(stated: str) -> str | None:
    """The first status word, leaving out those that are struck through or hold only in part."""
    text = re.sub(r"(?i)~~[^~]*~~|\b(?:partly|partially|not) \w+|\[[^\]\n]{0,200}\]\(", " ", stated[:2000])
    found = (
        (match.start(), name)
        for name, words in _STATUSES.items()
        if (match := re.search(rf"(?i)\b(?:{words})\b", text))
    )
    return min(found, default=(0, None))[1]


def record_name(path: str) -> str:
    """What the other records in its folder know it by: its number, or else its file name."""
    folder, name = posixpath.split(path)
    number = re.match(NUMBERED, name)
    return f"{folder}/{int(number[1])}" if number else path.rpartition(".")[0]


def standing(path: str, values: dict[str, Any], prose: str) -> dict[str, Any]:
    """As fields of the note. A document that is simply in force has no status."""
    prose = prose[:_CHARACTERS_READ]
    lowered = prose.lower()
    stated = read.text_of(values.get("status")) or (_stated_status(prose) if "status" in lowered else "")
    relations = re.findall(_SUCCESSION, _own_part(prose)) if "super" in lowered else []
    relations += [("s", name) for name in read.names_of(values.get("supersedes"))]
    successors = (name for key in ("superseded_by", "superseded-by") for name in read.names_of(values.get(key)))
    whole = [(verb.lower() == "s", rest) for verb, rest in relations if not re.search(r"(?i)\bpart|\bsection", rest)]
    status = _leading_status(stated)
    has_successor = any(read.is_set(name) and name.lower() not in ("n/a", "-", "~") for name in successors)
    if has_successor or any(not is_newer and re.search(_RECORD, rest) for is_newer, rest in whole):
        status = "superseded"
    elif any(read.is_set(values.get(key)) for key in ("deprecated", "obsolete", "archived", "stale")):
        status = "deprecated"
    older = [name for is_newer, rest in whole if is_newer for name in _records(path, rest)]
    return {
        "status": None if status == "accepted" else status,
        "resolved": status in RETIRED,
        "supersedes": () if status in ("proposed", "rejected") else tuple(dict.fromkeys(older)),
    }


def _own_part(prose: str) -> str:
    """What speaks of the document itself: its opening, and the sections on its status and its links."""
    opening, *sections = prose.split("\n## ")
    return "\n".join([opening, *(part for part in sections if part.lower().startswith(("status", "links", "relat")))])


def _stated_status(prose: str) -> str:
    """In the opening or under a heading of its own. A log of several decisions has no status of its own."""
    found = list(re.finditer(_STATUS, prose))
    if not found:
        return ""
    first = found[0]
    before = prose[: first.start()]
    is_own = not re.search(r"\n##+ (?!(?i:meta))", before.lstrip("#\n")) or (len(found) == 1 and first[0][:3] == "## ")
    if not is_own or (len(found) > 1 and "\n# " in prose[first.end() : found[1].start()]):
        return ""
    if first[2]:
        return "".join(first[3].split("|")[first[2].count("|") :][:1])
    return first[1] or first[4] or ""


def _leading_status(stated: str) -> str | None:
    """`Rejected` or `Accepted, then superseded by 7` is a status. `Failed jobs are rejected` is a sentence."""
    plain = re.sub(r"~~[^~]{0,200}+~~", "", stated[:500])
    status = status_in(" ".join(re.findall(r"[^\W\d_]+", plain)[:2]))
    is_replaced = re.search(r"(?i)(?<!partly )(?<!partially )(?<!not )\bsuper[sc]eded by\W{1,4}(?:adr|\d)", plain)
    return "superseded" if is_replaced else status


def _records(path: str, text: str) -> list[str]:
    names = (file or f"{number}.md" for file, number in re.findall(_RECORD, re.split(r"[.;] +[A-Z]", text[:500])[0]))
    return [record_name(posixpath.join(posixpath.dirname(path), name)) for name in names]
