"""The edges to and from what isn't source code: manifests, the packages that they list, and documents."""

import re
from collections.abc import Mapping

from navkg.codegraph.documents import concept_words
from navkg.codegraph.link.declarations import Declaration, SourceUnit
from navkg.codegraph.link.graph import GraphRows
from navkg.codegraph.link.modules import Modules, join

_MAX_MENTIONED = 3


def _normalised(name: str) -> str:
    return name.lower().replace("_", "-")


def _registry(file: SourceUnit) -> str:
    """The language whose packages a file can use."""
    return "java" if file.language == "kotlin" else file.language


class NonCodeLinker:
    def __init__(self, graph: GraphRows, modules: Modules, concepts: Mapping[str, str]) -> None:
        self.graph = graph
        self.modules = modules
        self.concepts = concepts
        self._declared: dict[tuple[str, str], list[int]] = {}  # by language and the name that imports use

    def link_manifest(self, file: SourceUnit) -> None:
        for _, relation, name, line, _ in file.facts.references:
            if relation != "depends-on":
                continue
            if own := self.modules.manifest(_registry(file), name, file):
                self.graph.connect(file.module, own.module.node, relation, line)
                continue
            node = self.graph.shared("package", _normalised(name) if file.language == "python" else name, "package")
            self.graph.connect(file.module, node, relation, line)
            imported = _normalised(name).partition(":")[0]  # Java's imports mostly start with the group
            bare = re.sub(r"^(?:python-|py)|-python$", "", imported) if file.language == "python" else imported
            for spelling in {imported, bare}:
                known = self._declared.setdefault((_registry(file), spelling), [])
                known += [] if node in known else [node]

    def packages(self, file: SourceUnit, expression: str, separator: str) -> list[int]:
        """The package that an import from outside the project comes from, if a manifest lists just one such."""
        head = expression.partition(".")[0]
        name = _normalised(file.facts.specifiers[int(head[1:])] if head.startswith("@") else head)
        while name and (_registry(file), name) not in self._declared:
            name = name.rpartition(separator)[0]
        found = self._declared.get((_registry(file), name), [])
        return found if len(found) == 1 else []

    def link_documents(self) -> None:
        documents = [file for file in self.modules.files.values() if file.module.kind == "document"]
        names = self._code_names() if documents else {}
        phrases = {
            f" {concept_words(name)} ": concept_words(concept).replace(" ", "-")
            for name, concept in self.concepts.items()
        }
        for file in documents:
            for scope, relation, written, line, _ in file.facts.references:
                paths = (self.modules.files.get(path) for path in (written, join(file.folder, written)))
                by_path = [found.module for found in paths if found][:1]
                targets = by_path or names.get(written) or names.get(written.replace("::", "."), [])
                # A plain word in backticks may only happen to be a function's name.
                is_sure = len(targets) == 1 and not (written.isalpha() and written.islower())
                for target in targets if len(targets) <= _MAX_MENTIONED else ():
                    for source in {file.module, file.scopes[scope]}:
                        self.graph.connect(source, target.node, relation, line, 0 if is_sure else len(targets))
            self._link_vocabulary(file, phrases)

    def _link_vocabulary(self, document: SourceUnit, phrases: Mapping[str, str]) -> None:
        words = f" {document.facts.words} "
        for phrase, concept in phrases.items():
            if phrase.strip() and (position := words.find(phrase)) >= 0:
                line = words.count("\n", 0, position) + 1
                self.graph.connect(document.module, self.graph.shared("concept", concept, "concept"), "mentions", line)

    def _code_names(self) -> dict[str, list[Declaration]]:
        names: dict[str, list[Declaration]] = {}
        for file in self.modules.files.values():
            for each in file.scopes[1:]:
                is_key = each.kind == "config"
                if each.name and each.kind not in ("impl", "namespace", "concept") and (not is_key or "." in each.name):
                    for spelling in {each.name, f"{file.path}::{each.name}", each.name if is_key else each.short_name}:
                        names.setdefault(spelling, []).append(each)
        return names
