import pytest

from navkg import Hit, Link
from navkg.model import Entry


def test_a_record_refuses_an_unknown_field_and_a_missing_one():
    with pytest.raises(TypeError, match="Link has no field 'too'"):
        Link(too="x")
    with pytest.raises(TypeError, match="Link needs the field 'to'"):
        Link(type="uses")
    with pytest.raises(TypeError, match="no field 'wait'"):
        Link(to="x").replace(wait=1)


def test_results_hold_nothing_of_the_index(repo):
    repo.memory("a", "id: mem-a\nsummary: Otters: they swim\nsupersedes: [mem-z]", "See TASK-1.", folder="constraints")
    kb = repo.kb
    results = [*kb.recall("otters"), *kb.query("otters"), *kb.list(), *kb.context("otters").notes]
    results += [kb.show("mem-a"), kb.confirm("mem-a"), kb.capture("Beavers build dams")]
    internal = Entry.__annotations__.keys()
    assert len(results) == 7 and type(results[0]) is Hit
    assert [name for note in results for name in internal if hasattr(note, name)] == []
