"""The wiring that teammates don't have yet."""

from contextlib import suppress

from navkg.base.errors import InvalidInputError
from navkg.base.text import decode
from navkg.git import staged, worktree
from navkg.install import wiring
from navkg.install.edits import Edits
from navkg.install.hosts import HOSTS
from navkg.project import Project


def uncommitted(project: Project) -> list[str]:
    """The hosts' files that hold navkg's part, while the last commit's don't and git doesn't ignore them."""
    edits, found = Edits(project), {}
    for host in (host for host in HOSTS.values() if wiring.is_wired(project, host)):
        with suppress(InvalidInputError):  # a file that install would refuse holds nothing of its own
            for part in [host.hooks, *host.servers, wiring.instructions(edits, host)]:
                path = edits.real(part.path)
                text, committed = edits.text(path), decode(staged.committed_file(project.root, path) or b"").text
                found[path] = part.removed(text) != text and part.removed(committed) == committed
    return [path for path, is_new in found.items() if is_new and not worktree.is_ignored(project.root, path)]
