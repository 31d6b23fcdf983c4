"""List the files that the index is made from. This runs before every read, so it does as little as it can."""

import os
import stat
from binascii import crc32
from collections.abc import Callable

from navkg import globs
from navkg.notes import layout
from navkg.project import Project
from navkg.text import with_slashes

_MARKDOWN = (".md", ".MD", ".Md", ".markdown")
# With a descriptor, each stat resolves one name and not the whole path.
_BY_DESCRIPTOR = os.scandir in os.supports_fd


def stamp(info: os.stat_result) -> int:
    """Changes whenever the file does: the ctime catches an edit whose size and mtime were put back."""
    return hash((info.st_mtime_ns, info.st_ctime_ns, info.st_size))


def listing_digest(listing: dict[str, int]) -> str:
    """Differs whenever the listing does, and is far quicker to store and compare."""
    return f"{crc32('/'.join(listing).encode(errors='replace')):x} {hash(tuple(listing.values())):x}"


def scan(project: Project) -> dict[str, int]:
    """The stamp of every note, resolution and graph.json, by path from the root."""
    found: dict[str, int] = {}
    for folder, kind in layout.FOLDERS.items():
        if project.contains(os.path.join(project.root, folder)):
            _walk(project, folder, found, readme_is_note=kind not in ("memory", "concept", "turn"))
    _add_file(project, layout.GRAPH_PATH, found)
    _add_spec_graphs(project, found)
    for pattern in project.config.include:
        _add_included(project, with_slashes(pattern).removeprefix("./").strip("/"), found)
    return found


def _walk(
    project: Project,
    folder: str,
    found: dict[str, int],
    *,
    readme_is_note: bool = True,
    enter: Callable[[str], bool] | None = None,
    parent: int | None = None,
) -> None:
    prefix = f"{folder}/" if folder else ""
    suffixes = (*_MARKDOWN, ".yaml") if not readme_is_note and prefix.lower().endswith("/resolved/") else _MARKDOWN
    place = os.path.join(project.root, folder) if parent is None else folder.rpartition("/")[2]
    try:
        handle = os.open(place, os.O_RDONLY | os.O_DIRECTORY, dir_fd=parent) if _BY_DESCRIPTOR else None
    except OSError:
        return
    try:
        with os.scandir(place if handle is None else handle) as entries:
            for entry in entries:
                name = entry.name
                if name[0] in ".Rr" and (name[0] == "." or (not readme_is_note and name[:6].lower() == "readme")):
                    continue
                path = prefix + name
                if (
                    name.endswith(suffixes)
                    and entry.is_file(follow_symlinks=False)
                    and (path.isascii() or _is_utf8(project, path))
                ):
                    try:
                        found[path] = stamp(entry.stat())
                    except OSError:  # removed since the listing
                        continue
                elif entry.is_dir(follow_symlinks=False) and (enter is None or enter(path)):
                    _walk(project, path, found, readme_is_note=readme_is_note, enter=enter, parent=handle)
                elif entry.is_symlink() and name.endswith(suffixes) and _is_utf8(project, path):
                    _add_file(project, path, found)
    except OSError as error:
        project.warn(f"{folder}: can't be listed: {error.strerror}")
    finally:
        if handle is not None:
            os.close(handle)


def _is_utf8(project: Project, path: str) -> bool:
    if undecoded := any("\ud800" <= character <= "\udfff" for character in path):
        project.warn(f"{path!a} is skipped: its name is not UTF-8")
    return not undecoded


def _add_file(project: Project, path: str, found: dict[str, int]) -> None:
    absolute = os.path.join(project.root, path)
    if os.path.isfile(absolute) and project.contains(absolute):
        try:
            found[path] = stamp(os.stat(absolute))
        except OSError:
            return


def _add_spec_graphs(project: Project, found: dict[str, int]) -> None:
    folder = os.path.join(project.root, layout.SPECS)
    try:
        with os.scandir(folder) as entries:
            specs = [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
    except OSError:
        return
    for name in specs if project.contains(folder) else ():
        try:
            info = os.lstat(f"{folder}/{name}/{layout.SPEC_GRAPH}")
        except OSError:
            continue
        if stat.S_ISREG(info.st_mode) and name[0] != "." and name.isprintable():
            found[f"{layout.SPECS}/{name}/{layout.SPEC_GRAPH}"] = stamp(info)


def _add_included(project: Project, pattern: str, found: dict[str, int]) -> None:
    if ".." in pattern.split("/"):
        return
    if not globs.is_glob(pattern) and pattern.endswith(_MARKDOWN):
        _add_file(project, pattern, found)
        return
    start = globs.fixed_folder(pattern) if globs.is_glob(pattern) else pattern
    if not project.contains(os.path.join(project.root, start)):
        return
    depth = pattern.count("/") if "**" not in pattern and pattern.endswith(_MARKDOWN) else 100
    below: dict[str, int] = {}

    def enter(folder: str) -> bool:
        return folder.count("/") < depth and folder.rpartition("/")[2] not in layout.TOOL_FOLDERS

    _walk(project, start, below, enter=enter)
    found.update((path, value) for path, value in below.items() if globs.matches(pattern, path))
