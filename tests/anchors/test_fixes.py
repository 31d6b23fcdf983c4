"""A memory that rests on a fix, and the changes that undo it."""

import pytest

from navkg.base.errors import InvalidInputError, NotFoundError
from navkg.render.history import as_annotations, as_markdown, as_text
from tests.hook.conftest import Agent
from tests.support import Repo, ids

LESSON = "charge must send with batch=1, because the gateway retries a whole batch"
OTHER = "\n\ndef refund(cart):\n    return gateway.undo(cart)\n"


def charge(*lines):
    return "def charge(cart):\n" + "".join(f"    {line}\n" for line in lines) + OTHER


OLD, NEW = "gateway.send(cart, batch=50)", "gateway.send(cart, batch=1)"
GUARD = ("if cart.is_paid:", "    raise AlreadyPaid(cart.id)")
FIXES = {
    "changed": (charge(OLD), charge(NEW)),
    "added": (charge(NEW), charge(*GUARD, NEW)),
    "removed": (charge("cart.reset_totals()", NEW), charge(NEW)),
    "reordered": (charge(NEW, "cart.lock()"), charge("cart.lock()", NEW)),
    "dedented": (
        charge("for item in cart:", "    tax(item)", f"    {NEW}"),
        charge("for item in cart:", "    tax(item)", NEW),
    ),
    "twin": (
        charge("if cart.empty:", "    return", "lock.release()"),
        charge("if cart.empty:", "    lock.release()", "    return", "lock.release()"),
    ),
    "new method": (
        "class Cart:\n    size = 0\n",
        "class Cart:\n    size = 0\n\n    def __hash__(self):\n        return self.id\n",
    ),
}


def remember(repo, before=FIXES["changed"][0], after=FIXES["changed"][1], path="pay.py"):
    for text in (before, after):
        repo.write(path, text)
        repo.commit_all()
    note = repo.kb.capture(LESSON, "pitfall", fixes=["HEAD"])
    repo.commit_all()
    repo.git("switch", "-qc", "topic")
    return note


def undone(repo):
    return [fix.id for fix in repo.kb.history.diff().undone]


@pytest.mark.parametrize("kind", FIXES)
def test_each_kind_of_fix_is_seen_undone_until_it_is_confirmed(repo, kind):
    note = remember(repo, *FIXES[kind])
    repo.write("pay.py", "import os\n" + FIXES[kind][1].replace("undo", "cancel"))
    assert (undone(repo), repo.kb.show(note.id).doubted) == ([], False)
    repo.write("pay.py", FIXES[kind][0])
    assert (undone(repo), repo.kb.show(note.id).doubted) == ([note.id], True)
    repo.kb.confirm(note.id)
    assert (undone(repo), repo.kb.history.diff().doubted) == ([], ())


@pytest.mark.parametrize(
    ("kind", "text", "is_undone"),
    [
        ("changed", charge("gateway.send(cart, batch=200)"), True),
        ("changed", charge("gateway.send(cart)"), True),
        ("changed", charge(f"# {NEW}", "pass"), True),
        ("changed", charge(NEW, OLD), True),
        ("added", charge("audit(cart)", NEW), True),
        ("changed", charge("gateway.send(", "    cart,", "    batch=1,", ")"), False),
        ("changed", charge("client.post(cart.items, batch=1)"), False),
        ("added", charge(*GUARD, NEW).replace("cart", "basket"), False),
        ("added", charge("check(cart)", NEW) + "\n\n" + charge(*GUARD).replace("charge", "check"), False),
        ("added", OTHER, False),
    ],
)
def test_a_bug_in_other_words_undoes_the_fix_and_the_fix_in_other_words_does_not(repo, kind, text, is_undone):
    note = remember(repo, *FIXES[kind])
    repo.write("pay.py", text)
    assert undone(repo) == [note.id] * is_undone


def test_it_comes_first_in_every_format_and_fails_only_its_own_branch(repo):
    note = remember(repo)
    repo.kb.capture("No big batch", "constraint", forbid=["batch=50"])
    repo.write("pay.py", charge(OLD))
    changes = repo.kb.history.diff()
    assert as_text(changes).startswith(
        f"Fixes that this undoes (1)\n- PITFALL {note.id}: {LESSON}\n    pay.py:2 (charge)"
    )
    assert as_text(changes).count(f"PITFALL {note.id}") == 1
    assert as_markdown(changes).startswith("## Project memory\n\n### Fixes that this undoes")
    assert as_annotations(changes).startswith("::error file=pay.py,line=2,title=Fix undone::")
    repo.git("clean", "-fdq")
    [fix] = repo.json("diff", "--check", code=1)["undone"]
    assert (fix["taken_out"], fix["put_back"]) == ([NEW], [OLD])
    repo.git("add", "-A")
    assert "this commit undoes 1 fix" in repo.run("hook", "pre-commit").stderr
    repo.commit_all()
    repo.write("pay.py", charge("log(cart)", OLD))
    repo.run("diff", "HEAD", "--check", "--doubted")
    repo.kb.resolve(note.id)
    repo.run("diff", "--check", "--doubted")


def test_a_fix_that_one_branch_makes_and_undoes(repo):
    note = remember(repo)
    repo.write("pay.py", charge(OLD))
    assert [fix.id for fix in repo.kb.history.diff("HEAD~2").undone] == [note.id]


def test_it_needs_no_commit_of_the_fix_and_follows_a_move(repo, tmp_path):
    note = remember(repo)
    repo.git("checkout", "-q", "--orphan", "squashed")
    repo.commit_all()
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    clone.git("mv", "pay.py", "billing.py")
    assert clone.kb.history.diff("HEAD").undone == ()
    clone.commit_all()
    clone.write("billing.py", charge(OLD))
    assert [(fix.id, fix.path) for fix in clone.kb.history.diff("HEAD").undone] == [(note.id, "billing.py")]


def test_the_hook_tells_of_it_at_once_but_not_at_edits_elsewhere(repo):
    note, agent = remember(repo), Agent(repo).skip_start_up()

    def edit(text, written):
        repo.write("pay.py", text)
        given = {"file_path": str(repo.root / "pay.py"), "new_string": written}
        return agent.context("file", tool_name="Edit", tool_input=given, tool_use_id=written)

    assert "undoes a fix" not in edit(charge("log(cart)", NEW), "log(cart)")
    told = edit(charge(OLD), OLD)
    assert all(part in told for part in ("undoes a fix", f"{note.id}: {LESSON}", f"- {NEW}", f"+ {OLD}"))
    assert "undoes a fix" not in edit(charge(OLD).replace("undo", "cancel"), "return gateway.cancel(cart)")
    command = {"command": "sed -i s/batch=1/batch=50/ pay.py"}
    assert "undoes a fix" in agent.context("shell", tool_name="Bash", tool_input=command, tool_response={"stdout": ""})


def test_an_accepted_fix_rests_on_what_bears_on_the_lesson(repo, kb):
    for text, colours in ((charge(OLD), '"red"'), (charge(NEW), '"red", "blue"')):
        repo.write("pay.py", text)
        repo.write("theme.py", f"COLOURS = [{colours}]\n")
        repo.write("tests/test_pay.py", f"def test_charge_batch():\n    assert {colours}\n")
        repo.commit_all("Fix double charge\n\nCustomers were charged twice because the gateway retries a whole batch.")
    kb.learn()
    [anchor] = kb.inbox.accept(kb.inbox.list()[0].id, LESSON).anchors
    assert (anchor.path, anchor.symbol, anchor.evidence, anchor.removed) == ("pay.py", "charge", (NEW,), (OLD,))
    assert anchor.fix == (repo.git("rev-parse", "HEAD")[:12],)


def test_several_fixes_and_a_merge_go_to_one_memory_which_a_repeat_keeps(repo, kb):
    repo.write("pay.py", charge(OLD))
    repo.commit_all()
    repo.write("pay.py", charge(NEW))
    repo.commit_all()
    repo.git("switch", "-qc", "guard")
    repo.write("pay.py", charge(*GUARD, NEW))
    repo.commit_all()
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge", "guard")
    [anchor] = repo.json("capture", LESSON, "--type", "pitfall", "--fix", "HEAD", "--fix", "HEAD^")["anchors"]
    assert (len(anchor["fix"]), anchor["evidence"]) == (2, [GUARD[0], GUARD[1].strip(), NEW])
    assert kb.capture(LESSON, "pitfall", anchors=["pay.py::charge"]).anchors[0].removed == (OLD,)


def test_an_old_fix_is_found_in_the_symbol_that_has_its_lines_now(repo, kb):
    remember(repo)
    repo.write("pay.py", charge("submit(cart)") + f"\n\ndef submit(cart):\n    {NEW}\n")
    assert [anchor.symbol for anchor in kb.capture("Send singly", "pitfall", fixes=["HEAD^"]).anchors] == ["submit"]


def test_an_undone_fix_of_parentheses_is_listed_as_a_pitfall(repo, kb):
    note = remember(repo, charge("return a or b and c"), charge("return (a or b) and c"))
    repo.write("pay.py", charge("return a or b and c"))
    assert note.id in as_text(kb.history.diff())


def test_many_memories_cost_a_fixed_few_searches(repo, kb, monkeypatch, tmp_path):
    def write(limit):
        for number in range(20):
            repo.write(f"f{number}.py", f"def run():\n    limit_{number} = {limit}\n")

    write(30)
    for number in range(20):
        repo.memory(f"n{number}", f"id: mem-n{number}\nsummary: The limit_{number} is 30\nanchors: [f{number}.py::run]")
    monkeypatch.setenv("GIT_TRACE", str(trace := tmp_path / "trace"))
    kb.confirm_all([f"mem-n{number}" for number in range(20)])
    repo.commit_all()
    write(60)
    for number in range(0, 20, 2):
        repo.write(f"moved{number}.py", f"def helper():\n    limit_{number} = 30\n")
    assert set(kb.history.diff().doubted) == {f"mem-n{number}" for number in range(1, 20, 2)}
    assert trace.read_text().count("built-in: git grep") <= 16
    assert trace.read_text().count("built-in: git check-attr") <= 4


def test_no_secret_or_private_line_is_kept(repo, kb):
    note = remember(repo, charge('password = "hunter2-is-mine"', OLD), charge("password = ask()", NEW))
    assert "hunter2" not in repo.read(note.path)
    assert note.anchors[0].removed == (OLD,)
    repo.write(".gitattributes", "pay.py filter=crypt\n")
    assert "batch=50" not in repo.run("export", "--format", "jsonl").stdout
    with pytest.raises(NotFoundError, match="no line of code that a note may quote"):
        kb.capture("Again", "pitfall", fixes=["HEAD^"])
    assert kb.confirm(note.id).anchors[0].removed == ()


def test_a_fix_that_cannot_be_evidence_is_refused(repo, kb):
    remember(repo)
    repo.write("pay.py", charge(OLD))
    for revision, cause in (("nope", "no commit here"), ("HEAD~2", "no earlier commit"), ("HEAD^", "no longer in")):
        with pytest.raises(NotFoundError, match=cause):
            kb.capture("Again", "pitfall", fixes=[revision])
    with pytest.raises(InvalidInputError, match="takes no fix"):
        kb.capture("Again", "pitfall", fixes=["HEAD^"], watch=False)


@pytest.mark.parametrize("watch", [True, False])
def test_a_pitfall_on_a_changed_symbol_is_listed_though_its_evidence_holds(repo, kb, watch):
    repo.write("pay.py", charge(NEW))
    note = kb.capture(LESSON, "pitfall", anchors=["pay.py::charge"], watch=watch)
    kb.capture("A refund can't be undone", "pitfall", anchors=["pay.py::refund"], watch=watch)
    repo.commit_all()
    repo.write("pay.py", charge("log(cart)", NEW))
    changes = kb.history.diff()
    assert as_text(changes) == f"Pitfalls on the changed code (1)\n- PITFALL {note.id}: {LESSON}"
    assert note.id in as_annotations(changes)
    assert changes.doubted == ()


def test_an_imported_rule_whose_passage_changes_is_listed(repo, kb):
    repo.write("CLAUDE.md", "# Guide\n\n- Always run the tests on Node 18.\n- Never push to the main branch.\n")
    kb.imports.path("CLAUDE.md")
    [rule] = [note for note in kb.list() if "Node" in note.summary]
    repo.commit_all()
    repo.write("CLAUDE.md", repo.read("CLAUDE.md").replace("18", "22"))
    changes = kb.history.diff()
    assert (ids(changes.affected), changes.doubted) == ([rule.id], (rule.id,))
    assert all("CLAUDE.md no longer says this" in form(changes) for form in (as_text, as_annotations))


def test_confirming_a_memory_whose_code_is_gone_clears_the_branch(repo, kb):
    note = remember(repo)
    repo.write("pay.py", OTHER)
    assert kb.history.diff().doubted == (note.id,)
    kb.confirm(note.id)
    assert kb.history.diff().doubted == ()


def test_a_memory_whose_evidence_holds_is_not_reviewed_for_its_age(repo, kb):
    note = remember(repo)
    repo.write(note.path, repo.read(note.path).replace("created: ", "created: 2020-01-01\nwas: "))
    repo.memory("old", "id: mem-old\nsummary: Deploys are on Tuesdays\ncreated: 2020-01-01")
    assert ids(kb.anchors.review()) == ["mem-old"]


@pytest.mark.parametrize(("path", "line"), [("ci.yml", "shell: pwsh"), ("ci.toml", 'shell = "pwsh"')])
def test_a_setting_whose_value_the_memory_names_is_evidence(repo, kb, path, line):
    repo.write(
        path, f"windows:\n  name: Windows job\n  runs-on: windows-latest\n  steps:\n    - run: make\n      {line}\n"
    )
    assert line in kb.capture("the Windows job must use pwsh", "fact", anchors=[path]).anchors[0].evidence
