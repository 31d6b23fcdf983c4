"""A file that a tool call read or edited, and those that one of Codex's patches edits."""

from navkg.base.record import Record

_PATCH_LINES = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


class Access(Record):
    """A `Touch` before the project is known: its path is the host's."""

    path: str
    lines: tuple[int, int] | None = None
    text: str = ""
    edited: bool = False
    replaced: str = ""


def patched(patch: str) -> list[Access]:
    files: list[tuple[str, list[str]]] = []
    for line in patch.splitlines():
        if line.startswith(_PATCH_LINES):
            files.append((line.partition(": ")[2].strip(), []))
        elif files and line.startswith("+"):
            files[-1][1].append(line[1:])
    return [Access(path=path, text="\n".join(added), edited=True) for path, added in files]
