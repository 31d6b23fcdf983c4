"""What the tools share: the project, a call's warnings, and the frame around a reply."""

import threading

from navkg.base.escaping import framed
from navkg.context.packer import PREFACE
from navkg.kb import KnowledgeBase
from navkg.mcp.paths import in_project

# Claude Code cuts a result at 25,000 tokens, and a token is seldom under two bytes.
REPLY_BYTES = 40_000


class ToolSession:
    def __init__(self, root: str, agent: str | None) -> None:
        self._root, self._agent = root, agent
        self._call = threading.local()

    def kb(self, agent: str | None = None) -> KnowledgeBase:
        return KnowledgeBase(self._root, agent=agent or self._agent, on_warning=self._warn)

    def paths(self, typed: list[str] | None) -> list[str] | None:
        return in_project(self._root, typed)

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
