"""Find what a project already has that could be imported."""

import glob
import os
import posixpath
import re
from contextlib import suppress

from navkg.anchors.tree import WorkingTree
from navkg.base.errors import InvalidInputError
from navkg.base.paths import SAMPLES, TEST_DATA, TESTS, VENDORED, is_folder_of
from navkg.base.record import Record
from navkg.importers import formats
from navkg.importers.adr import records_folder
from navkg.importers.candidate import Candidate, Skipped
from navkg.importers.rules import RULE_FOLDERS, speaks_for_its_folder
from navkg.importers.sources import NEVER_ENTERED, read_files
from navkg.project import Project, find_git_folder

_COPIES = r"(?i:(?:.*[-_.])?(?:templates?|snapshots)_*)"
_ON_REQUEST = re.compile(r"(?:^|/)\.(?:clinerules|ruler)/(?:workflows|hooks|agents|commands)/|(?:^|/)\.[^/]+/skills/")
_YAML_RULE = re.compile(r"(?:^|/)\.continue/rules/(?:(?!\.continue/).)*\.ya?ml$")
_PERSONAL = re.compile(r"(?i)\.local\.md$")
_COLLECTION = re.compile(
    rf".*?(?:{RULE_FOLDERS}|\.github/instructions|\.serena/memories|memory-bank|\.mulch/expertise)(?=/)"
)
# The rule files that only one host reads, and the other files that it leaves in a project that uses it.
_OTHER_SIGNS = {
    r"\.cursorrules|\.cursor/rules": ".cursor/* .cursorignore .cursorindexingignore",
    r"copilot-instructions\.md|\.instructions\.md|\.github/instructions": ".github/hooks .github/copilot "
    ".github/prompts .github/agents .github/workflows/copilot-* .vscode/mcp.json .copilotignore",
    r"(?i:gemini(?:\.\w+)?\.md)": ".gemini .geminiignore",
    r"\.windsurfrules": ".windsurf .codeiumignore",
    r"\.clinerules": ".cline .clineignore memory-bank",
}


class Importable(Record):
    """A file or folder. `path` is from the project root, or starts with `~` or `/` if it lies outside."""

    path: str
    format: str


def project_sources(project: Project) -> tuple[dict[str, str], list[Skipped]]:
    """The format of each file, by path from the root; and those skipped. What git ignores is private, and left out."""
    records = _adr_folder(project)
    found, samples = {}, []
    for path in sorted(WorkingTree(project).paths(), key=lambda path: (path.count("/"), path)):
        is_record = records and path.startswith(f"{records}/") and re.match(r"\d.*\.md$", posixpath.basename(path))
        format = "adr" if is_record else formats.by_place(path)
        if _YAML_RULE.search(path):
            samples.append(Skipped(where=path, reason="Continue's rules are read as markdown, and not as YAML"))
        if format in (None, "claude-memory") or _PERSONAL.search(path) or NEVER_ENTERED & set(path.split("/")):
            continue
        # docs/agents.md is a page about agents.
        if re.search(r"/(?:claude|agents|gemini)\.[^/]*$", path) and not _COLLECTION.match(path):
            continue
        absolute = os.path.join(project.root, path)
        if not is_record and _is_sample(path):
            samples.append(Skipped(where=path, reason="it lies among tests or samples; name it to import it"))
        elif _ON_REQUEST.search(path):
            samples.append(Skipped(where=path, reason="it is a workflow or a skill; name it to import it"))
        elif format and project.contains(absolute) and os.path.isfile(absolute):
            found[path] = format
    return found, samples


def _is_sample(path: str) -> bool:
    """A folder within a collection is a category, whatever its name."""
    collection = _COLLECTION.match(path)
    folders = (collection[0] if collection else records_folder(path)).split("/")
    kinds = [VENDORED, TEST_DATA, _COPIES]
    if not speaks_for_its_folder(path):  # among tests, a rule file does, but records and memories are samples
        kinds += [TESTS, SAMPLES]
    return any(is_folder_of(name, *kinds) for name in folders)


def available(project: Project) -> tuple[Importable, ...]:
    """A folder of rules or records is named once. A file with nothing but navkg's own block is not named."""
    found: dict[str, str] = {}
    for path, format in project_sources(project)[0].items():
        collection = _COLLECTION.match(path)
        name = collection[0] if collection else records_folder(path) if format == "adr" else path
        if name not in found and _has_entries(project, os.path.join(project.root, path), format):
            found[name] = format
    folders = map(_claude_memory_folder, (project.root, _main_checkout(project.root)))
    if memory := next((folder for folder in folders if os.path.isdir(folder) and os.listdir(folder)), None):
        home = os.path.join(os.path.expanduser("~"), "")
        found[f"~/{memory.removeprefix(home)}" if memory.startswith(home) else memory] = "claude-memory"
    return tuple(Importable(path=path, format=format) for path, format in found.items())


def is_of_an_unused_host(root: str | os.PathLike[str], path: str) -> bool:
    """Whether a rule file is all that shows its host. It is then likely left over from a trial, and out of date."""
    signs = next((signs for rules, signs in _OTHER_SIGNS.items() if re.search(f"(?:{rules})$", path)), "")
    found = (name for sign in signs.split() for name in glob.iglob(sign, root_dir=root))
    return bool(signs) and all(os.path.basename(name) == "rules" for name in found)


def _has_entries(project: Project, path: str, format: str) -> bool:
    try:
        return any(isinstance(one, Candidate) and not one.left_out for one in read_files(project, {path: format}))
    except InvalidInputError:
        return False


def _claude_memory_folder(root: str) -> str:
    settings = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    return os.path.join(settings, "projects", re.sub("[^A-Za-z0-9]", "-", root), "memory")


def _main_checkout(root: str) -> str:
    """Claude Code keeps one memory for all of a repository's worktrees and folders."""
    if not (found := find_git_folder(root)):
        return root
    top, own = found
    return os.path.dirname(own.rpartition(f"{os.sep}worktrees{os.sep}")[0]) or top


def _adr_folder(project: Project) -> str | None:
    """adr-tools keeps the name of its folder in .adr-dir."""
    with suppress(InvalidInputError):
        if named := project.text(".adr-dir").strip():
            return posixpath.normpath(named)
    return None
