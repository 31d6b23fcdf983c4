"""Start a knowledge base, overwriting nothing."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from navkg.base import files, globs, json_edit
from navkg.base.errors import NavkgError
from navkg.base.record import Record
from navkg.base.shipped import shipped_text
from navkg.base.yamlfile import read_yaml
from navkg.config import CONFIG_PATH, parse_settings, settings_text
from navkg.git import worktree
from navkg.graph import current
from navkg.index.cache import open_cache
from navkg.index.private import start_afresh
from navkg.index.scope import Scope
from navkg.notes import graphfile, layout
from navkg.notes.frontmatter.write import render_note
from navkg.notes.layout import MEMORIES
from navkg.project import Project
from navkg.setup.contents import flaw
from navkg.setup.find import Documents, find_documents, is_decided
from navkg.setup.names import GUIDES
from navkg.write.capture import DEFAULT_CONFIDENCE
from navkg.write.writer import GRAPH_IGNORE, GRAPH_IGNORE_PATH, Writer, writing

_IGNORE = f"# Private to each checkout.\n/.context-markers/\n/.user-profile.json\n{files.TEMPORARY_PREFIX}*\n"
_INCLUDE = ("knowledge_graph", "include")
_FOLDERS = (layout.MEMORIES, layout.TASKS, ".agent/sops", ".agent/system")
_SEEDS = "templates/constraints.yaml"


class Setup(Record):
    """`created` has the files that were written, `notes` how many notes there are, `overview` the indexed README.

    `included` are the documents that went into the settings, and `offered` those that settings which exist leave out.
    """

    root: str
    created: tuple[str, ...]
    notes: int
    graph_tracked: bool
    in_repository: bool
    overview: str | None = None
    seeded: tuple[str, ...] = ()  # the files of the constraints that were added from templates
    included: tuple[Documents, ...] = ()
    offered: tuple[Documents, ...] = ()
    from_navigator: bool = False  # graph.json is still as Navigator wrote it


def initialise(
    project: Project, *, track_graph: bool, documents: Sequence[Documents] | None = None, dry_run: bool = False
) -> Setup:
    """With no `documents`, new settings include all that are found, and those that exist stay as they are."""
    if any(path.startswith(".agent/") for path in worktree.left_out(project.root)):
        raise NavkgError("this sparse checkout leaves out the project's .agent; run `git sparse-checkout add .agent`")
    has_settings = os.path.lexists(project.path(CONFIG_PATH))
    readme = _readme(project)
    found = find_documents(project) if documents is None else ()
    if documents is None and has_settings and readme and not is_decided(project, readme):
        found += (Documents(kind=GUIDES, glob=readme, files=1),)
    included = tuple(documents or (() if has_settings else found))
    patterns = [*([readme] if readme and not has_settings else []), *(p for one in included for p in one.patterns())]
    settings = {"git_tracked": track_graph, **({"include": patterns} if patterns else {})}
    wanted = {CONFIG_PATH: json_edit.put("", ["knowledge_graph"], settings)}
    if not project.exists():
        wanted[".agent/.gitignore"] = _IGNORE
    has_graph = os.path.lexists(project.path(layout.GRAPH_PATH))
    missing = {path: text for path, text in wanted.items() if not os.path.lexists(project.path(path))}
    planned = Setup(
        root=project.root,
        created=(*missing, *(() if has_graph else (layout.GRAPH_PATH,))),
        notes=0,
        graph_tracked=track_graph,
        in_repository=worktree.in_repository(project.root),
        overview=readme if readme and globs.selects((*project.config.include, *patterns), readme) else None,
        included=included,
        offered=found if has_settings else (),
        from_navigator=has_graph and graphfile.FORMAT_KEY not in current.stored_graph(project),
    )
    if dry_run:
        return planned
    if not project.exists():
        start_afresh(project.root)
    with _with_folders(project), writing(project, build=not has_graph) as writer:
        for path, text in missing.items():
            if not writer.exists(path):
                writer.create(path, text)
        if has_settings and patterns:
            _add_to_include(writer, patterns)
        if track_graph:
            _start_tracking(writer)
        project.forget_config()
        writer.sync()
        count = writer.cache.count()
    if patterns and os.environ.get("NAVKG_INCLUDE"):
        project.warn(f"NAVKG_INCLUDE is set, and is used in place of the `include` in {CONFIG_PATH}")
    tracked = current.is_graph_tracked(project, current.stored_graph(project))
    if track_graph and not tracked:
        project.warn(f"a .gitignore still ignores {layout.GRAPH_PATH}; `git check-ignore -v` names the line to remove")
    return planned.replace(notes=count, graph_tracked=tracked)


@contextmanager
def _with_folders(project: Project) -> Iterator[None]:
    """An empty .agent that Ctrl-C left behind would pass for a project that has been started."""
    folders = (layout.AGENT, layout.KNOWLEDGE, *_FOLDERS)
    new = [path for path in map(project.path, folders) if not os.path.isdir(path)]
    try:
        for path in new:
            os.makedirs(path, exist_ok=True)
        yield
    except BaseException:
        for path in reversed(new):
            with suppress(OSError):  # it has a file
                os.rmdir(path)
        raise


def _readme(project: Project) -> str | None:
    """The README, unless it would make the project unhealthy."""
    names = sorted(os.listdir(project.root))
    readme = next((name for ending in layout.DOCUMENTS for name in names if name.lower() == f"readme{ending}"), None)
    if readme is None or not os.path.isfile(os.path.join(project.root, readme)):
        return None
    if not is_decided(project, readme) and (reason := flaw(project, readme)):
        project.warn(f"{readme} is not indexed: {reason}")
        return None
    return readme


def _add_to_include(writer: Writer, patterns: list[str]) -> None:
    data = writer.read(CONFIG_PATH) or b""
    saved, stored = settings_text(data), (parse_settings(data).get("knowledge_graph") or {}).get("include")
    text = saved.text
    if isinstance(stored, list):
        for pattern in (pattern for pattern in patterns if pattern not in stored):
            text = json_edit.add(text, _INCLUDE, None, pattern, ensure_ascii=False)
    else:
        before = [pattern.strip() for pattern in str(stored or "").split(",") if pattern.strip()]
        text = json_edit.put(text, _INCLUDE, [*before, *patterns])
    writer.put(CONFIG_PATH, saved.encode(text, CONFIG_PATH))


def _start_tracking(writer: Writer) -> None:
    saved = settings_text(writer.read(CONFIG_PATH) or b"")
    text = json_edit.put(saved.text, ("knowledge_graph", "git_tracked"), True)
    if text != saved.text:
        writer.put(CONFIG_PATH, saved.encode(text, CONFIG_PATH))
    if (writer.read(GRAPH_IGNORE_PATH) or b"").replace(b"\r\n", b"\n") == GRAPH_IGNORE.encode():
        writer.delete(GRAPH_IGNORE_PATH)


def seeded(project: Project, setup: Setup, *, dry_run: bool) -> Setup:
    """`setup` with the role constraints that the project lacks. One that is edited, moved or resolved stays so.

    With fixed ids and no date, every branch writes the same bytes.
    """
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
        for template, roles in read_yaml(shipped_text(_SEEDS), _SEEDS).items()
        for agent, rules in roles.items()
        for name, summary in rules.items()
    }
    missing = {path: note for path, note in notes.items() if note["id"] not in known and project.read(path) is None}
    if missing and not dry_run:
        with writing(project) as writer:
            for path, values in missing.items():
                writer.put(path, render_note(values).encode())
    return setup.replace(seeded=tuple(missing), notes=setup.notes + (0 if dry_run else len(missing)))
