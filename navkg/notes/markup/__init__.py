"""MDX, reStructuredText and AsciiDoc as markdown, which is all that the rest of navkg reads.

Each reader sees one text. It opens no other file or address, and runs nothing: an include stays a line that names it.
"""

from navkg.base.errors import InvalidInputError
from navkg.base.paths import suffix
from navkg.notes.frontmatter import read_header


def as_markdown(path: str, body: str) -> str:
    """A reader is imported only for a file that needs it."""
    match suffix(path):
        case "mdx":
            from navkg.notes.markup.mdx import from_mdx

            return from_mdx(body)
        case "rst":
            from navkg.notes.markup.rst import from_rst

            return from_rst(body)
        case "adoc":
            from navkg.notes.markup.asciidoc import from_asciidoc

            return from_asciidoc(body)
    return body


def check_rewrite(path: str, old: str, new: str) -> None:
    """navkg writes YAML headers and markdown. MDX has such a header, but a stray `<` or `{` breaks its text."""
    if suffix(path) in ("rst", "adoc"):
        raise InvalidInputError(f"{path} is not markdown, and has no header for navkg to write in; edit it by hand")
    if (
        suffix(path) == "mdx"
        and len({text[read_header(text).body_start :].strip("\ufeff\r\n") for text in (old, new)}) > 1
    ):
        raise InvalidInputError(f"{path} is MDX, of which navkg changes only the header; edit its text by hand")
