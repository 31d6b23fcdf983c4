"""What needs a person comes first, with its evidence or the reason that there is none."""

import re

import pytest

from navkg import KnowledgeBase
from navkg.view import attention
from tests.view.pages import POOL, anchor, card, drawn, expect, expect_rows, shop


def test_the_first_card_has_the_evidence_before_and_after_and_health_agrees(repo, open_view):
    repo.write("pool.py", POOL)
    repo.commit_all()
    repo.run("capture", "--type", "fact", "`acquire` calls wait(5)", "--anchor", "pool.py::acquire")
    repo.commit_all()
    repo.write("pool.py", POOL.replace("wait(5)", "wait(30)"))
    repo.commit_all("Wait longer")
    page = open_view(repo.kb)
    first = page.locator("main .card").first
    expect(first.locator("[data-side=before]")).to_have_text("return wait(5)")
    expect(first.locator("[data-side=now]")).to_have_text("return wait(30)")
    expect(first).to_contain_text("Wait longer")
    expect(page.locator(".tile.health")).to_contain_text("Needs a person1 doubted memory")
    page.keyboard.press("h")
    expect(page.locator("header.health")).to_contain_text("Needs a person1 doubted memory")
    expect(page.locator("main")).not_to_contain_text("Nothing to look at")

    repo.run(*first.locator(".command").first.inner_text().split()[1:])
    expect(open_view(repo.kb).locator(".attention")).to_have_count(0)


def test_a_rule_is_broken_by_the_lines_that_came_after_it(repo, open_view):
    repo.write("src/old.py", "print('old')\n")
    repo.commit_all()
    repo.run("capture", "--type", "constraint", "Never print", "--forbid", "print(", "--anchor", "src")
    repo.commit_all()
    expect(open_view(repo.kb).locator(".tile.health")).not_to_contain_text("Needs a person")

    repo.write("src/committed.py", "x = 1\nprint('<b>new</b>')\n")
    repo.write("tools/elsewhere.py", "print('allowed')\n")
    repo.commit_all()
    repo.write("src/unsaved.py", "print('newer')\n")
    repo.write("src/ignored.py", "print('private')\n")
    repo.write(".gitignore", "ignored.py\n")
    page = open_view(repo.kb)
    expect(page.locator(".tile.health")).to_contain_text("1 broken rule")
    expect(page.locator(".attention .path")).to_have_text(["src/committed.py:2", "src/unsaved.py:1"])
    page.locator(".attention .row").click()
    expect(card(page, "Lines that break it").locator("pre")).to_have_text(["print('<b>new</b>')", "print('newer')"])


def test_a_shallow_clone_says_why_it_has_no_diff(repo, tmp_path, open_view):
    shop(repo)
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(tmp_path / "clone"))
    page = open_view(KnowledgeBase(tmp_path / "clone"))
    expect_rows(card(page, "Needs a person"), ["The pool times out"])
    expect(page.locator(".proof")).to_contain_text("No before and after: this clone is shallow")


def test_past_the_limit_of_diffs_it_says_so(repo, open_view, monkeypatch):
    monkeypatch.setattr(attention, "_MAX_DIFFS", 0)
    page = open_view(shop(repo), "#/note/mem-pool")
    expect(card(page, "Anchors")).to_contain_text("wait(30)")  # evidence from the history needs no diff
    repo.write("data.bin", b"\0one")
    repo.commit_all()
    repo.run("capture", "--type", "fact", "A table", "--anchor", "data.bin")
    repo.write("data.bin", b"\0two")
    expect(open_view(repo.kb).locator(".attention")).to_contain_text("compares only the first")


ACQUIRE = "def acquire(pool):\n    check(pool)\n    log(pool.name)\n    count(pool.size)\n    return wait(5)\n"


@pytest.mark.parametrize("limit", [0, 50])
@pytest.mark.parametrize("edit", [("wait(5)", "wait(30)"), ("pool.name", "pool.title")], ids=["doubted", "holds"])
def test_code_that_changed_and_moved_says_where_it_is(repo, open_view, monkeypatch, edit, limit):
    monkeypatch.setattr(attention, "_MAX_DIFFS", limit)
    repo.write("pool.py", ACQUIRE)
    repo.commit_all()
    id = repo.json("capture", "--type", "fact", "It calls wait(5)", "--anchor", "pool.py::acquire")["id"]
    repo.commit_all()
    repo.git("mv", "pool.py", "db.py")
    repo.write("db.py", ACQUIRE.replace(*edit))
    repo.commit_all()
    (checked,) = repo.json("verify")
    assert (checked["freshness"], checked["anchors"][0]["moved_to"]["path"]) == ("changed", "db.py")
    page = open_view(repo.kb, f"#/note/{id}")
    expect(card(page, "Anchors")).to_contain_text("Now at db.py::acquire")
    (code,) = (node for node in drawn(page) if node["label"] == "acquire")
    page.mouse.move(code["x"], code["y"])
    expect(page.locator(".canvas")).to_have_attribute("title", "db.py::acquire")
    if checked.get("doubted"):
        page.keyboard.press("o")
        expect(page.locator(".attention")).to_contain_text("Now at db.py::acquire")


@pytest.mark.parametrize("has_evidence", [False, True])
def test_a_change_that_doubts_nothing_says_so_with_its_commits(repo, open_view, monkeypatch, has_evidence):
    repo.write("pool.py", ACQUIRE)
    pinned = anchor(repo, "pool.py::acquire").replace("}", ', evidence: ["return wait(5)"]}' if has_evidence else "}")
    repo.memory("a", f"id: mem-a\nsummary: It calls wait(5)\n{pinned}")
    repo.commit_all()
    repo.write("pool.py", ACQUIRE.replace("pool.name", "pool.title"))
    repo.commit_all("Log the title")
    anchors = card(open_view(repo.kb, "#/note/mem-a"), "Anchors")
    expect(anchors).to_contain_text(re.compile("code changed.*not doubted.*Log the title", re.S))
    monkeypatch.setattr(attention, "_MAX_DIFFS", 0)
    anchors = card(open_view(repo.kb, "#/note/mem-a"), "Anchors")
    expect(anchors).to_contain_text(re.compile("compares only the first.*not doubted", re.S))
