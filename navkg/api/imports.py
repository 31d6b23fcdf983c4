"""`kb.imports`: other tools' notes, as memories."""

import os
from collections.abc import Sequence

from navkg.api.session import ApiSection
from navkg.base.checks import as_sequence, checked_choice, checked_name
from navkg.base.text import storable
from navkg.importers import discover, formats, sources
from navkg.importers.candidate import ImportItem
from navkg.importers.discover import Importable
from navkg.importers.store import Imported, Options, check_sections, store
from navkg.model import MEMORY_TYPES


class Imports(ApiSection):
    """Importing again adds nothing, updates what changed at the source, and keeps what was edited here."""

    def available(self) -> tuple[Importable, ...]:
        """The files and folders that this project could import."""
        return discover.available(self._session.project())

    def path(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        format: str | None = None,
        type: str | None = None,
        sections: Sequence[str] = (),
        agent: str | None = None,
        without: Sequence[str] = (),
        dry_run: bool = False,
    ) -> Imported:
        """Import a file, a folder or, with no path, whatever is `available` inside the project.

        `format` names the format where it isn't recognised; `type` makes every memory one of that type.
        `sections` keeps to what stands under those headings, and `agent` keeps the memories to that agent or role.
        With no path, `without` leaves out some files or folders, as `available` names them.
        """
        project, chosen = self._session.project(), _checked_format(format)
        typed = project.root if path is None else self._session.file(os.path.expanduser(path))
        if "\0" not in typed and os.path.realpath(typed) == project.root:
            found, samples = discover.project_sources(project)
            left_out = tuple(f"{name}/" for name in as_sequence(without))
            found = {name: its for name, its in found.items() if not f"{name}/".startswith(left_out)}
            wanted = {os.path.join(project.root, name): its for name, its in found.items() if chosen in (None, its)}
            readings = [*sources.read_files(project, wanted), *samples]
        else:
            readings = sources.read_path(project, typed, chosen)
        return self._store(readings, type, sections, agent, dry_run)

    def data(
        self,
        data: bytes | str,
        *,
        name: str = "the input",
        format: str | None = None,
        type: str | None = None,
        sections: Sequence[str] = (),
        agent: str | None = None,
        dry_run: bool = False,
    ) -> Imported:
        """The same, from memory. With no file to compare with later, these memories are never updated."""
        content = storable(data).encode() if isinstance(data, str) else data
        return self._store(sources.read_data(content, name, _checked_format(format)), type, sections, agent, dry_run)

    def _store(
        self, readings: list[ImportItem], type: str | None, sections: Sequence[str], agent: str | None, dry_run: bool
    ) -> Imported:
        options = Options(
            type=checked_choice("the type", type, MEMORY_TYPES) if type else None,
            agent=checked_name("the agent", agent) if agent else None,
            sections=tuple(as_sequence(sections)),
        )
        check_sections(readings, options.sections)
        with self._session.write(dry_run=dry_run) as writer:
            return store(writer, readings, options)


def _checked_format(format: str | None) -> str | None:
    return checked_choice("the format", format, tuple(formats.READERS)) if format else None
