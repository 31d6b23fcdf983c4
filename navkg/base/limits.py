"""The limits that docs/reference/notes.md states. Input past one is refused before any work is done on it."""

from navkg.base.errors import InvalidInputError

NOTE_BYTES = 1024 * 1024
HEADER_CHARACTERS = 64 * 1024
YAML_DEPTH = 16
FOLDER_DEPTH = 64
SUMMARY_CHARACTERS = 2_000
NAME_CHARACTERS = 80
GLOB_CHARACTERS = 4_096  # with its braces written out
QUERY_CHARACTERS = 200_000
IMPORT_BYTES = 32 * 1024 * 1024
HOST_BYTES = 10_000  # a hook's reply: 10,000 characters, 10 KB, or 2,500 tokens counted at 4 bytes each
GRAPH_BYTES = 256 * 1024 * 1024


def check_length(what: str, text: str, limit: int) -> None:
    if len(text) > limit:
        raise InvalidInputError(f"{what} is too long: {len(text):,} characters, and the limit is {limit:,}")
