"""A save by another program is never overwritten, with the system's swap and without it."""

import os

import pytest

from navkg import InvalidInputError, NavkgError
from navkg.base import renames
from navkg.base.errors import StartAgain
from navkg.base.transaction import transaction


@pytest.fixture(params=["swap", "portable"], autouse=True)
def system(request, monkeypatch):
    if request.param == "portable":
        monkeypatch.setattr(renames, "_system_rename", lambda: None)


def texts(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize("now", ["saved", None])
def test_a_file_that_changed_or_went_since_it_was_read_stays_so(tmp_path, now):
    (file := tmp_path / "a").write_text("old")
    with pytest.raises(StartAgain), transaction(str(tmp_path)) as changes:
        changes.read("a")
        changes.put("b", b"new")
        file.write_text(now) if now else file.unlink()
        changes.put("a", b"new")
    assert texts(tmp_path) == ({"a": now} if now else {})


def test_a_write_through_a_file_that_was_already_open_is_kept(tmp_path):
    (file := tmp_path / "a").write_text("old")
    with pytest.raises(StartAgain), file.open("a") as editor, transaction(str(tmp_path)) as changes:
        changes.put("a", b"new")
        editor.write(" and more")
        editor.flush()
    assert texts(tmp_path) == {"a": "old and more"}


def test_an_undo_keeps_a_later_save_says_so_and_does_not_start_again(tmp_path):
    for name in "abc":
        (tmp_path / name).write_text("old")
    with pytest.raises(NavkgError, match="b was saved again"), transaction(str(tmp_path)) as changes:
        changes.delete("a")
        changes.put("b", b"new")
        changes.move("c", "d")
        (tmp_path / "b").write_text("new and saved")
        raise StartAgain("the cause")
    assert texts(tmp_path) == {"a": "old", "b": "new and saved", "c": "old"}


def test_nothing_is_written_through_a_link_that_leads_out(tmp_path):
    (inside := tmp_path / "inside").mkdir()
    (inside / "link").symlink_to(tmp_path)
    with pytest.raises(InvalidInputError, match="outside"), transaction(str(inside)) as changes:
        changes.put("link/a", b"new")
    assert os.listdir(tmp_path) == ["inside"]


def test_a_rename_waits_for_a_reader_as_on_windows(tmp_path, monkeypatch):
    refusals, real = [PermissionError(), PermissionError()], os.replace

    def replace(source, target):
        if refusals:
            raise refusals.pop()
        real(source, target)

    monkeypatch.setattr(renames, "_WAITS", (0, 0))
    monkeypatch.setattr(os, "replace", replace)
    (tmp_path / "a").write_text("text")
    renames.replace(str(tmp_path / "a"), str(tmp_path / "b"))
    assert texts(tmp_path) == {"b": "text"}
