"""What an author wrote in a commit message, without what tools and templates put around it, as sentences."""

import hashlib
import re

from navkg.anchors.evidence.wording import without_urls
from navkg.base.text import one_line, with_lf, without_debris
from navkg.notes.markdown import without_code
from navkg.prose.sentences import sentences

_CHARACTERS_READ = 8_000
_NARROWEST_WRAP = 60
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<details>.*?(?:</details>|\Z)", re.S)
_TRAILER = (
    r"[a-z]+(?:-[a-z]+){0,3}-(?:by|id|to|url|session|on|with|revision)(?::| [0-9a-f]{7})"
    r"|(?:cc|refs?|links?|bug|see|related|differential revision|reviewers|subscribers|piperorigin-revid|pr|jira):"
    r"|(?:fix(?:es|ed)?|close[sd]?|resolve[sd]?|refs?|see(?: also)?|reverts|part of):? ++"
    r"(?:[\w./-]*+[#!]|\w++-(?=\d)|http)\S*+(?:[ ,]++(?:and )?#\d++)*+\.?$"
)
_BY_TOOL = (
    r"\(?cherry[ -]picked from|\W{0,4}(?:generated|made|created) (?:with|by) \[?(?:claude|cursor|codex|copilot|devin)"
    r"|[-*+] \[[ x]\]|[-=_*]{3,}$|https?://\S+$|\[\w+\]:? +http|(?:# ?)?conflicts:$|#\t|by submitting this"
    r"|please (?:describe|include|provide|explain|make sure|review|enter)|thanks? (?:you )?for (?:your )?contribut"
)
_NOT_THE_AUTHORS = re.compile(rf"(?i){_TRAILER}|{_BY_TOOL}")
_REVERTS = re.compile(
    r"(?i)\bthis (?:partially |partly )?reverts (?:the )?commits?\s{1,9}([0-9a-f]{7,64})\b"
    r"(?:\s\([^\n]{0,200}\))?(?:,\sreversing\schanges\smade\sto\s[0-9a-f]{7,64})?[.,]?"
)
_HEADING = re.compile(r"#{1,6} ++(.++)|\*\*([^*]{1,40})\*\*:?|([A-Z][\w /'-]{1,30}):")
_FORM_SECTION = re.compile(
    r"(?i)\W*(?:check ?list|test(?:s|ing| plan| results)?|how (?:to|has this been|was this) test\w*|types? of changes?"
    r"|screenshots?|verification|validation|verified|files (?:changed|modified)|related issues?|summary by \w+)\W*"
)
_BULLET = re.compile(r"(?:[-*+•✅✓✔❌]|\d{1,2}[.)]) +")
_FIELD = re.compile(r"@\w+ |:\w+[ :]|[A-Z][\w ]{1,20}: ")  # `@param x` and `Root cause:` start anew
_LEADS_ON = re.compile(r"an?|the|of|and|or|because|than|\S+,")
_CODE_SIGNS = re.compile(r"[{}<>=|;\[\]\\^~$]|::|0x|:\d")


def subject_and_body(message: str) -> tuple[str, str]:
    subject, _, body = with_lf(without_debris(message[:_CHARACTERS_READ])).strip().partition("\n")
    return one_line(subject), body


def reverted_commits(body: str) -> list[str]:
    return [id.lower() for id in _REVERTS.findall(body)]


def authored(body: str) -> str:
    """Without trailers, signatures, checklists, a form's sections about testing, and git's own line in a revert."""
    kept: list[str] = []
    in_form = False
    for raw in _REVERTS.sub("", _HIDDEN.sub("", body)).split("\n"):
        line = raw.strip()
        if heading := _HEADING.fullmatch(line):
            in_form = _FORM_SECTION.fullmatch(heading[heading.lastindex or 0]) is not None
        elif raw.startswith("* ") and kept and not kept[-1]:  # the next commit of a squash
            in_form = False
        if not in_form and not _NOT_THE_AUTHORS.match(line) and (line or (kept and kept[-1])):
            kept.append(raw.rstrip() if line else "")
    return "\n".join(kept).strip()


def paragraphs(text: str) -> list[str]:
    """Each on one line. An item of a list is one, and keeps a `- `; headings, code and tables are none.

    A quotation is read like the rest. A line that only looks like a heading or a field goes on with its sentence.
    """
    found: list[list[str]] = [[]]
    for raw in without_code(text).split("\n"):
        line = raw.strip().lstrip("> ")
        is_set_off = raw.startswith(("    ", "\t")) and not found[-1]
        if line and found[-1] and _is_wrapped(found[-1][-1]) and line[0] not in "#|*-+":
            found[-1].append(line)
        elif not line or is_set_off or line[0] == "|" or _HEADING.fullmatch(line):
            found.append([])
        elif bullet := _BULLET.match(line):
            found.append(["-", line[bullet.end() :]])
        elif _FIELD.match(line):
            found.append([line])
        else:
            if found[-1] and _ends_early(found[-1][-1], line):
                found[-1][-1] += "."
            found[-1].append(line)
    return [one_line(" ".join(lines)).replace("**", "") for lines in found if lines]


def prose_sentences(paragraph: str) -> list[str]:
    return [one for one in sentences(paragraph.removeprefix("- "), informal=True) if _is_prose(one)]


def length_in_words(text: str) -> int:
    """Scripts without spaces have a word to about two characters."""
    return len(text.split()) + (0 if text.isascii() else sum("\u3040" <= char <= "\u9fff" for char in text) // 2)


def _is_wrapped(line: str) -> bool:
    """Whether it ends in mid-sentence, on a word that no sentence ends on."""
    return _LEADS_ON.fullmatch(line.rpartition(" ")[2]) is not None


def _ends_early(line: str, following: str) -> bool:
    """A sentence without its full stop: the next word has a capital, and would have fitted on the line."""
    word = following.partition(" ")[0]
    return line[-1:].isalnum() and word.isalpha() and word.istitle() and len(line + word) < _NARROWEST_WRAP


def _is_prose(text: str) -> bool:
    text = without_urls(text)
    words = length_in_words(text)
    return words >= 2 and 3 * len(_CODE_SIGNS.findall("".join(text.split("`")[::2]))) < words


def words_digest(text: str) -> str:
    """The same however the words are wrapped, marked up or capitalised."""
    return hashlib.sha256(" ".join(re.findall(r"\w+", text.casefold())).encode()).hexdigest()[:12]
