"""Constraints that forbid a text."""

from navkg.render.notes import plural


def already_matching(count: int) -> str:
    if not count:
        return "0 lines already match."
    return f"{plural(count, 'line already matches', 'lines already match')}; only lines that are added can block."
