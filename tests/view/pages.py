"""A small project with something of everything, and ways to read a page."""

import random

from playwright.sync_api import expect

from navkg.anchors.pin import Pinner
from navkg.project import Project
from tests.support import MEMORIES

expect.set_options(timeout=30_000)  # a busy machine is no failure
POOL = "def acquire():\n    return wait(5)\n\n\ndef release():\n    return 1\n"
POOL_BODY = """Seen under load. See TASK-7, [[mem-rule|the rule]] and [the guide](../../../sops/deploy.md#roll-back).

| Size | Waits |
|---|--:|
| 5 | **long** |

- [x] measured with `getUserById`
"""


def anchor(repo, target):
    found = Pinner(Project(str(repo.root))).pin(str(repo.root / target))
    keys = ", ".join(f'{key}: "{value}"' for key, value in vars(found).items() if value)
    return f"anchors: [{{{keys}}}]"


def shop(repo):
    repo.write("src/db/pool.py", POOL)
    pool = "id: mem-pool\nsummary: The pool times out\nconcepts: [database, testing]\ncreated: 2026-03-01"
    repo.memory("pool", f"{pool}\n{anchor(repo, 'src/db/pool.py::acquire')}", POOL_BODY, "pitfalls")
    free = "id: mem-free\nsummary: Release before retrying\nconcepts: [database]\ncreated: 2026-03-05"
    link = "links: [{to: mem-pool, type: informs}]"
    repo.memory("free", f"{free}\n{link}\n{anchor(repo, 'src/db/pool.py::release')}", folder="patterns")
    repo.memory("rule", "id: mem-rule\nsummary: Never log a password\ncreated: 2026-01-01", folder="constraints")
    repo.memory("cafe", "id: mem-cafe\nsummary: Café menus get feedback\ncreated: 2026-02-01", "数据库连接池超时")
    repo.memory("old", "id: mem-old\nsummary: Use one connection\nconcepts: [database]\ncreated: 2025-01-01")
    repo.write(".agent/tasks/TASK-7.md", "---\nstatus: blocked\ntags: [testing]\n---\n# TASK-7: Size the pool\n")
    repo.write(".agent/sops/deploy.md", "# Deploy\n\n" + "Step.\n\n" * 80 + "## Roll back\n\nUndo it.\n")
    repo.commit_all("Start")
    repo.kb.resolve("mem-old", superseded_by="mem-free")
    assert (repo.root / MEMORIES / "learnings/resolved/old.md").exists()
    repo.write("src/db/pool.py", POOL.replace("wait(5)", "wait(30)"))
    repo.commit_all("Wait longer")
    for number in range(3):
        repo.write("src/mail/send.py", f"tries = {number}\n")
        repo.write("src/db/schema.sql", f"-- {number}\n")
        repo.commit_all()
    return repo.kb


def card(page, title):
    return page.locator("section.card", has=page.get_by_role("heading", name=title))


def expect_rows(place, titles):
    expect(place.locator(".row .title")).to_have_text(titles)


def crowded(repo):
    """Every note links to the first and to three others, and has four of eighty concepts."""
    choose = random.Random(3)
    for number in range(200):
        tags = ", ".join(f"topic-number-{tag}" for tag in choose.sample(range(80), 4))
        mentions = " ".join(f"mem-n{other}" for other in [0, *choose.sample(range(200), 3)])
        repo.memory(
            f"n{number}", f"id: mem-n{number}\nsummary: Note {number} {'long ' * 20}\nconcepts: [{tags}]", mentions
        )
    return repo.kb


def drawn(page):
    """Each node of the graph on the page: its label, and its box in the window's pixels with the label included."""
    page.wait_for_selector(".canvas canvas")
    return page.eval_on_selector(
        ".canvas",
        """(canvas) => {
          const cy = canvas._cyreg.cy, { x, y } = canvas.getBoundingClientRect();
          return cy.nodes().map((node) => {
            const box = node.renderedBoundingBox(), at = node.renderedPosition();
            return { label: node.data("label").replace("\\n", " "), x: x + at.x, y: y + at.y,
                     left: box.x1, right: box.x2, top: box.y1, bottom: box.y2,
                     inside: box.x1 >= 0 && box.y1 >= 0 && box.x2 <= cy.width() && box.y2 <= cy.height(),
                     font: node.numericStyle("font-size") * cy.zoom() };
          });
        }""",
    )


def click_node(page, label):
    page.locator(".canvas").scroll_into_view_if_needed()
    (node,) = (node for node in drawn(page) if node["label"] == label)
    page.mouse.click(node["x"], node["y"])
