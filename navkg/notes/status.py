"""A task's status, wherever and however its file states it."""

import re
from functools import lru_cache

from navkg.base.text import one_line
from navkg.notes import markdown, standing
from navkg.notes.layout import CONCEPTS
from navkg.notes.live import live

STATUS_LINE = re.compile(r"^(?:[>*-][ \t]+|#{2,3}[ \t]+)?\*{0,2}status\*{0,2}[ \t]*:\*{0,2}[ \t]*(\S.*)", re.M | re.I)

# Navigator's word for each stage, which graph.json keeps, and the status that it amounts to.
STATUSES = {
    "in-progress": "in_progress",
    "dispatched": "in_progress",
    "completed": "done",
    "deprecated": "cancelled",
    "blocked": "blocked",
    "postponed": "blocked",  # not Navigator's: put off by choice, and so never offered as open work
    "backlog": "open",
    "research": "open",
    "design": "open",
    "unknown": "open",
}
_WORDS = {
    "backlog": r"not (?:yet )?(?:started|done|completed?|implemented)"
    r"|planned|planning|backlog|to ?do|pending|ready|open|stub|draft|(?<=\w )deferred",
    "in-progress": r"in ?progress|in review|wip|doing|started|partially \w+|partly \w+|incomplete",
    "completed": r"completed?|implemented|done|shipped|published|released|closed|finished|merged|resolved|fixed"
    r"|^archived",
    "deprecated": r"deprecated|cancell?ed|obsolete|superseded|abandoned|won'?t ?(?:do|fix)|rejected"
    r"|dropped|withdrawn|not planned|^deleted$",
    "dispatched": r"dispatched",
    "blocked": r"blocked|on hold",
    "postponed": r"postponed|deferred|paused|parked|shelved|suspended|ice ?box(?:ed)?|some ?day|on ice|back ?burner"
    r"|^later$|^not now",
    "research": r"research",
    "design": r"design",
}
_STAGE_WORD = "|".join(rf"\b({words})\b" for words in _WORDS.values())
_EMOJI = {
    "✅": "completed", "🚧": "in-progress", "📋": "backlog", "🔬": "research", "📐": "design", "❌": "deprecated",
    "🚫": "blocked", "📨": "dispatched", "⏸": "postponed",
}  # fmt: skip
_CLOSED_FOLDERS = {"archive": "completed"}
_PART = r"(?:phase|stage|step|part|wave|milestone)s? \d"
_TO_COME = r"not (?:yet )?(?:started|done|begun|complete)|pending|to ?do|planned|remain|outstanding|blocked|next\b"
_NAMES_A_PART = rf"\b(?:{_PART}|analysis|specification|backend|frontend)"
_REST_IS_OPEN = rf"\b(?:{_TO_COME}|ready for (?:implementation|{_PART})|implementation required)"
_LATER_PART_IS_OPEN = rf"\b{_PART}[\d\W]{{0,12}}(?:is |are |still )?(?:{_TO_COME})"
_COUNT = r"\b(\d{1,4})(?:(?:/| of )(\d{1,4})\b|%)"


@lru_cache(maxsize=256)
def stage_of(text: str) -> str:
    """The first status word decides, as in `Blocked until the API is complete`; else an emoji."""
    text = standing.current_entry(live(text))
    plain = one_line(re.sub(r"[_*-]", " ", text.lower()))
    if "in progress" in plain:
        return "in-progress"
    if word := re.search(_STAGE_WORD, plain):
        stage = list(_WORDS)[(word.lastindex or 1) - 1]
        if stage == "deprecated" and not _plainly_ends(plain[: word.start()], plain[word.end() :]):
            return "unknown"
        partly = stage == "completed" and _is_partial(plain[: word.start()], plain[word.end() :])
        return "in-progress" if partly else stage
    return next((stage for emoji, stage in _EMOJI.items() if emoji in text), "unknown")


def _plainly_ends(before: str, after: str) -> bool:
    """Not `401 Rejected`, `not cancelled` or `superseded in part`."""
    is_qualified = re.search(rf"(?:^\W*+[1-5]\d\d|\bnot|\b{_PART})\W*+$", before[-200:])
    return not (is_qualified or (after.startswith((" by", " in ", " (")) and standing.is_partial(after)))


def _is_partial(before: str, after: str) -> bool:
    """Whether the words around `complete` say that only some of the work is."""
    if (count := re.search(_COUNT, before)) and int(count[1]) < int(count[2] or 100):
        return True
    return bool(
        re.search(_LATER_PART_IS_OPEN, after) or (re.search(_NAMES_A_PART, before) and re.search(_REST_IS_OPEN, after))
    )


def task_stage(stated: str | None, prose: str, path: str) -> str:
    """From the header, a status line, a Status section or, failing those, a folder such as `completed/`."""
    if stated is None:
        line = STATUS_LINE.search(prose)
        own = (
            ""
            if line and "[" not in line[1] and "\n## " not in prose[: line.start()]
            else standing.stated_status(prose)
        )
        is_list = standing.current_entry(own) != own
        stated = own if is_list else line[1] if line else markdown.section(prose, "status") or own
    stage = stage_of(stated) if stated else "unknown"
    return folder_stage(path) if stage == "unknown" else stage


def folder_stage(path: str) -> str:
    folders = path.lower().split("/")[3 if path.startswith(f"{CONCEPTS}/") else 2 : -1]
    return _stage_named(folders[0]) if folders else "unknown"


@lru_cache(maxsize=256)
def _stage_named(folder: str) -> str:
    whole_name = re.fullmatch(_STAGE_WORD, re.sub(r"[_-]", " ", folder))
    return stage_of(folder) if whole_name else _CLOSED_FOLDERS.get(folder, "unknown")
