"""What the user asks of one import: a type, an agent, and which sections."""

import re
from collections.abc import Sequence

from navkg.base.errors import InvalidInputError
from navkg.base.record import Record
from navkg.base.text import canonical
from navkg.importers.candidate import Candidate, ImportItem

_MAX_LISTED = 60


class Options(Record):
    """`type` overrides the one that the readers chose. With no `sections`, everything is imported."""

    type: str | None = None
    agent: str | None = None
    sections: tuple[str, ...] = ()

    def covers(self, candidate: Candidate) -> bool:
        return not self.sections or not set(map(_key, self.sections)).isdisjoint(map(_key, candidate.headings))


def check_sections(readings: list[ImportItem], sections: Sequence[str]) -> None:
    """A misspelt heading would otherwise import less without a word."""
    headings = list(dict.fromkeys(name for one in readings if isinstance(one, Candidate) for name in one.headings))
    known = set(map(_key, headings))
    if missing := [section for section in sections if _key(section) not in known]:
        more = f"; and {len(headings) - _MAX_LISTED:,} more" if headings[_MAX_LISTED:] else ""
        listed = f"the headings are: {'; '.join(headings[:_MAX_LISTED])}{more}" if headings else "there is none to pick"
        raise InvalidInputError(f"no section has the heading {missing[0]!r}; {listed}")


def _key(heading: str) -> str:
    """Case, markup, emoji and a leading number don't count."""
    words = " ".join(re.findall(r"[^\W_][\w+#]*", canonical(heading).casefold()))
    return re.sub(r"^(?:\d+ )+", "", words)
