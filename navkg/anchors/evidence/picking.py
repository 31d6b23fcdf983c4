"""Pick the few lines that show a memory: those that have its strings, names and numbers, and its rarer words."""

import math
import re
from collections import Counter
from collections.abc import Collection

from navkg.anchors.evidence import wording
from navkg.anchors.evidence.lines import PART, UNDER, Line, Text, tokens_of
from navkg.base.secrets import find_secrets
from navkg.base.text import one_line
from navkg.model import last_name

MOST_PICKED = 3
_MOST_LINES_READ = 5_000
_MOST_SIGNATURE_LINES = 40
_MOST_ITEMS = 6  # of a list that is picked by its heading
_LINE_CHARACTERS = 160
_STRING, _NAME, _NUMBER, _WORD = 4.0, 3.0, 3.0, 1.0
_BODY = 0.3  # a body tells the story around the fact
_MAYBE_A_NAME = 1.5
_VALUE = 1.5  # for a word that is all that a setting is set to
_BORROWED = 0.5  # for the words of a line's comment or heading
_ENOUGH = 1.0  # a word that no other line has
_ENOUGH_FOR_ANOTHER = 1.5
_SHARE_OF_THE_BEST = 0.4
_MESSAGE = re.compile(
    r"(?i)(?:\w+[.:]+){0,3}_?(?:s?log|logg\w+|console|tracing|warnings)(?:\.|::)\w+|(?:fmt\.)?[ef]?print\w*!?\(|"
    r"(?:debug|info|warn|trace|error|echo)!"
)
_OPENING = re.compile(r"(?:\} ?)?(?:else )?(?:if|elif|while|return|assert) ?\(")
_IMPORT = re.compile(r"(?:import|use|package|#include) |from \S+ import ")
_SETTING = re.compile(r"""(?:- )?["']?([\w.-]{1,80})["']? ?[:=] ?["']?([a-zA-Z][\w-]{0,80})["']?,?""")
_CREDENTIAL = re.compile(r"(?i)(?:passw(?:or)?d|pwd|secret|token|(?:api|access|secret|private)[_-]?key)\W{0,3}[:=]\s*")
_LITERAL = re.compile(r"""["'`][^"'`{$]|[^\s"'`(\[{$=][^\s(\[{,;]{4,200}+$""")
_CODE_FOR_ONE = re.compile(r"(?i)(?:[a-z_.]{0,40}[_.](?:token|password|secret|key)|token|string|false|undefined)$")
_RANDOM = re.compile(r"[A-Za-z0-9+/]{24,}")

_Term = tuple[str, str]


def pick(text: Text, region: Collection[int], symbol: str | None, summary: str, body: str) -> list[str]:
    """In the order of the file; none where no line has enough in common with the memory."""
    wanted = {term: weight * _BODY for term, weight in _terms(body[: wording.CHARACTERS_READ]).items()}
    wanted |= _terms(summary)
    own_name = last_name(symbol or "")
    wanted.pop(("name", own_name), None)  # the anchor says that already
    lines = [text.lines[number - 1] for number in sorted(region)[:_MOST_LINES_READ] if number <= len(text.lines)]
    offers = _offers(text, lines, wanted, own_name)
    counts = Counter(term for offer in offers.values() for term in offer)
    worth = {term: wanted[term] / (1 + math.log(count)) for term, count in counts.items()}
    picked: dict[int, str] = {}
    least, for_another = _ENOUGH, _ENOUGH if wording.speaks_of_order(summary) else _ENOUGH_FOR_ANOTHER
    while offers and len(picked) < MOST_PICKED:
        gains = {line: sum(worth[term] * share for term, share in offer.items()) for line, offer in offers.items()}
        best = max(gains, key=gains.__getitem__)
        if gains[best] < least and (picked or list(offers[best].values()).count(1.0) < 2):
            break
        offer = offers.pop(best)
        found = {line.number: written(text, line, region, summary) for line in _with_items(text, best)}
        if kept := {number: line for number, line in found.items() if line and not is_secret(line)}:
            picked |= kept
            least = max(least, for_another, gains[best] * _SHARE_OF_THE_BEST)
            worth |= {term: worth[term] * (1 - share) for term, share in offer.items()}
    return list(dict.fromkeys(picked[number] for number in sorted(picked)))


def written(text: Text, line: Line, region: Collection[int], about: str = "") -> str:
    """A line as a note holds it. A long one is cut down to where it has the words of `about`."""
    if not line.code:
        comment = _cut(one_line(line.comment), about)
        return comment if not comment or text.is_running_text(comment) else f"{PART} {comment}"
    if is_secret(line.code):
        return line.code
    evidence = _cut(line.code, about)
    for heading in text.above(line)[:4]:
        places = [at for at in text.find(evidence) if at in region]
        if len(places) < 2 or text.is_running_text(evidence) or len(heading.code) > _LINE_CHARACTERS:
            break
        evidence = f"{heading.code}{UNDER}{evidence}"
    return evidence if line.number in text.find(evidence) else ""


def is_import(text: Text, line: Line) -> bool:
    return bool(_IMPORT.match(line.code)) or any(
        _IMPORT.match(heading.code) and heading.code.endswith("(") for heading in text.above(line)[:1]
    )


def is_secret(line: str) -> bool:
    """Stricter than the check on notes: nobody has read a picked line, and another will do as well."""
    for found in _CREDENTIAL.finditer(line):
        if _LITERAL.match(line, found.end()) and not _CODE_FOR_ONE.match(line, found.end()):
            return True
    mixed = (all(re.search(kind, run) for kind in (r"\d.*\d.*\d", "[a-zA-Z]")) for run in _RANDOM.findall(line))
    return any(mixed) or bool(find_secrets(line))


def _terms(text: str) -> dict[_Term, float]:
    names = {part for name in wording.code_names(text) for part in name.split(".")}
    return {
        **{("word", stem): _WORD for stem in wording.stems(text)},
        **{("number", number): _WORD if number in "01" else _NUMBER for number in wording.numbers(text)},
        **{("value", word): _VALUE for word in re.findall(r"\w[\w-]*", text.lower()) if wording.stems(word)},
        **{("name", name): _MAYBE_A_NAME for name in wording.capitalised(text)},
        **{("name", name): _NAME for name in sorted(names)},
        **{("string", string): _STRING for string in wording.quoted(text) if string not in names},
    }


def _offers(text: Text, lines: list[Line], wanted: dict[_Term, float], own_name: str) -> dict[Line, dict[_Term, float]]:
    """The memory's terms that each line has, and how far they are its own."""
    strings = [string for kind, string in wanted if kind == "string"]
    signature = _signature(lines, own_name)

    def found_in(code: str, share: float = 1.0) -> dict[_Term, float]:
        code = code[: wording.CHARACTERS_READ]
        terms = [
            *(("word", stem) for stem in sorted(wording.stems(code))),
            *(("number", number) for number in sorted(wording.numbers(code))),
            *(("name", name) for name in re.findall(r"\w+", code)),
            *(("string", string) for string in strings if string in code and _has_whole(string, code)),
        ]
        if not own_name and (setting := _SETTING.fullmatch(code)) and setting[2] not in setting[1]:
            terms.append(("value", setting[2].lower()))
        return {term: share for term in terms if term in wanted}

    offers: dict[Line, dict[_Term, float]] = {}
    comments, about_logs = "", ("word", "log") in wanted
    for line in lines:
        comments += f" {line.comment}"
        if not line.code:
            comments = comments if line.comment else ""
            continue
        if _OPENING.fullmatch(line.code):  # its comment is about the condition or value on the next line
            continue
        code = re.sub(rf"\b{re.escape(own_name)}\b", "", line.code) if own_name else line.code
        own, headings = found_in(code), text.above(line)
        if line in signature:  # which repeats the memory's subject, and changes with every new parameter
            own = {term: share for term, share in own.items() if term[0] != "word" or "=" in line.code}
        is_message = any(_MESSAGE.match(each.code) for each in (line, *headings[:1])) and not about_logs
        is_aside = is_message or is_import(text, line)
        if not is_aside or any(kind == "string" for kind, _ in own):
            lent = comments if own_name else " ".join([comments, *(heading.code for heading in headings[:4])])
            if line in signature or (line.code.startswith("- ") and not own):  # a list is picked by its key
                lent = ""
            if (offer := found_in(lent, _BORROWED) | own) and re.search(r"\w", line.code):
                offers[line] = offer
        comments = ""
    return offers


def _signature(lines: list[Line], own_name: str) -> list[Line]:
    """The lines from a symbol's name to the end of its parameters."""
    found: list[Line] = []
    depth = 0
    for line in lines[:_MOST_SIGNATURE_LINES] if own_name and len(lines) > 1 else ():
        if found or _has_whole(own_name, line.code):
            found.append(line)
            depth += line.code.count("(") - line.code.count(")")
            if depth <= 0:
                break
    return found


def _has_whole(text: str, code: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(text)}(?!\w)", code) is not None


def _with_items(text: Text, line: Line) -> list[Line]:
    """A key whose value is on the lines below says nothing without them."""
    if not re.fullmatch(r"""[\w."'-]+:|.*[:=] ?[\[(]""", line.code) or line.code in ("else:", "try:", "finally:"):
        return [line]
    items = [item for item in text.lines[line.number : line.number + 100] if item.parent == line.number]
    items = [item for item in items if re.search(r"\w", "".join(tokens_of(item.code)))]
    whole = " ".join(each.code for each in (line, *items))
    if items and items[0].code.startswith("- ") and len(whole) <= _LINE_CHARACTERS and text.find(whole):
        return [line._replace(code=whole)]  # as one line, so that a new item is a change too
    return items if 0 < len(items) <= _MOST_ITEMS else [line]


def _cut(line: str, about: str) -> str:
    if len(line) <= _LINE_CHARACTERS:
        return line
    wanted = wording.stems(about) | wording.numbers(about)
    pieces = re.findall(rf"\w.{{0,{_LINE_CHARACTERS // 2}}}\b", line[: wording.CHARACTERS_READ]) or [""]
    best = max(pieces, key=lambda piece: len(wanted & (wording.stems(piece) | wording.numbers(piece))))
    return f"{PART} {best.strip()} {PART}"
