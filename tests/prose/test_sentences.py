import pytest

from navkg.prose.sentences import sentences
from navkg.prose.word_classes import FORBIDDING, any_of


@pytest.mark.parametrize(
    ("text", "formal", "informal"),
    [
        ("Run it.", 1, 1),
        ("Run it. Then stop!\nWhy? Because.", 4, 4),
        ("no. we use pnpm here", 1, 2),
        ("Use a tool, e.g. Ruff or A vs. B.", 1, 1),
        ("Logs, traces etc. are kept... for a week", 1, 1),
        ("先测试。再提交。", 2, 2),
        (" ", 0, 0),
    ],
)
def test_only_an_informal_sentence_starts_with_a_small_letter(text, formal, informal):
    assert (len(sentences(text)), len(sentences(text, informal=True))) == (formal, informal)


def test_a_class_finds_whole_phrases_with_either_apostrophe():
    found = any_of(FORBIDDING, "leak*").findall("nevertheless don’t, don't, do not: it leaks")
    assert found == ["don’t", "don't", "do not", "leaks"]
