"""Commits: naming them, listing them, and the files that they hold. Paths are from the project root."""

import os
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from navkg.base.dates import day_meant, parse_date
from navkg.base.errors import GitError, InvalidInputError
from navkg.base.record import Record
from navkg.git.partial import git_fetching
from navkg.git.run import fields, git, line
from navkg.git.staged import REGULAR_FILE
from navkg.git.worktree import require_repository

SHALLOW_ADVICE = "this is a shallow clone; `git fetch --unshallow` brings the rest of its history"
_FORMAT = "--format=%x01%H%x00%P%x00%aN%x00%aE%x00%aI%x00%s"
# Whatever the user's settings: log.follow takes a new note for a copy of a similar one.
_LOG = ("log", "-z", "--no-show-signature", "--no-follow", "--no-color", "--encoding=UTF-8", _FORMAT)
_RELATIVE_DATE = r"(?i)now|yesterday|\d{1,4}[ .](?:second|minute|hour|day|week|month|year)s?[ .]ago"
_REVISION_CHARACTERS = 300


class Commit(Record):
    """`date` is the author's, in ISO 8601."""

    id: str
    author: str
    email: str
    date: str
    subject: str
    parents: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in super().to_json().items() if name != "parents"}


class BlobChange(NamedTuple):
    """`before` and `after` are object ids, and None where the file didn't exist."""

    path: str
    before: str | None
    after: str | None


def find_commit(root: str, revision: str) -> str | None:
    if not revision.isprintable() or revision[:1] in ("", "-", "^") or len(revision) > _REVISION_CHARACTERS:
        return None
    found = line(root, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}", ok=(0, 1, 128))
    return found if re.fullmatch("[0-9a-f]+", found) else None


def head(root: str) -> str | None:
    """None before the first commit. Raises, saying why, where git can't be asked."""
    require_repository(root)
    return line(root, "rev-parse", "--verify", "--quiet", "HEAD", ok=(0, 1)) or None


def is_shallow(root: str) -> bool:
    return line(root, "rev-parse", "--is-shallow-repository") == "true"


def commit_as_of(root: str, when: str) -> str | None:
    """The commit that a revision names, or this branch's last one up to a date; None if it had none by then."""
    current = head(root)
    if found := find_commit(root, when):
        return found
    if current is None:
        raise GitError("the repository has no commit yet, so it has no past to read")
    moment = _moment(root, when, "23:59:59")
    # First parents only: work counts from when it reached this branch, not from when it was written.
    found = line(root, "rev-list", "-1", "--first-parent", f"--before={moment}", current) if moment else None
    if not found and is_shallow(root):
        raise GitError(f"no commit here is as old as {when}: {SHALLOW_ADVICE}")
    return found or None


def last_before(root: str, tip: str, day: str) -> str | None:
    """The last commit on the way to `tip` from before a day in UTC, by first parents as `commit_as_of` goes."""
    moment = _checked_time(day, "00:00:00+00:00:01")  # a second before it starts
    return (moment and line(root, "rev-list", "-1", "--first-parent", f"--before={moment}", tip)) or None


def commits_since(root: str, when: str | None) -> list[str]:
    """This branch's commits but for merges, newest first: all, those after a revision, or those from a date on."""
    limit = []
    if when is not None and (found := find_commit(root, when)):
        limit = [f"^{found}"]
    elif when is not None and (moment := _moment(root, when, "00:00:00")):
        limit = [f"--since={moment}"]
    current = head(root)
    return line(root, "rev-list", "--no-merges", "--date-order", current, *limit, "--").split() if current else []


def _moment(root: str, when: str, time_of_day: str) -> str | None:
    try:
        return _checked_time(when.strip(), time_of_day)
    except ValueError as error:
        advice = f"; {SHALLOW_ADVICE}" if is_shallow(root) else ""
        raise InvalidInputError(f"{when[:80]!r} is no revision here, and {error}{advice}") from None


def _checked_time(when: str, time_of_day: str) -> str | None:
    """In a form that git can't misread, as it takes any nonsense for "now". None if before git's calendar starts."""
    if re.fullmatch(_RELATIVE_DATE, when):
        return when
    # A month or a year stands for its first day, which suits a start and not an end.
    day = day_meant(when) if time_of_day.startswith("00:") else parse_date(when)
    moment = datetime.fromisoformat(when if re.search(r"\d:\d\d", when) else f"{day}T{time_of_day}")
    if moment.year < 1974:
        return None
    return f"@{int(moment.replace(year=min(moment.year, 2096)).timestamp())} +0000"


def blobs_at(root: str, commit: str, timeout: float | None = None) -> dict[str, str]:
    """The object id of each regular file, by path."""
    rows = (row.partition("\t") for row in fields(git_fetching(root, "ls-tree", "-r", "-z", commit, timeout=timeout)))
    return {path: details.rpartition(" ")[2] for details, _, path in rows if details[:6] in REGULAR_FILE}


def touching(root: str, revisions: str, path: str, most: int, timeout: float | None = None) -> list[Commit]:
    """The commits that changed a file, newest first."""
    output = git_fetching(root, *_LOG, "--topo-order", f"--max-count={most}", revisions, "--", path, timeout=timeout)
    return [commit for commit, _ in _parse_log(output)]


def deleting(
    root: str, revision: str, path: str, most: int, timeout: float | None = None
) -> list[tuple[Commit, list[str]]]:
    """The commits that deleted or moved files at or below `path`, newest first, each with those files."""
    options = ("--diff-filter=D", "--raw", "--no-abbrev", "--no-renames", "--relative", f"--max-count={most}")
    output = git_fetching(root, *_LOG, "--topo-order", *options, revision, "--", path, timeout=timeout)
    return [(commit, [change.path for change in changes]) for commit, changes in _parse_log(output)]


def differing(root: str, older: str, newer: str, timeout: float | None = None) -> list[str]:
    """The files that two commits don't have alike."""
    options = ("-r", "-z", "--name-only", "--no-renames", "--relative")
    return fields(git_fetching(root, "diff-tree", *options, older, newer, timeout=timeout))


def changes_to(root: str, paths: Sequence[str], *filters: str) -> list[tuple[Commit, list[BlobChange]]]:
    """Every commit but merges that changed any of `paths`, oldest first, with what it did to them."""
    options = ("--full-history", "--no-merges", "--date-order", "--reverse", "--root", "--relative")
    raw = ("--raw", "--no-abbrev", "--no-renames", "--no-textconv")
    return list(_parse_log(git_fetching(root, *_LOG, *options, *raw, *filters, "HEAD", "--", *paths)))


def deleted_by(root: str, commit: Commit) -> dict[str, str | None]:
    """The files that a commit deleted, each with the path that git thinks it moved to."""
    options = ("-r", "-z", "-M", "--diff-filter=DR", "--name-status", "--relative")
    output = git_fetching(root, "diff-tree", *options, commit.parents[0], commit.id) if commit.parents else b""
    listed = iter(fields(output))
    return {next(listed): next(listed) if status[0] == "R" else None for status in listed}


def first_commits(root: str) -> set[str]:
    """Those with no parent here, which is where a shallow clone is cut."""
    return set(line(root, "rev-list", "--max-parents=0", "HEAD").split())


def commit_time(root: str, commit: str) -> int:
    """In seconds since 1970."""
    return int(line(root, "log", "-1", "--no-show-signature", "--format=%ct", commit))


def lineage(root: str, commit: str, most: int) -> list[str]:
    """`commit` and its nearest ancestors, with the parents that a shallow clone knows only by name."""
    header = git(root, "cat-file", "commit", commit).partition(b"\n\n")[0].decode(errors="replace")
    parents = re.findall(r"^parent (\w+)$", header, re.MULTILINE)
    return list(dict.fromkeys([*line(root, "rev-list", f"--max-count={most}", commit).split(), *parents]))


def is_ancestor(root: str, older: str, newer: str) -> bool:
    """False too where this clone lacks either commit."""
    return line(root, "merge-base", "--end-of-options", older, newer, ok=(0, 1, 128)) == older


def _parse_log(output: bytes) -> Iterator[tuple[Commit, list[BlobChange]]]:
    for entry in (b"\0" + output).split(b"\0\x01")[1:]:
        parts = entry.removesuffix(b"\0").split(b"\0")
        id, parents, author, email, date, subject = (part.decode(errors="replace") for part in [*parts, b""][:6])
        changes = []
        for details, path in zip(parts[6::2], parts[7::2], strict=False):
            before, after = (blob if blob.strip("0") else None for blob in details.decode().split()[2:4])
            changes.append(BlobChange(os.fsdecode(path), before, after))
        commit = Commit(id=id, author=author, email=email, date=date, subject=subject, parents=tuple(parents.split()))
        yield commit, changes
