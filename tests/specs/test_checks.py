"""validate, contract and provides."""

import json
import re

import pytest

from navkg import InvalidInputError, NotFoundError
from navkg.anchors.tree import PARSED_BYTES
from navkg.render.specs import validation
from tests.specs.library import SERVICE, SPEC, STORE, stored


def test_a_task_whose_needs_exist_is_valid(specs):
    needs = {
        "components": ["r1", "LoanController", {"name": "LoanService.renew()"}],
        "apis": ["a1", "GET /loans/:loanId", {"method": "GET", "path": "/isbn"}],
        "patterns": [{"name": "Outbox Pattern"}, "outbox"],
    }
    result = specs.validate(SPEC, needs)
    assert (result.valid, len(result.satisfied), result.warnings, result.suggestions) == (True, 8, (), ())


def test_what_is_missing_comes_with_near_matches(repo, specs):
    needs = {"components": ["LoanServise", "FineService", "LoanService.renw"], "apis": ["POST /loans/{id}"]}
    result = repo.json("spec", "validate", SPEC, "-", input=json.dumps(needs | {"patterns": ["Saga"]}), code=1)
    assert (result["valid"], len(result["errors"]), len(result["warnings"])) == (False, 3, 2)
    assert {
        "For LoanServise, did you mean LoanService?",
        "For LoanService.renw, did you mean LoanService.renew?",
        "For POST /loans/{id}, did you mean GET /loans/{id}?",
    } <= set(result["suggestions"])


def test_the_code_outranks_the_graph(repo, specs):
    repo.write(SERVICE, "// LoanService was here\n")
    (repo.root / STORE).rename(repo.root / "LoanStore.java")
    (repo.root / "src/lib/web/LoanController.java").unlink()
    repo.write("fines.py", "class FineService: ...")
    result = specs.validate(SPEC, {"components": ["s1", "r1", "FineService"], "apis": ["a1"], "patterns": ["p1"]})
    assert [error.rpartition(": ")[2] for error in result.errors] == [f"{SERVICE} doesn't define LoanService"]
    causes = ("is in LoanStore.java, but", "not in the graph", "controller LoanController", "no file matches")
    assert all(cause in warning for cause, warning in zip(causes, result.warnings, strict=True))


def test_a_component_may_be_named_with_its_namespace(repo, specs):
    repo.write("Fine.java", "package lib.money;\nclass Fine {}\n")
    assert specs.validate(SPEC, {"components": ["lib.money.Fine"]}).valid
    assert not specs.validate(SPEC, {"components": ["lib.web.Fine"]}).valid


def test_what_could_not_be_read_is_not_called_missing(repo, specs):
    repo.write("lib/billing.ex", "defmodule Shop.Invoice do\nend\n")
    repo.write("web/price-tag.vue", "<template></template>\n")
    repo.write("web/page.html", "<p>Receipt</p>\n")
    repo.write("rates.py", "class Rates: ...\n" + "#" * PARSED_BYTES)
    repo.write("broken.py", "x = (Ledger,,\n")
    hidden = {"Shop.Invoice": "read Elixir", "PriceTag": "read Vue", "Rates": "is huge", "Ledger": "syntax errors"}
    result = specs.validate(SPEC, {"components": [*hidden, "Receipt"]})
    for why, warning in zip(hidden.values(), result.warnings, strict=True):
        assert "was not checked" in warning and warning.endswith(why)
    assert [error.partition(";")[0] for error in result.errors] == ["Component Receipt is not in the graph"]
    assert "Not read: Elixir (1 file), HTML (1 file), Python (1 file, huge), Vue (1 file)" in validation(result)
    assert "not found in" not in validation(result)
    note = specs.contract(SPEC, ["Invoice"]).expectations[0].note
    assert note.startswith("not checked: it may be in lib/billing.ex")


def test_a_module_or_a_file_in_another_language_is_checked_as_far_as_it_can_be(repo, specs):
    repo.write("app/mailer.ex", "defmodule Mailer do end")
    repo.write("app/mail_queue.py", "def push(): ...")
    entries = [{"id": "Mailer", "location": "app/mailer.ex"}, {"id": "mail_queue", "location": "app/mail_queue.py"}]
    specs.update(SPEC, {"components": {"services": entries}})
    result = specs.validate(SPEC, {"components": ["Mailer", "mail_queue", "mail_queue.push", "mail_queue.pop"]})
    assert (len(result.satisfied), len(result.warnings), len(result.errors)) == (3, 1, 1)


def test_a_markdown_task_is_read_from_its_header_and_technical_context(repo, specs):
    task = repo.write(
        "task.md",
        f"---\nid: TASK-2\nexpects:\n  - file: {STORE}\n    symbols: [LoanStore]\n---\n# Renewals\n\n"
        "## Technical Context\n- **Components**: `LoanStore` (extends BaseStore)\n  - LoanController\n"
        "- Call LoanService.renew() once\n- Follow the Outbox pattern\n- APIs: GET /loans/{id}.\n"
        "- Use PostgreSQL\n\n## Later\n- Use FineService\n",
    )
    result = repo.json("spec", "validate", SPEC, task)
    assert [line.split(" is in ")[0] for line in result["satisfied"]] == [
        "Component LoanStore",
        "Component LoanController",
        "Component LoanService.renew",
        "API GET /loans/{id}",
        "Pattern Outbox pattern",
    ]
    assert repo.run("spec", "contract", SPEC, task).stdout.endswith("Satisfied: 1 of 1 met\n")


@pytest.mark.parametrize(
    ("check", "task", "cause"),
    [
        ("validate", {"component": ["s1"]}, "nothing to check"),
        ("validate", {"components": [{}]}, "$.components[0]"),
        ("validate", {"apis": 3}, "$.apis"),
        ("contract", "# A title alone", "nothing to check"),
        ("contract", {"expects": [{"file": STORE, "symbols": [{}]}]}, "$.expects[0]"),
    ],
)
def test_a_task_that_cannot_be_checked_does_not_pass(specs, check, task, cause):
    with pytest.raises(InvalidInputError, match=re.escape(cause)):
        getattr(specs, check)(SPEC, task)


def test_provides_extracts_and_classifies(repo, kb):
    sources = {
        "src/entity/Loan.java": ("entity", ["Loan"], "class Loan { class Inner {} } // class Ghost {}"),
        "src/fine.service.ts": ("service", ["FineService"], "export class FineService {}"),
        "src/value_objects/isbn/parse.rs": ("value-object", ["Isbn"], "pub struct Isbn;"),
        "src/clock.go": ("interface", ["Clock"], "package x\ntype Clock interface{}"),
        "src/dates.py": ("function", ["DAYS", "due"], "DAYS = 21\nlog = 1\ndef due(): ...\ndef _own(): ..."),
    }
    for path, (_, _, text) in sources.items():
        repo.write(path, text)
    repo.run("spec", "provides", SPEC, "--task", "TASK-1", ".", cwd=repo.root / "src")
    recorded = {each["file"]: (each["type"], each["symbols"]) for each in stored(repo)["provides"]}
    assert recorded == {path: expected[:2] for path, expected in sources.items()}
    assert kb.specs.read(SPEC).warnings == ()
    repo.write("src/dates.py", "def overdue(): ...")
    kb.specs.provides(SPEC, ["src/dates.py"], task="TASK-1")
    assert [each["symbols"] for each in stored(repo)["provides"] if each["file"] == "src/dates.py"] == [["overdue"]]
    with pytest.raises(NotFoundError):
        kb.specs.provides(SPEC, ["src/nothing.py"], task="TASK-1")


def test_a_contract_is_met_by_parsed_symbols_that_others_provide(repo, specs):
    specs.provides(SPEC, [SERVICE], task="TASK-1")
    specs.provides(SPEC, [STORE], task="TASK-2")
    expects = [
        {"file": SERVICE, "symbols": ["LoanService", "LoanService.renew()", "FineService", "LoanController"]},
        "LoanController",
        "LoanStore",
        "src/Missing.java",
    ]
    result = specs.contract(SPEC, {"task_id": "TASK-2", "expects": expects})
    assert [(each.satisfied, each.provided_by) for each in result.expectations] == [
        (True, ("TASK-1",)),
        (True, ("TASK-1",)),
        (False, ()),  # only in a comment
        (False, ()),  # in another file
        (True, ()),
        (False, ()),  # its own
        (False, ()),
    ]
    assert result.expectations[3].suggestions == ("src/lib/web/LoanController.java::LoanController",)
    assert not result.satisfied


def test_a_record_of_code_that_went_meets_no_contract(repo, specs):
    specs.provides(SPEC, [SERVICE], task="TASK-1")
    expects = json.dumps([f"{SERVICE}::LoanService"])
    repo.run("spec", "contract", SPEC, "-", input=expects)
    repo.write(SERVICE, "/* class LoanService {} */")
    assert "though TASK-1 is recorded" in repo.run("spec", "contract", SPEC, "-", input=expects, code=1).stdout


@pytest.mark.parametrize("label", ["Technical Context:", "  Technical context:", "**Technical Context**"])
def test_technical_context_may_be_a_label(specs, label):
    result = specs.validate(SPEC, f"{label}\n  - Patterns: Outbox\n  - Use LoanStore for reads\n")
    assert [line.split(" is in ")[0] for line in result.satisfied] == ["Component LoanStore", "Pattern Outbox"]
