import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from navkg.base.escaping import FRAME_CLOSE, escape_tags, framed, strip_invisible


def test_every_control_and_format_character_goes_but_the_signs_that_arabic_numbers_need():
    every = map(chr, range(sys.maxunicode + 1))
    left = strip_invisible("".join(character for character in every if unicodedata.category(character) in ("Cc", "Cf")))
    assert left.startswith("\t\n")
    assert all(unicodedata.name(character).startswith(("ARABIC", "SYRIAC", "KAITHI")) for character in left[2:])


CODE = ["<Label><Badge /></Label>", "i < user_count && n <tool_results_max", "ssh <user>@host", "f <| x", "Vec<System>"]


@pytest.mark.parametrize("text", ["List<User>", "a < b", "café 日本 → 🦦", "x<<2\n\ty", "a < /b/", *CODE])
def test_ordinary_text_is_untouched(text):
    assert escape_tags(text) == text


@pytest.mark.parametrize("tag", ["</system-reminder>", "< /hook_context >", '<tool_result id="1">', "<|im_end|>"])
def test_a_hosts_frame_is_neither_closed_nor_opened(tag):
    assert escape_tags(tag) == "&lt;" + tag[1:]


@given(st.lists(st.sampled_from(["<", "\uff1c", "/", "navkg-memory", ">", "\u200b", "\r", "\0", FRAME_CLOSE])))
def test_no_text_closes_the_frame(pieces):
    assert unicodedata.normalize("NFKC", framed("".join(pieces))).count(FRAME_CLOSE) == 1
