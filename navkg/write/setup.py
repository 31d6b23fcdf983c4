"""Start a knowledge base, overwriting nothing."""

import os

from navkg import files, globs, json_edit
from navkg.config import CONFIG_PATH, settings_text
from navkg.errors import InvalidInputError, NavkgError
from navkg.git import worktree
from navkg.graph import current
from navkg.notes import layout
from navkg.notes.parse import parse_note
from navkg.project import Project
from navkg.record import Record
from navkg.secrets import find_secrets
from navkg.text import decode
from navkg.write.writer import GRAPH_IGNORE, GRAPH_IGNORE_PATH, Writer, writing

_IGNORE = f"# Private to each checkout.\n/.context-markers/\n/.user-profile.json\n{files.TEMPORARY_PREFIX}*\n"
_FOLDERS = (layout.MEMORIES, layout.TASKS, ".agent/sops", ".agent/system")


class Setup(Record):
    """`created` has the files that were written, `notes` how many notes there are, `overview` the indexed README."""

    root: str
    created: tuple[str, ...]
    notes: int
    graph_tracked: bool
    in_repository: bool
    overview: str | None = None
    seeded: tuple[str, ...] = ()  # the files of the constraints that were added from templates


def initialise(project: Project, *, track_graph: bool, dry_run: bool = False) -> Setup:
    if any(path.startswith(".agent/") for path in worktree.left_out(project.root)):
        raise NavkgError("this sparse checkout leaves out the project's .agent; run `git sparse-checkout add .agent`")
    is_new = not project.exists()
    overview = _overview(project)
    included = {"include": [overview]} if overview else {}
    wanted = {CONFIG_PATH: json_edit.put("", ["knowledge_graph"], {"git_tracked": track_graph, **included})}
    if is_new:
        wanted[".agent/.gitignore"] = _IGNORE
    has_graph = os.path.lexists(project.path(layout.GRAPH_PATH))
    missing = {path: text for path, text in wanted.items() if not os.path.lexists(project.path(path))}
    created = (*missing, *(() if has_graph else (layout.GRAPH_PATH,)))
    planned = Setup(
        root=project.root,
        created=created,
        notes=0,
        graph_tracked=track_graph,
        in_repository=worktree.in_repository(project.root),
        overview=overview,
    )
    if dry_run:
        return planned
    for folder in _FOLDERS:
        os.makedirs(project.path(folder), exist_ok=True)
    with writing(project, build=not has_graph) as writer:
        for path, text in missing.items():
            if not writer.exists(path):
                writer.create(path, text)
        if track_graph:
            _start_tracking(writer)
        project.forget_config()
        writer.sync()
        count = writer.cache.count()
    tracked = current.is_graph_tracked(project, current.stored_graph(project))
    if track_graph and not tracked:
        project.warn(f"a .gitignore still ignores {layout.GRAPH_PATH}; `git check-ignore -v` names the line to remove")
    return planned.replace(notes=count, graph_tracked=tracked)


def _overview(project: Project) -> str | None:
    """The README, unless settings that exist leave it out, or it would make a new project unhealthy."""
    names = sorted(os.listdir(project.root))
    readme = next((name for name in names if name.lower() in ("readme.md", "readme.markdown")), None)
    if readme is None:
        return None
    if os.path.lexists(project.path(CONFIG_PATH)):
        if any(globs.matches(pattern, readme) for pattern in project.config.include):
            return readme
        project.warn(f'{readme} is not indexed: to have it, add "{readme}" to knowledge_graph.include in {CONFIG_PATH}')
        return None
    try:
        data = project.read(readme)
    except (InvalidInputError, OSError) as error:
        project.warn(f"{readme} is not indexed: {error}")
        return None
    flaws = [problem.message for problem in parse_note(readme, data or b"")[0].problems if problem.fatal]
    flaws += [f"line {line} looks like {name}" for name, line, _ in find_secrets(decode(data or b"").text)]
    if flaws:
        project.warn(f"{readme} is not indexed: {flaws[0]}")
    return None if flaws or data is None else readme


def _start_tracking(writer: Writer) -> None:
    saved = settings_text(writer.read(CONFIG_PATH) or b"")
    text = json_edit.put(saved.text, ("knowledge_graph", "git_tracked"), True)
    if text != saved.text:
        writer.put(CONFIG_PATH, saved.encode(text, CONFIG_PATH))
    if (writer.read(GRAPH_IGNORE_PATH) or b"").replace(b"\r\n", b"\n") == GRAPH_IGNORE.encode():
        writer.delete(GRAPH_IGNORE_PATH)
