"""Keep a local install out of `git status`, through the clone's own list of files to ignore."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress

from navkg.base.files import replace_file
from navkg.git import worktree
from navkg.git.run import line, locate


def hide(root: str, host: str, paths: Sequence[str]) -> None:
    """Make `paths` all that is hidden for the host. Worktrees share the list, so each has lines of its own in it."""
    file = os.path.join(root, line(root, "rev-parse", "--git-path", "info/exclude"))
    prefix, before = worktree.prefix(root), b""
    with suppress(FileNotFoundError), open(file, "rb") as opened:
        before = opened.read()
    mark = os.fsencode(f"# navkg install {host} --local: {os.path.basename(locate(root)[1])}/{prefix}\n")
    patterns = (re.sub(r"[\\*?\[]", r"\\\g<0>", f"/{prefix}{path}\n") for path in paths)
    # One mark above each line, so that a line which someone adds below is never taken for navkg's.
    after = b"".join(mark + os.fsencode(one) for one in patterns) + re.sub(re.escape(mark) + rb".*\n?", b"", before)
    if after != before:
        os.makedirs(os.path.dirname(file), exist_ok=True)
        replace_file(file, after)
