"""Which files the graph is made from, and the facts of one of them."""

import os
import re
from collections.abc import Iterator

from navkg.base.paths import NOT_SOURCE_FOLDERS, has_generated_name
from navkg.base.text import decode, with_lf
from navkg.codegraph import documents, manifests, settings
from navkg.codegraph.facts import Facts
from navkg.symbols.grammars import clean, grammar_of, language_part

LARGEST_FILE = 1024 * 1024
_GENERATED_HEADER = re.compile(
    rb"^[ \t]*(?:#|//|/?\*|<!--|\"\"\")[^\n]*?"
    rb"(?:@generated|generated\b.{0,200}\bdo not (?:edit|modify)|do not (?:edit|modify)\b.{0,200}generated"
    rb"|(?:file|code) (?:is|was) (?:auto-?|automatically )generated|(?<=[#/*] )auto-?generated (?:file|code|by)\b)",
    re.I | re.M,
)
_MINIFIED_LINE = 500  # bytes, on average


def is_candidate(path: str) -> bool:
    """Whether a file's name makes it source, settings, a manifest or a document of the project's own."""
    suffix = path.rpartition(".")[2].lower()
    known = grammar_of(path) or suffix in settings.LANGUAGE_OF_SUFFIX or suffix in documents.SUFFIXES
    return bool(known or manifests.reader_of(path)) and is_own(path)


def first_line(root: str, path: str) -> bytes:
    try:
        with open(os.path.join(root, path), "rb") as file:
            return file.readline(200)
    except OSError:
        return b""


def is_own(path: str) -> bool:
    return NOT_SOURCE_FOLDERS.isdisjoint(path.split("/")) and path.isprintable()


def walk(root: str) -> Iterator[str]:
    """The files that .gitignore files leave in, for a project that git can't list."""
    from pathspec import GitIgnoreSpec

    pending: list[tuple[str, list[tuple[str, GitIgnoreSpec]]]] = [("", [])]
    while pending:
        folder, rules = pending.pop()
        try:
            entries = list(os.scandir(os.path.join(root, folder)))
            if any(entry.name == ".gitignore" and entry.is_file(follow_symlinks=False) for entry in entries):
                with open(os.path.join(root, folder, ".gitignore"), "rb") as file:
                    lines = with_lf(decode(file.read()).text).split("\n")
                rules = [(folder, GitIgnoreSpec.from_lines(filter(_is_pattern, lines))), *rules]
        except OSError:
            continue
        for entry in entries:
            path = folder + entry.name + "/" * entry.is_dir(follow_symlinks=False)
            verdicts = (spec.check_file(path[len(base) :]).include for base, spec in rules)
            if entry.name in NOT_SOURCE_FOLDERS or next((said for said in verdicts if said is not None), False):
                continue
            if path.endswith("/"):
                pending.append((path, rules))
            else:
                yield path


def _is_pattern(line: str) -> bool:
    """git passes over the lines that pathspec refuses."""
    return line.strip() != "!" and not line.rstrip().endswith("\\")


def read_start(root: str, path: str) -> bytes | None:
    """The whole of a file, or enough to show that it is too large."""
    try:
        with open(os.path.join(root, path), "rb") as file:
            return file.read(min(os.fstat(file.fileno()).st_size, LARGEST_FILE) + 1)
    except OSError:
        return None


def extract_file(root: str, path: str) -> bytes | str:
    """A file's facts, serialised, or else the reason why it is skipped."""
    data = read_start(root, path)
    if data is None:
        return "unreadable"
    if len(data) > LARGEST_FILE:
        return "huge"
    source = clean(data)
    if b"\0" in source[:8000]:
        return "binary"
    if is_generated(path, source) and not manifests.reader_of(path):
        return "generated"
    try:
        return read_facts(path, source).dumps()
    except RecursionError:
        return "nested too deeply"
    except (AttributeError, LookupError, StopIteration, TypeError, ValueError):  # a tree that no reader expects
        if os.environ.get("NAVKG_DEBUG"):
            raise
        return "not understood"


def is_generated(path: str, source: bytes) -> bool:
    minified = len(source) > 10 * _MINIFIED_LINE and len(source) > _MINIFIED_LINE * (source.count(b"\n") + 1)
    header = source[:1000]
    marked = b"generated" in header.lower() and _GENERATED_HEADER.search(header)
    return bool(marked or has_generated_name(path) or (minified and grammar_of(path)))


def read_facts(path: str, source: bytes) -> Facts:
    suffix = path.rpartition(".")[2].lower()
    if grammar := grammar_of(path, source):
        facts: Facts = language_part(grammar, "READER")(grammar, source).read()
    elif suffix in documents.SUFFIXES:
        facts = documents.read_document(decode(source).text, suffix)
    elif language := settings.LANGUAGE_OF_SUFFIX.get(suffix):
        facts = settings.read_settings(language, decode(source).text)
    else:
        facts = Facts("", "config", source.count(b"\n") + 1)
    if manifests.reader_of(path):
        manifests.read_manifest(path, decode(source).text, facts)
    return facts
