"""What a task's files define, and what kind of component each is."""

import re
from collections.abc import Sequence
from typing import Any

from navkg.base.errors import InvalidInputError, NotFoundError
from navkg.notes import layout
from navkg.specs.codebase import Codebase
from navkg.specs.update import now
from navkg.symbols.read import Symbol

_ROLES = {
    "entity": r"entity|entities|models?",
    "value-object": r"value[-_]?objects?|vo",
    "service": r"services?",
    "repository": r"repository|repositories|repos?|daos?",
    "controller": r"controllers?",
    "dto": r"dtos?",
}


def extract(code: Codebase, task_id: str, typed: Sequence[str]) -> list[dict[str, Any]]:
    """An entry of `provides` for each file. A folder or a glob stands for the source files in it."""
    paths: dict[str, None] = {}
    for name in typed:
        pattern = code.project.relative(name)
        found = [path for path in code.files(pattern) if path == pattern or code.tree.has_symbols(path)]
        if not found:
            raise NotFoundError(f"there is no source file at {name}")
        paths |= dict.fromkeys(found)
    if not paths:
        raise InvalidInputError("name the files that the task implemented")
    entries = []
    for path in paths:
        if not code.tree.has_symbols(path):
            code.project.warn(f"navkg reads no symbols in {path}, so it is recorded with none")
        public = list(filter(_is_public, code.symbols(path)))
        names = [symbol.name for symbol in public]
        entries.append(
            {"task_id": task_id, "file": path, "symbols": names, "type": _role(path, public), "implemented_at": now()}
        )
    return entries


def _is_public(symbol: Symbol) -> bool:
    """Top-level types, functions and constants. A class stands for its members."""
    is_top_level = "." not in symbol.name and not symbol.name.startswith("_")
    return is_top_level and (symbol.kind != "variable" or symbol.name[0].isupper())


def _role(path: str, public: list[Symbol]) -> str:
    """By the file's folder, the end of its name, the folders above, and last by what it defines."""
    last_word = re.split(r"[-_.]|(?<=[a-z])(?=[A-Z])", layout.stem_of(path))[-1]
    folders = path.split("/")[-2::-1]
    for name in (*folders[:1], last_word, *folders[1:]):
        if role := next((role for role, words in _ROLES.items() if re.fullmatch(words, name, re.I)), None):
            return role
    kinds = {symbol.kind for symbol in public}
    if kinds & {"class", "enum"}:
        return "class"
    return next((kind for kind in ("interface", "function") if kind in kinds), "module")
