"""Comments that warn, as proposals."""

import re
from binascii import crc32
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from navkg.anchors.tree import WorkingTree
from navkg.base.text import decode, with_lf
from navkg.inbox.proposal import Proposal
from navkg.learn import prose
from navkg.learn.comment_syntax import Comment, comments_in, has_comments
from navkg.learn.cues import cues_of, stands_alone
from navkg.learn.lead import Lead, ReadLead, importance, is_handwritten
from navkg.learn.messages import SUMMARY_CHARACTERS, as_summary
from navkg.project import with_progress
from navkg.prose.word_classes import FORBIDDING, INSISTING, OBLIGING, ORDERING, UNABLE, either, phrases

_SUBJECT, _RULES_VERSION = "learn comments", "4"  # raise it when the same file would give other warnings
_LEAST_WORDS = 6
_LARGEST_FILE = 512 * 1024
_LONGEST = 3_000  # characters
_COPIES_ANCHORED = 3
_IN_PLAIN_SIGHT = 0.7  # whoever edits the code sees its comment, but not its history

_LABEL = re.compile(
    r"\W{0,4}(?:(?i:warn(?:ing)?|caution|danger|important|beware|careful|attention|gotcha|hack|workaround|critical)"
    r"(?:\(\w+\))? ?(?:[:!]+|-+ )|(?:WARNING|CAUTION|DANGER|IMPORTANT|HACK)\b|⚠\ufe0f?) *"
)
_MILD_LABEL = re.compile(r"(?i)(?:note(?: that|:)|n\.?b\.?:?|safety:|xxx:?|fixme:?) +")
_EDITS = (
    "remov|delet|chang|reorder|mov|renam|call|us|touch|inlin|simplif|replac|upgrad|switch|import|hold|cach|retr|rel"
)
_COMMAND = r"(?<![a-z'’`)] )(?:please |so |but |and )?"  # "we don't use it" only describes
_FORBIDS = re.compile(
    rf"\b(?:{_COMMAND}{either(FORBIDDING)}|must not|should never) (?:\w+ly |ever |be )?(?:{_EDITS})"
    r"|\b(?:be careful|beware|order matters|(?:keep|be kept|stay) (?:\S+ ){0,4}in sync|load.bearing"
    rf"|not (?:thread|goroutine).safe|(?:must|has to|needs to) (?:\S+ ){{1,6}}{either(ORDERING)}"
    r"|must (?:match|stay|remain|never|always)|work(?:s|ing)? ?around)\b"
)
_STRESSING = "must deliberate* intentional* on_purpose important_(?:that|to) crucial make_sure"
_DIRECTS = re.compile(
    rf"\b(?:(?:we|you) {either(UNABLE, OBLIGING)}|{_COMMAND}{either(INSISTING, 'avoid')}|{either(_STRESSING)})\b"
)
_GOES_ON_TO_EXPLAIN = re.compile(r"(?:[:;—]|, or| --?) (?:\S+ ){3}")
_HINTS = phrases(INSISTING, OBLIGING, UNABLE, """
    avoid warn caution danger important beware careful attention gotcha hack around critical ⚠ in_sync order_matters
    deliberate intentional on_purpose crucial make_sure bearing safe
""")  # fmt: skip
_BOILERPLATE = re.compile(
    r"(?i)copyright|licen[sc]ed? |warrant(?:y|ies)|auto-?generated|generated (?:by|from|file|code)|do not edit"
    r"|^\W{0,3}(?:todo|eslint|prettier|noqa|nolint|pylint|rubocop|shellcheck|biome|@ts-|type:|pragma)"
)


class _Warning(NamedTuple):
    key: str
    worth: float
    summary: str
    comment: Comment


class Comments:
    """`heat` says of a file how often it has been fixed."""

    def __init__(self, tree: WorkingTree, heat: Callable[[str], float]) -> None:
        self._tree, self._heat = tree, heat
        self._in_file: dict[str, list[_Warning]] = {}
        self._copies: dict[str, list[str]] = {}

    def leads(self, paths: Iterable[str]) -> Iterator[Lead]:
        """A file is searched again only when its content has changed."""
        tree, wanted = self._tree, sorted(filter(has_comments, paths))
        remembered = tree.memo.get(_SUBJECT, _RULES_VERSION) or {}
        found: dict[str, tuple[int, list[tuple[str, float]]]] = {}
        files = zip(with_progress(tree.project, "Reading comments", wanted), tree.read_many(wanted), strict=True)
        for path, data in files:
            version = crc32(data or b"")
            if path in remembered and remembered[path][0] == version:
                found[path] = remembered[path]
            else:
                found[path] = version, [(one.key, one.worth) for one in self._warnings_in(path)]
        if not found.items() <= remembered.items():
            tree.memo.put(_SUBJECT, _RULES_VERSION, remembered | found)
        places = [
            Lead(key, _IN_PLAIN_SIGHT * worth * importance(path) ** 2 * (0.8 + 0.2 * self._heat(path)), path)
            for path, (_, warnings) in found.items()
            for key, worth in warnings
        ]
        for lead in sorted(places, key=lambda lead: -lead.ceiling):
            if lead.key not in self._copies:
                yield lead
            self._copies.setdefault(lead.key, []).append(lead.source)

    def read(self, leads: Sequence[Lead]) -> Iterator[ReadLead]:
        for lead in leads:
            copies = {
                path: one
                for path in list(dict.fromkeys(self._copies[lead.key]))[:_COPIES_ANCHORED]
                for one in reversed(self._warnings_in(path))
                if one.key == lead.key
            }
            if first := copies.get(lead.source):
                proposal = Proposal(
                    key=lead.key,
                    origin="comment",
                    summary=first.summary,
                    text=f"{lead.source}:{first.comment.line}\n\n{first.comment.text}",
                    anchors=tuple(copies),
                    score=lead.ceiling,
                )
                lines = {path: [one.comment.code_line] for path, one in copies.items()}
                yield ReadLead(proposal, (first.summary,), lines)

    def _warnings_in(self, path: str) -> list[_Warning]:
        if path not in self._in_file:
            self._in_file[path] = list(_warnings(path, self._tree.read(path)))
        return self._in_file[path]


def _warnings(path: str, data: bytes | None) -> Iterator[_Warning]:
    if not data or len(data) > _LARGEST_FILE or not is_handwritten(path, data):
        return
    for comment in comments_in(path, with_lf(decode(data).text)):
        text = comment.text
        if len(text) <= _LONGEST and _may_warn(text) and not _BOILERPLATE.search(text):
            readings = filter(None, map(_reading, prose.paragraphs(text)))
            if best := max(readings, key=lambda reading: reading[0], default=None):
                worth = best[0] * (0.7 if comment.documents else 1)
                yield _Warning(f"comment:{prose.words_digest(text)}", worth, best[1], comment)


def _reading(paragraph: str) -> tuple[float, str] | None:
    """The worth and the summary of its best warning, which is a sentence with those beside it."""
    told = prose.prose_sentences(paragraph) if paragraph[0] not in "@:" and _may_warn(paragraph) else []
    readings = []
    for at, sentence in enumerate(told):
        if force := _force(sentence):
            near = _with_neighbours(told, at)
            readings.append((_worth(force, near), as_summary(" ".join(near))))
    return max((reading for reading in readings if reading[0]), key=lambda reading: reading[0], default=None)


def _with_neighbours(told: list[str], at: int) -> list[str]:
    """The reason stands before the warning, if that can't be read alone or nothing follows, and else after it."""
    near = [_unlabelled(told[at])]
    leans_back = at and (at + 1 == len(told) or not stands_alone(near[0]) or cues_of(told[at - 1]).harm)
    if leans_back and len(told[at - 1] + near[0]) < SUMMARY_CHARACTERS:
        near.insert(0, _unlabelled(told[at - 1]))
    for sentence in told[at + 1 : at + 3]:
        if len(" ".join([*near, sentence])) > SUMMARY_CHARACTERS and len(" ".join(near)) > SUMMARY_CHARACTERS / 3:
            break
        near.append(sentence)
    return [sentence for sentence in near if sentence]


def _worth(force: float, near: list[str]) -> float:
    """A plain `must` is a warning only where it says what would go wrong, or what outside demands it."""
    words = prose.length_in_words(" ".join(near))
    if words < _LEAST_WORDS:
        return 0
    cues = [cues_of(sentence) for sentence in near]
    cause = max(*(one.cause for one in cues), 0.5 * any(map(_GOES_ON_TO_EXPLAIN.search, near)))
    harm, outside = max(one.harm for one in cues), any(one.outside for one in cues)
    if force < 1 and not ((cause and harm) or (cause == 1 and outside)):
        return 0
    stated = 0.25 * force + 0.2 * cause + 0.15 * harm + 0.2 * min(cause, harm) + 0.2 * outside
    return stated * (0.5 + 0.5 * min(1, words / 30))


def _may_warn(text: str) -> bool:
    """Far quicker than reading it."""
    lower = text.lower().replace("’", "'")
    return any(hint in lower for hint in _HINTS)


def _force(sentence: str) -> float:
    text = sentence.lower()
    return 1 if _LABEL.match(sentence) or _FORBIDS.search(text) else 0.4 if _DIRECTS.search(text) else 0


def _unlabelled(sentence: str) -> str:
    label = _LABEL.match(sentence) or _MILD_LABEL.match(sentence)
    return sentence[label.end() :] if label else sentence
