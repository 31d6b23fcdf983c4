"""Whether the agent still has what it was told. Hosts rewind, compress and delegate without any event.

Their transcripts show it. Those formats are internal, so where one can't be read, constraints are said again.
"""

import os
import time
from binascii import crc32

from navkg.base.record import Record
from navkg.hook.hosts import Call, as_object, tail

_LOOK_BACK_BYTES = 256 * 1024
_MAX_BYTES = 8 * 1024 * 1024
_CHECKED_BYTES = 64
_LOSSES = {
    "gemini": (b'\n{"$rewindTo":', b"</state_snapshot>"),
    "copilot": (b'"infoType":"rewind"',),
}
_CLAUDE_RECORD = b'\n{"parentUuid":'
_CLAUDE_TURN = b'"isSidechain":false,"promptId":"'


class Continuity(Record):
    """`bookmark` says how far the transcript has been read, and `was_cut` that context has gone since the last one.

    What is told now counts as told in `turn`. With `in_doubt`, what other turns were told may be gone unnoticed.
    """

    bookmark: str = ""
    was_cut: bool = False
    turn: str = ""
    in_doubt: bool = False


def subagent(call: Call) -> str:
    """Gemini CLI doesn't name one, but while it works, its transcript is newer than that of the conversation."""
    if named := call.text("agent_id", "agentId"):
        return named
    if call.host != "gemini" or call.hook not in ("file", "command", "shell"):
        return ""
    main = call.text("transcript_path")
    try:
        with os.scandir(os.path.join(os.path.dirname(main), call.session)) as files:
            written, name = max((file.stat().st_mtime_ns, file.name) for file in files)
        return name if written >= os.stat(main).st_mtime_ns else ""
    except (OSError, ValueError):  # it has had no subagent
        return ""


def conversation_of(call: Call, *, with_the_user: bool = False) -> str:
    """The key under which it is remembered; "" where the host names none. A subagent's is not the one with the user."""
    return ascii((call.session[:200], "" if with_the_user else subagent(call)[:200])) if call.session else ""


def continuity(call: Call, bookmark: str, *, is_subagent: bool) -> Continuity:
    path = "" if is_subagent else transcript(call)
    path = path if os.path.isfile(path) else ""
    read_to, _, check = bookmark.partition(" ")
    offset = int(read_to) if read_to.isdecimal() else None
    size = os.path.getsize(path) if path else 0
    look_back = _LOOK_BACK_BYTES if call.host == "claude" else _LOOK_BACK_BYTES // 16
    start = max(0, min(size, offset or size) - look_back, size - _MAX_BYTES)
    text = tail(path, size - start, end=size)
    at = len(text) if offset is None else offset - start
    turn, in_doubt = _turn(call, text, is_subagent)
    if not text:
        return Continuity(bookmark=bookmark, turn=turn, in_doubt=in_doubt)
    # A rewind makes Codex start a new file, and Copilot cut its file short.
    was_rewritten = offset is not None and (not 0 <= at <= len(text) or _check(text, at) != check)
    has_marker = any(text.find(marker, max(0, at - 1)) >= 0 for marker in _LOSSES.get(call.host, ()))
    was_cut = was_rewritten or has_marker or (call.host == "claude" and _has_branched(text, at))
    end = text.rfind(b"\n") + 1  # a line that is still being written is read next time
    end = end if end >= _CHECKED_BYTES else len(text)
    return Continuity(bookmark=f"{start + end} {_check(text, end)}", was_cut=was_cut, turn=turn, in_doubt=in_doubt)


def transcript(call: Call) -> str:
    """Where the host writes one that can be read, if it does. The file may not be there."""
    if call.host == "copilot":
        home = os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
        return os.path.join(home, "session-state", os.path.basename(call.session), "events.jsonl")
    return call.text("transcript_path") if call.host != "cursor" else ""  # whose format is unknown


def _turn(call: Call, text: bytes, is_subagent: bool) -> tuple[str, bool]:
    if call.host == "claude" and not is_subagent and (turn := call.text("prompt_id")[:200]):
        # A rewind shows only in the record of the next prompt, which is written after that prompt's hook.
        return ascii(turn), _CLAUDE_TURN + turn.encode(errors="replace") not in text
    if call.host == "gemini" and call.hook != "prompt" and not text:  # any of several agents may be calling
        return str(time.time()), True
    return "", False


def _check(text: bytes, end: int) -> str:
    return str(crc32(text[max(0, end - _CHECKED_BYTES) : end]))


def _has_branched(text: bytes, start: int) -> bool:
    """Whether a turn that opens after `start` goes on from another record than the one before it."""
    turns = set()
    at = 0
    while (at := text.find(_CLAUDE_TURN, at + 1)) >= 0:
        turn = text[at + len(_CLAUDE_TURN) : text.find(b'"', at + len(_CLAUDE_TURN))]
        if at >= start and turn not in turns:
            line = text.rfind(b"\n", 0, at)
            before = text.rfind(_CLAUDE_RECORD, 0, max(0, line))
            opening, previous = _record(text, line), _record(text, before) if before >= 0 else {}
            is_prompt = "message" in opening and "toolUseResult" not in opening
            if is_prompt and "uuid" in previous and opening.get("parentUuid") != previous["uuid"]:
                return True
        turns.add(turn)
    return False


def _record(text: bytes, line_break: int) -> dict[str, object]:
    return as_object(text[line_break + 1 : text.find(b"\n", line_break + 1)].decode(errors="replace"))
