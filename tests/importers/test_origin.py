"""An imported memory comes wholly from its source, and is doubted when that changes."""

import json
import re

import pytest

from navkg.importers.provenance import digests
from tests.support import Repo, ids

RULE = "- Use pnpm for the workspace packages\n"
RULES = f"## Tools\n{RULE}- Sign every commit\n\nNever:\n- push to main\n- skip the hooks\n"
RECORD = "# 1. Use cron\n\nDate: 2021-03-01\n\n## Status\n\nAccepted\n\n## Decision\n\nWe will use cron.\n"


def doubted(kb):
    return [note.summary for note in kb.list() if note.doubted]


def hooks(repo):
    events = {
        "session-start": {},
        "prompt": {"prompt": "Do we use pnpm for the workspace packages?"},
        "file": {"tool_name": "Read", "tool_input": {"file_path": str(repo.root / "web/a.ts")}},
    }
    payloads = {event: json.dumps(payload | {"cwd": str(repo.root)}) for event, payload in events.items()}
    return "".join(repo.run("hook", event, input=payload).stdout for event, payload in payloads.items())


@pytest.mark.parametrize(
    "text",
    [
        RULES.replace("for the ", "for\n  the "),
        RULES.replace("- ", "* ").replace("pnpm", "**pnpm**").replace("\n", "\r\n"),
        RULES.replace(RULE, "") + f"\n## Packages\n\n{RULE[2:]}",
        RULES.replace("## Tools\n", "## Tooling\n- Pin versions\n"),
    ],
)
def test_layout_and_neighbours_doubt_nothing(repo, kb, text):
    kb.imports.path(repo.root / repo.write("CLAUDE.md", RULES))
    repo.write("CLAUDE.md", text.encode())
    assert doubted(kb) == []


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("pnpm", "bun", ["pnpm"]),
        (RULE, "", ["pnpm"]),
        ("packages", "packages,\n  except in docs", ["pnpm"]),
        (RULES, RULES.replace(RULE, "") + RULE, ["pnpm"]),
        ("Never:", "Always:", ["push", "skip"]),
    ],
)
def test_a_change_of_meaning_doubts_those_rules_only(repo, kb, old, new, words):
    kb.imports.path(repo.root / repo.write("CLAUDE.md", RULES))
    repo.write("CLAUDE.md", RULES.replace(old, new))
    assert all(word in summary for word, summary in zip(words, sorted(doubted(kb)), strict=True))


@pytest.mark.parametrize(("header", "type"), [("", "constraint"), ("", None), ("---\nglobs: web/**\n---\n", None)])
def test_every_door_agrees_and_importing_again_mends_it(repo, kb, header, type):
    repo.write("web/a.ts", "let a\n")
    (note,) = kb.imports.path(repo.root / repo.write(".cursorrules", header + RULE), type=type).added
    assert "pnpm" in hooks(repo)
    repo.write(".cursorrules", header + RULE.replace("pnpm", "bun"))
    assert "pnpm" not in hooks(repo)
    for command in (("recall", "pnpm workspace"), ("health",), ("verify",)):
        assert ".cursorrules no longer says this" in repo.run(*command).stdout
    repo.run("verify", "--check", code=1)
    assert ids(kb.anchors.review()) == ids(kb.imports.path().updated) == [note.id]
    assert doubted(kb) == [] and "bun" in hooks(repo)


def test_a_short_rule_that_was_reworded_is_updated(repo, kb):
    kb.imports.path(repo.root / repo.write("CLAUDE.md", "- Use pnpm\n"))
    kb.imports.path(repo.root / repo.write("CLAUDE.md", "- Always use bun\n"))
    assert [(note.summary, note.doubted) for note in kb.list()] == [("Always use bun", False)]


def test_confirming_keeps_a_rule_that_was_taken_out(repo, kb):
    note = kb.imports.path(repo.root / repo.write("CLAUDE.md", RULES)).added[0]
    repo.write("CLAUDE.md", RULES.replace(RULE, ""))
    assert ids(kb.imports.path().gone) == [note.id] and doubted(kb) == [note.summary]
    kb.confirm(note.id)
    assert doubted(kb) == [] and kb.imports.path().gone == ()


def test_a_deleted_source_doubts_but_a_renamed_or_ignored_one_does_not(repo, kb):
    repo.write(".gitignore", "*.local.md\n")
    kb.imports.path(repo.root / repo.write("CLAUDE.local.md", "- Use port 9000\n"))
    kb.imports.path(repo.root / repo.write("CLAUDE.md", RULE))
    (repo.root / "CLAUDE.local.md").unlink()
    (repo.root / "CLAUDE.md").rename(repo.root / "AGENTS.md")
    assert doubted(kb) == []
    (repo.root / "AGENTS.md").unlink()
    assert [note.reason for note in kb.list() if note.doubted] == ["its source CLAUDE.md is gone"]


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("adr/0001-cron.md", RECORD, "Accepted", "Accepted\n\nSuperseded by ADR-2"),
        ("adr/0001-cron.md", RECORD, "will use cron", "will use timers"),
        ("adr/0001-cron.md", "---\nstatus: accepted\n---\n# Cron\n## Decision\nCron.\n", "accepted", "rejected"),
        ("adr/0001-cron.md", "# Cron\n\n* Status: accepted\n* Date: 2021-01-01\n", "accepted", "rejected"),
        ("memory-bank/tech.md", "## Ports\nThe app is on 80.\n## Db\nPostgres.\n", "80", "81"),
        ("memory.jsonl", '{"type":"entity","name":"Mail","observations":["Sent \\u00e0 noon"]}', "noon", "six"),
        ("notes/a.md", "---\npermalink: a\n---\nBeds.\n\n- Yard\n  - [fact] It floods\n", "floods", "drains"),
        ("AGENTS.md", "Use tabs.\nKeep lines short.\n", "short", "long"),
    ],
)
def test_each_format_rests_on_what_it_took(repo, kb, path, text, old, new):
    kb.imports.path(repo.root / repo.write(path, text))
    assert kb.list() and doubted(kb) == []
    repo.write(path, text.replace(old, new))
    assert len(doubted(kb)) == 1


def test_two_checkouts_write_the_same_bytes(tmp_path):
    written = []
    for name, newline, concept in (("a", "\n", "hooks"), ("b", "\r\n", "pnpm")):
        repo = Repo.create(tmp_path / name)
        repo.kb.concepts.add(concept)
        repo.write("CLAUDE.md", RULES.replace("\n", newline).encode())
        repo.write("adr/0001-cron.md", RECORD)
        repo.kb.imports.path()
        assert [note.concepts for note in repo.kb.list() if note.concepts] == [(concept,)]
        written.append({path: data for path, data in repo.files().items() if "/memories/" in path})
    assert written[0] == written[1]
    assert re.findall(rb"\d{4}-\d\d-\d\d\b", b"".join(written[0].values())) == [b"2021-03-01"] * 2
    assert repo.kb.anchors.review() == []


def test_a_rule_that_returns_gets_an_id_of_its_own(repo, kb):
    for text in (RULE, RULE.replace("pnpm", "bun"), RULE.replace("pnpm", "bun") + RULE):
        kb.imports.path(repo.root / repo.write("CLAUDE.md", text))
    assert len(set(ids(kb.list()))) == 2


def test_what_was_imported_with_random_ids_and_in_fragments_is_recognised(repo, kb):
    repo.write("CLAUDE.md", f"{RULE}\nChange together:\n- the card\n- the till\n")
    for name, key, section in (("a", RULE[2:-1], ""), ("b", "the card", "Change together: ")):
        found = digests({"key": key, "summary": section + key, "body": ""})
        digest = "-".join([*found.values(), *["e3b0"] * 6])
        repo.memory(name, f"summary: '{section}{key}'\nsource: CLAUDE.md\nsource_digest: {digest}")
    assert kb.imports.path().added == ()
    assert sorted(note.summary for note in kb.list()) == ["Change together: the card; the till", RULE[2:-1]]
    repo.write("CLAUDE.md", RULE.replace("pnpm", "bun"))
    assert len(doubted(kb)) == 2
    repo.write("CLAUDE.md", "")  # slimming the file was the advice when the first was imported
    assert doubted(kb) == ["Change together: the card; the till"]
