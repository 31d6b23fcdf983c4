"""The page as a reader uses it, in Chromium."""

import re

import pytest

from navkg import KnowledgeBase
from tests.support import Repo
from tests.view.pages import anchor, card, drawn, expect, expect_rows, shop

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


def test_the_overview_tells_a_lead_what_needs_attention(repo, open_view):
    page = open_view(shop(repo))
    expect(page.locator(".ring")).to_have_text(str(repo.kb.upkeep.health().score))
    expect_rows(card(page, "Constraints"), ["Never log a password"])
    expect_rows(card(page, "Needs a person"), ["The pool times out"])
    lately = ["Release before retrying", "The pool times out", "Café menus get feedback", "Never log a password"]
    expect_rows(card(page, "Learned lately"), lately)
    expect(card(page, "Busy folders").locator(".folder")).to_have_text([re.compile(r"src/mail/\s*3 commits")])
    expect_rows(card(page, "Open tasks"), ["Size the pool"])


def test_a_note_has_its_text_links_backlinks_anchors_and_history(repo, open_view):
    page = open_view(shop(repo), "#/note/mem-pool")
    expect(page).to_have_title("The pool times out · project")
    expect(page.locator(".prose td strong")).to_have_text("long")
    expect(page.locator(".prose input")).to_be_checked()
    expect(page.locator(".prose a")).to_have_text(["TASK-7", "the rule", "the guide"])
    links = card(page, re.compile("^Links")).locator(".title").all_inner_texts()
    assert sorted(links) == ["Deploy", "Never log a password", "Size the pool"]
    expect_rows(card(page, "Backlinks"), ["Release before retrying"])
    expect(card(page, "Anchors")).to_contain_text(re.compile("pool.py::acquire.*code changed.*Wait longer", re.S))
    expect(page.locator(".diff .added")).to_contain_text("wait(30)")
    expect(card(page, "History")).to_contain_text(re.compile("Captured on .* by Test.*Start"))

    page.get_by_role("link", name="the guide").click()
    expect(page.get_by_role("heading", name="Roll back")).to_be_in_viewport()
    page.go_back()
    expect(page.locator("h1")).to_have_text("The pool times out")

    page.evaluate("location.hash = '#/note/mem-old'")
    expect(page.locator(".callout").first).to_contain_text("Superseded by Release before retrying")
    expect(card(page, "History").locator("b")).to_have_text(["Resolved", "Captured"])


def test_search_finds_what_people_type(repo, open_view):
    page = open_view(shop(repo))
    for typed, titles in {
        "why does the pool time out?": ["The pool times out", "Size the pool", "Release before retrying"],
        "retries": ["Release before retrying"],
        "CAFE": ["Café menus get feedback"],
        "连接": ["Café menus get feedback"],
        "user": ["The pool times out"],
        "TASK-7": ["Size the pool", "The pool times out"],
        "pool.py::release": ["Release before retrying", "Size the pool", "The pool times out"],
        '"a password"': ["Never log a password"],
        '"password a"': [],
        "password zebra": ["Never log a password"],
        "(c++[\\": [],
    }.items():
        page.fill("#query", typed)
        expect_rows(page, titles)
    page.fill("#query", "under load")
    expect(page.locator(".excerpt mark")).to_have_text(["under", "load"])
    page.go_back()
    expect(page.locator(".tiles")).to_be_visible()


def test_filters_narrow_count_and_survive_a_reload(repo, open_view):
    page = open_view(shop(repo), "#/search")
    page.get_by_role("link", name="database 3").click()
    page.get_by_role("link", name="Live 2").click()
    expect_rows(page, ["The pool times out", "Release before retrying"])
    page.fill("#query", "release")
    page.reload()
    expect_rows(page, ["Release before retrying"])
    expect(page.locator("#query")).to_have_value("release")
    page.evaluate("location.hash = '#/search?type=task&state=changed'")
    expect(page.locator(".empty")).to_contain_text("No note passes")


def test_a_search_starts_with_the_best_match_whatever_the_order_was(repo, open_view):
    page, lit = open_view(shop(repo), "#/search"), ".switcher [aria-current]"
    for order in ("Pressing", "Newest", "Confidence"):
        for before in ("", "pool"):
            page.fill("#query", before)
            page.get_by_role("link", name=order).click()
            expect(page.locator(lit)).to_have_text(order)
            page.fill("#query", "size pool")
            expect(page.locator(lit)).to_have_text("Best match")
            expect(page.locator(".row .title").first).to_have_text("Size the pool")


def test_a_task_that_has_only_its_id_for_a_title_gets_its_first_line(repo, open_view):
    bodies = {
        "GH-1": "# GH-1\n\n**Created:** 2026-01-01\n\n## Problem\n\n<!-- say what -->\nFix **login**.\nMore.",
        "GH-2": "# Task: GH-2\n\n**Title**: Size the pool\n\nIt is too small.",
        "GH-3": "```\nsome code here\n```\n\n- Drop [the cache](x.md)",
        "GH-4": "# GH-4",
        "GH-5": "# GH-5: Has a title\n\nAnd some prose.",
    }
    for id, body in bodies.items():
        repo.write(f".agent/tasks/{id}.md", f"---\ntags: [db]\n---\n{body}\n")
    titles = ["GH-1: Fix login.", "GH-2: Size the pool", "GH-3: Drop the cache", "GH-4", "Has a title"]
    page = open_view(repo.kb, "#/graph/concept/db")
    assert sorted(page.locator(".row .title").all_inner_texts()) == titles
    assert {node["label"] for node in drawn(page)} == {"db", *titles}
    page.evaluate("location.hash = '#/note/GH-1'")
    expect(page.locator(".prose h2")).to_have_text(["Problem"])


def test_tasks_read_without_a_repeated_id_a_broken_word_or_an_idle_order(repo, open_view):
    titles = {"a": "Add tests and documentation for seeding", "b": "Create fastmcp-testing-specialist agent"}
    for folder, title in titles.items():
        repo.write(f".agent/tasks/{folder}/TASK-1.md", f"---\ntags: [db]\n---\n# TASK-1: {title}\n")
    page = open_view(repo.kb, "#/graph/concept/db")
    assert {node["label"].replace("- ", "-") for node in drawn(page)} == {"db", *titles.values()}
    page.keyboard.press("n")
    expect(page.locator(".results .switcher a")).to_have_text(["Pressing", "Newest"])


def test_the_keyboard_alone_reaches_a_note_and_its_graph(repo, open_view):
    page = open_view(shop(repo))
    page.keyboard.type("/TASK-7")
    expect_rows(page, ["Size the pool", "The pool times out"])
    for key in ("ArrowDown", "j", "k", "j", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text("The pool times out")
    page.keyboard.press("g")
    expect(page).to_have_url(re.compile("#/graph/note/mem-pool$"))
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.press("h")
    expect(page.locator("h1")).to_have_text("Health")


def test_the_theme_follows_the_system_until_one_is_chosen(repo, open_view):
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.documentElement).backgroundColor")
        return int(re.findall(r"\d+", colour)[0]) < 128

    page = open_view(repo.kb, color_scheme="dark")
    assert is_dark()
    page.keyboard.press("t")
    assert not is_dark()
    page.reload()
    assert not is_dark()


def test_nothing_is_wider_than_a_phone(repo, open_view):
    wide = "w" * 150
    table = "|a" * 30 + "|\n" + "|-" * 30 + "|\n"
    repo.memory("wide", f"id: mem-{wide}\nsummary: {wide}\nconcepts: [{wide[:70]}]", f"{table}\n    {wide}\n\n{wide}")
    page = open_view(shop(repo), **PHONE)
    for address, part in {
        "search?q=pool": ".results",
        f"note/mem-{wide}": ".note canvas",
        "health": ".finding",
        "graph/note/mem-pool?depth=2": ".explorer canvas",
        "": ".cards canvas",
    }.items():
        page.evaluate("(to) => { location.hash = to }", f"#/{address}")
        page.wait_for_selector(part)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address


def test_any_id_can_be_linked_to_and_a_wrong_address_says_so(repo, open_view):
    repo.memory("odd", 'id: "a/b?c#d%é"\nsummary: Odd one')
    repo.memory("same", "id: auth\nsummary: A note named like a concept\nconcepts: [auth, constructor]")
    page = open_view(repo.kb, "#" + repo.json("view", "a/b?c#d%é", "-o", "x.html")["url"].partition("#")[2])
    expect(page.locator("h1")).to_have_text("Odd one")
    for address, title in {
        "note/auth": "A note named like a concept",
        "note/%E0%A4": "Not in this page",
        "concept/auth": "auth",
        "constructor": "Not in this page",
        "concept/constructor": "constructor",
        "search?state=__proto__&type=toString&sort=valueOf": "0 notes",
    }.items():
        page.evaluate("(to) => { location.hash = to }", f"#/{address}")
        expect(page.locator("h1")).to_have_text(title)


def test_a_notes_markup_stays_text(repo, open_view):
    markup = "</script><!--<script>alert(1)</script><img src=x onerror=alert(2)>"
    body = (
        f"{markup}\n\n[a](javascript:alert(3)) [b](JaVa&#x53;cript:alert(4)) <javascript:alert(5)> "
        "[c](data:text/html,x) [d](//example.invalid/x) [e](https://example.invalid/ok)\n\n"
        "![pixel](https://example.invalid/pixel.png) \u202ereversed\n\n<style>body{display:none}</style>"
    )
    header = f"id: mem-x\nsummary: '{markup}'\nconcepts: ['<b>x</b>', b]\nextra: '{markup}'"
    repo.memory("x", header, body)
    repo.commit_all(markup)
    page = open_view(repo.kb, "#/note/mem-x")
    expect(page.locator("h1")).to_have_text(markup)
    for text in (markup, "[a](javascript:alert(3))", "<style>", "\ufffdreversed"):
        expect(page.locator(".prose")).to_contain_text(text)
    links = page.eval_on_selector_all(".prose a", "(links) => links.map((link) => link.href)")
    assert links == ["https://example.invalid/ok", "https://example.invalid/pixel.png"]
    expect(page.locator("main :is(img, script, style)")).to_have_count(0)
    page.fill("#query", "<img")
    expect_rows(page, [markup])


def test_comments_line_breaks_and_repeated_headings_read_as_on_a_forge(repo, open_view):
    body = (
        "<!-- a template's\n\nadvice -->\n**Kept** <!-- aside --> here\n\n| a |\n|---|\n| one<br>two<BR />three |\n\n"
        "`<!-- code -->` List<Item> [second](#steps-1)\n\n<details>\n**bold**<br>x\n</details>\n\n"
    )
    repo.memory("x", "id: mem-x\nsummary: One", body + ("## Steps\n\n" + "Step.\n\n" * 60) * 2)
    page = open_view(repo.kb, "#/note/mem-x")
    prose = page.locator(".prose")
    expect(prose.locator("strong")).to_have_text(["Kept", "bold"])
    assert prose.locator("td").inner_text() == "one\ntwo\nthree"
    assert not re.search("advice|aside|<br", prose.inner_text(), re.I)
    expect(prose).to_contain_text("<!-- code --> List<Item>")
    page.get_by_role("link", name="second").click()
    expect(page.get_by_role("heading", name="Steps").last).to_be_in_viewport()


def test_a_task_that_was_put_away_is_not_open_and_the_logo_has_a_name(repo, open_view):
    repo.write(".agent/tasks/archive/TASK-1.md", "---\nstatus: open\n---\n# TASK-1: Old\n")
    repo.write(".agent/tasks/TASK-2.md", "# TASK-2: New\n")
    page = open_view(repo.kb, "#/search", **PHONE)
    expect_rows(page, ["New", "Old"])
    expect(page.locator(".row .flag")).to_have_text(["open", "archived"])
    expect(page.get_by_role("link", name="project: overview")).to_be_visible()


def test_the_policy_would_stop_a_request_or_a_script(repo, open_view):
    page = open_view(repo.kb)
    refused = page.evaluate(
        """async () => [
          await fetch("data:,x").then(() => false, () => true),
          await Promise.resolve().then(() => { document.body.innerHTML = "<b>x</b>" }).then(() => false, () => true),
        ]"""
    )
    assert refused == [True, True]
    page.wait_for_timeout(200)
    assert any("Content Security Policy" in str(problem) for problem in page.problems)
    page.problems.clear()


def test_secrets_are_withheld(repo, open_view):
    token = "ghp_" + "a1B2" * 9
    repo.write("settings.py", "KEY = None\n")
    repo.write("local.env", "MODE=plain\n")
    repo.memory("key", f"id: mem-key\nsummary: The key\n{anchor(repo, 'settings.py')}")
    repo.memory("env", f"id: mem-env\nsummary: The mode\n{anchor(repo, 'local.env')}")
    repo.memory("leak", f"id: mem-leak\nsummary: Use {token}\nhow: {token}", f"Really, {token}")
    repo.commit_all()
    repo.git("rm", "--cached", "local.env")
    repo.write(".gitignore", "local.env\n")
    repo.write("local.env", "MODE=private\n")
    repo.write("settings.py", f"KEY = '{token}'\n")
    page = open_view(repo.kb, "#/note/mem-leak")
    expect(page.locator("h1")).to_have_text("Use [secret withheld]")
    assert token not in page.content()
    for name, title, cause in (("key", "The key", "hold a secret"), ("env", "The mode", "git ignores this file")):
        page.evaluate("(to) => { location.hash = to }", f"#/note/mem-{name}")
        expect(page.locator("h1")).to_have_text(title)
        expect(card(page, "Anchors")).to_contain_text("code changed")
        expect(card(page, "Anchors")).to_contain_text(cause)
        expect(page.locator(".diff")).to_have_count(0)


def test_text_in_later_blocks_opens_and_is_found(repo, open_view):
    for number in range(4):
        repo.write(f".agent/system/part{number}.md", f"# Part {number}\n\nword{number}x\n\n```\n{'y ' * 300_000}\n```")
    page = open_view(repo.kb, "#/search?q=word3x")
    page.locator(".row").click()
    expect(page.locator(".prose p")).to_have_text("word3x")


def test_an_empty_project_says_how_to_start(repo, open_view):
    page = open_view(repo.kb)
    for key, words in zip("ongh", ("navkg capture", "no notes yet", "Nothing to draw", "No defects"), strict=True):
        page.keyboard.press(key)
        expect(page.locator("main")).to_contain_text(words)


@pytest.mark.parametrize("state", ["not in a git repository", "no commit yet", "clone is shallow"])
def test_history_says_why_it_is_missing(state, tmp_path, open_view):
    repo = Repo(tmp_path / "plain") if state.startswith("not") else Repo.create(tmp_path / "origin")
    repo.memory("a", "id: mem-a\nsummary: One")
    if "shallow" in state:
        repo.commit_all()
        repo.commit_all()
        repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(tmp_path / "clone"))
        repo = Repo(tmp_path / "clone")
    page = open_view(KnowledgeBase(repo.root), "#/note/mem-a")
    expect(card(page, "History")).to_contain_text(state)
    expect(card(page, "History")).not_to_contain_text("Captured")
