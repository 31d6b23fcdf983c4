"""A project's files, and the manifests of its own packages."""

from navkg.codegraph.link.declarations import Declaration, SourceUnit
from navkg.codegraph.link.paths import nearest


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
