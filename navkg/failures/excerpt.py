"""The part of an output that is worth reading, found in time that is linear and bounded."""

import re

from navkg.text import with_lf

SEARCHED_CHARACTERS = 4_000_000  # half from each end
READ_CHARACTERS = 16_000
LINE_CHARACTERS = 1_000
_END = 2_000  # read from each end, whatever it says
_BEFORE, _AFTER = 200, 500
_HITS_PER_MARK = 400
# The surest first. `str.find` is many times faster than a pattern with alternatives.
_MARKS = ("error:", "fatal", "exception", "error", "not found", "no such", "cannot", "undefined", "denied", "fail")
_ESCAPES = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|\(B)|\0"
_NO_DIGITS = dict.fromkeys(b"0123456789")


def excerpt(output: str) -> str:
    """All of a short output. Of a long one, both ends and what surrounds each different mention of a failure."""
    if len(output) > SEARCHED_CHARACTERS:
        output = f"{output[: SEARCHED_CHARACTERS // 2]}\n{output[-SEARCHED_CHARACTERS // 2 :]}"
    if len(output) > READ_CHARACTERS:
        output = "\n".join(output[start:end] for start, end in _merged(_spans(output)))
    return with_lf(re.sub(_ESCAPES, "", output) if "\x1b" in output or "\0" in output else output)


def _spans(output: str) -> list[tuple[int, int]]:
    lower = output.encode("ascii", "replace").lower().decode()  # a character for a character, so offsets hold
    spans = [(0, _END), (len(output) - _END, len(output))]
    room = READ_CHARACTERS - 2 * _END
    seen = set()
    for mark in _MARKS:
        hits = []
        at = _END - _AFTER
        for _ in range(_HITS_PER_MARK):
            if (at := lower.find(mark, at)) < 0:
                break
            after = at + len(mark)
            line = lower[at : at + 120].partition("\n")[0]
            gist = line.translate(_NO_DIGITS)
            if gist not in seen and not lower[after : after + 1].isalnum() and lower[after : after + 1] not in "_-./":
                seen.add(gist)
                hits.append(at)
            at = after
        # From both ends inwards: the first error is often the cause, and the last the verdict.
        for at in [at for pair in zip(hits, reversed(hits), strict=True) for at in pair][: len(hits)]:
            if not any(start <= at and at + _BEFORE <= end for start, end in spans):
                spans.append((at - _BEFORE, at + _AFTER))
                if (room := room - _BEFORE - _AFTER) <= 0:
                    return spans
    return spans


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def unwrapped(text: str) -> str:
    """`text` as it was before a terminal broke its widest lines, if it may have."""
    lines = text.split("\n")
    width = max(map(len, lines))
    if not 40 <= width <= 250:
        return text
    return "".join(line if len(line) == width else f"{line}\n" for line in lines).removesuffix("\n")
