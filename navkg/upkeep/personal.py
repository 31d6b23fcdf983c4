"""Upkeep of this user's personal files. What is wrong there never fails or scores the team's check."""

from collections.abc import Iterator
from contextlib import suppress

from navkg.base.errors import NavkgError
from navkg.base.escaping import edit_command
from navkg.base.text import with_slashes
from navkg.index.cache import open_cache
from navkg.notes.parse import STRAY_BYTES
from navkg.project import Project
from navkg.project.identity import personal_folders
from navkg.sources.personal import PersonalProject
from navkg.upkeep import findings as find
from navkg.upkeep.findings import DEFECT, WARNING, Finding
from navkg.upkeep.health import Health


def personal_stores(project: Project) -> list[PersonalProject]:
    return [PersonalProject(folder, whose, project) for whose, folder in personal_folders(project).items()]


def with_personal_findings(project: Project, report: Health) -> Health:
    findings = list(report.findings)
    for store in personal_stores(project):
        for finding in _in_files(store):
            path = f"{with_slashes(store.root)}/{finding.path}"
            severity = WARNING if finding.severity == DEFECT else finding.severity
            message = f"in a {store.personal} note: {finding.message}"
            fix = finding.fix if finding.code == STRAY_BYTES else edit_command(path)
            findings.append(finding.replace(severity=severity, message=message, path=path, fix=fix))
    return report.replace(findings=find.in_order(findings))


def index_personal_notes(project: Project) -> None:
    """So that no hook has to."""
    for store in personal_stores(project):
        with suppress(NavkgError), open_cache(store):  # `health` says what is wrong
            pass


def _in_files(store: Project) -> Iterator[Finding]:
    try:
        with open_cache(store) as cache:
            notes = cache.notes(order="path")
    except NavkgError as error:
        yield Finding(severity=WARNING, code="unreadable", message=str(error), path=".agent", fix="")
        return
    yield from (*find.in_files(notes), *find.secrets_in(store, notes), *find.in_scan(store))
