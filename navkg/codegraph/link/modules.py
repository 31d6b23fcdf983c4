"""A project's files, the paths among them, and the manifests of its own packages."""

import posixpath

from navkg.codegraph.link.declarations import TYPES, Declaration, SourceUnit, Values


class Modules:
    def __init__(self, files: dict[str, SourceUnit], root_name: str) -> None:
        self.files = files
        self.root_name = root_name
        self.manifests: dict[tuple[str, str], list[SourceUnit]] = {}  # by language and the package's name
        for file in files.values():
            if file.module.kind == "config" and file.facts.package:
                self.manifests.setdefault((file.language, file.facts.package), []).append(file)

    def manifest(self, language: str, name: str, origin: SourceUnit) -> SourceUnit | None:
        found = self.manifests.get((language, name))
        return nearest(found, origin) if found else None

    def first(self, *paths: str) -> Declaration | None:
        """The first of these files that is there."""
        return next((self.files[path].module for path in paths if path in self.files), None)


def join(*parts: str) -> str:
    path = posixpath.normpath("/".join(filter(None, parts)) or ".")
    return "" if path == "." else path


def upwards(folder: str) -> list[str]:
    folders = [folder]
    while folder:
        folders.append(folder := folder.rpartition("/")[0])
    return folders


def nearest(files: list[SourceUnit], origin: SourceUnit) -> SourceUnit:
    return max(files, key=lambda file: len(posixpath.commonprefix([file.path.split("/"), origin.path.split("/")])))


def nearest_type(values: Values, origin: SourceUnit) -> Values:
    """Two parts of a repository may each have a type of one full name."""
    types = [each for each in values if isinstance(each, Declaration) and each.kind in TYPES]
    if len(types) < 2:
        return values
    file = nearest([each.file for each in types], origin)
    return tuple(each for each in types if each.file is file)
