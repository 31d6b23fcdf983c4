"""`kb.specs`: the graphs in docs/specs/ID/knowledge-graph.json."""

import builtins
from collections.abc import Mapping, Sequence
from typing import Any

from navkg.api.session import ApiSection
from navkg.base import limits
from navkg.base.checks import as_sequence, checked_line
from navkg.base.errors import InvalidInputError
from navkg.base.record import recast
from navkg.specs import files
from navkg.specs.codebase import Codebase
from navkg.specs.contract import Contract, check_contract
from navkg.specs.files import Spec
from navkg.specs.freshness import SpecGraph, freshness
from navkg.specs.inputs import as_data, as_task_claims
from navkg.specs.provides import extract
from navkg.specs.query import SpecMatches, query
from navkg.specs.update import Aggregate, Provided, SpecUpdate, aggregate, update
from navkg.specs.validate import Validation, validate

Input = Mapping[str, Any] | Sequence[Any] | str | bytes
EVERY_SPEC = "*"


class Specs(ApiSection):
    """An `id` is a spec's folder: its name, the number that starts it, or its path. An input is data, or its text."""

    def list(self) -> builtins.list[str]:
        """The ids of the specs."""
        return [*files.spec_ids(self._session.project())]

    def read(self, id: str) -> SpecGraph:
        """The whole graph, which is empty if there is no file yet."""
        code, spec = self._open(id)
        return recast(SpecGraph, spec, freshness=freshness(code, spec))

    def query(self, id: str, section: str = "all", *, filters: Mapping[str, Any] | str | None = None) -> SpecMatches:
        """The entries of a section that pass every filter. The id `*` asks every spec."""
        wanted = as_data(filters or {}, "the filter")
        limits.check_length("the query", f"{section}{wanted}", limits.QUERY_CHARACTERS)
        if not isinstance(wanted, dict):
            raise InvalidInputError("the filter must be an object of keys and values")
        if id != EVERY_SPEC:
            spec = self.read(id)
            return SpecMatches(id=spec.id, freshness=spec.freshness, results=tuple(query(spec, section, wanted)))
        project = self._session.project()
        results: builtins.list[dict[str, Any]] = []
        for spec_id in files.spec_ids(project):
            try:
                each = files.load(project, spec_id)
            except InvalidInputError as error:
                project.warn(str(error))
            else:
                results += query(each, section, wanted) if each.exists else ()
        return SpecMatches(id=id, freshness=None, results=tuple(results))

    def update(
        self,
        id: str,
        findings: Input,
        *,
        source: str | None = None,
        focus: str | None = None,
        overwrite: bool = False,
        dry_run: bool = False,
    ) -> SpecUpdate:
        """Merge part of a graph in, by id. Existing values stay unless `overwrite`. `source` says who found it."""
        stated = {"agent": source or self._session.agent, "focus": focus}
        recorded = {key: checked_line(f"the {key}", text) for key, text in stated.items() if text}
        data = as_data(findings, "the update")
        return update(self._session.project(), id, data, recorded, overwrite=overwrite, dry_run=dry_run)

    def validate(self, id: str, task: Input) -> Validation:
        """Check a task's `components`, `apis` and `patterns` against the graph and the code."""
        return validate(*self._open(id), as_task_claims(task, "the task"))

    def contract(self, id: str, task: Input) -> Contract:
        """Check what a task `expects` against what other tasks provide, by the symbols that the code defines."""
        return check_contract(*self._open(id), as_task_claims(task, "the task"))

    def provides(self, id: str, files: Sequence[str], *, task: str, dry_run: bool = False) -> Provided:
        """Record the symbols that a task's files define, in place of what it was recorded with in those files."""
        task_id = checked_line("the task", task, limits.NAME_CHARACTERS)
        entries = extract(Codebase(self._session.project()), task_id, as_sequence(files))
        focus = f"what {task_id} provides"
        done = self.update(id, {"provides": entries}, focus=focus, overwrite=True, dry_run=dry_run)
        return recast(Provided, done, provides=tuple(entries))

    def aggregate(self, *, dry_run: bool = False) -> Aggregate:
        """Write every spec's patterns and conventions to docs/specs/.global-knowledge-graph.json."""
        return aggregate(self._session.project(), dry_run=dry_run)

    def _open(self, id: str) -> tuple[Codebase, Spec]:
        project = self._session.project()
        return Codebase(project), files.load(project, files.find_id(project, id))
