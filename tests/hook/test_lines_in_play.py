"""Which notes a part of a file, or all of a long one, brings."""

import re

import pytest

NAMES = ("invoice", "refund", "voucher", "ledger", "payout", "sixth")
BODY = "".join(f"    step_{number} = {number}\n" for number in range(38))
SOURCE = "".join(f"def {name}():\n{BODY}    return '{name}'\n" for name in NAMES)  # 40 lines each
PATH = "src/billing.py"


def note(repo, name, summary, anchor, folder="pitfalls"):
    repo.memory(name, f"id: mem-{name}\nsummary: {summary}\nanchors: [{anchor}]", folder=folder)


def ids(text):
    return set(re.findall(r"mem-(\w+)\)", text))


def use(agent, tool="Read", path=PATH, **arguments):
    arguments["file_path"] = str(agent.repo.root / path)
    return ids(agent.context("file", tool_name=tool, tool_input=arguments))


def edit(agent, old, new, tool="Edit", **arguments):
    agent.repo.write(PATH, SOURCE.replace(old, new))
    return use(agent, tool, **(arguments or {"new_string": new}))


@pytest.fixture
def billing(agent):
    agent.repo.write(PATH, SOURCE)
    for name in NAMES[:5]:
        note(agent.repo, name, f"Amounts for a {name} are in cents", f"{{path: {PATH}, symbol: {name}}}")
    agent.repo.commit_all()
    return agent


@pytest.mark.parametrize(
    ("first", "count", "expected"),
    [(205, 30, set()), (45, 30, {"refund"}), (41, 80, {"refund", "voucher"}), (198, 40, set()), (1, 2000, set())],
)
def test_a_read_brings_the_notes_on_the_symbols_that_it_shows(billing, first, count, expected):
    assert use(billing, offset=first, limit=count) == expected


def test_so_does_a_read_in_the_shell(billing):
    ran = {"tool_name": "Bash", "tool_input": {"command": f"sed -n 45,75p {PATH}"}, "tool_response": {"stdout": ""}}
    assert ids(billing.context("shell", **ran)) == {"refund"}


def test_a_constraint_comes_with_any_part(billing):
    note(billing.repo, "law", "Never log a card", f"{{path: {PATH}, symbol: invoice}}", "constraints")
    assert use(billing, offset=205, limit=30) == {"law"}


def test_an_edit_is_placed_by_its_text(billing):
    assert edit(billing, "return 'ledger'", "return 'book'") == {"ledger"}


def test_a_deletion_is_placed_against_the_last_commit(billing):
    assert edit(billing, "    step_37 = 37\n    return 'ledger'\n", "    return 'ledger'\n", new_string="") == {
        "ledger"
    }


def test_so_is_text_that_stands_everywhere(billing):
    old = "def refund():\n    step_0 = 0"
    assert edit(billing, old, "def refund():\n    step_1 = 1", new_string="step_1 = 1") == {"refund"}


def test_so_are_several_edits_in_one_and_a_file_written_anew(billing):
    changed = SOURCE.replace("step_0 = 0", "step_0 = 9", 1).replace("37\n    return 'payout'", "0\n    return 'payout'")
    edits = [{"new_string": "step_0 = 9"}, {"new_string": "step_37 = 0"}]
    assert edit(billing, SOURCE, changed, "MultiEdit", edits=edits) == {"invoice", "payout"}
    billing.session = "two"
    assert use(billing.skip_start_up(), "Write", content=changed) == {"invoice", "payout"}


def test_a_note_on_the_file_comes_with_its_evidence(billing):
    note(billing.repo, "last", "It is a placeholder", f"{{path: {PATH}, evidence: [\"return 'sixth'\"]}}")
    assert use(billing, offset=201, limit=20) == set()
    assert use(billing, offset=225, limit=20) == {"last"}
    billing.session = "two"
    assert edit(billing.skip_start_up(), "return 'sixth'", "return 6") == {"last"}


@pytest.mark.parametrize("anchor", [PATH, "src", "'**/*.py'"])
def test_a_broad_note_must_bear_on_the_lines_or_on_a_prompt(billing, anchor):
    note(billing.repo, "rounding", "Rounding goes half to even, as the auditors ask", f"{{path: {anchor}}}")
    note(billing.repo, "clock", "Pass a zone to local_now", f"{{path: {anchor}}}")
    assert use(billing, offset=205, limit=30) == set()
    assert edit(billing, "return 'sixth'", "return local_now()") == {"clock"}
    assert billing.ask("the totals are a cent off, have a look at the rounding") == ""
    assert use(billing, offset=205, limit=30) == {"rounding"}


def test_a_whole_long_file_brings_what_the_prompts_point_to_and_what_is_about_all_of_it(billing):
    note(billing.repo, "copied", "This is copied to the mobile app", f"{{path: {PATH}}}")
    assert billing.ask("customers say that voucher gives the wrong discount") == ""
    billing.ask("go on")
    assert use(billing) == {"voucher", "copied"}


def test_a_name_far_from_the_evidence_brings_a_note_only_when_it_is_written(billing):
    note(billing.repo, "zero", "Never reset step_7", f"{{path: {PATH}, evidence: [\"return 'invoice'\"]}}")
    assert use(billing, offset=205, limit=15) == set()
    assert edit(billing, "return 'sixth'", "return step_7") == {"zero"}


def test_a_note_whose_evidence_is_gone_is_not_about_all_of_a_long_file(billing):
    note(billing.repo, "gone", "It is a placeholder", f"{{path: {PATH}, evidence: [\"return 'seventh'\"]}}")
    assert use(billing) == set()


@pytest.mark.parametrize(
    ("anchor", "type", "source", "arrives"),
    [
        ("path: src", "pitfalls", "x = 1", False),
        ("path: src/", "pitfalls", "x = 1", False),
        ("path: src", "pitfalls", "x = local_now()", True),
        ("path: src/jobs", "pitfalls", "x = 1", True),
        ("path: src}, {path: src/jobs", "pitfalls", "x = 1", True),
        ("path: 'src/**/*.py'", "pitfalls", "x = 1", True),
        ("path: src, watch: false", "pitfalls", "x = 1", True),
        ("path: src", "patterns", "x = 1", True),
    ],
)
def test_a_pitfall_on_a_higher_folder_must_bear_on_a_short_file(agent, anchor, type, source, arrives):
    agent.repo.write("src/jobs/night.py", source + "\n")
    note(agent.repo, "clock", "Pass a zone to local_now", f"{{{anchor}}}", type)
    assert use(agent, path="src/jobs/night.py") == ({"clock"} if arrives else set())


def test_it_brings_few(billing):
    for name in "abcde":
        note(billing.repo, name, f"Fact {name * 3}", f"{{path: {PATH}}}")
    assert len(use(billing)) == 3


@pytest.mark.parametrize("type", ["patterns", "constraints"])
@pytest.mark.parametrize(
    ("anchor", "path", "arrives"),
    [
        ("**/*.ts", "node_modules/wax/a.ts", False),
        ("web", "web/node_modules/wax/a.ts", False),
        ("*.ts", "vendor/wax/a.ts", False),
        ("**/*.ts", ".venv/share/a.ts", False),
        ("**/*.ts", "web/vendor/a.ts", True),
        ("vendor/**", "vendor/wax/a.ts", True),
        ("node_modules/wax", "node_modules/wax/a.ts", True),
    ],
)
def test_a_glob_reaches_into_a_dependency_only_by_naming_it(agent, anchor, path, arrives, type):
    agent.repo.write(path, "x\n")
    note(agent.repo, "sort", "Sort imports by length", f"{{path: '{anchor}'}}", type)
    assert use(agent, path=path) == ({"sort"} if arrives else set())
