"""Which lines of an output say what went wrong."""

from hypothesis import given
from hypothesis import strategies as st

from navkg.failures.cues import cues_of
from navkg.failures.excerpt import READ_CHARACTERS, excerpt
from navkg.failures.lines import error_lines, signature
from navkg.failures.reading import FailedOutput

BUILD = """cc -o app a.c
a.c:2:5: warning: unused variable 'x'
/usr/bin/ld: /tmp/ccAb12Cd.o: in function `main':
a.c:(.text+0x5): undefined reference to `crc_init'
collect2: error: ld returned 1 exit status
make: *** [Makefile:2: app] Error 1
"""


def test_the_cause_comes_before_the_verdicts():
    lines = BUILD.splitlines()
    assert error_lines(BUILD) == lines[3:]


def test_an_output_without_an_error_has_no_signature():
    assert error_lines("Compiling app\nDone in 3s") == []
    assert signature("Compiling app\nDone in 3s") == ""


def test_a_signature_is_that_of_recurrences_only():
    assert signature(BUILD) == signature(BUILD.replace("a.c", "src/b.c").replace("0x5", "0x1f"))
    assert signature(BUILD) != signature(BUILD.replace("crc_init", "crc_done"))


def test_what_is_read_of_a_huge_output_is_bounded():
    output = "".join(f"error: {number:x} failed\n" for number in range(300_000))
    assert len(excerpt(output)) < READ_CHARACTERS + 100


@given(st.lists(st.sampled_from([*"\n`\"':*./-1 \x1b\0é", "```", "...", "error:", "KeyError", "fails", "tmp", "ab"])))
def test_any_text_can_be_a_symptom_a_note_or_an_output(pieces):
    text = "".join(pieces)
    reading = FailedOutput(text, text)
    assert all(cue.key in reading.keys for cue in cues_of([text], text, text) if reading.holds(cue))
    assert bool(signature(text)) <= bool(error_lines(text))
