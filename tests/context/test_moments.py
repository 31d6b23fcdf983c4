"""What is said at start-up, on a prompt and on a file."""

import json
import re

import pytest

from navkg.context import moments
from navkg.context.briefing import briefing, start_up
from navkg.index.cache import open_cache
from navkg.index.scope import recallable
from navkg.project import Project
from navkg.prose.tokens import estimate_tokens
from navkg.recall.files import Touch
from tests.mcp.test_server import session

MORE = "[more in the note]"
FILLER = "The team went through the usual checks, and wrote down at some length what each of them showed.\n" * 12
KEYS = f"""# Rotate the signing keys

## Background
{FILLER}
## Revoking the old key
Publish the revocation list before the old key expires.

## Contacts
{FILLER}"""
POOL = "def connect():\n    return 1\n\n\ndef drain():\n    return 2\n"


def said(repo, moment, *arguments, host="claude"):
    with open_cache(Project(str(repo.root))) as cache:
        return moments.packed(moment(cache, recallable(None), *arguments, host), 10_000).text


def on_prompt(repo, prompt, **options):
    return said(repo, moments.on_prompt, prompt, **options)


def on_file(repo, path="src/pool.py", host="claude", **touch):
    return said(repo, moments.on_files, [Touch(path=path, **touch)], host=host)


def at_start(repo, host="claude"):
    with open_cache(Project(str(repo.root))) as cache:
        return start_up(briefing(cache, recallable(None), host), cache.project.config).text


def ids_in(text):
    return re.findall(r"[ (]((?:mem|SOP)-[a-z]+)\)", text)


def test_an_sop_answers_a_prompt_with_the_section_that_matches(repo):
    repo.write(".agent/sops/keys.md", KEYS)
    text = on_prompt(repo, "I need to rotate the signing keys and revoke the old key")
    assert "SOP-keys" in text and "Publish the revocation list" in text and MORE in text and "usual checks" not in text
    assert repo.kb.recall("rotate the signing keys") == []


def test_so_it_does_in_a_context_and_over_mcp(repo):
    repo.write(".agent/sops/keys.md", KEYS)
    repo.kb.capture("The signing service runs in two regions")
    question = "rotate the signing keys and revoke the old key"
    replies = [repo.kb.context(question).text]

    async def script(call, client):
        replies.append(await call("recall", text=question))

    session(repo, script)
    assert all("Publish the revocation list" in reply and "usual checks" not in reply for reply in replies)
    assert "two regions" in replies[1]


def test_an_included_document_and_a_spec_entry_answer_too(repo):
    repo.configure(include=["docs/*.md"])
    repo.write("docs/cache.md", "# Flushing the edge cache\n\nPurge by tag, never by path.\n")
    convention = {"id": "c1", "name": "Idempotent webhook handlers", "convention": "Store the delivery id first"}
    repo.write("docs/specs/001-hooks/knowledge-graph.json", json.dumps({"patterns": {"conventions": [convention]}}))
    assert "Purge by tag" in on_prompt(repo, "flushing the edge cache")
    assert "Store the delivery id" in on_prompt(repo, "make the webhook handlers idempotent")


def test_a_named_task_comes_with_its_last_rejected_turn(repo):
    task = repo.kb.new("task", "Paint the shed").id
    for feedback in ("The first coat ran", "The door was missed"):
        repo.kb.tasks.turn(task, action="Painted", verdict="rejected", feedback=feedback)
    for text in (on_prompt(repo, f"continue with {task}."), repo.kb.context(f"continue with {task}").text):
        assert "Paint the shed" in text and "The door was missed" in text and "first coat" not in text


@pytest.mark.parametrize(
    "remedy",
    [
        "## Solution\n\nRaise the limit to forty.",
        "**Fix**: Raise the limit to forty.",
        "- **Workaround:** Raise the limit to forty.",
        "### 3. What to do\nRaise the limit to forty.",
        "Always do this. Raise the limit to forty.",
    ],
)
def test_a_long_lesson_gives_its_remedy_and_says_that_there_is_more(repo, remedy):
    body = f"## Problem\n\n{FILLER}\n```sh\n# fix: not this\n```\n\n{remedy}\n\n## Notes\n\n{FILLER}"
    repo.kb.capture("The connection pool times out under load", "pitfall", body=body)
    text = on_prompt(repo, "why does the connection pool time out under load?")
    assert "Raise the limit to forty." in text and MORE in text and "usual checks" not in text


def test_a_short_lesson_is_given_whole_and_one_with_no_room_says_so(repo):
    note = repo.kb.capture("The connection pool times out under load", "pitfall", body="Raise the limit. " * 20)
    text = on_prompt(repo, "why does the connection pool time out under load?")
    assert text.count("Raise the limit.") == 20 and MORE not in text
    text = repo.kb.context("connection pool times out", budget=130).text
    assert note.id in text and MORE in text and "Raise" not in text


def test_a_decision_is_given_whole_while_the_budget_lasts(repo):
    reasons = "Each worker opened its own sockets, and the database ran out of them at the daily peak. " * 10
    for name in ("Reports", "Imports", "Exports"):
        repo.kb.capture(
            f"{name} share one connection pool", "decision", body=f"{reasons}\n\nSo they go through bouncer."
        )
        text = on_prompt(repo, f"why do {name} share one connection pool?")
        assert "through bouncer" in text and estimate_tokens(text) <= 700
        assert name != "Reports" or MORE not in text


def test_a_decision_record_gives_its_decision_and_not_the_context_that_matches(repo):
    repo.configure(include=["docs/*.md"])
    context = f"The signing keys were rotated by hand.\n{FILLER * 2}"
    repo.write(
        "docs/7.md", f"# Rotating the signing keys\n\n## Context\n{context}\n## Decision\nVault does it weekly.\n"
    )
    assert "Vault does it weekly." in on_prompt(repo, "rotating the signing keys")


def test_the_command_that_the_instructions_name_finds_guides_and_memories(repo):
    repo.write(".agent/sops/keys.md", KEYS)
    repo.kb.capture("Rotate the signing keys on a weekday")
    repo.run("install", "codex")
    command = re.search(r'`navkg (\w+) "QUESTION"', repo.read("AGENTS.md"))[1]
    text = repo.run(command, "how do I rotate the signing keys?").stdout
    assert "SOP-keys" in text and "weekday" in text and f'`navkg {command} "QUESTION"' in at_start(repo)


def test_a_failed_command_brings_the_pitfall_with_its_remedy(repo):
    error = "ModuleNotFoundError: No module named 'yaml'"
    repo.kb.capture("The system Python lacks our packages", "pitfall", body="Activate .venv first.", symptoms=[error])
    assert "Activate .venv first." in said(repo, moments.on_failure, "python a.py", f"Traceback:\n  a.py\n{error}\n")
    assert said(repo, moments.on_failure, "python a.py", error.replace("yaml", "toml")) == ""


@pytest.fixture
def pool(repo):
    repo.write("src/pool.py", POOL)
    for name, folder, anchor in (
        ("connect", "decisions", "{path: src/pool.py, symbol: connect}"),
        ("drain", "patterns", "{path: src/pool.py, symbol: drain}"),
        ("file", "facts", "{path: src/pool.py}"),
        ("folder", "pitfalls", "{path: src}"),
    ):
        repo.memory(name, f"id: mem-{name}\nsummary: Note {len(name)}\nanchors: [{anchor}]", folder=folder)
    repo.memory("named", "id: mem-named\nsummary: A lesson", "It went wrong in `./src/pool.py:12`.")
    repo.memory(
        "other", "id: mem-other\nsummary: Another", "See lib/src/pool.py, pool.py and https://a.example/src/pool.py."
    )
    return repo


def test_a_file_brings_every_type_the_most_specific_first(pool):
    assert ids_in(on_file(pool)) == ["mem-connect", "mem-drain", "mem-file", "mem-named", "mem-folder"]
    assert [note.id for note in pool.kb.recall(files=["src/pool.py"])] == ids_in(on_file(pool))


def test_of_many_broad_notes_those_with_the_touched_words_come(repo):
    repo.write("src/a.ts", "export const when = formatDate(timezone)\n")
    for name in "abcdefgh":
        repo.memory(name, f"id: mem-{name}\nsummary: Rule {name}\nanchors: [{{path: '**/*.ts'}}]")
    repo.memory("z", "id: mem-z\nsummary: Pass a timezone to formatDate\nanchors: [{path: '**/*.ts'}]")
    text = on_file(repo, "src/a.ts")
    assert ids_in(text)[0] == "mem-z" and "Left out: 4 more" in text


def test_a_document_can_be_anchored(repo):
    repo.write("src/pool.py", POOL)
    repo.write(".agent/sops/drain.md", "# Drain the pool\n\nStop the workers first.\n")
    repo.run("anchor", "add", "SOP-drain", "src/pool.py::drain")
    assert "Stop the workers first" in on_file(repo)
    repo.write("src/pool.py", POOL.replace("2", "3"))
    assert [(note.id, note.freshness) for note in repo.kb.anchors.verify()] == [("SOP-drain", "changed")]
    assert repo.kb.anchors.remove("SOP-drain", ["src/pool.py"]).anchors == ()


RULES = "# Rules\n\n## Tooling\n\n- Use **pnpm** for the [workspace](docs/a.md) packages\n- Tag releases by hand\n"
ASKED = "should I use pnpm for the workspace packages?"


@pytest.mark.parametrize(
    ("path", "loaded_by", "other"),
    [("CLAUDE.md", "claude", "codex"), ("AGENTS.md", "codex", "gemini"), (".claude/rules/a.md", "claude", "cursor")],
)
def test_an_imported_rule_is_not_said_to_a_host_that_loads_its_file(repo, path, loaded_by, other):
    repo.write(path, RULES)
    repo.kb.imports.path()
    assert on_prompt(repo, ASKED, host=loaded_by) == "" and "pnpm" in on_prompt(repo, ASKED, host=other)
    repo.write(path, RULES.replace("- Use **pnpm** for the [workspace](docs/a.md) packages\n", ""))
    repo.kb.confirm(repo.kb.imports.path().gone[0].id)
    assert "pnpm" in on_prompt(repo, ASKED, host=loaded_by)


def test_what_an_instruction_file_imports_is_loaded_too_and_what_it_hides_is_not(repo):
    repo.write("AGENTS.md", RULES)
    repo.kb.imports.path(type="constraint")
    assert "pnpm" not in at_start(repo)
    repo.write("CLAUDE.md", "Be brief.\n")
    assert "pnpm" in at_start(repo)
    repo.write("CLAUDE.md", "@AGENTS.md\n")
    assert "pnpm" not in at_start(repo)


def test_a_path_rule_is_said_on_its_file_unless_the_host_adds_it_there(repo):
    repo.write("tables/hive.sql", "select 1;\n")
    repo.write(".cursor/rules/tables.mdc", "---\nglobs: tables/**/*\n---\n- Never drop a column by hand\n")
    repo.kb.imports.path()
    assert "Never drop" in on_file(repo, "tables/hive.sql") and on_file(repo, "tables/hive.sql", "cursor") == ""


def test_start_up_gives_a_map_in_place_of_arbitrary_memories(repo):
    for number in range(40):
        repo.memory(f"n{number}", f"summary: Lesson {number}\nconcepts: [{'billing' if number < 30 else 'auth'}]")
    for number in range(14):
        repo.write(f".agent/sops/s{number}.md", f"# Procedure {number}\n")
    for number in range(11, 17):
        repo.write(f".agent/tasks/TASK-{number}.md", "# Some day\n\n**Status**: Backlog\n**Concepts**: billing\n")
    repo.write(".agent/tasks/review.md", "# A report on the review\n")
    text = at_start(repo)
    assert "Topics: billing (30), auth (10)" in text and "SOPs: Procedure 0;" in text and "and 4 more" in text
    assert "Some day" in text and "Lesson" not in text and "report" not in text and "Left out: 40 memories" in text
    repo.write(".agent/tasks/TASK-2-b.md", "# TASK-2: Log in\n\n**Status**: In progress\n**Concepts**: auth\n")
    assert at_start(repo).count("Lesson 3") == 5
    repo.configure(auto_surface_relevant=False)
    assert "Topics" not in at_start(repo)
