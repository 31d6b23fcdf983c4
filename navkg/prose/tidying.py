"""Whether a prompt asks only for tidying: work that passes through much code, and leaves what it does as it is."""

from navkg.prose.words import split

_KINDS = ("style", "docs", "chore", "lint")  # before a colon, as in a conventional commit
_PHRASES = (
    "code style", "coding style", "the formatter", "code formatting", "reformat", "prettier", "gofmt", "rustfmt",
    "lint", "lints", "linter", "linting", "clippy", "eslint", "flake8", "pylint", "rubocop", "ruff",
    "type hint", "type hints", "type annotation", "type annotations", "mypy", "pyright",
    "typo", "typos", "spelling", "docstring", "docstrings", "unused imports",
)  # fmt: skip
_FURTHER_WORK = ("and", "then", "also", "but")
_MOST_WORDS, _MOST_CHARACTERS = 12, 200


def asks_for_tidying(prompt: str) -> bool:
    """By its first line, which must ask for nothing else."""
    title = prompt[:_MOST_CHARACTERS].lower().partition("\n")[0]
    if ":" in title and title.partition(":")[0].partition("(")[0] in _KINDS:
        return True
    words = split(title)
    is_one_request = len(words) <= _MOST_WORDS and not any(word in _FURTHER_WORK for word in words)
    return is_one_request and any(f" {phrase} " in f" {' '.join(words)} " for phrase in _PHRASES)
