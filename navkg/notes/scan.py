"""List the files that the index is made from. This runs before every read, so it does as little as it can."""

import os
import stat
from binascii import crc32
from collections.abc import Callable, Iterable
from operator import attrgetter

from navkg.base import globs, limits
from navkg.base.paths import TOOL_FOLDERS
from navkg.base.text import with_slashes
from navkg.notes import layout
from navkg.project import Project

_MARKDOWN = (".md", ".MD", ".Md", ".mD", ".markdown", ".Markdown", ".MARKDOWN")
_DOCUMENTS = (*_MARKDOWN, ".mdx", ".rst", ".adoc", ".MDX", ".RST", ".ADOC")
_OF_ONE_SUFFIX = ("*.md", "*.mdx", "*.rst", "*.adoc")
# navkg writes these notes, so they are markdown.
_WRITTEN_FOLDERS = tuple(f"{folder}/" for folder, kind in layout.FOLDERS.items() if kind not in ("sop", "system"))
# With a descriptor, each stat resolves one name and not the whole path.
_BY_DESCRIPTOR = os.scandir in os.supports_fd
# These are entered even where they are links, as long as they stay in the project.
_OWN_FOLDERS = frozenset({*layout.FOLDERS, layout.KNOWLEDGE})
# What macOS, editors and navkg itself leave beside a note.
_LITTER = ("._", ".#", ".navkg-")
# On Windows the ctime is when the file was made, except from `fstat` in some versions of Python.
_HAS_CTIME = os.name != "nt"
_stamped = attrgetter("st_mtime_ns", "st_ctime_ns" if _HAS_CTIME else "st_mtime_ns", "st_size")


def changed_ns(info: os.stat_result) -> int:
    return info.st_ctime_ns if _HAS_CTIME else info.st_mtime_ns


def stamp(info: os.stat_result) -> int:
    """Changes whenever the file does: the ctime catches an edit whose size and mtime were put back."""
    return hash(_stamped(info))


def scan_mark(root: str, listing: dict[str, int]) -> str:
    """Stands for these files in this worktree. Another's may have the same stamps and other text."""
    return f"{root!a} {crc32('/'.join(listing).encode(errors='replace')):x} {hash(tuple(listing.values())):x}"


def scan(project: Project) -> dict[str, int]:
    """The stamp of every note, resolution and graph.json, by path from the root."""
    listing = _Listing(project)
    project.passed_over = listing.failed | listing.declined
    project.may_have_links = listing.has_links
    for path, reason in listing.failed.items():
        project.warn(f"{path} is skipped: {reason}")
    return listing.found


def stamps_of(project: Project, paths: Iterable[str]) -> dict[str, int] | None:
    """What `scan` would say of these paths. None unless each is plainly a note's file, a resolution or a .gitkeep."""
    found = {}
    for path in paths:
        absolute = os.path.normpath(os.path.join(project.root, path))
        is_read = path.endswith(".md") or (path.endswith(".yaml") and layout.in_resolved(path))
        is_plain = path.startswith((*layout.KNOWLEDGE_FOLDERS, f"{layout.TASKS}/")) and "/." not in path
        if not (path.endswith("/.gitkeep") or (is_read and is_plain and os.path.realpath(absolute) == absolute)):
            return None
        if is_read and os.path.isfile(absolute):
            found[path] = stamp(os.stat(absolute))
    return found


class _Listing:
    """`failed` has what can't be read, which every read warns of. `declined` has what is left out by rule."""

    def __init__(self, project: Project) -> None:
        self.project, self._root = project, os.path.join(project.root, "")
        self.found: dict[str, int] = {}
        self.failed: dict[str, str] = {}
        self.declined: dict[str, str] = {}
        self.has_links = False
        if self._is_inside(layout.AGENT):
            self._walk(layout.AGENT, layout.holds_notes)
        self._add_file(layout.GRAPH_PATH)
        self._add_spec_graphs()
        if project.config.include:
            self._add_all_included(project.config.include)

    def _walk(self, folder: str, enter: Callable[[str], bool]) -> None:
        if folder.count("/") >= limits.FOLDER_DEPTH:
            self.failed[folder] = f"it is more than {limits.FOLDER_DEPTH} folders deep"
            return
        prefix, found = f"{folder}/" if folder else "", self.found
        has_resolutions = folder.startswith(layout.KNOWLEDGE_FOLDERS) and prefix.lower().endswith("/resolved/")
        suffixes: tuple[str, ...] = _MARKDOWN if prefix.startswith(_WRITTEN_FOLDERS) else _DOCUMENTS
        suffixes += (".yaml",) if has_resolutions or folder == layout.LABELS else ()
        place, handle = self._root + folder, None
        try:
            handle = os.open(place, os.O_DIRECTORY) if _BY_DESCRIPTOR else None
            with os.scandir(place if handle is None else handle) as entries:
                for entry in entries:
                    path = prefix + (name := entry.name)
                    if not name.isascii() and not self._is_utf8(path, entry):
                        continue
                    if name[0] == "." and path != layout.MARKERS:
                        self._skip_hidden(name, path)
                    elif name.endswith(suffixes) and entry.is_file(follow_symlinks=False):
                        try:
                            found[path] = hash(_stamped(entry.stat()))
                        except FileNotFoundError:  # removed since the listing
                            continue
                    elif entry.is_dir(follow_symlinks=False) and enter(path):
                        self._walk(self._spelled(path), enter)
                    elif entry.is_symlink():
                        self._follow(path, suffixes, enter)
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            self.failed[folder or "."] = f"it can't be listed: {error.strerror}"
        finally:
            if handle is not None:
                os.close(handle)

    def _skip_hidden(self, name: str, path: str) -> None:
        if name.endswith(_DOCUMENTS) and not name.startswith(_LITTER):
            self.declined[path] = "its name starts with a dot"

    def _spelled(self, folder: str) -> str:
        """Where the file system ignores case, `Tasks` is the folder `tasks`."""
        lower = folder.lower()
        if lower == folder or lower not in _OWN_FOLDERS:
            return folder
        typed, own = (os.path.join(self.project.root, path) for path in (folder, lower))
        return lower if os.path.exists(own) and os.path.samefile(typed, own) else folder

    def _follow(self, link: str, suffixes: tuple[str, ...], enter: Callable[[str], bool]) -> None:
        absolute, self.has_links = os.path.join(self.project.root, link), True
        if not os.path.isdir(absolute):
            if link.endswith(suffixes) and not os.path.exists(absolute):
                self.declined[link] = "it is a link to nothing"
            elif link.endswith(suffixes):
                self._add_file(link)
        elif link in _OWN_FOLDERS:
            if self._is_inside(link):
                self._walk(link, enter)
        elif enter(link):
            self.declined[link] = "it is a link to a folder"

    def _is_inside(self, path: str) -> bool:
        if not (inside := self.project.contains(os.path.join(self.project.root, path))):
            self.declined[path] = "it leads outside the project"
        return inside

    def _is_utf8(self, path: str, entry: os.DirEntry[str]) -> bool:
        undecoded = not entry.name.isprintable() and any("\ud800" <= char <= "\udfff" for char in entry.name)
        if undecoded and (path.endswith(_DOCUMENTS) or entry.is_dir(follow_symlinks=False)):
            self.failed[ascii(path)[1:-1]] = "its name is not UTF-8"
        return not undecoded

    def _add_file(self, path: str) -> None:
        absolute = os.path.join(self.project.root, path)
        if os.path.isfile(absolute) and self._is_inside(path):
            self.has_links |= os.path.islink(absolute)
            try:
                self.found[path] = stamp(os.stat(absolute))
            except OSError:
                return

    def _add_spec_graphs(self) -> None:
        folder = os.path.join(self.project.root, layout.SPECS)
        try:
            with os.scandir(folder) as entries:
                specs = [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
        except OSError:
            return
        for name in specs if self.project.contains(folder) else ():
            try:
                info = os.lstat(f"{folder}/{name}/{layout.SPEC_GRAPH}")
            except OSError:
                continue
            if stat.S_ISREG(info.st_mode) and name[0] != "." and name.isprintable():
                self.found[f"{layout.SPECS}/{name}/{layout.SPEC_GRAPH}"] = stamp(info)

    def _add_all_included(self, patterns: tuple[str, ...]) -> None:
        own, self.found = self.found, {}
        for pattern in patterns:
            if not pattern.startswith("!"):
                self._add_included(_plain(pattern))
        for pattern in patterns:
            if pattern.startswith("!"):
                for path in matching(pattern[1:], self.found):
                    del self.found[path]
        self.found = own | self.found

    def _add_included(self, pattern: str) -> None:
        if ".." in pattern.split("/"):
            return
        if not globs.is_glob(pattern) and pattern.endswith(_DOCUMENTS):
            self._add_file(pattern)
            return
        start = globs.fixed_folder(pattern) if globs.is_glob(pattern) else pattern
        is_simple = pattern[len(start) :].lstrip("/") in ("", "**", *_OF_ONE_SUFFIX)
        if not is_simple and (problem := globs.problem(pattern)):
            self.failed["a glob in `include`"] = problem
        if not self._is_inside(start):
            return

        def enter(folder: str) -> bool:
            in_reach = (
                not pattern.endswith(_OF_ONE_SUFFIX) if is_simple else globs.compiled(pattern).reaches_into(folder)
            )
            return in_reach and folder.rpartition("/")[2] not in TOOL_FOLDERS

        found, declined, self.found, self.declined = self.found, self.declined, {}, {}
        self._walk(start, enter)
        self.found = found | {path: self.found[path] for path in matching(pattern, self.found)}
        self.declined = declined | {
            path: reason
            for path, reason in self.declined.items()
            if globs.matches(pattern, path) or globs.matches(pattern, f"{path}/note.md")
        }


def _plain(pattern: str) -> str:
    return with_slashes(pattern).removeprefix("./").strip("/")


def matching(pattern: str, paths: Iterable[str]) -> list[str]:
    """The forms that `init` writes need no glob, whose matching would be most of a scan."""
    pattern = _plain(pattern)
    folder, _, name = pattern.rpartition("/")
    if pattern.isascii() and not globs.is_glob(pattern):
        return [path for path in paths if pattern in ("", ".", path) or path.startswith(f"{pattern}/")]
    if folder.isascii() and folder and not globs.is_glob(folder) and name in ("**", *_OF_ONE_SUFFIX):
        inside = [path for path in paths if path.startswith(f"{folder}/")]
        if name == "**":
            return inside
        return [path for path in inside if path.endswith(name[1:]) and "/" not in path[len(folder) + 1 :]]
    return [path for path in paths if globs.matches(pattern, path)]
