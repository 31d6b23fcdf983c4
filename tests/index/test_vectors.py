import sqlite3

import pytest

from navkg.base.errors import NavkgError
from navkg.index import vectors


def test_a_bug_in_a_query_is_an_error_and_leaves_the_vectors(tmp_path):
    path = str(tmp_path / "vectors.sqlite")
    vectors.save(path, {b"digest": b"vector"})
    with pytest.raises(sqlite3.OperationalError):
        vectors._run(path, "SELECT misspelt FROM vectors", [()])
    assert vectors.load(path) == {b"digest": b"vector"}


def test_a_file_that_cannot_be_opened_is_named(tmp_path):
    with pytest.raises(NavkgError, match="can't be used"):
        vectors.load(str(tmp_path))
