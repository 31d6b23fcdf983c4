"""The code that an answer doesn't cover, and how to say so."""

from collections import Counter
from collections.abc import Mapping, Sequence

from navkg.codegraph.language_names import language_name
from navkg.codegraph.results import Unread

UNSUPPORTED, SYNTAX_ERRORS, DEFINITIONS_ONLY = "not supported", "syntax errors", "definitions only"
_IN_PART = (SYNTAX_ERRORS, DEFINITIONS_ONLY)
_MOST_NAMED = 12


def by_language(reasons: Mapping[str, str]) -> tuple[Unread, ...]:
    """From the reason for each file. The most files first."""
    counts = Counter((language_name(path) or "Script", reason) for path, reason in reasons.items())
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return tuple(Unread(language=language, reason=reason, files=files) for (language, reason), files in ranked)


def sentences(unread: Sequence[Unread]) -> list[str]:
    lines = []
    for label, in_part in (("Not read", False), ("Read in part", True)):
        if named := [_counted(each) for each in unread if (each.reason in _IN_PART) == in_part]:
            more = f" and {len(named) - _MOST_NAMED} more" * (len(named) > _MOST_NAMED)
            lines.append(f"{label}: {', '.join(named[:_MOST_NAMED])}{more}")
    return lines


def explained(path: str, reason: str) -> str:
    """Why a file is not read, or not all of it, as a clause."""
    language = language_name(path)
    clauses = {
        UNSUPPORTED: f"navkg doesn't read {language or 'such files'}",
        DEFINITIONS_ONLY: f"navkg reads only definitions in {language or 'such files'}",
        SYNTAX_ERRORS: "the file has syntax errors",
    }
    return clauses.get(reason, f"the file is {reason}")


def _counted(unread: Unread) -> str:
    reason = "" if unread.reason == UNSUPPORTED else f", {unread.reason}"
    return f"{unread.language} ({unread.files:,} file{'s' * (unread.files != 1)}{reason})"
