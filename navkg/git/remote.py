"""Fetch another repository without checking it out, so that no hook or filter runs."""

import os
import re

from navkg.errors import InvalidInputError
from navkg.git.run import git, line

_PROTOCOLS = ("https", "http", "ssh", "git", "file")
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
    if is_helper or (separator and scheme not in _PROTOCOLS) or "-" in (user[:1], host[:1]) or not url.isprintable():
        raise InvalidInputError(f"a git URL must use {', '.join(_PROTOCOLS)} or USER@HOST:PATH, unlike {url[:200]!r}")


def fetch(folder: str, url: str) -> str:
    """Bring the tip of `url`'s default branch into the repository at `folder`, made if need be. Returns the commit."""
    check_url(url)
    os.makedirs(folder, exist_ok=True)
    git(folder, "init", "--quiet", "--template=")
    options = ("--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules")
    allowed = {"GIT_ALLOW_PROTOCOL": ":".join(_PROTOCOLS)}
    git(folder, "fetch", *options, "--", url, f"+HEAD:{_FETCHED}", env=allowed, timeout=_FETCH_SECONDS)
    return line(folder, "rev-parse", _FETCHED)
