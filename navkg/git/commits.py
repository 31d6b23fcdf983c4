"""Commits: naming and listing them, their files, and what this branch changed. Paths are from the project root."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from navkg.base.errors import GitError, InvalidInputError
from navkg.base.hints import Any, NamedTuple
from navkg.base.record import Record
from navkg.git.partial import git_fetching, is_partial
from navkg.git.run import fields, git, line, locate
from navkg.git.staged import REGULAR_FILE
from navkg.git.worktree import status

SHALLOW_ADVICE = "this is a shallow clone; `git fetch --unshallow` brings the rest of its history"
_COMMIT = ("%H", "%P", "%aN", "%aE", "%aI", "%s")
_FORMAT = f"--format={'%x00'.join(_COMMIT)}"
# Whatever the user's settings: log.follow takes a new note for a copy of a similar one.
_LOG = ("log", "-z", "--no-show-signature", "--no-follow", "--no-color", "--encoding=UTF-8", _FORMAT)
_RELATIVE_DATE = r"(?i)now|yesterday|\d{1,4}[ .](?:second|minute|hour|day|week|month|year)s?[ .]ago"
_REVISION_CHARACTERS = 300
_ANY_FILE = (*REGULAR_FILE, "120000", "160000")  # a symlink or a submodule too
_MESSAGE = ("%H", "%an <%ae>", "%at", "%B")
# Plumbing, which none of the user's log.* and diff.* settings reshape.
_DIFF_TREE = ("--stdin", "--always", "--root", "-r", "-z", "--raw", "--no-abbrev", "--encoding=UTF-8", "-l400")
_USUAL_NAMES = ("main", "master", "trunk", "develop")
_REMOTES = ("upstream", "origin")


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


class FileChange(NamedTuple):
    """`before` and `after` are object ids, and None where there was no file. `source` is a moved file's."""

    path: str
    before: str | None
    after: str | None
    source: str | None


class Patch(NamedTuple):
    """The lines that a commit changed in one file. `headings` are git's guesses at the definitions that hold them."""

    added: list[str]
    removed: list[str]
    headings: list[str]


class Logged(NamedTuple):
    """`time` is the author's, in seconds since 1970."""

    id: str
    author: str
    time: int
    message: str
    changes: list[FileChange]


def find_commit(root: str, revision: str) -> str | None:
    if not revision.isprintable() or revision[:1] in ("", "-", "^") or len(revision) > _REVISION_CHARACTERS:
        return None
    found = line(root, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}", ok=(0, 1, 128))
    return found if re.fullmatch("[0-9a-f]+", found) else None


def head(root: str) -> str | None:
    """None before the first commit. Raises, saying why, where git can't be asked."""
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
    from datetime import datetime  # which start-up is spared

    from navkg.base.dates import day_meant, parse_date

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


def changes_to(root: str, paths: Sequence[str], *filters: str) -> list[tuple[Commit, list[FileChange]]]:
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


def read_commits(root: str, ids: Sequence[str]) -> list[Logged]:
    """In the order given, with paths from the top of the repository, and object ids of regular files only.

    Where old contents are lacking, only a file that moved unchanged is seen to move.
    """
    if not ids:
        return []
    top, stdin = locate(root)[0], "".join(f"{id}\n" for id in ids).encode()
    command = ("diff-tree", *_DIFF_TREE, f"--format={'%x00'.join(_MESSAGE)}")
    output = None
    if not is_partial(root):
        with suppress(GitError):  # a mirror that left out large files
            output = git(top, *command, "-M", stdin=stdin)
    output = output or git_fetching(top, *command, "-M100%", stdin=stdin)
    return [
        Logged(id.strip(), author, int(time) if time.isdecimal() else 0, message, changes)
        for (id, author, time, message), changes in _entries(output, len(_MESSAGE), REGULAR_FILE)
    ]


def read_patches(root: str, ids: Sequence[str]) -> dict[str, dict[str, Patch]]:
    """By commit, and then by the object id that a changed file got. None of a new, large or binary file."""
    options = ("--stdin", "--always", "-r", "-p", "-U0", "--full-index", "--diff-filter=M", "--format=%H")
    plain = ("--no-renames", "--no-ext-diff", "--no-textconv", "--no-color")
    stdin = "".join(f"{id}\n" for id in ids).encode()
    output = git(locate(root)[0], "diff-tree", *options, *plain, stdin=stdin, settings={"core.bigFileThreshold": "1m"})
    found: dict[str, dict[str, Patch]] = {id: {} for id in ids}
    files: dict[str, Patch] = {}
    patch = Patch([], [], [])
    for text in output.decode(errors="replace").split("\n"):
        if text.startswith(("+", "-")):
            if patch.headings:  # before the first hunk, these name the file
                (patch.added if text[0] == "+" else patch.removed).append(text[1:])
        elif text.startswith("@@"):
            patch.headings.append(text[2:].partition("@@")[2].strip())
        elif text.startswith("index "):
            patch = files[text.split()[1].partition("..")[2]] = Patch([], [], [])
        elif text in found:
            files = found[text]
    return found


def _parse_log(output: bytes) -> Iterator[tuple[Commit, list[FileChange]]]:
    for (id, parents, author, email, date, subject), changes in _entries(output, len(_COMMIT), _ANY_FILE):
        commit = Commit(id=id, author=author, email=email, date=date, subject=subject, parents=tuple(parents.split()))
        yield commit, changes


def _entries(output: bytes, width: int, modes: tuple[str, ...]) -> Iterator[tuple[list[str], list[FileChange]]]:
    """Of `-z --raw` output: the `width` fields of each commit's format, and its changes. Only `modes` are files."""
    parts, at = output.split(b"\0"), 0
    while at + width <= len(parts):
        header, changes = [part.decode(errors="replace") for part in parts[at : at + width]], []
        at += width
        while at < len(parts) and parts[at].startswith((b":", b"\n:")):
            old_mode, new_mode, old, new, status = parts[at].decode().lstrip("\n:").split()
            paths = [os.fsdecode(path) for path in parts[at + 1 : at + (3 if status[0] == "R" else 2)]]
            at += 1 + len(paths)
            before, after = old if old_mode in modes else None, new if new_mode in modes else None
            changes.append(FileChange(paths[-1], before, after, paths[0] if status[0] == "R" else None))
        yield header, changes


def main_line(root: str, timeout: float | None = None) -> list[str]:
    """The refs of the branch that work is merged into, here and on the remotes, but for the one checked out."""
    patterns = ("refs/heads", *(f"refs/remotes/{remote}" for remote in _REMOTES))
    output = git(root, "for-each-ref", "--format=%(refname)%09%(symref)%09%(HEAD)", *patterns, timeout=timeout)
    rows = [row.split("\t") for row in os.fsdecode(output).splitlines()]
    is_current = {ref: marker == "*" for ref, _, marker in rows}
    defaults = [target.split("/", 3)[-1] for ref, target, _ in rows if ref.endswith("/HEAD") and target]
    for name in (os.environ.get("GITHUB_BASE_REF"), *defaults, *_USUAL_NAMES):
        if refs := [ref for pattern in patterns if (ref := f"{pattern}/{name}") in is_current]:
            return [ref for ref in refs if not is_current[ref]] or ["HEAD"]
    return []


def is_on_side_branch(root: str) -> bool:
    """Whether a branch is checked out, and another than the main line."""
    name = line(root, "symbolic-ref", "--quiet", "HEAD", ok=(0, 1)).removeprefix("refs/heads/")
    own = ("HEAD", *(f"refs/remotes/{remote}/{name}" for remote in _REMOTES))
    return bool(name) and not any(ref in own for ref in main_line(root))


def fork_point(root: str, others: list[str], timeout: float | None = None) -> str | None:
    """The latest commit that HEAD shares with any of `others`; None if this clone has none."""
    return git(root, "merge-base", "HEAD", *others, ok=(0, 1, 128), timeout=timeout).decode().strip() or None


def changed_files(root: str, but: tuple[str, ...], timeout: float | None = None) -> list[str]:
    """Since the branch left the main line or, where that isn't known, since the last commit; `but` some folders."""
    uncommitted = {path for _, path in status(root, ".", timeout, but)}
    others = [ref for ref in main_line(root, timeout) if ref != "HEAD"]
    start = fork_point(root, others, timeout) if others else None
    committed = differing(root, start, "HEAD", timeout) if start else ()
    return sorted(uncommitted.union(path for path in committed if not path.startswith(but)))


def changed_since(root: str, commit: str | None, timeout: float | None = None) -> list[str]:
    """The files that differ on disk from a commit, new and deleted ones too. With no commit, all of them."""
    untracked = ("ls-files", "-z", "--others", "--exclude-standard")
    if commit is None:
        return fields(git(root, *untracked, "--cached", timeout=timeout))
    # Unlike `git diff`, these never rewrite the index. diff-index would also list files that were merely touched.
    uncommitted = {path for _, path in status(root, ".", timeout)}
    return sorted(uncommitted.union(() if commit == "HEAD" else differing(root, commit, "HEAD", timeout)))
