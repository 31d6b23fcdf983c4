"""Text stays text where a machine reads it too."""

import json
import sys

import pytest

from navkg.base import escaping
from navkg.base.escaping import for_commit, for_markdown, for_terminal, json_for_terminal


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("Put [skip ci] or [CI Skip] in", "Put (skip ci) or (CI Skip) in"),
        ("[no\u200b ci]\n***NO_CI***", "(no ci) NO_CI"),
        ("Fixes #12, closes o/r#3, resolves GH-4", "Fixes # 12, closes o/r# 3, resolves (GH-4)"),
        ("fix: https://example.com/o/r/issues/1", "fix: (https://example.com/o/r/issues/1)"),
        ("Ask @team, not a@example.com, of [id] in C#", "Ask @ team, not a@example.com, of [id] in C#"),
    ],
)
def test_a_commit_message_directs_nothing(text, written):
    assert for_commit(text) == written


def test_a_commit_has_the_reworded_summary(repo):
    repo.kb.capture("Put [skip ci] \x1b[2J in")
    assert "Put (skip ci) (2J in" in repo.kb.upkeep.commit().message


def test_markdown_notifies_and_links_nothing():
    assert for_markdown("@a/b #1 *x* www.example.com") == r"`@a/b` `#1` \*x\* `www.example.com`"


def test_a_log_has_no_workflow_command():
    assert (
        for_terminal("a::b\n ::error file=x::y\n::: tip ##[error]") == "a::b\n \\::error file=x::y\n::: tip ##\\[error]"
    )


def test_json_keeps_its_value_and_drives_nothing():
    value = "é \x9b2J \u202e \U000e0041 \udcff ##[error]"
    printed = json_for_terminal(json.dumps(value, ensure_ascii=False))
    assert (json.loads(printed), printed.isprintable(), "é" in printed, "##[" in printed) == (value, True, True, False)


def test_a_usage_error_has_no_escape(repo):
    assert "\x1b" not in repo.run("health", "\x1b]0;x\x07", code=2).stderr


def test_fixes_are_quoted_for_the_users_shell(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.delenv("MSYSTEM", raising=False)
    monkeypatch.setenv("SHELL", "bash")
    assert escaping.edit_command("a b.md") == "$EDITOR 'a b.md'"
    monkeypatch.delenv("SHELL")
    assert (escaping.edit_command("a b.md"), escaping.quoted("it's $x")) == ('notepad "a b.md"', "'it''s $x'")
