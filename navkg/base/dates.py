"""Dates as people write them, kept as ISO text."""

import re
import time
from datetime import UTC, date, datetime, timedelta

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR_FIRST = r"(\d{4})([-/.]?)(\d{1,2})\2(\d{1,2})(?!\d)"
_YEAR_LAST = r"(\d{1,2})([-/.])(\d{1,2})\2(\d{4})"
_DAY_THEN_NAME = r"(?:[a-z]+,? )?(?P<day>\d{1,2})(?:st|nd|rd|th|\.)?[ -](?P<month>[a-z]{3,9})[.,]?[ -](?P<year>\d{4})"
_NAME_THEN_DAY = r"(?:[a-z]+,? )?(?P<month>[a-z]{3,9})\.? (?P<day>\d{1,2})(?:st|nd|rd|th)?,? (?P<year>\d{4})"
_AGO = r"(?:last|(?P<count>\d{1,4}|an?))[ .]?(?P<unit>[a-z]+?)s?(?:[ .]ago)?"
_MONTH_ALONE = r"\d{4}|\d{4}[-/]\d{1,2}|[a-z]{3,9}\.?,? \d{4}"
_SECONDS = {"second": 1, "minute": 60, "hour": 3_600, "day": 86_400, "week": 604_800}
_UNITS = {"h": "hour", "d": "day", "w": "week", "y": "year"}


def today() -> str:
    return time.strftime("%Y-%m-%d", time.gmtime())


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def day_number(iso: str) -> int:
    return date.fromisoformat(iso).toordinal()


def parse_date(text: str) -> str:
    """The date that `text` starts with, as YYYY-MM-DD. Raises ValueError, saying why, for anything else."""
    year, month, day = _parts(text.strip().lower())
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        raise ValueError("is not a day in the calendar") from None


def day_meant(text: str) -> str:
    """Like `parse_date`, and also `yesterday`, `3 weeks ago`, `last month`, `7d`, or a month's or year's first day."""
    text = " ".join(text.lower().split())
    text = {"now": "0d", "today": "0d", "yesterday": "1d"}.get(text, text)
    if (ago := re.fullmatch(_AGO, text)) and (unit := _UNITS.get(ago["unit"], ago["unit"])) in (
        *_SECONDS,
        "month",
        "year",
    ):
        return _before_now(int(ago["count"]) if (ago["count"] or "").isdigit() else 1, unit)
    if re.fullmatch(_MONTH_ALONE, text):
        text = f"{text}-1-1" if text.isdigit() else f"{text}{text[4]}1" if text[0].isdigit() else f"1 {text}"
    return parse_date(text)


def _before_now(count: int, unit: str) -> str:
    moment = datetime.now(UTC)
    if unit in _SECONDS:
        return (moment - timedelta(seconds=count * _SECONDS[unit])).date().isoformat()
    year, month = divmod(max(12, 12 * moment.year + moment.month - 1 - count * (12 if unit == "year" else 1)), 12)
    last = date(year + month // 11, (month + 1) % 12 + 1, 1) - timedelta(days=1)
    return last.replace(day=min(moment.day, last.day)).isoformat()


def date_or_none(value: object) -> str | None:
    try:
        return parse_date(value) if isinstance(value, str) else None
    except ValueError:
        return None


def _parts(text: str) -> tuple[int, int, int]:
    if match := re.match(_YEAR_FIRST, text):
        return int(match[1]), int(match[3]), int(match[4])
    if match := re.match(_YEAR_LAST, text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if first > 12 or first == second or match[2] == ".":
            return year, second, first
        if second > 12:
            return year, first, second
        raise ValueError("could be day/month or month/day; write it as YYYY-MM-DD")
    match = re.match(_DAY_THEN_NAME, text) or re.match(_NAME_THEN_DAY, text)
    if match and match["month"][:3] in _MONTHS:
        return int(match["year"]), _MONTHS.index(match["month"][:3]) + 1, int(match["day"])
    raise ValueError("is not a date; write it as YYYY-MM-DD")


def has_passed(stated: object) -> bool:
    """Whether a header's moment is over. A date lasts to the end of its day, and no time zone means UTC."""
    if not (day := date_or_none(stated)):
        return False
    try:
        moment = datetime.fromisoformat(str(stated)) if ":" in str(stated) else None
    except ValueError:
        moment = None
    return day < today() if moment is None else moment.replace(tzinfo=moment.tzinfo or UTC) < datetime.now(UTC)
