"""Wiring navkg into agent hosts, reversibly. The functions here are public; `root` is any folder of the project."""

import os

from navkg.api.session import Session
from navkg.base.errors import retried
from navkg.install import checkup, wiring
from navkg.install.git_hook import install_hook, uninstall_hook
from navkg.install.hosts import HOSTS, host_named
from navkg.project import Project

__all__ = ["check", "detect", "install", "install_hook", "uncommitted_files", "uninstall", "uninstall_hook", "wired"]

Folder = str | os.PathLike[str]


@retried
def install(host: str, root: Folder = ".", *, dry_run: bool = False) -> wiring.Wiring:
    """Add navkg's hooks, MCP entry and instructions to a host's files. Changes all of them or none."""
    return wiring.install(_project(root), host_named(host), dry_run=dry_run)


@retried
def uninstall(host: str, root: Folder = ".", *, dry_run: bool = False) -> wiring.Wiring:
    """Take out exactly what `install` added."""
    return wiring.uninstall(_project(root), host_named(host), dry_run=dry_run)


@retried
def check(host: str | None = None, root: Folder = ".") -> checkup.Check:
    """Run the installed hooks of one host, or of all, and report on each part. Changes nothing."""
    return checkup.check(_project(root), host if host in (None, "git") else host_named(str(host)).name)


def detect(root: Folder = ".") -> list[str]:
    """The hosts that the project's files or PATH show to be in use, and that are not wired yet."""
    project = _project(root)
    in_use = (host for host in HOSTS.values() if wiring.is_in_use(project, host))
    return [host.name for host in in_use if not wiring.is_wired(project, host)]


def wired(root: Folder = ".") -> list[str]:
    """The hosts whose settings name a hook of navkg's."""
    project = _project(root)
    return [host.name for host in HOSTS.values() if wiring.is_wired(project, host)]


def uncommitted_files(root: Folder = ".") -> list[str]:
    """The files that `install` changed, and that teammates don't have yet."""
    return wiring.uncommitted(_project(root))


def _project(root: Folder) -> Project:
    return Session(os.fspath(root)).project()
