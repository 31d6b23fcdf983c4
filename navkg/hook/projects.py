"""Which projects answer a hook call, by their roots."""

import os
from collections.abc import Sequence

from navkg.base.hints import TYPE_CHECKING
from navkg.base.paths import is_inside
from navkg.hook.hosts import Call
from navkg.project import roots_above

if TYPE_CHECKING:
    from navkg.hook.access import Access


class Projects:
    """`own` has the one that the agent works in, if there is one. A `root` that is given is the only one."""

    def __init__(self, call: Call, root: str | None) -> None:
        self._call, self._is_given = call, bool(root)
        self._above = {folder: roots_above(folder) for folder in ([root] if root else call.folders)}
        started_in = os.environ.get("CLAUDE_PROJECT_DIR", "")  # the agent may have changed to a folder outside it
        if not (root or any(self._above.values())) and os.path.isdir(started_in):
            self._above[started_in] = roots_above(started_in)
        self._around = list(dict.fromkeys(each for roots in self._above.values() for each in roots))
        self.own = self._around[:1]

    def of_files(self, files: Sequence["Access"]) -> list[str]:
        """A file may be in another worktree or project than the agent, or in a clone that lies inside its project."""
        if self._is_given:
            return self.own
        found: list[str] = []
        for folder in {os.path.dirname(file.path): None for file in files}:
            found += roots_above(folder) or [root for root in self._around if is_inside(root, folder)]
        return sorted(dict.fromkeys(found), key=lambda root: root not in self.own)

    def of_conversation(self) -> list[str]:
        """Those around each of the agent's folders, or else below it. At start-up, both."""
        if self._is_given:
            return self.own
        found, is_start = list(self._around), self._call.hook in ("session-start", "compact")
        for folder in (folder for folder, roots in self._above.items() if is_start or not roots):
            from navkg.project.children import roots_below
            from navkg.project.identity import home

            # Of a project's worktrees one speaks, the main one if it is there.
            below = sorted(roots_below(folder), key=lambda root: root == home(root))
            speaking = set(map(home, self._around))
            found += sorted({home(root): root for root in below if home(root) not in speaking}.values())
        if is_start:
            from navkg.hook import continuity, visits

            found += visits.roots(continuity.conversation_of(self._call))
        return list(dict.fromkeys(found))

    def label(self, root: str) -> str:
        """The line before the notes of a project that is not the agent's own."""
        if root in self.own:
            return ""
        from navkg.base.escaping import escape_tags

        name = escape_tags(repr(root))
        return f"navkg: for the project in {name} alone, where these paths start (commands need it as --root):\n"
