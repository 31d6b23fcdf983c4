"""What a document's text says about including it: what it is, what it points to, and what is wrong with it."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from navkg.base.errors import InvalidInputError
from navkg.base.text import with_lf, with_slashes
from navkg.model import SYMPTOM_KEYS
from navkg.notes import markdown
from navkg.notes.frontmatter import read_header
from navkg.notes.markup import as_markdown
from navkg.notes.parse import parse_note
from navkg.project import Project
from navkg.setup import names

_OPENING_CHARACTERS = 600
_GENERATED = (
    r"(?im)^[^\w#\n]{0,9}(?:this (?:file|page|document) (?:is|was) (?:auto\w{0,9}[- ]?)?|auto\w{0,9}[- ]?)generated\b"
    r"(?! (?:code|files|types))|<!--[^>]{0,200}\b(?:generated|do not (?:edit|modify))\b"
)
_POINTER = r"\]\(<?([^()<>\n#]{1,300}+)|`([^`\n]{1,300}+)`|(?<![\w/.-])([\w./\\-]{3,300}+)"


def text_of(project: Project, path: str) -> str:
    try:
        return with_lf(project.text(path))
    except (InvalidInputError, OSError):  # `flaw` says why, if the file is wanted
        return ""


def kind_of(path: str, text: str) -> str | None:
    """A lesson or a decision record shows what it is, whatever its folder is called."""
    keys = read_header(text).values.keys()
    if keys & {*SYMPTOM_KEYS[:2], "root_cause", "problem_type"}:
        return names.LESSONS
    text = as_markdown(path, text)
    parts = {
        part.lower() for part in re.findall(r"(?im)^##+ +(context|decision|consequences|symptoms?|root cause)\b", text)
    }
    if parts >= {"context", "decision"}:
        return names.DECISIONS
    return names.LESSONS if "root cause" in parts and parts & {"symptom", "symptoms"} else None


def is_generated(text: str) -> bool:
    return bool(re.search(_GENERATED, text[:_OPENING_CHARACTERS]))


def pointers(path: str, text: str) -> Iterator[str]:
    """The paths that a text's links, `@` imports, code spans and words may mean, from its folder and from the root."""
    for found in re.findall(_POINTER, markdown.without_code(markdown.without_own_block(text))):
        typed = with_slashes(unquote("".join(found).partition(' "')[0])).strip().removeprefix("@").partition("#")[0]
        typed = re.sub(r"(?<=/)\*.*", "", typed.rstrip("."))
        if "/" in typed or "." in typed or found[0]:
            yield posixpath.normpath(posixpath.join(posixpath.dirname(path), typed))
            yield posixpath.normpath(typed).lstrip("/")


def flaw(project: Project, path: str) -> str | None:
    """Why `health` would fail, were the file included."""
    try:
        data = project.read(path) or b""
    except InvalidInputError as error:
        return str(error)
    except OSError as error:
        return f"it can't be read: {error.strerror}"
    return next((problem.message for problem in parse_note(path, data)[0].problems if problem.fatal), None)
