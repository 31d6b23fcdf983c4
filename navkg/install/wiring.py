"""Put navkg into a host's files, take it out again, and tell which hosts a project uses."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec

from navkg.api.session import Session
from navkg.base.errors import InvalidInputError, retried
from navkg.base.record import Record
from navkg.base.text import decode
from navkg.config import CONFIG_PATH
from navkg.git import staged, worktree
from navkg.install.edits import Edits, InstallChange, Receipts
from navkg.install.hiding import hide
from navkg.install.hosts import HOSTS, Host, host_named
from navkg.install.parts import Instructions, Part
from navkg.notes.layout import AGENT
from navkg.notes.markdown import BEGIN
from navkg.project import Project

Folder = str | os.PathLike[str]
_CODEX_INSTRUCTION_BYTES = 32 * 1024


class Wiring(Record):
    """The files that changed, or with `dry_run` would. `notices` say what is left for a person to do or know."""

    host: str
    changed: bool
    files: tuple[InstallChange, ...]
    notices: tuple[str, ...]


@retried
def install(host: str, root: Folder = ".", *, local: bool = False, dry_run: bool = False) -> Wiring:
    """Add navkg's hooks, MCP entry and instructions to a host's files. Changes all of them or none.

    With `local`, only to files that git doesn't track, which it is then told to ignore.
    """
    project, target = project_at(root), host_named(host)
    edits, hidden, was_local = Edits(project), [], is_local(project, target)
    if local:
        hidden, target = _to_hide(edits, target), target.locally()
    elif was_local:
        for part in _local_parts(edits, target):
            edits.change(part.path, part.removed)
    parts = [target.hooks, *target.servers, instructions(edits, target)]
    for part in parts:
        edits.change(part.path, part.added)
    notices = (*_foreign_servers(edits, target), *_obstacles(edits, target), *_local_notices(target, hidden))
    if not dry_run:
        empty = [folder for folder in edits.folders() if _is_empty(project.path(folder))]
        edits.apply()
        _keep_receipts(edits, parts, empty)
        if local or was_local:
            hide(project.root, host, hidden)
    return Wiring(host=host, changed=bool(edits.changed()), files=edits.changes(), notices=notices)


@retried
def uninstall(host: str, root: Folder = ".", *, dry_run: bool = False) -> Wiring:
    """Take out exactly what `install` added. Where that was local, the team's wiring stays."""
    project, target = project_at(root), host_named(host)
    edits, receipts = Edits(project), Receipts(project)
    shared = {
        edits.real(instructions(edits, other).path): other.title
        for other in HOSTS.values()
        if other is not target and _names_a_hook(project, other)
    }
    notices, was_local = [], is_local(project, target)
    parts = [target.hooks, *target.servers, *_possible_instructions(edits, target)]
    for part in _local_parts(edits, target) if was_local else parts:
        if (path := edits.real(part.path)) not in shared:
            edits.change(path, part.removed)
        elif part.removed(edits.text(path)) != edits.text(path):
            notices.append(f"The block in {path} stays, because {shared[path]} reads it too.")
    notices += _foreign_servers(edits, target)
    for path in edits.changed():
        if (original := receipts.original(path, edits.before[path])) is not None:
            edits.after[path] = original
    if not dry_run:
        edits.apply()
        for path in edits.changed():
            receipts.forget(path)
        for folder in filter(receipts.forget, edits.folders()):
            os.makedirs(project.path(folder), exist_ok=True)
        if target.local and worktree.in_repository(project.root):  # also where the files were removed by hand
            hide(project.root, host, ())
    if was_local and project.exists() and not worktree.is_tracked(project.root, CONFIG_PATH):
        notices.append("Your notes stay in .agent/, which git shows again unless another host is wired locally.")
    return Wiring(
        host=host, changed=bool(edits.changed()), files=edits.changes(), notices=tuple(dict.fromkeys(notices))
    )


def detect(root: Folder = ".") -> list[str]:
    """The hosts that the project's files or PATH show to be in use, and that are not wired yet."""
    project = project_at(root)
    used = (host for host in HOSTS.values() if is_in_use(project, host))
    return [host.name for host in used if not is_wired(project, host)]


def wired(root: Folder = ".") -> list[str]:
    """The hosts whose settings name a hook of navkg's."""
    project = project_at(root)
    return [host.name for host in HOSTS.values() if is_wired(project, host)]


def project_at(root: Folder) -> Project:
    return Session(os.fspath(root)).project()


def is_wired(project: Project, host: Host) -> bool:
    """Whether the host's settings name any hook of navkg's. They need not parse."""
    return _names_a_hook(project, host) or is_local(project, host)


def is_local(project: Project, host: Host) -> bool:
    """Whether `install --local` has wired it. No other install writes that file of instructions."""
    path = host.local and host.local.instructions
    with suppress(InvalidInputError):
        return bool(path and BEGIN in Edits(project).text(path) and _can_be_local(project, path))
    return False


def _can_be_local(project: Project, path: str) -> bool:
    return worktree.in_repository(project.root) and not worktree.is_tracked(project.root, path)


def _local_parts(edits: Edits, host: Host) -> list[Part]:
    """Without one that the team has committed since."""
    parts = (host.locally().hooks, instructions(edits, host.locally()))
    return [part for part in parts if _can_be_local(edits.project, edits.real(part.path))]


def _to_hide(edits: Edits, host: Host) -> list[str]:
    """The files of a local install, and the knowledge base unless the team has one."""
    project, own = edits.project, host.locally()
    worktree.require_repository(project.root)
    paths = [edits.real(own.hooks.path), edits.real(own.new_instructions)]
    if _names_a_hook(project, host) and not is_local(project, host):
        raise InvalidInputError(f"{host.title} is wired already, in {host.hooks.path}; nothing was changed")
    for path in paths:
        if not _can_be_local(project, path):
            raise InvalidInputError(f"git tracks {path}, so it is not yours alone; nothing was changed")
    return paths if worktree.is_tracked(project.root, CONFIG_PATH) else [*paths, f"{AGENT}/"]


def _local_notices(host: Host, hidden: list[str]) -> Iterator[str]:
    if f"{AGENT}/" in hidden:
        yield f"Git ignores {AGENT}/ too, in this clone, so `git clean -x` would delete your notes."
    if hidden and host.local and host.local.mcp:
        yield f"The agent uses navkg's commands. To give it the MCP server too, {host.local.mcp}."


def _names_a_hook(project: Project, host: Host) -> bool:
    with suppress(InvalidInputError):
        return "navkg hook " in Edits(project).text(host.hooks.path)
    return False


def has_server(project: Project, host: Host) -> bool:
    with suppress(InvalidInputError):
        return any(server.found(Edits(project).text(server.path)) is not None for server in host.servers)
    return False


def is_in_use(project: Project, host: Host) -> bool:
    in_project = any(os.path.exists(os.path.join(project.root, sign)) for sign in host.signs)
    return in_project or any(map(shutil.which, host.programs))


def instructions(edits: Edits, host: Host) -> Instructions:
    """The file that the host reads, or that already gives it the block through an `@AGENTS.md` line."""
    candidates = _possible_instructions(edits, host)
    existing = [part for part in candidates if os.path.exists(edits.project.path(part.path))]
    chosen = existing[0] if existing else next(part for part in candidates if part.path == _new_file(edits, host))
    text = edits.text(chosen.path)
    if "@AGENTS.md" in map(str.strip, text.splitlines()) and not chosen.block(text):
        return next((part for part in existing if part.path == "AGENTS.md"), chosen)
    return chosen


def _possible_instructions(edits: Edits, host: Host) -> list[Instructions]:
    paths = dict.fromkeys((*host.instructions, _new_file(edits, host)))
    return [Instructions(path=path, header=host.instructions_header) for path in paths]


def _new_file(edits: Edits, host: Host) -> str:
    """Gemini can be told to read AGENTS.md in place of its own file."""
    if host.name == "gemini":
        with suppress(InvalidInputError):
            context = host.hooks.at(edits.text(host.hooks.path), ("context",), dict) or {}
            names = context.get("fileName")
            names = names if isinstance(names, list) else [names]
            if "AGENTS.md" in names and host.new_instructions not in names:
                return "AGENTS.md"
    return host.new_instructions


def _foreign_servers(edits: Edits, host: Host) -> Iterator[str]:
    for server in host.servers:
        if server.found(edits.text(server.path)) not in (None, server.entry):
            yield f"{server.path} has a navkg server that differs from navkg's own entry. It stays as it is."


def _obstacles(edits: Edits, host: Host) -> Iterator[str]:
    if not edits.project.exists():
        yield "The hooks stay quiet until `navkg init` starts a knowledge base."
    if not shutil.which("navkg"):
        yield f"navkg is not on PATH, where {host.title} will look for it. pipx and `uv tool` install it there."
    if not find_spec("mcp"):
        yield "The MCP server needs navkg's `mcp` extra, which is not installed. The hooks work without it."
    path = instructions(edits, host).path
    if host.name == "codex" and len(edits.text(path).encode()) > _CODEX_INSTRUCTION_BYTES:
        yield f"Codex reads only the first 32 KiB of {path}: move navkg's block up."


def _is_empty(folder: str) -> bool:
    return os.path.isdir(folder) and not os.listdir(folder)


def _keep_receipts(edits: Edits, parts: Iterable[Part], empty_folders: list[str]) -> None:
    undone, receipts = Edits(edits.project), Receipts(edits.project)
    for folder in empty_folders:
        receipts.keep(folder, b"", b"")
    for part in parts:
        undone.change(part.path, part.removed)
    for path in edits.changed():
        before, after = edits.before[path], edits.after[path]
        # A file that already named navkg may hold part of an earlier install, which must not come back.
        if before is not None and after is not None and before != undone.after[path] and b"navkg" not in before:
            receipts.keep(path, before, after)


def uncommitted_files(root: Folder = ".") -> list[str]:
    """The hosts' files that hold navkg's part, while the last commit's don't and git doesn't ignore them."""
    project = project_at(root)
    edits, found = Edits(project), {}
    for host in (host for host in HOSTS.values() if _names_a_hook(project, host)):
        with suppress(InvalidInputError):  # a file that install would refuse holds nothing of its own
            for part in [host.hooks, *host.servers, instructions(edits, host)]:
                path = edits.real(part.path)
                text, committed = edits.text(path), decode(staged.committed_file(project.root, path) or b"").text
                found[path] = part.removed(text) != text and part.removed(committed) == committed
    return [path for path, is_new in found.items() if is_new and not worktree.is_ignored(project.root, path)]
