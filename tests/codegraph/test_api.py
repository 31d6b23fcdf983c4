"""`kb.code` and its commands, on a real repository."""

import shutil
import subprocess
import sys

import pytest

from navkg import InvalidInputError, KnowledgeBase, NotFoundError
from tests.search.test_semantic import model  # noqa: F401 - a fixture
from tests.support import ids

FILES = {
    "shop/__init__.py": "from .session import Session as Login\n",
    "shop/tokens.py": 'def rotate_token():\n    """Swap the signing key."""\n\ndef save(): ...\n',
    "shop/mail.py": "def send_mail(): ...\n\ndef save(): ...\n",
    "shop/session.py": (
        "from . import mail\nfrom .tokens import rotate_token\n\nclass Session:\n    def __init__(self): ...\n"
        "    def refresh(self):\n        rotate_token()\n        mail.send_mail()\n"
    ),
    "shop/views.py": "from shop import Login\n\ndef login():\n    Login().refresh()\n\n"
    "def vague(x):\n    x.refresh()\n",
}


def anchored(repo, name, type, path, symbol=None, more=""):
    anchor = f"  - path: {path}" + (f"\n    symbol: {symbol}" if symbol else "")
    repo.memory(name, f"id: {name}\ntype: {type}\nsummary: About {name}\n{more}anchors:\n{anchor}", folder=f"{type}s")


@pytest.fixture
def shop(repo):
    for path, text in FILES.items():
        repo.write(path, text)
    anchored(repo, "cookies", "pitfall", "shop/tokens.py", "rotate_token", "links:\n  - to: jar\n")
    repo.memory("jar", "id: jar\nsummary: Reset the jar")
    anchored(repo, "public", "constraint", "shop/views.py", "login")
    anchored(repo, "smtp", "decision", "shop/mail.py")
    anchored(repo, "old", "pitfall", "shop/tokens.py", "rotate_token", "resolved: true\n")
    return repo


def ends(paths):
    return [path.steps[-1].node.id for path in paths]


def test_relations_both_ways_with_places(shop):
    found = shop.json("code", "relations", "Session.refresh")
    assert [(e["relation"], e["node"]["id"], e["path"], e["line"]) for e in found["outgoing"]] == [
        ("calls", "shop/tokens.py::rotate_token", "shop/session.py", 7),
        ("calls", "shop/mail.py::send_mail", "shop/session.py", 8),
    ]
    assert [(e["node"]["name"], e["guess"], e["weight"]) for e in found["incoming"]] == [
        ("login", False, 1.0),
        ("vague", True, 0.5),
        ("Session", False, 0.8),
    ]
    assert "shop/views.py::vague  at shop/views.py:7  [guess" in shop.run("code", "relations", "refresh").stdout


@pytest.mark.parametrize(
    "name", ["Session", "session", "Login", "shop.session.Session", "shop/session.py::Session", "session::Session"]
)
def test_ways_to_name_a_symbol(shop, name):
    expected = "shop/session.py" if name == "session" else "shop/session.py::Session"
    assert shop.kb.code.relations(name).node.id == expected


def test_paths_are_typed_from_the_current_folder(shop):
    assert shop.json("code", "relations", "mail.py::save", cwd=shop.root / "shop")["node"]["path"] == "shop/mail.py"


def test_ambiguous_and_unknown_names(shop):
    said = shop.run("code", "relations", "save", code=1).stderr
    assert "shop/mail.py::save" in said
    assert "shop/tokens.py::save" in said
    with pytest.raises(NotFoundError, match="rotate_token"):
        shop.kb.code.relations("rotate_tokn")
    for name in ("", "::", "../../x", "%", "a\0b", "x" * 5000):
        with pytest.raises(NotFoundError):
            shop.kb.code.impact(name)
    with pytest.raises(InvalidInputError, match="outside"):
        shop.kb.code.extract("..")


def test_a_path_ends_at_a_pitfall_and_goes_on_along_its_links(shop):
    paths = shop.kb.code.traverse("login", depth=4, top=99)
    assert [step.node.id for step in paths[ends(paths).index("jar")].steps] == [
        "shop/session.py::Session.refresh",
        "shop/tokens.py::rotate_token",
        "cookies",
        "jar",
    ]
    assert "old" not in ends(paths)
    assert [path.score for path in paths] == sorted((path.score for path in paths), reverse=True)


def test_depth_threshold_top_and_direction(shop):
    code = shop.kb.code
    assert {len(path.steps) for path in code.traverse("login", depth=1)} == {1}
    assert len(code.traverse("login", top=2)) == 2
    assert {path.score for path in code.traverse("vague", depth=2)} == {0.5}
    assert code.traverse("vague", threshold=0.6) == []
    assert "shop/views.py::login" in ends(code.traverse("rotate_token", direction="in"))


def test_a_query_steers_the_walk_past_unrelated_code(shop):
    assert ends(shop.kb.code.traverse("login", query="cookies")) == ["cookies"]
    assert ends(shop.kb.code.traverse("login", query="mail")) == ["shop/mail.py::send_mail"]


def test_a_query_goes_by_meaning_where_that_is_enabled(shop, model):  # noqa: F811
    assert shop.kb.code.traverse("login", query="postal letters") == []
    shop.kb.semantic.enable(source=model)
    assert ends(shop.kb.code.traverse("login", query="postal letters"))[0] == "shop/mail.py::send_mail"


def test_search_goes_by_meaning_where_that_is_enabled(shop, model):  # noqa: F811
    code = shop.kb.code
    assert code.search("postal letters") == []
    shop.kb.semantic.enable(source=model)
    assert ids(code.search("postal letters"))[0].startswith("shop/mail.py")
    assert ids(code.search("rotate_token"))[0] == "shop/tokens.py::rotate_token"
    assert code.search("volcano") == []
    shop.write("shop/geo.py", "def lava_eruption(): ...\n")
    assert ids(code.search("volcano"))[0] == "shop/geo.py::lava_eruption"


def test_extract_embeds_what_a_search_had_no_time_for(shop, model, monkeypatch):  # noqa: F811
    monkeypatch.setattr("navkg.codegraph.semantic._SECONDS_TO_CATCH_UP", 0)
    warnings = []
    kb = KnowledgeBase(shop.root, on_warning=warnings.append)
    kb.semantic.enable(source=model)
    assert kb.code.search("postal letters") == []
    assert "`navkg code extract` embeds them" in warnings.pop()
    kb.code.extract()
    assert kb.code.search("postal letters")
    assert warnings == []


def test_search(shop):
    code = shop.kb.code
    assert ids(code.search("rotateToken"))[0] == ids(code.search("signing key"))[0] == "shop/tokens.py::rotate_token"
    shop.write("shop/compat.py", "from . import session\nSession = session.Session\n")
    classes = [match for match in code.search("Session") if match.name == "Session"]
    assert [match.reexports for match in classes] == [("shop/__init__.py::Login", "shop/compat.py::Session")]
    assert "shop/session.py::Session" in ids(code.search("login"))
    assert code.search('"* NOT (') == []


def test_search_lifts_the_neighbours_of_good_hits(repo):
    repo.write("a.py", "def cart_total(): cart_zed()\ndef cart_abc(): ...\ndef cart_zed(): ...\n")
    assert [match.name for match in repo.kb.code.search("cart total")] == ["cart_total", "cart_zed", "cart_abc"]


def test_impact_of_a_symbol(shop):
    found = shop.kb.code.impact("rotate_token")
    assert [(each.id, each.depth, each.guess) for each in found.dependents] == [
        ("shop/session.py", 1, False),
        ("shop/session.py::Session.refresh", 1, False),
        ("shop/views.py::login", 2, False),
        ("shop/views.py::vague", 2, True),
    ]
    assert ids(found.notes) == ["public", "cookies"]
    assert ids(shop.kb.code.impact("rotate_token", depth=1).notes) == ["cookies"]
    assert "shop/views.py::login" in ids(shop.kb.code.impact("Session.__init__").dependents)


def test_impact_of_files_and_folders(shop):
    found = shop.json("impact", "shop/mail.py")
    assert {"shop/session.py", "shop/__init__.py", "shop/views.py"} < set(ids(found["dependents"]))
    assert ids(found["notes"]) == ["public", "smtp"]
    assert set(ids(shop.kb.code.impact("shop").notes)) == {"public", "smtp", "cookies"}
    shop.write("db/schema.sql", "")
    anchored(shop, "migrate", "constraint", "db/*.sql")
    assert ids(shop.kb.code.impact(["db/schema.sql"]).notes) == ["migrate"]


def test_impact_reaches_the_callers_of_an_interface_but_not_its_other_implementations(repo):
    repo.write("a.ts", "interface I { m(): void }\nclass A implements I { m() {} }\nclass B implements I { m() {} }\n")
    repo.write("b.ts", "import { I } from './a'\nfunction use(i: I) { i.m() }")
    assert ids(repo.kb.code.impact("A.m").dependents) == ["a.ts::I.m", "b.ts::use"]


def test_drawings(shop):
    tree = shop.run("code", "visualize", "Session.refresh").stdout
    assert "|-- calls shop/tokens.py::rotate_token\n|   `-- has-note PITFALL" in tree
    assert "called by (guess) shop/views.py::vague" in tree
    shop.write('we"ird<b>.py', "import shop")
    assert 'label="we\\"ird<b>.py"' in shop.run("code", "visualize", "--format", "dot").stdout
    assert '["we#34;ird#60;b#62;.py"]' in shop.run("code", "visualize", "--format", "mermaid").stdout
    assert shop.kb.code.visualize(limit=2).left_out == 4


def test_only_what_changed_is_parsed_and_reads_are_never_stale(shop):
    code = shop.kb.code
    before = shop.files()
    assert code.extract("shop/mail.py").parsed == 1
    assert (code.extract().parsed, code.extract().parsed) == (4, 0)
    assert shop.files() == before
    shop.write("shop/mail.py", "def post(): ...\n")
    shop.write("shop/views.py", FILES["shop/views.py"])
    assert code.extract().parsed == 1
    assert len(code.relations("refresh").outgoing) == 1
    (shop.root / "shop/tokens.py").unlink()
    assert code.relations("refresh").outgoing == ()


@pytest.mark.parametrize("with_git", [True, False])
def test_what_is_left_out(repo, tmp_path, with_git):
    (tmp_path / "outside.py").write_text("def secret(): ...")
    (repo.root / "link.py").symlink_to(tmp_path / "outside.py")
    files = {
        ".gitignore": "build/\n*.tmp.py\n",
        "a/.gitignore": "!kept.tmp.py\n",
        **dict.fromkeys(("build/a.py", "a/b.tmp.py", "a/kept.tmp.py", "node_modules/a/b.js"), ""),
        "binary.py": "\0",
        "huge.js": "x;\n" * 400_000,
        "made.go": "// Code generated by a tool. DO NOT EDIT.\npackage a",
        "broken.py": "def good(): ...\ndef bad(:\n",
    }
    for path, text in files.items():
        repo.write(path, text)
    if not with_git:
        shutil.rmtree(repo.root / ".git")
    found = repo.kb.code.extract()
    assert (found.files, found.syntax_errors) == (2, ("broken.py",))
    assert found.skipped == {"binary.py": "binary", "huge.js": "huge", "made.go": "generated"}
    assert repo.kb.code.relations("good").node.path == "broken.py"


def test_many_files_are_shared_among_processes_with_progress(repo, eager_workers):
    for number in range(320):
        repo.write(f"m{number}.py", f"from m{number + 1} import f as g\ndef f(): g()\n")
    steps = []
    found = KnowledgeBase(repo.root, on_progress=lambda *step: steps.append(step)).code.extract()
    assert (found.parsed, found.edges["calls"]) == (320, 319)
    assert ("Parsing", 320, 320) in steps


def test_processes_that_start_together_all_get_an_answer(shop):
    command = [sys.executable, "-m", "navkg", "code", "relations", "login"]
    running = [subprocess.Popen(command, cwd=shop.root, stdout=subprocess.PIPE, text=True) for _ in range(4)]
    assert all("Session.refresh" in process.communicate()[0] for process in running)


def test_a_damaged_graph_is_made_again(shop):
    shop.kb.code.extract()
    (file,) = (shop.root / ".git/navkg").glob("code-*.sqlite")
    file.write_bytes(b"not a database" * 500)
    assert shop.kb.code.relations("login").node.line == 3


def test_recall_never_opens_the_code_graph(shop):
    script = "import sys, navkg; navkg.KnowledgeBase().recall('jar'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=shop.root, text=True)
    assert "code_store" not in loaded
    assert not list((shop.root / ".git/navkg").glob("code-*"))


def test_names_and_constructors_as_ruby_and_php_write_them(repo):
    repo.write("cart.rb", "class Shop::Cart\n def initialize; end\n def total; end\nend\n")
    repo.write("main.rb", "Shop::Cart.new\n")
    repo.write("Tax.php", "<?php namespace App; class Tax { public $rate; function __construct() {} }")
    repo.write("main.php", "<?php new App\\Tax();")
    for typed, name in (("Shop::Cart#total", "Shop.Cart.total"), ("App\\Tax::$rate", "Tax.rate"), ("App\\Tax", "Tax")):
        assert repo.json("code", "relations", typed)["node"]["name"] == name
    for constructor, caller in (("Cart#initialize", "main.rb"), ("Tax::__construct", "main.php")):
        assert caller in [each["id"] for each in repo.json("impact", constructor)["dependents"]]
