"""Role constraints and quality gates to start from. With fixed ids and no date, every branch writes the same bytes."""

from navkg.base.shipped import shipped_text
from navkg.base.yamlfile import read_yaml
from navkg.index.cache import open_cache
from navkg.index.scope import Scope
from navkg.notes.frontmatter.write import render_note
from navkg.notes.layout import MEMORIES
from navkg.project import Project
from navkg.setup.start import Setup
from navkg.write.capture import DEFAULT_CONFIDENCE
from navkg.write.writer import writing

_TEMPLATES = "templates/constraints.yaml"


def seeded(project: Project, setup: Setup, *, dry_run: bool) -> Setup:
    """`setup` with the new files. One that the project has stays as it is, whether edited, moved or resolved."""
    with open_cache(project) as cache:
        known = set(cache.ids(Scope(kinds=("memory",))))
    notes = {
        f"{MEMORIES}/constraints/{agent}-{name}.md": {
            "id": f"mem-{agent}-{name}",
            "summary": summary,
            "agent": agent,
            "type": "constraint",
            "confidence": DEFAULT_CONFIDENCE,
            "template": template,
        }
        for template, roles in read_yaml(shipped_text(_TEMPLATES), _TEMPLATES).items()
        for agent, rules in roles.items()
        for name, summary in rules.items()
    }
    missing = {path: note for path, note in notes.items() if note["id"] not in known and project.read(path) is None}
    if missing and not dry_run:
        with writing(project) as writer:
            for path, values in missing.items():
                writer.put(path, render_note(values).encode())
    return setup.replace(seeded=tuple(missing), notes=setup.notes + (0 if dry_run else len(missing)))
