"""Paths inside a project."""

import posixpath

from navkg.codegraph.link.declarations import SourceUnit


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
