"""What bench/fuzz.py has found, and a short seeded run of it."""

import random

import pytest

from bench import fuzz
from navkg.base import json_edit


@pytest.mark.parametrize("text", ["{,}", '{"a": [ , ]}', '{"a": 1,,}'])
def test_a_comma_that_follows_nothing_is_not_a_trailing_comma(text):
    with pytest.raises(ValueError, match="line 1"):
        json_edit.parse(text, trailing_commas=True)


@pytest.mark.parametrize("space", ["\x85", "\xa0", "\u2028"])
def test_white_space_at_the_end_of_a_comment_stays_in_it(space):
    text = f'{{\n  "a": 1 // why{space}\n}}\n'
    assert json_edit.put(text, ["b"], 2) == f'{{\n  "a": 1, // why{space}\n  "b": 2\n}}\n'


@pytest.mark.parametrize("target", fuzz.TARGETS, ids=lambda target: target.__name__)
def test_damaged_input_is_read_or_refused(target):
    chance = random.Random(1)
    texts = [fuzz.damaged(chance.choice(fuzz.TARGETS[target]), chance) for _ in range(150)]
    assert [(what, text[:200]) for text in texts if (what := fuzz.finding(target, text))] == []
