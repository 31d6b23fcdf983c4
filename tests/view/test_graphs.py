"""The graphs, in Chromium: what they draw, that it can be read, and where a click leads."""

import itertools
import re

import pytest

from navkg.api.view import own_view_html
from tests.view.pages import click_node, crowded, drawn, expect, shop


def labels(page):
    return {node["label"] for node in drawn(page)}


def assert_readable(nodes):
    for a, b in itertools.combinations(nodes, 2):
        apart = a["right"] <= b["left"] or b["right"] <= a["left"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]
        assert apart, f"{a['label']} overlaps {b['label']}"
    assert all(node["inside"] and node["font"] >= 9 for node in nodes)


def test_a_neighbourhood_has_links_concepts_and_code_and_a_click_moves_on(repo, open_view):
    page = open_view(shop(repo), "#/graph/note/mem-free")
    assert labels(page) == {
        "Release before retrying",
        "The pool times out",
        "Use one connection",
        "database",
        "release",
    }
    page.get_by_role("link", name="2 steps").click()
    page.wait_for_selector(".explorer.full")
    assert {"Never log a password", "acquire"} <= labels(page)
    click_node(page, "The pool times out")
    expect(page).to_have_title(re.compile("^Around The pool times out"))
    click_node(page, "The pool times out")
    expect(page).to_have_url(re.compile("#/note/mem-pool$"))


def test_the_concept_map_leads_to_a_concepts_notes(repo, open_view):
    page = open_view(shop(repo), "#/graph")
    assert labels(page) == {"database", "testing"}
    click_node(page, "testing")
    expect(page).to_have_title(re.compile("^Around testing"))
    assert labels(page) == {"testing", "The pool times out", "Size the pool"}


@pytest.mark.parametrize("address", ["#/graph", "#/"])
def test_a_concepts_name_opens_it(repo, open_view, address):
    page = open_view(shop(repo), address)
    page.locator(".canvas").scroll_into_view_if_needed()
    (node,) = (node for node in drawn(page) if node["label"] == "testing")
    page.mouse.click(node["x"], page.locator(".canvas").bounding_box()["y"] + node["bottom"] - 10)
    expect(page).to_have_title(re.compile("^Around testing"))


@pytest.mark.parametrize("width", [360, 800, 1360])
def test_a_dense_project_is_no_hairball(repo, open_view, width):
    page = open_view(crowded(repo), "#/graph", viewport={"width": width, "height": 860})
    concepts = drawn(page)
    assert 8 <= len(concepts) <= 40
    assert_readable(concepts)
    expect(page.locator(".toolbar")).to_contain_text(f"The {len(concepts)} most used of 80")
    page.reload()
    assert drawn(page) == concepts
    for address, title in (("mem-n0", "Around Note 0 "), ("mem-n9?depth=2", "Around Note 9 ")):
        page.evaluate("(to) => { location.hash = to }", f"#/graph/note/{address}")
        expect(page).to_have_title(re.compile(title))
        assert_readable(drawn(page))


def test_what_does_not_fit_is_counted_and_can_be_opened(repo, open_view):
    page = open_view(crowded(repo), "#/graph/note/mem-n0")
    before = len(drawn(page))
    left_out = 199 + 4 - (before - 2)  # notes and concepts, less the cards drawn for them
    click_node(page, f"{left_out} more")
    after = drawn(page)
    assert len(after) > before
    assert f"{left_out - (len(after) - before)} more" in labels(page)
    assert_readable(after)


def test_a_concepts_pressing_memories_come_before_its_tasks_and_the_legend_keeps_up(repo, open_view):
    for number in range(20):
        header = f"tags: [billing]\ncreated: 2026-06-01\nstatus: {'done' if number else 'blocked'}"
        repo.write(f".agent/tasks/TASK-{number}.md", f"---\n{header}\n---\n# TASK-{number}: Job {number}\n")
    repo.write(".agent/.context-markers/last.md", "---\ntags: [billing]\n---\n# Where we were\n")
    repo.memory("a", "summary: Newer remark\nconcepts: [billing]\ncreated: 2026-02-01")
    repo.memory("b", "summary: Old trap\nconcepts: [billing]\ncreated: 2020-01-01", folder="pitfalls")
    page = open_view(repo.kb, "#/graph/concept/billing", own_view_html)  # only that has the marker
    first = ["Old trap", "Newer remark", "Job 0"]
    assert [node["label"] for node in drawn(page)][1:4] == first
    assert page.locator(".row .title").all_inner_texts()[:3] == first
    expect(page.locator(".legend .key")).to_have_text(["Pitfall", "Learning", "Task", "Concept"])
    click_node(page, "9 more")
    expect(page.locator(".legend .key")).to_have_text(["Pitfall", "Learning", "Task", "Marker", "Concept"])
    for address in ("#/concept/billing", "#/search"):
        page = open_view(repo.kb, address)
        assert page.locator(".row .title").all_inner_texts()[:3] == first
