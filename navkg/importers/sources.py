"""Open what is to be imported: a file, the files of a folder, or a text. Sources are only ever read."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping

from navkg.base import globs, limits
from navkg.base.errors import InvalidInputError
from navkg.base.paths import NOT_SOURCE_FOLDERS
from navkg.base.text import decode, storable, with_slashes
from navkg.base.yamlfile import read_yaml
from navkg.git.publishing import kept_private
from navkg.importers import formats
from navkg.importers.candidate import ImportItem, Skipped, SourceFile
from navkg.notes.markdown.passages import source_text
from navkg.notes.parse import conflict_line
from navkg.project import Project

NEVER_ENTERED = NOT_SOURCE_FOLDERS | {"venv"}
_MARKDOWN = (".md", ".mdc", ".markdown")
_MAX_FILES = 10_000
_FOLDER_FORMATS = ("adr", "basic-memory", "claude-memory")
_NAME_THE_FORMAT = f"name its format with --from ({', '.join(formats.READERS)})"
_SERENA_MEMORIES = ".serena/memories/"


def read_path(project: Project, path: str, format: str | None) -> list[ImportItem]:
    # A path that is typed may be anywhere, but a link that came with the repository may not lead out of it.
    if "\0" in path or (_is_below(os.path.abspath(path), project.root) and not project.contains(path)):
        raise InvalidInputError(f"{path} leads outside the project")
    # To name a private file, or a folder that is private as a whole, is to choose it.
    name = _name(project, path) + "/" * os.path.isdir(path)
    if reason := project.contains(path) and kept_private(project.root, [name]).get(name):
        project.warn(f"{name}: {reason}, but what is imported from it will be committed")
    if os.path.isdir(path):
        return _read_folder(project, path, format, chosen=bool(reason))
    source = _open(project, path)
    format = format or _format_of(path, source)
    if format is None:
        raise InvalidInputError(f"{source.name} is in no format that navkg recognises; {_NAME_THE_FORMAT}")
    return _read(source, format)


def read_data(data: bytes, name: str, format: str | None) -> list[ImportItem]:
    source = SourceFile(name=name, text=_text(data, name), lasting=False)
    format = format or formats.by_content(source)
    if format is None:
        raise InvalidInputError(f"{name} is not a JSON object, or markdown that navkg recognises; {_NAME_THE_FORMAT}")
    return _read(source, format)


def read_files(project: Project, paths: Mapping[str, str | None], *, chosen: bool = False) -> list[ImportItem]:
    """`paths` has each file's format, where that is known. One bad file costs that file only.

    A file that git keeps private is skipped, unless the user has `chosen` it.
    """
    private = {} if chosen else kept_private(project.root, map(os.path.abspath, filter(project.contains, paths)))
    readings: list[ImportItem] = []
    opened: dict[str, tuple[SourceFile, str | None]] = {}  # by name, since CLAUDE.md is often a link to AGENTS.md
    for path, format in paths.items():
        if reason := private.get(os.path.abspath(path)):
            readings.append(Skipped(where=_name(project, path), reason=f"{reason}; name it to import it all the same"))
            continue
        try:
            if _is_ignored_by_serena(project, _name(project, path)):
                readings.append(Skipped(where=_name(project, path), reason="Serena is set to ignore it"))
                continue
            source = _open(project, path)
            opened.setdefault(source.name, (source, format or _format_of(path, source)))
        except InvalidInputError as error:
            readings.append(Skipped(where=_name(project, path), reason=str(error), invalid=True))
    usual = _usual_formats({name: format for name, (_, format) in opened.items()})
    for source, own_format in opened.values():
        try:
            if read_as := own_format or usual.get(posixpath.dirname(source.name)):
                readings += _read(source, read_as)
            else:
                readings.append(Skipped(where=source.name, reason="its format is unknown; --from can name it"))
        except InvalidInputError as error:
            readings.append(Skipped(where=source.name, reason=str(error), invalid=True))
    if opened and not any(format for _, format in opened.values()):
        raise InvalidInputError(f"no file there is in a format that navkg recognises; {_NAME_THE_FORMAT}")
    return readings


def _usual_formats(by_name: Mapping[str, str | None]) -> dict[str, str]:
    """Where half of a folder's files are records or notes of one format, so are those with none of its marks."""
    sizes = Counter(map(posixpath.dirname, by_name))
    counts = Counter((posixpath.dirname(name), str(format)) for name, format in by_name.items())
    return {
        folder: format
        for (folder, format), count in counts.items()
        if format in _FOLDER_FORMATS and count * 2 >= sizes[folder]
    }


def _open(project: Project, path: str) -> SourceFile:
    name, in_project = _name(project, path), project.contains(path)
    try:
        with open(path, "rb") as file:
            data = file.read(limits.IMPORT_BYTES + 1)
    except OSError as error:
        raise InvalidInputError(f"{path} can't be read: {error.strerror}") from None
    return SourceFile(name=name, text=_text(data, name), in_project=in_project, lasting=os.path.isfile(path))


def _read(source: SourceFile, format: str) -> list[ImportItem]:
    if format not in formats.JSON_FORMATS:
        limits.check_length(source.name, source.text, limits.NOTE_BYTES)
        if conflict_line(source.text):
            raise InvalidInputError(f"{source.name} holds merge conflict markers; resolve them first")
        if source.stem.lower() in ("navkg", "navkg.instructions"):
            return [Skipped(where=source.name, reason="navkg wrote it")]
    return list(formats.READERS[format](source))


def _read_folder(project: Project, folder: str, format: str | None, *, chosen: bool) -> list[ImportItem]:
    suffixes = (".json", ".jsonl") if format in formats.JSON_FORMATS else _MARKDOWN
    paths = []
    for path in _walk(folder):
        is_contained = project.contains(path) or _is_below(os.path.realpath(path), os.path.realpath(folder))
        is_wanted = path.lower().endswith(suffixes) or (not format and formats.by_place(_posix(path)))
        if is_wanted and is_contained and os.path.isfile(path):
            paths.append(path)
        if len(paths) > _MAX_FILES:
            raise InvalidInputError(f"{folder} has too many files: the limit is {_MAX_FILES:,}")
    if not paths:
        raise InvalidInputError(f"{folder} holds no file that can be imported")
    return read_files(project, dict.fromkeys(paths, format), chosen=chosen)


def _walk(folder: str) -> Iterator[str]:
    for parent, folders, names in os.walk(os.path.abspath(folder)):
        folders[:] = sorted(set(folders) - NEVER_ENTERED)
        yield from (os.path.join(parent, name) for name in sorted(names))


def _format_of(path: str, source: SourceFile) -> str | None:
    # Within a project, the folders above its root say nothing of a file.
    place = f"{os.path.dirname(source.name)}/{os.path.basename(path)}" if source.in_project else _posix(path)
    return formats.by_place(place) or formats.by_content(source)


def _name(project: Project, path: str) -> str:
    """Memories are shared, so a file outside the project is recorded without the user's own folders."""
    real = os.path.realpath(path)
    if project.contains(real):
        return storable(project.stored(real))
    return storable("/".join(["...", *_posix(path).split("/")[1:][-2:]]))


def _text(data: bytes, name: str) -> str:
    if len(data) > limits.IMPORT_BYTES:
        raise InvalidInputError(f"{name} is too large: the limit is {limits.IMPORT_BYTES:,} bytes")
    if "\0" in (saved := decode(data)).exact:
        raise InvalidInputError(f"{name} is binary, or UTF-16 with no byte order mark")
    saved.whole(name)
    return source_text(data)


def _posix(path: str) -> str:
    return with_slashes(os.path.abspath(path))


def _is_below(path: str, folder: str) -> bool:
    return path.startswith(os.path.join(folder, ""))


def _is_ignored_by_serena(project: Project, path: str) -> bool:
    """Whether `ignored_memory_patterns` has the memory at `path`, which is from the root."""
    base, found, name = path.removesuffix(".md").partition(_SERENA_MEMORIES)
    if not found or path.startswith(".../"):
        return False
    return any(globs.matches(glob, name) for glob in _serena_globs(project, f"{base}.serena/project.yml"))


def _serena_globs(project: Project, settings: str) -> list[str]:
    """As globs: a repository's regular expression could run for hours. One with more than `.*` and `|` is left out."""
    try:
        values = read_yaml(project.text(settings), settings)
    except InvalidInputError:
        return []
    patterns = values.get("ignored_memory_patterns") if isinstance(values, dict) else None
    found = []
    for pattern in patterns if isinstance(patterns, list) else ():
        glob = re.sub(r"\.[*+]", "**", str(pattern).strip("^$")).replace("(?:", "(").replace("\\", "")
        if re.fullmatch(r"[\w./ *(|)-]{1,200}", glob):
            grouped = f"({glob})" if "|" in glob and "(" not in glob else glob
            found.append(grouped.translate(str.maketrans("(|)", "{,}")))
    return found
