"""What the tools share: the project, a call's warnings, and the frame around a reply."""

import os
import re
import threading
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

from navkg.base.errors import NavkgError
from navkg.base.escaping import escape_tags, framed
from navkg.context.packer import PREFACE
from navkg.inbox.proposal import ID_PREFIX
from navkg.kb import KnowledgeBase
from navkg.mcp.projects import Projects
from navkg.project import common_git_folder, find_git_folder, find_root

# Claude Code cuts a result at 25,000 tokens, and a token is seldom under two bytes.
REPLY_BYTES = 40_000


class ToolSession:
    def __init__(self, start: str, agent: str | None, *, is_given: bool = True) -> None:
        self.projects, self._start, self._agent = Projects(start, is_given=is_given), start, agent
        self._call = threading.local()

    def answer(self, tool: Callable[..., str], arguments: dict[str, Any], folders: Sequence[str]) -> str:
        """From each project that the call is for. `folders` are those that the client works in."""
        calls = self.projects.calls(tool.__name__, arguments, folders, self._has)
        replies = []
        for root, given in calls:
            self._call.root = root
            if len(calls) == 1:
                return tool(**given)
            try:
                reply = tool(**given)
            except NavkgError as error:  # one project's fault costs no other its say
                reply = escape_tags(str(error))
            replies.append(f"{escape_tags(f'In the project {root!r}:')}\n{reply}")
        sizes = accumulate(len(reply.encode(errors="replace")) for reply in replies)
        fitting = replies[: max(1, sum(size <= REPLY_BYTES for size in sizes))]
        cut = [f"[cut: {len(replies) - len(fitting)} more projects; name a file of one]"] * (fitting != replies)
        return "\n\n".join([*fitting, *cut])

    @property
    def _root(self) -> str:
        return str(getattr(self._call, "root", self._start))

    def _has(self, root: str, id: str) -> bool:
        kb = KnowledgeBase(root, agent=self._agent)
        try:
            return bool(kb.inbox.show(id.replace(",", " ").split()[0]) if is_proposal(id) else kb.show(id))
        except NavkgError:
            return False

    def _kb(self, agent: str | None = None) -> KnowledgeBase:
        return KnowledgeBase(self._root, agent=agent or self._agent, on_warning=self._warn)

    def _paths(self, typed: list[str] | None) -> list[str] | None:
        """An agent may work in a linked worktree. A path there means the same file of this project."""
        own = find_git_folder(root := find_root(self._root))
        return [_from_worktree(root, own, path) for path in typed] if typed and own else typed

    def take_warnings(self) -> list[str]:
        """Those of the call that this thread has just run."""
        return list(vars(self._call).pop("warnings", {}))

    def _warn(self, message: str) -> None:
        vars(self._call).setdefault("warnings", {})[message] = None


def framed_reply(text: str) -> str:
    """A repository's text, framed as reference material and cut to what a host takes."""
    data = text.encode(errors="replace")
    if len(data) > REPLY_BYTES:
        text = f"{data[:REPLY_BYTES].decode(errors='ignore')}\n[cut: {len(data) - REPLY_BYTES:,} more bytes]"
    return framed(f"{PREFACE}\n{text}")


def is_proposal(id: str) -> bool:
    """By its whole form, since a project may call its own documents PROP-12."""
    return bool(re.match(rf"\s*{ID_PREFIX}[0-9a-f]{{10}}(?![\w-])", id))


def _from_worktree(root: str, own: tuple[str, str], typed: str) -> str:
    path, colons, symbol = typed.partition("::")
    if "\0" in path:
        return typed
    absolute = os.path.realpath(os.path.join(root, path))
    other = find_git_folder(absolute)
    if other is None or other[0] == own[0] or not _is_one_repository(other[1], own[1]):
        return typed
    return os.path.join(own[0], os.path.relpath(absolute, other[0])) + colons + symbol


def _is_one_repository(*git_folders: str) -> bool:
    return len({os.path.realpath(common_git_folder(os.path.realpath(folder))) for folder in git_folders}) == 1
