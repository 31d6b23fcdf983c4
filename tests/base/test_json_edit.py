import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from navkg.base.json_edit import add, parse, remove

AWKWARD = st.text('"\\/*,[]{}: é\n', max_size=6)
VALUES = st.recursive(
    st.none() | st.integers() | AWKWARD,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(AWKWARD, inner, max_size=3),
    max_leaves=8,
)


@given(
    st.dictionaries(AWKWARD, VALUES, max_size=3),
    st.lists(VALUES, max_size=3),
    VALUES,
    st.sampled_from([None, 2, 4, "\t"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_adding_then_removing_gives_the_same_text(others, items, new, indent, newline):
    document = {"list": items, **others}
    text = json.dumps(document, indent=indent).replace("\n", newline)
    with_key, with_item = add(text, (), "new", new), add(text, ("list",), None, new)
    assert json.loads(with_key) == {**document, "new": new}
    assert json.loads(with_item) == {**document, "list": [*items, new]}
    assert remove(with_key, ("new",)) == text == remove(with_item, ("list", len(items)))


@given(st.lists(VALUES, min_size=1, max_size=4), st.integers(0, 3), st.sampled_from([None, 2]))
def test_any_item_can_be_removed(items, at, indent):
    at %= len(items)
    assert json.loads(remove(json.dumps(items, indent=indent), (at,))) == items[:at] + items[at + 1 :]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{\n  "a": 1 // one\n}', '{\n  "a": 1, // one\n  "new": 2\n}'),
        ('{\n  "a": 1,\n}', '{\n  "a": 1,\n  "new": 2,\n}'),
        ('{\n  // "a": {\n}', '{\n  // "a": {\n  "new": 2\n}'),
        ('/* } */ {"a": "//"}', '/* } */ {"a": "//", "new": 2}'),
    ],
)
def test_comments_stay_where_they_were(before, after):
    assert add(before, (), "new", 2) == after
    assert remove(after, ("new",)) == before


def test_a_bracket_never_moves_up_into_a_comment():
    assert parse(remove('{"a": 1, // one\n"b": 2}', ("b",)), comments=True) == {"a": 1}


@pytest.mark.parametrize("text", ['{"a": 1} // no', '{"a": 1,}', "[" * 100_000, '{"a'])
def test_strict_json_is_strict(text):
    with pytest.raises(ValueError):
        parse(text)
