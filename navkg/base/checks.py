"""Checks on what callers pass in. Each returns the value as navkg uses it, or refuses it by name."""

from collections.abc import Sequence

from navkg.base import limits
from navkg.base.errors import InvalidInputError
from navkg.base.secrets import refuse_secrets
from navkg.base.text import one_line, storable


def checked_line(what: str, text: str, limit: int = limits.SUMMARY_CHARACTERS) -> str:
    """`text` on one line. The secret check comes first, so that no later message can repeat one."""
    limits.check_length(what, text, limit)
    refuse_secrets(text, what)
    if not (line := one_line(storable(text))):
        raise InvalidInputError(f"{what} is empty")
    return line


def checked_name(what: str, name: str) -> str:
    line = checked_line(what, name, limits.NAME_CHARACTERS).lstrip("#")
    if not any(character.isalnum() for character in line) or "," in line or ";" in line:
        raise InvalidInputError(f"{what} {line!r} needs a letter or digit, and can't hold a comma or semicolon")
    return line


def checked_body(body: str) -> str:
    limits.check_length("the body", body, limits.NOTE_BYTES)
    refuse_secrets(body, "the body")
    return storable(body)


def checked_fraction(what: str, value: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise InvalidInputError(f"{what} must be a number from 0 to 1, not {value!r}")
    return round(float(value), 4)


def checked_choice(what: str, value: str, choices: Sequence[str]) -> str:
    if (choice := value.strip().lower()) not in choices:
        raise InvalidInputError(f"{what} must be one of {', '.join(choices)}, not {value[:40]!r}")
    return choice


def name_list(value: str | Sequence[str] | None) -> tuple[str, ...]:
    """A list of names, also from one comma-separated string."""
    items = value.split(",") if isinstance(value, str) else value or ()
    return tuple(item.strip() for item in items if item.strip())


def as_sequence(value: str | Sequence[str]) -> Sequence[str]:
    """For values that may hold commas: a lone text is one item, not its characters."""
    return [value] if isinstance(value, str) else value


def checked_choices(what: str, value: str | Sequence[str] | None, allowed: Sequence[str]) -> tuple[str, ...]:
    return tuple(checked_choice(what, name, allowed) for name in name_list(value))


def checked_count(what: str, value: int) -> int:
    if value < 0:
        raise InvalidInputError(f"{what} must be 0 or more, not {value}")
    return min(value, 2**31)


def checked_query(what: str, text: str) -> str:
    """A text to search for, refused if it is too long."""
    limits.check_length(what, text, limits.QUERY_CHARACTERS)
    return storable(text).strip()


def checked_complexity(complexity: int | None) -> int | None:
    if complexity is not None and complexity not in range(1, 11):
        raise InvalidInputError(f"the complexity must be from 1 to 10, not {complexity}")
    return complexity
