"""Back and reload keep the reader's place, and a graph never keeps the page from scrolling."""

import re

import pytest

from tests.view.pages import click_node, crowded, drawn, expect, expect_rows

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


def scrolled(page):
    return page.evaluate("Math.round(scrollY)")


def until(page, condition):
    for _ in range(600):
        if condition():
            return
        page.wait_for_timeout(50)
    pytest.fail("it never happened")


def reload(page):
    page.reload()
    page.wait_for_selector("body[data-ready]")


@pytest.mark.parametrize("address", ["#/search", "#/search?q=long"])
def test_a_list_keeps_its_length_scroll_and_focus(repo, open_view, address):
    page = open_view(crowded(repo), address)
    page.locator(".results .card > button.more").click()
    row = page.locator(".results .row").nth(65)
    row.scroll_into_view_if_needed()
    before = scrolled(page)
    row.click()
    page.wait_for_selector(".note")
    assert scrolled(page) == 0 < before
    for come_back in (page.go_back, lambda: reload(page)):
        come_back()
        expect(row).to_be_focused()
        expect(page.locator(".results .row")).to_have_count(80)
        assert scrolled(page) == before
    page.keyboard.press("j")
    expect(page.locator(".results .row").nth(66)).to_be_focused()
    page.fill("#query", "note")
    expect(page.locator(".results .row")).to_have_count(40)
    assert scrolled(page) == 0


def test_a_note_keeps_its_scroll_however_it_is_left(repo, open_view):
    crowded(repo)
    repo.memory("long", "id: mem-long\nsummary: Long", "Line.\n\n" * 60 + " ".join(f"mem-n{at}" for at in range(30)))
    page = open_view(repo.kb, **PHONE)
    page.evaluate("location.hash = '#/note/mem-long'")
    click_node(page, "20 more")
    cards = len(drawn(page))
    page.evaluate("scrollTo(0, 1e6)")
    before = scrolled(page)
    for leave, come_back in (
        (page.go_back, page.go_forward),
        (lambda: page.keyboard.press("h"), page.go_back),
        (lambda: page.evaluate("location.hash = '#/search'"), page.go_back),
    ):
        leave()
        expect(page.locator(".note")).to_have_count(0)
        come_back()
        page.wait_for_selector(".note")
        assert (len(drawn(page)), scrolled(page)) == (cards, before)
    reload(page)
    assert (len(drawn(page)), scrolled(page)) == (cards, before)


@pytest.mark.parametrize("address", ["#/graph/note/mem-n0", "#/note/mem-n0", "#/graph"])
def test_a_swipe_from_a_card_scrolls_and_a_tap_opens_it(repo, open_view, address):
    page = open_view(crowded(repo), address, **PHONE)

    def card_in_view():
        return [node for node in drawn(page) if 250 < node["y"] < 750][-1]

    start, tools = card_in_view(), page.context.new_cdp_session(page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 10]):
        point = {"x": start["x"], "y": start["y"] - 12 * step}
        tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    page.wait_for_timeout(200)  # the finger rests, or the page would glide on
    tools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    until(page, lambda: scrolled(page) > 50)
    assert page.url.endswith(address)
    node = card_in_view()
    page.touchscreen.tap(node["x"], node["y"])
    expect(page).not_to_have_url(re.compile(f"{address}$"))


def test_the_wheel_scrolls_over_a_graph_and_zooms_with_ctrl(repo, open_view):
    page = open_view(crowded(repo), "#/graph/note/mem-n9?depth=2")
    size = drawn(page)[0]["font"]
    page.mouse.move(600, 500)
    page.keyboard.down("Control")
    page.mouse.wheel(0, -200)
    page.keyboard.up("Control")
    until(page, lambda: drawn(page)[0]["font"] > size)
    size = drawn(page)[0]["font"]
    assert scrolled(page) == 0
    page.mouse.wheel(0, 200)
    until(page, lambda: scrolled(page) > 100)
    assert drawn(page)[0]["font"] == size


@pytest.mark.parametrize("options", [{}, PHONE], ids=["desk", "phone"])
def test_back_from_a_search_returns_to_where_it_began(repo, open_view, options):
    repo.memory("long", "id: mem-long\nsummary: Long", "Line.\n\n" * 200)
    page = open_view(crowded(repo), **options)

    def click_the_box():
        box = page.locator("#query").bounding_box()
        page.mouse.click(box["x"] + 60, box["y"] + 10)

    for address, part, count in (("#/note/mem-long", ".note", 1), ("#/search", ".results .row", 80)):
        page.evaluate("(to) => { location.hash = to }", address)
        page.wait_for_selector(part)
        if count > 1:
            page.locator(".results .card > button.more").click()
        for start in (lambda: page.keyboard.press("/"), click_the_box):
            page.evaluate("scrollTo(0, 3000)")
            start()
            page.keyboard.type("line")
            expect_rows(page, ["Long"])
            page.go_back()
            expect(page.locator(part)).to_have_count(count)
            assert scrolled(page) == 3000
            page.keyboard.press("Escape")
    for typed in ("line", ""):  # two steps with one address
        page.fill("#query", typed)
    expect(page.locator(".results .row")).to_have_count(40)
    page.go_back()
    expect(page.locator(".results .row")).to_have_count(80)


def test_going_to_the_current_address_loses_nothing(repo, open_view):
    page = open_view(crowded(repo), "#/search")
    page.goto(page.url)
    page.locator(".results .card > button.more").click()
    row = page.locator(".results .row").nth(65)
    row.scroll_into_view_if_needed()
    before = scrolled(page)
    row.click()
    page.wait_for_selector(".note")
    page.go_back()
    expect(page.locator(".results .row")).to_have_count(80)
    assert scrolled(page) == before


def test_a_link_to_a_heading_works_twice_and_clears_the_bar(repo, open_view):
    repo.memory("a", "id: mem-a\nsummary: Long", "[Down](#end)\n\n" + "## End\n\n".join(["Line.\n\n" * 60] * 2))
    page = open_view(repo.kb, "#/note/mem-a")
    for _ in range(2):
        page.get_by_role("link", name="Down").click()
        until(page, lambda: 56 < page.get_by_role("heading", name="End").bounding_box()["y"] < 100)


@pytest.mark.parametrize(
    ("address", "scroller"), [("#/search", "html"), ("#/graph", ".explorer aside .card")], ids=["page", "card"]
)
def test_j_and_k_go_on_from_what_is_in_view(repo, open_view, address, scroller):
    page = open_view(crowded(repo), address, viewport={"width": 1360, "height": 600})
    box, focused = page.locator(scroller), page.locator(":focus")
    for key, offset in (("j", 600), ("k", 0), ("j", 600)):  # first with no row focused, then with one out of view
        box.evaluate("(box, to) => box.scrollTo(0, to)", offset)
        page.keyboard.press(key)
        assert abs(box.evaluate("(box) => box.scrollTop") - offset) < 90
        assert 56 <= focused.bounding_box()["y"] < 200 if key == "j" else 450 < focused.bounding_box()["y"] < 600
    for _ in range(4):
        page.keyboard.press("k")
        assert 56 <= focused.bounding_box()["y"] < 200
