"""The feature specs in docs/features/ that a task or a text names."""

import os
import re

from navkg.base.errors import InvalidInputError
from navkg.base.text import with_lf, with_slashes
from navkg.model import Entry, Note
from navkg.notes import markdown
from navkg.notes.frontmatter import read_header
from navkg.notes.parse import parse_note
from navkg.project import Project

FEATURES = "docs/features"
_KEYS = ("feature_id", "feature", "parent_feature", "feature_spec", "spec")
_MAX_SPECS = 2
_MAX_FILES = 2_000


def named_specs(project: Project, text: str, task: Note | None, task_body: str) -> list[tuple[Entry, str]]:
    """Each with its body. A name is a header key such as `feature_id`, an id such as FEAT-12, or the spec's path."""
    stated = [value for key in _KEYS if task and isinstance(value := task.fields.get(key), str)]
    prose = "\n".join([*stated, text, task.summary if task else "", task_body])
    if not (stated or "FEAT-" in prose or "features/" in prose) or not (files := _spec_files(project)):
        return []
    mentioned = re.findall(r"(?<=features/)[^\s()<>`'\"]+\.md|\bFEAT(?:-[A-Za-z0-9]+)+", prose)
    paths = (_spec_of(project, name, files) for name in list(dict.fromkeys([*stated, *mentioned]))[:20])
    specs = []
    for path in list(dict.fromkeys(filter(None, paths)))[:_MAX_SPECS]:
        try:
            specs.append(parse_note(path, project.read(path) or b""))
        except (InvalidInputError, OSError) as error:
            project.warn(f"the feature spec is left out: {error}")
    return specs


def _spec_files(project: Project) -> list[str]:
    """From FEATURES, the shallowest and shortest first."""
    top = os.path.join(project.root, FEATURES)
    found: list[str] = []
    for folder, _, names in os.walk(top) if project.contains(top) else ():
        found += (os.path.relpath(os.path.join(folder, name), top) for name in names if name.lower().endswith(".md"))
        if len(found) > _MAX_FILES:
            break
    return sorted((with_slashes(path) for path in found), key=lambda path: (path.count("/"), len(path), path))


def _spec_of(project: Project, name: str, files: list[str]) -> str | None:
    """By its file's or folder's name, in which FEAT-1 is not FEAT-12; else by the id in its header or title."""
    name = re.escape(name.rpartition("features/")[2].removesuffix(".md"))
    by_name = re.compile(rf"(?i)(?:^|/){name}(?![^\W_])")
    by_id = re.compile(rf"(?im)^(?:Feature:? )?{name}(?![\w-])")
    found = next((path for path in files if by_name.search(path)), None)
    found = found or next((path for path in files if by_id.search(_stated_ids(project, path))), None)
    return f"{FEATURES}/{found}" if found and name else None


def _stated_ids(project: Project, path: str) -> str:
    """The ids in a spec's header, and its title, one on each line."""
    try:
        text = with_lf(project.text(f"{FEATURES}/{path}"))
    except (InvalidInputError, OSError):
        return ""
    header = read_header(text)
    names = header.values.get("id"), header.values.get("feature_id"), markdown.title(text[header.body_start :])
    return "\n".join(name for name in names if isinstance(name, str))
