"""Code that navkg doesn't read is named, and never gets an all-clear."""

import pytest

from navkg import KnowledgeBase, NotFoundError
from navkg.codegraph.extract import LARGEST_FILE
from navkg.codegraph.unread import language_name
from navkg.render import code as render

FILES = {
    "lib/shop/order.ex": "defmodule Shop.Order do\n  def total(order), do: 1\nend\n",
    "lib/shop/cart.ex": "defmodule Shop.Cart do\n  alias Shop.{Order}\n  def sum(o), do: Order.total(o)\nend\n",
    "lib/shop/mail.ex": "defmodule Shop.Mail do\n  # in order to send\nend\n",
    "jvm/models.scala": "package shop\n\nfinal case class Invoice(id: Int)\n",
    "jvm/Billing.java": "class Billing {\n  Invoice last;\n}\n",
    "web/PriceTag.vue": "<script>\nimport { formatPrice } from './money'\n</script>\n",
    "web/Page.vue": "<template>\n  <price-tag />\n</template>\n",
    "web/money.ts": "export function formatPrice() {}\nexport function unused() {}\n",
    "db/001.sql": 'CREATE TABLE IF NOT EXISTS public."line_items" (id int);\n',
    "views/_form.html.erb": "<form></form>\n",
    "views/new.html.erb": "<%= render 'form' %>\n",
    "app/report.py": "def report():\n    run('SELECT * FROM line_items')\n    form = open('rates.json')\n",
    "app/rates.json": '{"vat": 20}\n',
    "app/data.xyz": "1 2 3\n",
}


@pytest.fixture
def shop(repo):
    for path, text in FILES.items():
        repo.write(path, text)
    return repo


def guessed(result):
    assert all(each.guess and each.relation == "mentions" for each in result.dependents)
    return [f"{each.path}:{each.line}" for each in result.dependents]


@pytest.mark.parametrize(
    ("target", "users"),
    [
        ("lib/shop/order.ex", ["lib/shop/cart.ex:2"]),
        ("lib/shop/order.ex::Shop.Order.total", ["lib/shop/cart.ex:3"]),
        ("jvm/models.scala", ["jvm/Billing.java:2"]),
        ("web/PriceTag.vue", ["web/Page.vue:2"]),
        ("db", ["app/report.py:2"]),
        ("views/_form.html.erb", ["views/new.html.erb:1"]),
        ("app/rates.json", ["app/report.py:3"]),
        ("app/data.xyz", []),
        ("lib/shop/mail.ex", []),
    ],
)
def test_a_file_that_is_not_read_gets_its_mentions_and_no_all_clear(shop, kb, target, users):
    result = kb.code.impact(target)
    assert guessed(result) == users
    assert list(result.uncertain) == [each.id for each in result.targets]
    assert "is not known for sure" in render.impact(result) and "nothing depends" not in render.impact(result)


@pytest.mark.parametrize("target", ["web/money.ts", "formatPrice"])
def test_users_in_a_language_that_is_not_read_are_guessed_and_bring_their_notes(shop, kb, target):
    note = kb.capture("Prices are rounded here", "pitfall", anchors=["web/PriceTag.vue"])
    result = kb.code.impact(target)
    assert guessed(result) == ["web/PriceTag.vue:2"] and not result.uncertain
    assert [each.id for each in result.notes] == [note.id]
    assert "  web/PriceTag.vue:2  mentions web/money.ts" in render.impact(result)


def test_the_all_clear_is_only_for_a_project_that_was_read_whole(repo, kb):
    repo.write("money.ts", FILES["web/money.ts"])
    repo.write("logo.png", "x")
    assert render.impact(kb.code.impact("unused")) == "money.ts::unused: nothing depends on it"
    repo.write("Page.vue", FILES["web/Page.vue"])
    assert render.impact(kb.code.impact("unused")).splitlines() == [
        "money.ts::unused: no dependent found in the code that was read",
        "Not read: Vue (1 file)",
    ]


@pytest.mark.parametrize(
    ("filler", "reason"),
    [("#" * LARGEST_FILE, "huge"), ("# @generated", "generated"), ("def (((", "syntax errors")],
    ids=["huge", "generated", "broken"],
)
def test_a_file_of_a_known_language_that_was_skipped_counts_both_ways(repo, kb, filler, reason):
    repo.write("tables.py", f"{filler}\nclass Rates:\n    vat = 'base_rate'\n")
    repo.write("user.py", "x = 'Rates' and load('tables')\n")
    repo.write("base.py", "def base_rate(): ...\n")
    result = kb.code.impact("tables.py")
    assert guessed(result) == ["user.py:1"] and reason in result.uncertain["tables.py"]
    assert [each.to_json() for each in result.unread] == [{"language": "Python", "reason": reason, "files": 1}]
    assert guessed(kb.code.impact("base_rate")) == ["tables.py:3"]


def test_every_answer_names_the_languages_that_it_skipped(shop):
    sentence = "Not read: Elixir (3 files), ERB (2 files), Vue (2 files), SQL (1 file), Scala (1 file)"
    shop.write("vendor/lib.lua", "return 1\n")
    warnings = []
    code = KnowledgeBase(shop.root, on_warning=warnings.append).code
    assert sentence in render.extraction(code.extract())
    assert sentence in render.relations(code.relations("unused"))
    assert sentence in render.impact(code.impact("unused"))
    assert code.search("mail") == [] and warnings == [sentence]
    assert [each.language for each in code.extract("db").unread] == ["SQL"]


def test_a_name_or_a_file_outside_the_graph_is_refused_with_where_to_look(shop, kb):
    with pytest.raises(NotFoundError, match=r"(?s)Not read: Elixir.*lib/shop/order.ex:1  \[guess\]"):
        kb.code.impact("Shop.Order")
    with pytest.raises(NotFoundError, match="navkg doesn't read Elixir; `navkg impact` gives"):
        kb.code.relations("lib/shop/order.ex")


def test_relations_put_the_code_first_and_cap_the_notes(repo, kb):
    repo.write("a.ts", "export function f() {}\nexport function g() { f() }\n")
    for number in range(60):
        header = f"id: rule-{number}\nsummary: Rule {number}\nanchors: ['**/*.ts']"
        repo.memory(f"rule-{number}", header, folder="constraints")
    own = kb.capture("f is not reentrant", "pitfall", anchors=["a.ts::f"])
    result = kb.code.relations("f")
    lines = render.relations(result).splitlines()
    assert lines[2:4] == ["called by:", "  a.ts::g  at a.ts:2"]
    assert own.id in lines[lines.index("notes:") + 1] and lines[-1] == "  and 51 more"
    assert len(result.outgoing) == 61


def test_a_language_is_told_by_suffix_or_whole_name():
    paths = ["a/B.EX", "Makefile", "x/CMakeLists.txt", "bin/go", "notes.txt", ".d"]
    assert list(map(language_name, paths)) == ["Elixir", "Make", "CMake", None, None, None]


@pytest.mark.parametrize("name", ["LIMIT", "on_done"])
def test_a_constant_and_a_function_that_is_passed_on_have_users(repo, kb, name):
    repo.write("jobs.py", "LIMIT = 3\n\ndef on_done():\n    pass\n\ndef run(pool):\n    pool.go(LIMIT, on_done)\n")
    repo.write("main.py", "import jobs\n\nprint(jobs.LIMIT, jobs.on_done)\n")
    repo.write("other.go", "package other\n\nvar LIMIT, on_done = 1, 2\n")
    assert {(each.path, each.line) for each in kb.code.impact(f"jobs.py::{name}").dependents} == {
        ("jobs.py", 7),
        ("main.py", 3),
    }
