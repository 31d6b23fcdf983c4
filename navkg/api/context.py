"""The verbs that judge what an agent gets: `context` and `evaluate`."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from navkg.api.session import ApiSection
from navkg.checks import checked_choices, checked_count, checked_query, name_list
from navkg.errors import InvalidInputError

if TYPE_CHECKING:
    from navkg.context.assemble import Context
    from navkg.recall.evaluation import Evaluation


class Contexts(ApiSection):
    def context(
        self,
        text: str = "",
        *,
        task: str | None = None,
        files: Sequence[str] = (),
        complexity: int | None = None,
        budget: int | None = None,
        turn: int | None = None,
        first_of_type: bool | None = None,
        refinement: bool | None = None,
        format: str = "markdown",
        cap: int | None = None,
        semantic: bool = True,
        explain: bool = False,
    ) -> "Context":
        """What an agent should know for a job, within a token budget that only constraints may exceed.

        The job is a text, a task, some files or, with none of them, the open tasks. What is left as None is inferred
        from the task. `format` is `markdown`, or `compact` for one line a note. `cap` is a host's hard limit in UTF-8
        bytes, which binds constraints too. `explain` fills each note's `why`.
        """
        from navkg.checks import checked_complexity
        from navkg.context.assemble import ContextRequest, context
        from navkg.context.formats import FORMATS
        from navkg.context.job import JobOptions

        text = checked_query("the text", text)
        if turn is not None and turn < 1:
            raise InvalidInputError(f"the turn must be 1 or more, not {turn}")
        given = JobOptions(
            complexity=checked_complexity(complexity),
            budget=None if budget is None else checked_count("the budget", budget),
            turn=turn,
            first_of_type=first_of_type,
            refinement=refinement,
        )
        request = ContextRequest(
            scope=self._session.recallable(),
            text=text,
            task=task,
            files=name_list(files),
            given=given,
            format=(*checked_choices("the format", format, FORMATS), FORMATS[0])[0],
            cap=None if cap is None else checked_count("the cap", cap),
            semantic=semantic,
            explain=explain,
        )
        return self._session.read(lambda cache: context(cache, request))

    def evaluate(self, path: str | os.PathLike[str] | None = None, *, limit: int = 5) -> "Evaluation":
        """Check that each question in a file (default: .agent/eval.yaml) has its notes among its first `limit`."""
        from navkg.recall.evaluation import evaluate, read_cases

        cases = read_cases(
            self._session.project(), None if path is None else os.fspath(path), checked_count("the limit", limit)
        )
        return self._session.read(lambda cache: evaluate(cache, cases, self._session.recallable()))
