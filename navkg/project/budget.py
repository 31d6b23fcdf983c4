"""How long a call may work. A hook has a limit, and a command has none."""

import time

from navkg.base.hints import Final
from navkg.base.record import Record

_NEVER = float("inf")
_LEAST_SECONDS = 0.05  # a program needs some time to start


class OutOfTimeError(Exception):
    """A search of the code ended before it could say."""


class Share(Record):
    """The time for one kind of work. It `ends` at that `time.monotonic()`."""

    ends: Final[float] = _NEVER

    @property
    def is_limited(self) -> bool:
        return self.ends != _NEVER

    def seconds_left(self) -> float:
        return self.ends - time.monotonic()

    def is_spent(self) -> bool:
        return self.seconds_left() <= 0

    def at_most(self, seconds: float) -> "Share":
        return Share(ends=min(self.ends, time.monotonic() + seconds))

    def require(self) -> None:
        if self.is_spent():
            raise OutOfTimeError

    def timeout(self, most: float = _NEVER) -> float | None:
        """For a program that the work runs; None without a limit."""
        return max(_LEAST_SECONDS, min(most, self.seconds_left())) if self.is_limited else None


class Budget(Record):
    """`indexing` is for reading notes, and `code` for searches. That ends later, so a slow index leaves time for it."""

    indexing: Final[Share] = Share()
    code: Final[Share] = Share()


UNLIMITED = Budget()
