"""Signs are looked for in only a little of a text. This proves, of every pattern, that no match is missed by that."""

import re
from itertools import product
from re import _compiler, _parser

import pytest

from navkg.base import secrets

CHARACTERS = [*map(chr, range(256)), "\u2003", "\u0663", "\u4e2d"]
IN_A_RUN = {one for one in CHARACTERS if secrets._worth_searching(one * 99)[0]}
MANY = 200


def extremes(tree, flags=0):
    """Every branch, with each repeat at its least and at its most. `~` is any character of a run, and `!` any other."""
    return {"".join(parts) for parts in product(*(options(op, value, flags) for op, value in tree))}


def options(op, value, flags):
    match op.name:
        case "AT" | "ASSERT" | "ASSERT_NOT":
            return {""}
        case "SUBPATTERN":
            return extremes(value[3], flags | value[1])
        case "BRANCH":
            return {text for branch in value[1] for text in extremes(branch, flags)}
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
            return {text * count for text in extremes(value[2], flags) for count in (value[0], min(value[1], MANY))}
        case "LITERAL":
            return {chr(value)}
    assert op.name in ("IN", "ANY", "NOT_LITERAL")
    taken = set(filter(_compiler.compile(_parser.SubPattern(_parser.State(), [(op, value)]), flags).match, CHARACTERS))
    return taken if len(taken) <= 3 else {"~" if taken <= IN_A_RUN else "!"}


def is_always_signed(signs, pattern):
    if set(signs) <= set(secrets._SIGNS_ANYWHERE):
        return True
    return all(
        any(sign in text for sign in signs) and text in secrets._worth_searching(f"{' ' * MANY}{text} ")[1]
        for text in map(str.lower, extremes(_parser.parse(pattern)))
    )


def is_always_in_a_run(pattern):
    return all(secrets._worth_searching(f" {text} ")[0] == text for text in extremes(_parser.parse(pattern)))


def test_every_token_lies_in_a_long_run():
    tokens = [re.escape(prefix) + rest for prefix, (_, rest) in secrets._BY_PREFIX.items()]
    assert [token for token in tokens if not is_always_in_a_run(token)] == []


def test_every_other_match_has_its_sign_where_that_is_looked_for():
    others = [(signs, pattern) for _, signs, pattern in secrets._SETTINGS] + [(secrets._NAMES, secrets._NAMED)]
    assert [pattern for signs, pattern in others if not is_always_signed(signs, pattern)] == []


@pytest.mark.parametrize("sign", secrets._SIGNS_ANYWHERE)
def test_the_rest_are_looked_for_anywhere(sign):
    assert sign in secrets._worth_searching(f"A short {sign.upper()} here")[1]


@pytest.mark.parametrize("pattern", [r"pin_\d{4,30}", r"pin_\w{9}:\w{20}", r"pin_(?:\w{20}|\d{3})", r"pin_\S{30}"])
def test_a_token_that_could_be_missed_fails_the_proof(pattern):
    assert not is_always_in_a_run(pattern)


@pytest.mark.parametrize("pattern", [r"pin: (\d{4,30})", r"pin\s+(\w{30})", r"(\w{30})", r"(\w{30}) pin"])
def test_a_sign_that_could_be_missed_fails_the_proof(pattern):
    assert not is_always_signed(["pin"], pattern)


@pytest.mark.parametrize("before", ["", "a-", "a_", "?", "a/", "a ", "a="])
def test_every_prefix_is_noticed_wherever_a_token_may_start(before):
    assert [one for one in secrets._BY_PREFIX if one not in secrets._prefixes_in(f"{before}{one}{'a1' * 9}")] == []
