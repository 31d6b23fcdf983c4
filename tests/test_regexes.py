import re
import signal

import pytest

from bench import regexes

pytestmark = pytest.mark.skipif(not hasattr(signal, "SIGVTALRM"), reason="needs a timer that counts CPU time")


def test_every_pattern_takes_linear_time():
    every = list(regexes.uses())
    assert len(every) > 200
    assert regexes.findings(every, breadth=3) == []


@pytest.mark.parametrize("slow", [r"\s+$", r"(a+)+b", r"^# (.*?)[ #]*$", r"<!--.*?-->", r"\A<[^>]*key[^>]*>"])
def test_a_slow_pattern_is_found(slow):
    assert regexes.findings([regexes.Use("here", re.compile(slow), "finditer")], breadth=3)
