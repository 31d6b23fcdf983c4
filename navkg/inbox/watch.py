"""The small file that says what keeps failing. Start-up and every successful command read it, so it imports little."""

import json
from contextlib import suppress

from navkg.base.hints import Any
from navkg.base.record import Record
from navkg.base.text import shortened
from navkg.inbox.place import inbox_path
from navkg.inbox.proposal import Proposal, id_for
from navkg.project import Project

NAME = "recurring"
_SYMPTOM_CHARACTERS = 120
_SPACED = str.maketrans("|;&()`'\"=", "         ")


class Lesson(Record):
    """`works` is "" while no other form is known. `last` is when it last failed."""

    key: str
    symptom: str
    conversations: int
    last: float
    fails: str = ""
    works: str = ""

    @property
    def id(self) -> str:
        return id_for(self.key)

    @property
    def sentence(self) -> str:
        return f"{self.fails} fails ({shortened(self.symptom, _SYMPTOM_CHARACTERS)}); {self.works} works"

    def proposal(self) -> Proposal:
        text = f"This error came in {self.conversations} conversations, and another form worked:\n{self.symptom}"
        return Proposal(
            key=self.key, origin="error", summary=self.sentence, text=text, symptoms=(self.symptom,), score=0.95
        )


class Watch(Record):
    """`lessons` are the fields of each `Lesson`, and `shapes` those of the forms that failed when last tried, and
    of the steps that they need.

    The conversations that are `trying` have just had a failure, which their next commands may cure.
    """

    lessons: tuple[dict[str, Any], ...] = ()
    shapes: tuple[str, ...] = ()
    trying: tuple[str, ...] = ()

    def may_be_in(self, line: str) -> bool:
        """False only if no command in it has one of the shapes."""
        words = set(line.translate(_SPACED).split())
        words |= {word.rpartition("/")[2] for word in words} | {"&&"}
        plain = (shape.partition("\t")[0].split() for shape in self.shapes)
        return any(all(word.rpartition("/")[2] in words for word in shape) for shape in plain)


def watch(project: Project) -> Watch:
    with suppress(OSError, ValueError, TypeError), open(inbox_path(project, f"{NAME}.json"), "rb") as file:
        return Watch(**json.load(file))
    return Watch()


def listed(project: Project) -> list[Lesson]:
    """The most recurrent first."""
    with suppress(TypeError):
        return [Lesson(**fields) for fields in watch(project).lessons]
    return []
