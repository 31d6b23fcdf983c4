"""Which private notes, inbox and accepted sources are a project's. They follow it through a rename.

Git's own folder names them: it moves with the repository, serves all its worktrees, and comes with no clone. Until a
project has one, it is known by the marks of its files.
"""

import os
from contextlib import suppress

from navkg.base.errors import InvalidInputError
from navkg.base.text import short_digest
from navkg.config import CONFIG_PATH
from navkg.project import Project, common_git_folder, find_git_folder, folder_name, state_name
from navkg.project.identity import home, personal_home

_KEY, _NAME, _SOURCES = ".private", ".name", ".sources"
INBOX = ".inbox"
COMMIT_CHECK = ".check"  # an empty file: the check was installed here, whatever has become of the hook
_MARKS = ".marks"  # in a private folder: those of its project, or nothing once a repository has named it
_PRIVATE, _GLOBAL = "private", "global"  # stored names of folders; `model` would cost every hook its import
_MAX_BYTES = 64 * 1024


def kept_path(root: str, suffix: str) -> str | None:
    """A place beside the state folder, and not in it, since that may be deleted. None outside git."""
    if not (found := find_git_folder(root)):
        return None
    common, own = common_git_folder(found[1]), state_name(root, found[0])
    name = next(iter(_lines(os.path.join(common, own + _NAME))), "")
    if not name.replace("-", "").isalnum():
        name = _first_name(root, found[0], common)
    return os.path.join(common, name + suffix)


def start_afresh(root: str) -> None:
    """For a new project: what a project that has moved away from this folder keeps is not its."""
    if found := find_git_folder(root):
        common, own = common_git_folder(found[1]), state_name(root, found[0])
        name = next(iter(_lines(os.path.join(common, own + _NAME))), own)
        if any(lines[:1] == [name] for other, lines in _names(common).items() if other != own):
            with suppress(OSError):
                _write(os.path.join(common, own + _NAME), [f"{own}-{os.urandom(4).hex()}"])


def personal_folders(project: Project) -> dict[str, str]:
    """The folders that have personal notes for a project, by `private` or `global`. With none at all, one stat."""
    if not os.path.isdir(base := personal_home()):
        return {}
    folders = {}
    try:
        if key := private_key(project.root):
            folders[_PRIVATE] = os.path.join(base, _PRIVATE, key)
    except InvalidInputError as error:
        project.warn(f"private notes are left out: {error}")
    folders[_GLOBAL] = os.path.join(base, _GLOBAL)
    return {whose: path for whose, path in folders.items() if os.path.isdir(os.path.join(path, ".agent", "knowledge"))}


def private_key(root: str) -> str | None:
    """The name of a project's private folder, if it has one."""
    if (path := kept_path(root, _KEY)) is None or not os.path.lexists(path):
        if key := _unnamed_folder(root):
            with suppress(OSError):  # as in a sandbox: the marks find it again
                give_key(root, key)
        return key
    try:
        with open(path, "rb") as file:
            key = os.fsdecode(file.read(255)).strip("\r\n")
    except OSError as error:
        raise InvalidInputError(f"{path} can't be read: {error.strerror}") from None
    if not key.strip(". ") or not key.isprintable() or os.path.basename(key) != key:
        raise InvalidInputError(f"{path} must hold the name of a folder in {os.path.join(personal_home(), _PRIVATE)}")
    return key


def give_key(root: str, key: str) -> None:
    """Tie a private folder to the repository or, where git's folder is missing or read-only, to the project's marks."""
    path, marks = kept_path(root, _KEY), []
    if path and os.access(os.path.dirname(path), os.W_OK):
        _write(path, [key])
        kept_path(root, _KEY)  # records the marks, in case the folder moves before it is committed
    else:
        marks = _marks(root)
    if not os.path.exists(record := os.path.join(personal_home(), _PRIVATE, key, _MARKS)) or _lines(record) != marks:
        _write(record, marks)


def sources_key(root: str, *, make: bool = False) -> str:
    """What the project's accepted sources are filed under. Outside git, and in the first releases, it is its path."""
    if not (path := kept_path(root, _SOURCES)):
        return home(root)
    if make and not _lines(path):
        with suppress(OSError):
            _write(path, [os.urandom(8).hex()])
            kept_path(root, _SOURCES)  # records the marks
    return next(iter(_lines(path)), home(root))


def _unnamed_folder(root: str) -> str | None:
    """One from before `git init`. The first releases called it after the project's path, and kept no marks."""
    base = os.path.join(personal_home(), _PRIVATE)
    keys = sorted(os.listdir(base)) if os.path.isdir(base) else []
    if marked := {key: lines for key in keys if (lines := _lines(os.path.join(base, key, _MARKS)))}:
        own = {_place(root), *_marks(root)}
        if found := next((key for key, lines in marked.items() if not own.isdisjoint(lines)), None):
            return found
    if (key := folder_name(home(root))) not in keys or os.path.exists(os.path.join(base, key, _MARKS)):
        return None
    # A project that is newer than the folder has only taken the path.
    made = os.stat(os.path.join(base, key)).st_mtime_ns
    return key if min((info.st_mtime_ns for info in _entries(root)), default=made) <= made else None


def _marks(root: str) -> list[str]:
    """What is left of a project after a rename (an inode) or a restore (its path), each with a time that a new
    project lacks. Before `init` there is only the path."""
    marks = [f"{what}:{info.st_mtime_ns}" for info in _entries(root) for what in (info.st_ino, _place(root))]
    return sorted(marks) if os.path.isfile(os.path.join(root, CONFIG_PATH)) else [_place(root), *sorted(marks)]


def _place(root: str) -> str:
    return short_digest(os.fsencode(home(root)))


def _entries(root: str) -> list[os.stat_result]:
    with suppress(OSError), os.scandir(os.path.join(root, ".agent")) as entries:
        return [os.lstat(entry) for entry in entries]
    return []


def _first_name(root: str, top: str, common: str) -> str:
    """What the project was called when it first kept something. It is recorded, so that git is asked only once."""
    name = own = state_name(root, top)
    used = {os.path.splitext(entry)[0] for entry in _listed(common) if entry.endswith((_KEY, INBOX, _SOURCES))}
    if not used or not os.path.isdir(os.path.join(root, ".agent")):
        return own
    marks = _marks(root)
    if own not in used:
        from navkg.git.folder_moves import earlier_folders  # runs git, which a warm hook has no time for

        known = _names(common)
        names = {other: other for other in used} | {other: lines[0] for other, lines in known.items() if lines}
        same = (other for other, lines in known.items() if not set(marks).isdisjoint(lines))
        earlier = (state_name(folder, top) for folder in earlier_folders(root, top))
        name = next((names[other] for others in (same, earlier) for other in others if names.get(other) in used), own)
    with suppress(OSError):
        _write(os.path.join(common, own + _NAME), [name, *marks])
    return name


def _names(common: str) -> dict[str, list[str]]:
    records = (entry for entry in _listed(common) if entry.endswith(_NAME))
    return {entry.removesuffix(_NAME): _lines(os.path.join(common, entry)) for entry in records}


def _listed(common: str) -> list[str]:
    with suppress(OSError):
        return [entry for entry in os.listdir(common) if entry.startswith("navkg")]
    return []


def _lines(path: str) -> list[str]:
    with suppress(OSError), open(path, "rb") as file:
        return os.fsdecode(file.read(_MAX_BYTES)).splitlines()
    return []


def _write(path: str, lines: list[str]) -> None:
    from navkg.base.files import replace_file

    replace_file(path, os.fsencode("".join(f"{line}\n" for line in lines)))
