"""Fetch another repository without checking it out, so that no hook or filter runs."""

import os
import re
import shutil

from navkg.base.errors import GitError, InvalidInputError
from navkg.git.run import ONLINE, PROTOCOLS, git, line

_FETCH_SECONDS = 600
_FETCHED = "refs/navkg/fetched"


def is_url(location: str) -> bool:
    """As git decides it: a colon before any slash, and not a drive letter's."""
    return re.match(r"[^/\\:]{2,}:", location) is not None


def check_url(url: str) -> None:
    """Refuse what could run a command (`ext::`, a leading dash) or would put a password in a file."""
    scheme, separator, rest = url.partition("://")
    authority = rest.partition("/")[0] if separator else url.partition("/")[0].rpartition(":")[0]
    user, _, host = authority.rpartition("@")
    if ":" in user:
        raise InvalidInputError("the URL holds a password; leave it out, and let git's credential helper supply it")
    is_helper = re.match(r"[\w+.-]*::", url) is not None
    if is_helper or (separator and scheme not in PROTOCOLS) or "-" in (user[:1], host[:1]) or not url.isprintable():
        raise InvalidInputError(f"a git URL must use {', '.join(PROTOCOLS)} or USER@HOST:PATH, unlike {url[:200]!r}")


def fetch(folder: str, url: str) -> str:
    """Bring the tip of `url`'s default branch into the repository at `folder`, made if need be. Returns the commit."""
    check_url(url)
    os.makedirs(folder, exist_ok=True)
    git(folder, "init", "--quiet", "--template=")
    try:
        return _fetch_tip(folder, url)
    except GitError as error:
        # Asking first which hash the remote uses would cost every source a second connection, and a second password.
        theirs = re.search(r"\bsha(?:1|256)\b[^/\n]{1,40}\b(sha1|sha256)\b", str(error))
        if theirs is None:
            raise
    shutil.rmtree(os.path.join(folder, ".git"))
    git(folder, "init", "--quiet", "--template=", f"--object-format={theirs[1]}")
    return _fetch_tip(folder, url)


def _fetch_tip(folder: str, url: str) -> str:
    options = ("--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules")
    git(folder, "fetch", *options, "--", url, f"+HEAD:{_FETCHED}", env=ONLINE, timeout=_FETCH_SECONDS)
    return line(folder, "rev-parse", _FETCHED)
