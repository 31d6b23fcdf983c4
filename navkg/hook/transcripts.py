"""What a payload leaves out and the host's transcript has. These formats are internal: any surprise means "unknown"."""

import os

from navkg.hook.hosts import as_object

_TAIL_BYTES = 4 * 1024 * 1024


def codex_exit_code(transcript: str, call_id: str) -> int | None:
    """Codex has written the command's record by the time that it runs the hook."""
    for size in (_TAIL_BYTES // 64, _TAIL_BYTES):
        text = tail(transcript, size)
        if (at := text.rfind(f'"id":"{call_id}"'.encode(errors="replace"))) >= 0:
            line = text[text.rfind(b"\n", 0, at) + 1 :].partition(b"\n")[0]
            record = as_object(line.decode(errors="replace"))
            code = as_object(as_object(record.get("payload")).get("item")).get("exit_code")
            if isinstance(code, int):
                return code
    return None


def tail(path: str, size: int, *, end: int | None = None) -> bytes:
    """The last `size` bytes before `end`, or before the file's. Empty if there is no such file."""
    if not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb") as file:
            file.seek(max(0, (end or os.path.getsize(path)) - size))
            return file.read(size)
    except OSError:
        return b""
