"""Whether a document still holds, and which records it replaces. Only a plain statement retires one."""

import posixpath
import re
from typing import Any

from navkg.notes import values as read
from navkg.notes.layout import without_suffix
from navkg.notes.live import live

RETIRED = ("superseded", "deprecated", "rejected")
_STATUSES = {
    "superseded": r"super[sc]eded|replaced|remplacée?|ersetzt|substituíd[oa]|sustituid[oa]|reemplazad[oa]",
    "deprecated": r"deprecated|obsol[eè]t[eoa]|retired|archived|outdated|stale|déprécié|veraltet|廃止|已废弃",
    "rejected": r"rejected|declined|withdrawn|abandoned|rejetée?|abgelehnt|rejeitad[oa]|rechazad[oa]|却下|已拒绝",
    "proposed": r"proposed|draft|pending|under review",
    "accepted": r"(?:re-?)?accepted|approved|adopted|decided|implemented|amended|reinstated|active",
}
_WORD = rf"(?i)\b(?:{'|'.join(f'({words})' for words in _STATUSES.values())})\b"
# Any other adverb may hedge: `mostly`, `possibly`, `formerly`.
_PLAINLY = r"(?:ful|whol|total|complete|entire|official|formal|explicit|permanent|current|recent|subsequent|final)ly"
# What follows a status that is only asked, denied, counted or foreseen.
_UNSETTLED = (
    r"(?i)[* ]*+(?:\?|: *+(?:no\b[ .]*+$|false\b|\d{1,3}, [a-z]))"
    r"|[^.;:\n]{0,80}?(?:\b(?:if|unless|once|pending)\b|\((?:proposed|draft|planned)\))"
)
_CHARACTERS_READ = 50_000
NUMBERED = r"(?i)(?:adr[-_ ]?)?(\d{1,5})(?!\d|-\d\d-\d\d)"
_LABEL = r"(?:status|statut|estado|stato|durum|статус|ステータス|状[态態]|상태)"
# Under a heading, in a table's column, or after a label.
_STATUS = (
    rf"(?im)^(?:#{{1,4}} [^\w\n]{{0,4}}[\d. ]{{0,5}}{_LABEL}(?: history)?:?[ \t]*+\n"
    r"\s*+((?:[^#\n].*+\n{0,3}+){1,12})"
    rf"|(\|(?:[^|\n]*+\|){{0,9}}?)[ *]*+{_LABEL}[ *]*+\|.*+\n[-:| ]++\n((?:\|.*+\n?){{1,12}})"
    rf"|(?:[-*#>|_ \t]{{0,9}}+|\*\*.{{0,80}}[|·] \*\*){_LABEL}[*_ ]*+[:|\uff1a][*_ ]{{0,4}}+"
    r"(.++|(?:\n{1,2}+[ \t]*+[-*] .*+){1,12}))"
)
_REPLACED = r"(?:super[sc]eded|replaced)[ -]by\b"
_NAME = r"[^\0-@\[-`{-\x7f\uff1a]++"  # a word in any script, with its combining marks
# A label that isn't known, as a line or a heading.
_ANY_LABEL = (
    rf"(?im)^(?:[-*>|_ \t]{{0,9}}+{_NAME}(?: {_NAME})?[*_ ]*+[:|\uff1a]|## .++\n\s*+)"
    rf"[*_ ]*+({_REPLACED}.*)"
)
_SUCCESSION = rf"(?im)^[^\w\n]{{0,12}}+(super[sc]edes\b|{_REPLACED})((?:[:*_ ]*+\n(?:\n?[ \t]*+[-*] .*+\n?){{1,9}})|.*)"
_DATE = (
    r"\b(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?\b|\b\d\d?[-/.]\d\d?[-/.]\d{4}\b"
    r"|\b(?:\d\d? )?[A-Z][a-z]{2,8}\.? (?:\d\d?, )?\d{4}\b"
)
_BOX = r"\[([ xX✓✔])\](?!\()|([☐☑☒])"
_LINK = r"\[([^\[\]\n]{0,200}+)\]\(<?([^()\n]{0,300}+)\)"
_IN_PART = (
    r"(?i)§|\.md#|(?<![\w-])(?:(?<!as )parts?|partly|partial\w*+|only|except|sections?|clauses?|paragraphs?"
    r"|portions?|aspects?|points?|items?)(?![\w-])"
)
_RECORD = (
    rf"(?i){_LINK}|(?=[^\W_]|\.)([\w./-]{{1,200}}+)(?:(?<=\.md)|(?<=\.mdx|\.rst)|(?<=\.adoc))"
    r"|\[?(?:(?:[a-z]{1,12}+-)?adr[-_ #]?(\d{1,5}+)"
    r"|(\d{4}-?\d\d-?\d\d-[a-z][\w-]*+|0\d{1,4}+|\d{1,5}+(?! [a-z]|-\d\d-)))(?:-[\w.-]++)?\]?"
)
_BEFORE_RECORD = (
    r"(?i)(?:[\s:*_|`\"'&,\[-]|\b(?:and|the|old|earlier|previous|decision|record|in|adrs?(?= +\[| \d+,))\b){0,40}?"
)


def current_entry(stated: str) -> str:
    """Of a list of boxes, the ticked one. Of a dated history, the latest. Any other text is whole."""
    boxes = list(re.finditer(_BOX, stated))
    if boxes and not re.search(r"\w", stated[: boxes[0].start()]):
        ends = [box.start() for box in boxes[1:]] + [len(stated)]
        ticked = [stated[box.end() : end] for box, end in zip(boxes, ends, strict=True) if box[0] not in "[ ]☐"]
        return "".join(ticked[-1:])
    entries = [entry for entry in re.split(r"\n|;|→|->|, then ", stated) if re.search(r"[^\W\d_]", entry)]
    dated = [(date, entry) for entry in entries if (date := re.search(_DATE, entry))]
    dated = [(date, entry) for date, entry in dated if not re.match(r"(?i)\W*+(?:date|last|updated|created)", entry)]
    if len(dated) < 2:
        steps = re.split("→|->|[,;] (?:(?:and |but )?(?:then|now|later)|but) ", stated.partition("\n")[0])
        return steps[-1] if len(steps) > 1 and all(map(_leading, steps)) and "/" not in steps[-1] else stated
    if all(date[1] for date, _ in dated):  # some logs have the newest first
        dated.sort(key=lambda pair: tuple(map(int, pair[0].groups("0"))))
    elif dated[0][0][0][-4:] > dated[-1][0][0][-4:]:
        dated.reverse()
    known = [entry for _, entry in dated if _leading(entry)]
    return (known or [dated[-1][1]])[-1]


def status_in(stated: str) -> str | None:
    """`Rejected` or `Accepted, then superseded by 7` is a status. `401 Rejected` and a template's menu are none."""
    text = current_entry(live(stated[:2000]))
    options = [option for option in re.split(r"[\n|/,]", re.sub(_LINK, "", text)) if _leading(option)]
    if len(set(map(_leading, options))) > 2:
        chosen = [option for option in options if "**" in option]
        return _leading(chosen[0]) if len(chosen) == 1 else "proposed" if _leading(text) == "proposed" else None
    for found in re.finditer(rf"(?im)(?:^|[,.;(→>]|\b(?:then|now|later|but))[^\w\n]{{0,20}}+{_REPLACED}(.*)", text):
        if whole_records(found[1]):
            return "superseded"
    return _leading(text)


def _leading(text: str) -> str | None:
    opening = rf"(?i)^(?:[\W_]|\d\d?[.)] |\b(?:this|adr|decision|document|record|is|was|has|been|now|{_PLAINLY})\b)*+"
    plain = re.sub(opening, "", re.sub(_DATE, "", text[:500], flags=re.A), count=1).replace("_", " ")
    if not (word := re.match(_WORD, plain)):
        return None
    status, rest = list(_STATUSES)[(word.lastindex or 1) - 1], plain[word.end() :]
    if status not in RETIRED:
        return status
    # In `Rejected requests are retried`, the word is an adjective.
    links_on = (
        r"(?i)[* ]*+(?:[^a-z]|$|(?:by|in|on|as|at|since|for"
        r"|because|due|after|per|with|and|see|use|do not|p[ao]r|durch)\b)"
    )
    names_nothing = re.match(r"(?i)[ -]by\W*+(?:none|nothing|n/a)\b", rest)
    is_unsettled = re.match(_UNSETTLED, re.sub(_LINK, "", rest))
    return status if re.match(links_on, rest) and not (names_nothing or is_unsettled or is_partial(rest)) else None


def is_partial(text: str) -> bool:
    """Whether the words after `superseded` limit it to some of the record. A title or a pointer does not."""
    sentence = re.split(r"(?i)[.;] |\n|\b(?:see|because|which)\b|\d: ", re.sub(_LINK, r"\2", text[:500]))[0]
    is_scoped = (
        re.search(r"(?:\d|\.md) (?:for|regarding|with respect to|where)\b", sentence) and "reason" not in sentence
    )
    return bool(is_scoped or re.search(_IN_PART, sentence))


def whole_records(text: str) -> list[str]:
    """The file names or numbers that follow `Supersedes` at once, unless only a part of them is meant."""
    names, at, text = [], 0, re.sub(r"\n[ \t]*+[-*] ", ", ", text[:1000])
    following = re.compile(f"{_BEFORE_RECORD}(?:{_RECORD.removeprefix('(?i)')})(?!['’]s)(?: \\([^()]*+\\))?")
    is_plain = not (is_partial(text) or re.match(_UNSETTLED, re.sub(_LINK, "", text.lstrip(":* "))))
    while is_plain and (found := following.match(text, at)):
        label, target, file, number = found[1] or "", found[2] or "", found[3], found[4] or found[5]
        in_label = re.match(NUMBERED, label)
        names.append(file or number or (in_label[1] if in_label and ".md" not in target else target.rstrip(">")))
        at = found.end()
    return names


def successor_in(values: dict[str, Any]) -> str | None:
    """What the header says has replaced all of the note. A template's placeholder is nothing."""
    stated = [values.get(key) for key in ("superseded_by", "superseded-by")]
    names = [name for value in stated if value and not is_partial(str(value)) for name in read.names_of(value)]
    nothing = r"(?i)n/?a|nil|nothing|none\b.*|not .*|tb[dc]|\W*|[{<(].*|(?:adr\W?)?[nx]{3,}"
    return next((name for name in names if read.is_set(name) and not re.fullmatch(nothing, name)), None)


def retires_a_memory(stated: str) -> bool:
    return bool(stated) and (stated.startswith("deleted") or status_in(stated) in RETIRED)


def record_name(path: str) -> str:
    """What the other records in its folder know it by: its number, or else its file name."""
    folder, name = posixpath.split(path)
    number = re.match(NUMBERED, name)
    return f"{folder}/{int(number[1])}" if number else path.rpartition(".")[0]


def standing(path: str, values: dict[str, Any], prose: str) -> dict[str, Any]:
    """As fields of the note. A document that is simply in force has no status."""
    prose = prose[:_CHARACTERS_READ]
    stated = status_in_header(values) or stated_status(prose)
    relations = re.findall(_SUCCESSION, _own_part(prose)) if re.search("(?i)super|replaced", prose) else []
    relations += re.findall(r"(?i)[,.;(] *+(super[sc]edes\b)(.*)", stated)
    older = values.get("supersedes")
    relations += [("s", name) for name in ([older] if isinstance(older, str) else read.names_of(older))]
    status = status_in(stated) if stated else None
    is_history = current_entry(stated) != stated  # its earlier entries no longer count
    replaced = (rest for verb, rest in relations if verb[-1] in "yY" and not (is_history and rest in stated))
    if successor_in(values) or any(map(whole_records, replaced)):
        status = "superseded"
    elif any(read.is_set(values.get(key)) for key in ("deprecated", "obsolete", "archived", "stale")):
        status = "deprecated"
    names = (name for verb, rest in relations if verb[-1] in "sS" for name in whole_records(rest))
    files = (without_suffix(posixpath.basename(name)) + ".md" for name in names)
    records = dict.fromkeys(record_name(posixpath.join(posixpath.dirname(path), file)) for file in files)
    return {
        "status": None if status == "accepted" else status,
        "resolved": status in RETIRED,
        "supersedes": () if status in ("proposed", "rejected") else tuple(records),
    }


def status_in_header(values: dict[str, Any]) -> str:
    value = next((value for key, value in values.items() if re.fullmatch(_LABEL, key)), None)
    if value is None:  # the key may be in a language that isn't known
        texts = (text for text in values.values() if isinstance(text, str) and re.match(f"(?i){_REPLACED}", text))
        value = next(filter(_names_one, texts), None)
    return "\n".join(map(str, value)) if isinstance(value, list) else read.text_of(value) or ""


def _own_part(prose: str) -> str:
    """What speaks of the document itself: its opening, and the sections on its status and its links."""
    opening, *sections = prose.split("\n## ")
    return "\n".join([opening, *(part for part in sections if re.match(rf"(?i)\W*+(?:{_LABEL}|links|relat)", part))])


def stated_status(prose: str) -> str:
    """In the opening or under a heading of its own. A log of several decisions has no status of its own."""
    lowered = prose.lower()
    found = list(re.finditer(_STATUS, prose)) if re.search(_LABEL, lowered) else []
    if not found:
        opening = "\n## ".join(prose.split("\n## ", 2)[:2]) if "superseded by" in lowered else ""
        line = re.search(_ANY_LABEL, opening)
        is_own = line and (line[0][0] == "#" or "\n## " not in opening[: line.start()])
        if not (line and is_own) or len(re.findall(_ANY_LABEL, opening)) > 1:
            return ""
        # In English, `Caching: superseded by a CDN` is about the caching.
        return line[1] if _names_one(line[1]) or not line[0][: -len(line[1])].isascii() else ""
    first = found[0]
    before = prose[: first.start()]
    is_own = not re.search(r"\n##+ (?!(?i:meta))", before.lstrip("#\n")) or (len(found) == 1 and first[0][:3] == "## ")
    if not is_own or (len(found) > 1 and "\n# " in prose[first.end() : found[1].start()]):
        return ""
    return _in_table(first[3], first[2].count("|")) if first[2] else first[1] or first[4] or ""


def _names_one(statement: str) -> bool:
    return bool(whole_records(statement.split(maxsplit=2)[-1]))


def _in_table(rows: str, column: int) -> str:
    """Several rows are a history if each has a date and little else. Otherwise they are about other things."""
    cells = [row.split("|") for row in rows.splitlines()]
    dates = [re.search(_DATE, " ".join(row[1:3])) for row in cells]
    if len(cells) > 1 and not (all(dates) and column < 3):
        return ""
    entries = zip(cells, dates, strict=True)
    return "\n".join(f"{''.join(row[column : column + 1])} {date[0] if date else ''}" for row, date in entries)
