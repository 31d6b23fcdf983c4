"""A task's status, wherever and however its file states it."""

import re

from navkg.notes import markdown

STATUS_LINE = re.compile(r"^(?:[>*-][ \t]+|#{2,3}[ \t]+)?\*{0,2}status\*{0,2}[ \t]*:\*{0,2}[ \t]*(\S.*)", re.M | re.I)

# Navigator's word for each stage, which graph.json keeps, and the status that it amounts to.
STATUSES = {
    "in-progress": "in_progress",
    "dispatched": "in_progress",
    "completed": "done",
    "deprecated": "cancelled",
    "blocked": "blocked",
    "backlog": "open",
    "research": "open",
    "design": "open",
    "unknown": "open",
}
_WORDS = {
    "backlog": r"not (?:yet )?(?:started|done|completed?|implemented)"
    r"|planned|planning|backlog|to ?do|pending|ready|open|stub|deferred|draft",
    "in-progress": r"in ?progress|in review|wip|doing|started|partially \w+",
    "completed": r"completed?|implemented|done|shipped|published|released|closed|finished|merged|resolved|fixed",
    "deprecated": r"deprecated|cancell?ed|obsolete|superseded|abandoned|won'?t ?(?:do|fix)|rejected",
    "dispatched": r"dispatched",
    "blocked": r"blocked|on hold",
    "research": r"research",
    "design": r"design",
}
_STAGE_WORD = re.compile("|".join(rf"\b({words})\b" for words in _WORDS.values()))
_EMOJI = {
    "✅": "completed", "🚧": "in-progress", "📋": "backlog", "🔬": "research", "📐": "design", "❌": "deprecated",
    "🚫": "blocked", "📨": "dispatched",
}  # fmt: skip
_CLOSED_FOLDERS = {"archive": "completed", "archived": "completed"}


def stage_of(text: str) -> str:
    """The first status word decides, as in `Blocked until the API is complete`; else an emoji."""
    plain = re.sub(r"[_-]", " ", text.lower())
    if "in progress" in plain:
        return "in-progress"
    if word := _STAGE_WORD.search(plain):
        return list(_WORDS)[(word.lastindex or 1) - 1]
    return next((stage for emoji, stage in _EMOJI.items() if emoji in text), "unknown")


def task_stage(stated: str | None, prose: str, path: str) -> str:
    """From the header, a status line, a Status section or, failing those, a folder such as `completed/`."""
    if stated is None:
        line = STATUS_LINE.search(prose)
        stated = line[1] if line else markdown.section(prose, "status")
    stage = stage_of(stated) if stated else "unknown"
    return folder_stage(path) if stage == "unknown" else stage


def folder_stage(path: str) -> str:
    folders = path.lower().split("/")[2:-1]
    if not folders:
        return "unknown"
    whole_name = _STAGE_WORD.fullmatch(re.sub(r"[_-]", " ", folders[0]))
    return stage_of(folders[0]) if whole_name else _CLOSED_FOLDERS.get(folders[0], "unknown")
