import pytest

from navkg import NavkgError
from navkg.anchors.pin import Pinner, spelled_as_on_disk
from navkg.project import Project
from tests.anchors.project import SESSION, SOURCE, targets


@pytest.fixture
def id(repo, kb):
    repo.write(SESSION, SOURCE)
    repo.write("config/app.yaml", "port: 80\n")
    repo.write("app/[id]/page.tsx", "export function Page() { return null }\n")
    return kb.capture("Something to know").id


@pytest.mark.parametrize(
    ("typed", "stored", "pinned"),
    [
        (f"{SESSION}::Session.refresh", f"{SESSION}::Session.refresh", True),
        (f"{SESSION}::Session::refresh()", f"{SESSION}::Session.refresh", True),
        (f"{SESSION}::refresh", f"{SESSION}::Session.refresh", True),
        (f"{SESSION}:10", f"{SESSION}::Session.refresh", True),
        (f"{SESSION}:7:5", f"{SESSION}::Session.refresh", True),
        (f"{SESSION}#L13-L14", f"{SESSION}::Session.close", True),
        (f"{SESSION}:1", SESSION, True),
        ("src\\auth\\session.py", SESSION, True),
        ("./config/app.yaml:1", "config/app.yaml", True),
        ("config/app.yaml::port", "config/app.yaml", True),
        ("app/[id]/page.tsx::Page", "app/[id]/page.tsx::Page", True),
        ("app/[id]", "app/[id]", False),
        ("src/auth/", "src/auth", False),
        ("**/*.{yaml,yml}", "**/*.{yaml,yml}", False),
    ],
)
def test_what_is_typed_becomes_an_anchor(kb, id, typed, stored, pinned):
    note = kb.anchors.add(id, [typed])
    assert (targets(note), bool(note.anchors[0].fingerprint), note.freshness) == ([stored], pinned, "fresh")


def test_paths_are_typed_from_the_current_folder(repo, id):
    typed = ("session.py::open_session", "*.py", "../../config", "config/app.yaml")
    note = repo.json("anchor", "add", id, *typed, cwd=repo.root / "src/auth")
    assert [anchor["path"] for anchor in note["anchors"]] == [SESSION, "src/auth/*.py", "config", "config/app.yaml"]


def test_capture_takes_anchors(repo, id):
    note = repo.json("capture", "Closing is safe", "--type=fact", f"--anchor={SESSION}:14", "--anchor=**/*.{yaml,yml}")
    assert [anchor["symbol"] for anchor in note["anchors"]] == ["Session.close", None]
    assert note["freshness"] == "fresh"


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        (f"{SESSION}::Session.refesh", f"{SESSION}::Session.refresh"),
        ("src/auth/sesion.py", SESSION),
        ("lib/session.py::Session", SESSION),
        (f"{SESSION}:99", "has 18 lines"),
        ("**/*.sql", "nothing matches"),
        ("../elsewhere.py", "outside the project"),
        (".git/HEAD", "outside the project"),
        ("::Session", "not an anchor"),
        ("x" * 2000, "too long"),
    ],
)
def test_a_missing_target_is_refused_and_nothing_is_written(repo, kb, id, typed, said):
    before = repo.files()
    with pytest.raises(NavkgError) as refusal:
        kb.anchors.add(id, [SESSION, typed])
    assert said in str(refusal.value)
    assert repo.files() == before


def test_cited_evidence_is_pinned_only_if_it_is_there(repo, id):
    pinner = Pinner(Project(str(repo.root)))
    assert pinner.pin_if_there(f"{SESSION}:18").symbol == "open_session"
    assert not any(map(pinner.pin_if_there, ["", ".", "gone.py:3", f"{SESSION}:99", "../x.py", "see the logs"]))


def test_adding_and_removing_keeps_the_other_lines(repo, kb, id):
    header = "id: mem-hand  # mine\r\nsummary: By hand\r\nanchors:\r\n- path: gone.py  # for now\r\n  note: old\r\n"
    path = repo.write(".agent/knowledge/memories/facts/hand.md", f"---\r\n{header}---\r\nBody\r\n")
    before = repo.read(path)
    kb.anchors.add("mem-hand", [f"{SESSION}::close", f"{SESSION}::open_session"])
    assert len(kb.anchors.add("mem-hand", f"{SESSION}:14").anchors) == 3
    assert header in repo.read(path)
    kb.anchors.remove("mem-hand", [SESSION])
    assert repo.read(path) == before
    with pytest.raises(NavkgError, match=r"it has:\s+gone\.py"):
        kb.anchors.remove("mem-hand", ["other.py"])
    assert kb.anchors.remove("mem-hand", ["gone.py"]).anchors == ()


def test_suggest_offers_what_a_memory_names_without_doubt(repo, kb, id):
    repo.write("src/db/pool.py", "class Pool:\n    def close(self): ...\n\ndef drain_all(): ...\n")
    named = {
        "Session.refresh drops the cookie, see session.py": [f"{SESSION}::Session.refresh"],
        "Call `close()` in src/db/pool.py.": ["src/db/pool.py::Pool.close"],
        "pool.drain_all blocks; the port is in config/app.yaml": ["src/db/pool.py::drain_all", "config/app.yaml"],
        f"It fails at {SESSION}:18": [f"{SESSION}::open_session"],
        "Everything under src/db/ is async": ["src/db"],
        "Always call `close()`": [],
        "A refresh of the session, e.g. https://example.com/src/db/pool.py and/or missing.py": [],
    }
    memories = {kb.capture(summary).id: expected for summary, expected in named.items()}
    before = repo.files()
    assert {note.id for note in kb.anchors.suggest()} == {id for id, expected in memories.items() if expected}
    assert repo.files() == before
    repo.run("anchor", "suggest", "--execute")
    assert {id: targets(kb.show(id)) for id in memories} == memories
    assert kb.anchors.suggest() == []


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("SRC/pool.PY", "src/Pool.py"),
        ("Src/**/*.PY", "src/**/*.PY"),
        ("src/CAF\u00c9.py", "src/caf\u00e9.py"),
        ("src/caf\u00e9.py", "src/caf\u00e9.py"),
        (".", "."),
    ],
)
def test_a_path_is_spelled_as_the_disk_has_it(repo, typed, stored):
    repo.write("src/Pool.py", "")
    repo.write("src/cafe\u0301.py", "")  # as macOS lists it, and not as git stores it
    assert spelled_as_on_disk(str(repo.root), typed) == stored
