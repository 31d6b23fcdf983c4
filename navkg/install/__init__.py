"""Wiring navkg into agent hosts, reversibly. The functions here are public; `root` is any folder of the project."""

from navkg.install.checkup import check
from navkg.install.wiring import detect, install, uncommitted_files, uninstall, wired
from navkg.upkeep.git_hook import install_hook, uninstall_hook

__all__ = ["check", "detect", "install", "install_hook", "uncommitted_files", "uninstall", "uninstall_hook", "wired"]
