"""What a host puts before its model by itself, and so need not be told: CLAUDE.md, AGENTS.md and rule files."""

import os
import posixpath
import re
from collections.abc import Iterable

from navkg.anchors.freshness import may_have_left_source
from navkg.base import globs
from navkg.base.errors import InvalidInputError
from navkg.base.hints import TypeVar
from navkg.model import Note
from navkg.notes.live import live
from navkg.project import Project

N = TypeVar("N", bound=Note)
# In each group, the files that exist; a later group counts only where the earlier ones have none.
_AT_START = {
    "claude": (("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"), ("AGENTS.md",)),
    "codex": (("AGENTS.override.md",), ("AGENTS.md",)),
    "cursor": (("AGENTS.md", ".cursorrules"),),
    "gemini": (("GEMINI.md",),),
    "copilot": ((".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md"),),
    "opencode": (("AGENTS.md",), ("CLAUDE.md",)),
}
# Those that the host adds when the agent opens a file that they speak for.
_WITH_A_FILE = {
    "claude": ("**/CLAUDE.md", ".claude/rules"),
    "cursor": ("**/AGENTS.md", ".cursor/rules"),
    "copilot": (".github/instructions",),
}
_FOLLOWS_IMPORTS = ("claude", "gemini")
_MAX_FILES = 20
_CODEX_CHARACTERS = 32 * 1024
_WORDS_COMPARED = 30
_MIN_WORDS = 5  # of a note that wasn't imported: fewer may stand in the file by chance


class HostInstructions:
    """Reads nothing until it is asked about a note. `with_file` is for the moment at which a file was opened."""

    def __init__(self, project: Project, host: str, *, with_file: bool = False) -> None:
        self._project, self._host, self._with_file = project, "" if project.is_elsewhere else host, with_file
        self._at_start: dict[str, str] | None = None
        self._words: dict[str, str] = {}

    def unknown(self, notes: Iterable[N]) -> list[N]:
        """Those that the host doesn't load itself, and that were not taken out of their source."""
        return [note for note in notes if not (self._loads(note) or self._is_withdrawn(note))]

    def texts(self) -> list[str]:
        """Those that it loads at start-up."""
        if self._at_start is None:
            self._at_start = self._read_at_start()
        return list(self._at_start.values())

    def _is_withdrawn(self, note: Note) -> bool:
        if not may_have_left_source(self._project, note):
            return False
        from navkg.anchors.check import tree_of
        from navkg.anchors.doubt import source_doubt

        return bool(source_doubt(tree_of(self._project), note))

    def _loads(self, note: Note) -> bool:
        if self._at_start is None:
            self._at_start = self._read_at_start()
        if note.project is None and note.path in self._at_start:
            return True
        source = note.fields.get("source")
        if note.project is None and isinstance(source, str) and "source_digest" in note.fields:
            text = self._at_start.get(source) or self._rule_file(source, note)
            if text and self._still_holds(source, text, note):
                return True
        sentence = note.summary.rstrip(".")
        is_telling = note.kind == "memory" and sentence.count(" ") + 1 >= _MIN_WORDS
        return is_telling and any(sentence in text for text in self._at_start.values())

    def _read_at_start(self) -> dict[str, str]:
        loaded: dict[str, str] = {}
        for group in _AT_START.get(self._host, ()):
            waiting = list(group)
            if self._host == "gemini" and '"AGENTS.md"' in self._read(".gemini/settings.json"):
                waiting.append("AGENTS.md")  # named in `context.fileName`
            for path in waiting:
                if len(loaded) < _MAX_FILES and (text := self._read(path)):
                    real = self._project.stored(self._project.path(path))  # CLAUDE.md is often a link to AGENTS.md
                    if real not in loaded and "@" in text and self._host in _FOLLOWS_IMPORTS:
                        imports = re.findall(r"(?<!\S)@([\w./-]{1,200}\.\w{1,10})", text)
                        waiting += [posixpath.join(posixpath.dirname(path), name) for name in imports]
                    loaded[real] = text[:_CODEX_CHARACTERS] if self._host == "codex" else text
            if loaded:
                break
        return loaded

    def _rule_file(self, path: str, note: Note) -> str:
        """The text of a rule file that the host has loaded by now."""
        if not any(globs.matches(pattern, path) for pattern in _WITH_A_FILE.get(self._host, ())):
            return ""
        text = self._read(path)
        if note.anchors:
            return text if self._with_file else ""
        # Without paths, Cursor's and Copilot's rules wait to be asked for, unless they say otherwise.
        is_always = path.startswith(".claude/") or re.search(r"(?im)^(?:alwaysApply: *true|applyTo:)", text[:2000])
        return text if is_always else ""

    def _still_holds(self, path: str, text: str, note: Note) -> bool:
        """By words, since an import takes out the markup, puts the heading first and may cut the end."""
        if path not in self._words:
            without_targets = re.sub(r"\]\([^()\s]{1,500}\)|(?m:^[ \t]*(?:\d+[.)]|[`~]{3,}+\w*))", " ", text)
            self._words[path] = f" {' '.join(_words_of(without_targets))} "
        words = _words_of(note.summary.removeprefix(f"{note.fields.get('section')}: "))
        words = words[: -1 if note.summary.endswith("…") else None][:_WORDS_COMPARED]
        return f" {' '.join(words)} " in self._words[path]

    def _read(self, path: str) -> str:
        try:
            return live(self._project.text(path)) if os.path.isfile(os.path.join(self._project.root, path)) else ""
        except (InvalidInputError, OSError):  # too large, or outside the project: then its notes are simply said
            return ""


def _words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)
