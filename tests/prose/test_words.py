import sqlite3
import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from navkg.index import text_index
from navkg.model import Note
from navkg.prose.words import analyse, split, terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Migrations were running", "migrat run were"),
        ("the cache broke", "cach break the"),
        ("load_config", "loadconfig load config"),
        ("getUserById", "getuserbyid get user id by"),
        ("HTTPServer URLs", "httpserver http server url"),
        ("__init__", "init"),
        ("C++ and C# and C", "c++ c# c and"),
        ("Use v2.4.1. Then 3.", "use 2.4.1 2 4 1 3 then"),
        ("issue#12", "issu 12"),
        ("Ana's don't", "ana dont"),
        ("数据库", "数据 据库 数 据 库"),
        ("用Redis缓存", "用 redi 缓存 用 缓 存"),
        ("pool→timeout—again ✅\ufe0f", "pool timeout again"),
        ("Привет हिन्दी", "привет हिन्दी"),
    ],
)
def test_terms(text, expected):
    assert terms(text) == expected.split()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("café", "CAFE"),
        (unicodedata.normalize("NFD", "naïve"), "naïve"),
        (unicodedata.normalize("NFD", "데이터"), "데이터"),
        ("\uff21\uff30\uff29", "api"),
        ("\ufb01le", "file"),
        ("don’t", "don't"),
        ("Straße", "STRASSE"),
        ("loadConfig", "LOAD_CONFIG"),
        ("\ufeffpool\u00a0size", "pool size"),
    ],
)
def test_spellings_of_one_word_meet(one, other):
    assert terms(one) == terms(other) != []


@given(st.text(st.characters(exclude_categories=())) | st.text("avB_.'+#\"1é连 \0\u2033\uff02\u0301"))
@example("x" * 100_000)
def test_sqlite_reads_the_terms_exactly_as_they_are(text):
    db = sqlite3.connect(":memory:")
    db.executescript(text_index.SCHEMA)
    shelf, row = text_index.row_of(Note(id="", summary=text), "")
    db.execute(text_index.INSERTS[shelf], (1, *row))
    indexed = {term for (term,) in db.execute(f"SELECT term FROM {text_index.MEMORY_SHELF}_counts")}
    db.close()
    assert indexed == set(terms(text))


@given(st.text(st.characters(exclude_categories=())) | st.text("aIvB_.'+#-/1é连 \0\x7f\xa0\u2014"))
@example("C++ and c#, v1.2. Don't load_config(the 1.5-2.x) __init__ a++b")
def test_a_text_gives_the_terms_of_its_words(text):
    analysed = [analyse(word) for word in split(text)]
    main, minor = (" ".join(pair[side] for pair in analysed).split() for side in (0, 1))
    assert terms(text) == [*main, *dict.fromkeys(minor)]
