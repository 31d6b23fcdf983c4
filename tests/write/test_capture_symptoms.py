"""`capture` keeps the errors that a pitfall shows itself by."""

import pytest

from navkg.base.errors import InvalidInputError
from navkg.model import symptoms_of

TRACE = "Traceback (most recent call last):\n  File \"a.py\", line 1\n---\nKeyError: 'a' # b"


def test_a_symptom_keeps_its_lines_and_loses_its_colours(kb):
    memory = kb.capture("The cure", type="pitfall", symptoms=[f"\x1b[31m{TRACE}\x1b[0m\r\n", TRACE, "012"])
    assert symptoms_of(kb.show(memory.id)) == [TRACE, "012"]


def test_a_repeat_adds_its_new_symptoms(kb):
    first = kb.capture("The cure", type="pitfall", symptoms=["one error"])
    second = kb.capture("The cure", type="pitfall", symptoms=["one error", TRACE])
    assert second.id == first.id
    assert symptoms_of(kb.show(first.id)) == ["one error", TRACE]


@pytest.mark.parametrize(("symptom", "message"), [(" \n", "is empty"), ("x" * 2001, "too long")], ids=["empty", "long"])
def test_a_bad_symptom_is_refused(kb, symptom, message):
    with pytest.raises(InvalidInputError, match=message):
        kb.capture("The cure", type="pitfall", symptoms=[symptom])
