"""Choose the folders and files that are worth including, as few globs as will also find tomorrow's documents."""

import os
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

from navkg.anchors.tree import WorkingTree
from navkg.base import globs
from navkg.base.errors import GitError
from navkg.base.record import Record
from navkg.git import worktree
from navkg.notes.layout import DOCUMENTS, without_suffix
from navkg.project import Project, with_progress
from navkg.setup import contents, names

_SMALL_SITE = 15  # pages, which drown nothing
_MAX_UNNAMED = 60  # documents in a folder whose name doesn't say what they are
_MAX_GUIDES = 200
_MAX_DEPTH = 5
_SAMPLED = 4
_MIN_SIBLINGS = 3


class Documents(Record):
    """`glob` matches `files` documents of one `kind`, once what is in `excluded` is left out."""

    kind: str
    glob: str
    files: int
    excluded: tuple[str, ...] = ()

    def patterns(self) -> tuple[str, ...]:
        """As `include` has them."""
        return (self.glob, *(f"!{path}" for path in self.excluded))


def find_documents(project: Project) -> tuple[Documents, ...]:
    """Those that the settings neither include nor exclude yet. Lessons first, and of each kind the most first."""
    survey = _Survey(project)
    found = [group for glob, kind in _merged(survey.choose()).items() if (group := survey.checked(glob, kind))]
    return tuple(sorted(found, key=lambda group: (names.KINDS.index(group.kind), -group.files, group.glob)))


def found_beside_included(project: Project, included: Iterable[str]) -> dict[str, list[str]]:
    """The paths of those that are found in or just below a folder with an `included` document, by their glob."""
    folders, survey = set(map(posixpath.dirname, included)), _Survey(project)
    found: dict[str, list[str]] = {}
    for glob, kind in _merged(survey.choose()).items():
        for path in survey.sifted(glob, kind, warn=False)[0]:
            if (folder := posixpath.dirname(path)) in folders or posixpath.dirname(folder) in folders - {""}:
                found.setdefault(glob, []).append(path)
    return found


def is_decided(project: Project, path: str) -> bool:
    """Whether the settings include or exclude it already."""
    return any(globs.matches(pattern.removeprefix("!"), path) for pattern in project.config.include)


class _Survey:
    def __init__(self, project: Project) -> None:
        self._project = project
        paths = WorkingTree(project).paths()
        self._is_unwanted = cache(names.is_unwanted_folder)
        self._sites = set(map(names.site_of, paths))
        self._sizes = Counter(folder for path in paths for folder in _folders(path))
        self._documents = [path for path in paths if path.lower().endswith(DOCUMENTS) and path.isprintable()]
        self._foreign: set[str] = set()
        with suppress(GitError):  # no git, or no repository
            self._foreign = worktree.marked_as(project.root, self._documents, "linguist-generated", "linguist-vendored")
        self._wanted = {path for path in self._documents if self._may_be_wanted(path)}
        self._inside: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self._wanted):
            for folder in _folders(path):
                self._inside[folder] += [path] if "/." not in path[len(folder) :] else []
        self._chosen: dict[str, str] = {}
        self._covered: set[str] = set()

    def choose(self) -> dict[str, str]:
        """The kind of each glob. The surest signs come first, and what they cover is not chosen again."""
        folders = sorted(
            (folder for folder in self._inside if folder.count("/") < _MAX_DEPTH),
            key=lambda folder: (folder.count("/"), folder),
        )
        records = posixpath.normpath(contents.text_of(self._project, ".adr-dir").strip())
        for folder in folders:
            kind = names.DECISIONS if folder == records else names.folder_kind(folder, in_site=self._in_site(folder))
            if kind and kind != names.GUIDES and self._inside[folder] and self._is_prose(folder):
                self._chosen[f"{folder}/**"] = kind
                self._covered.update(self._inside[folder])
        folders = [folder for folder in folders if not _is_hidden(folder)]  # the rest of those is tools' own
        for folder in folders:
            if not names.is_passing(folder) and self._is_prose(folder) and (kind := self._shown_kind(folder)):
                for glob in self._own_globs(folder) if self._is_mixed(folder) else [f"{folder}/**"]:
                    self._add(glob, kind)
        for folder in folders:
            is_named = names.folder_kind(folder, in_site=self._in_site(folder)) and not names.is_passing(folder)
            if is_named and self._is_prose(folder) and len(self._left(folder)) <= _MAX_GUIDES:
                self._add(f"{folder}/**", names.GUIDES)
        for folder in filter(names.is_docs, folders):
            self._add_docs(folder)
        self._add_pointed()
        for path in sorted(self._wanted):
            if (kind := names.file_kind(path)) and self._is_prominent(path, kind):
                self._add(path, kind)
        self._add_shelves()
        return self._chosen

    def checked(self, glob: str, kind: str) -> Documents | None:
        """Less what is not the project's knowledge or would fail `health`. None if that leaves nothing new."""
        files, excluded = self.sifted(glob, kind)
        return Documents(kind=kind, glob=glob, files=len(files), excluded=excluded) if files else None

    def sifted(self, glob: str, kind: str, *, warn: bool = True) -> tuple[list[str], tuple[str, ...]]:
        """The files that are new and wanted, and what to exclude."""
        start = globs.fixed_folder(glob)
        ignored = worktree.ignored_files(self._project.root, [start]) if "*" in glob else set()
        matched = [
            path
            for path in (*self._documents, *sorted(path for path in ignored if path.lower().endswith(DOCUMENTS)))
            if path.startswith(start) and globs.matches(glob, path) and "/." not in path[len(start) :]
            if not is_decided(self._project, path)
        ]
        excluded, files = [], []
        for path in with_progress(self._project, f"Looking at {glob}", matched):
            if not os.path.isfile(os.path.join(self._project.root, path)):
                continue
            # A list of decisions would offer the rejected ones with the rest.
            is_wanted = path in self._covered and not (kind == names.DECISIONS and names.is_index(path))
            if not is_wanted or contents.is_generated(contents.text_of(self._project, path)):
                excluded.append(self._widest_unwanted(path, start))
            elif flaw := contents.flaw(self._project, path):
                if warn:
                    self._project.warn(f"{path} is left out: {flaw}")
                excluded.append(path)
            else:
                files.append(path)
        return files, tuple(dict.fromkeys(excluded))

    def _may_be_wanted(self, path: str) -> bool:
        absolute = os.path.join(self._project.root, path)
        folder, name = posixpath.split(path)
        is_ours = not (self._is_unwanted(folder) or names.is_unwanted_file(name) or path in self._foreign)
        # What `include` would read as a glob or an exclusion can't be named there.
        is_nameable = not path.startswith("!") and not globs.is_glob(folder)
        return is_ours and is_nameable and os.path.isfile(absolute) and not os.path.islink(absolute)

    def _widest_unwanted(self, path: str, start: str) -> str:
        """One line for a folder that has nothing wanted, so that its next file is left out too."""
        below = (folder for folder in _folders(path) if len(folder) > len(start))
        return next((folder for folder in below if self._covered.isdisjoint(self._inside.get(folder, ()))), path)

    def _in_site(self, path: str) -> bool:
        """Whether it is, or is in, a site that is large enough to drown the rest."""
        for folder in (*_folders(path), path):
            is_site = folder in self._sites or (names.is_docs(folder) and posixpath.dirname(folder) in self._sites)
            if is_site and len(self._inside.get(folder, ())) > _SMALL_SITE:
                return True
        return False

    def _is_prose(self, folder: str) -> bool:
        """A package of code that is called `decisions` may have a README too."""
        documents = [path for path in self._inside[folder] if not names.is_index(path)]
        return any(map(names.is_docs, _folders(f"{folder}/"))) or len(documents) * 3 >= self._sizes[folder]

    def _left(self, folder: str) -> list[str]:
        return [path for path in self._inside[folder] if path not in self._covered]

    def _own(self, folder: str) -> list[str]:
        return [path for path in self._left(folder) if posixpath.dirname(path) == folder]

    def _own_globs(self, folder: str) -> list[str]:
        return sorted({_beside(path) for path in self._own(folder)})

    def _is_mixed(self, folder: str) -> bool:
        return names.is_docs(folder) or len(self._own(folder)) < len(self._inside[folder])

    def _shown_kind(self, folder: str) -> str | None:
        """That of most of a sample of its own files."""
        own = self._own(folder)
        sample = own[:: max(1, len(own) // _SAMPLED)][:_SAMPLED]
        kinds = Counter(contents.kind_of(path, contents.text_of(self._project, path)) for path in sample)
        return next((kind for kind, count in kinds.items() if kind and count * 2 > len(sample)), None)

    def _add_docs(self, folder: str) -> None:
        """Its own pages, and its other folders, each unless they are too many to be guides."""
        if self._in_site(folder) or names.is_passing(folder) or folder.count("/") > 2:
            return
        if len(self._own(folder)) <= _MAX_UNNAMED:
            for glob in self._own_globs(folder):
                self._add(glob, names.GUIDES)
        below = [other for other in self._inside if posixpath.dirname(other) == folder and "/." not in other]
        below = [other for other in below if not names.is_passing(other) and not self._in_site(other)]
        if sum(len(self._left(other)) for other in below) <= _MAX_UNNAMED:
            for other in below:
                self._add(f"{other}/**", names.GUIDES)

    def _add_pointed(self) -> None:
        sources = [path for path in self._documents if posixpath.basename(path) in names.INSTRUCTIONS]
        for source in sources:
            if self._is_unwanted(posixpath.dirname(source)) or source in self._foreign or self._in_site(source):
                continue
            for path in dict.fromkeys(contents.pointers(source, contents.text_of(self._project, source))):
                if path in self._wanted and without_suffix(path.lower()) != "readme":
                    self._add(path, names.file_kind(path) or names.GUIDES)
                elif path in self._inside and self._is_small_shelf(path):
                    self._add(f"{path}/**", names.GUIDES)

    def _add_shelves(self) -> None:
        """A folder of documents in place of its files that are chosen, or included, one by one."""
        single: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self._wanted & {*self._chosen, *self._project.config.include}):
            single[posixpath.dirname(path)].append(path)
        for folder, paths in single.items():
            if not folder or posixpath.basename(folder)[0] == "." or names.is_passing(folder) or self._in_site(folder):
                continue
            own = [path for path in self._inside[folder] if posixpath.dirname(path) == folder]
            is_shelf = len(self._inside[folder]) * 3 > self._sizes[folder] * 2 and not all(map(names.is_index, own))
            if is_shelf and len(own) <= max(_SMALL_SITE, len(paths) * 3):
                kinds = Counter(self._chosen.pop(path, names.GUIDES) for path in paths)
                for glob in sorted(set(map(_beside, own))):
                    self._chosen.setdefault(glob, kinds.most_common(1)[0][0])
                self._covered.update(own)

    def _is_small_shelf(self, folder: str) -> bool:
        """A folder of documents, and not of code, prompts or work under way."""
        is_other = any(test(folder) for test in (names.is_prompts, names.is_docs, names.is_passing, self._in_site))
        is_small = 0 < len(self._inside[folder]) <= _MAX_UNNAMED and len(self._inside[folder]) * 2 > self._sizes[folder]
        return is_small and not is_other

    def _is_prominent(self, path: str, kind: str) -> bool:
        """A file's name is believed at the top, and that of a lesson or a runbook a little further down."""
        folder = posixpath.dirname(path)
        if self._in_site(path):
            return names.is_docs(folder) and "contribut" in path.lower()
        if folder in ("", ".github") or (names.is_docs(folder) and "/" not in folder):
            return True
        return names.is_telling(path) and path.count("/") <= 2 and (kind == names.LESSONS or not _is_hidden(path))

    def _add(self, glob: str, kind: str) -> None:
        folder = globs.fixed_folder(glob)
        paths = [glob] if glob in self._wanted else self._left(folder)
        paths = [path for path in paths if glob in (path, _beside(path)) or glob.endswith("**")]
        if set(paths) - self._covered:
            self._chosen[glob] = kind
            self._covered.update(paths)


def _is_hidden(path: str) -> bool:
    return "/." in f"/{path}"


def _beside(path: str) -> str:
    """The glob for the files of its folder that are written as it is."""
    return f"{posixpath.dirname(path)}/*.{path.rpartition('.')[2]}"


def _folders(path: str) -> Iterator[str]:
    """Those above it, the widest first."""
    return (path[:at] for at, character in enumerate(path) if character == "/")


def _merged(chosen: dict[str, str]) -> dict[str, str]:
    """Without what another glob holds, and with one `packages/*/docs/adr/**` for those of all the packages."""
    wholes = {glob.removesuffix("/**") for glob in chosen if glob.endswith("/**")}
    outer = {glob: kind for glob, kind in chosen.items() if wholes.isdisjoint(_folders(glob.removesuffix("/**")))}
    shapes = Counter(shape for glob in outer for shape in _shape(glob))
    return {next((s for s in _shape(glob) if shapes[s] >= _MIN_SIBLINGS), glob): kind for glob, kind in outer.items()}


def _shape(glob: str) -> Iterable[str]:
    top, *rest = glob.split("/")
    is_in_package = len(rest) > 1 and not rest[1].startswith("*") and not names.is_docs(top)
    return ["/".join([top, "*", *rest[1:]])] if is_in_package and not _is_hidden(glob) else []  # `*` skips those
