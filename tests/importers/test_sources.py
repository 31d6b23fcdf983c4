"""Finding and opening sources, and what never leaves them."""

import re

import pytest

from navkg import InvalidInputError, KnowledgeBase
from tests.support import Repo

RECORD = "# 1. Use cron\n\n## Status\n\nAccepted\n\n## Decision\n\nWe will.\n"


def test_init_indexes_the_readme_and_lists_what_could_be_imported(tmp_path, monkeypatch):
    repo = Repo.create(tmp_path / "my_shop", init=False)
    memory = tmp_path / "claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(repo.root)) / "memory"
    memory.mkdir(parents=True)
    (memory / "MEMORY.md").write_text("- Deploys take an hour")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    repo.write("Readme.md", "# Shop\n\nSells lanterns.\n")
    repo.write(".adr-dir", "design/log\n")
    repo.write(".gitignore", "build\n")
    repo.write("design/log/0001-cron.md", RECORD)
    wanted = ("CLAUDE.md", "api/AGENTS.md", ".cursor/rules/a.mdc", ".cursor/rules/b.mdc")
    for path in (*wanted, "CLAUDE.local.md", "build/AGENTS.md", "tests/fixtures/CLAUDE.md", "docs/agents.md"):
        repo.write(path, f"- A rule of {path}\n")
    sources = repo.files()
    assert "CLAUDE.md" in repo.run("init").stdout
    assert repo.kb.init().overview == repo.kb.query("lanterns")[0].path == "Readme.md"
    assert {found.path: found.format for found in repo.kb.imports.available()} == {
        "CLAUDE.md": "rules",
        "api/AGENTS.md": "rules",
        ".cursor/rules": "cursor",
        "design/log": "adr",
        str(memory): "claude-memory",
    }
    assert repo.run("import", cwd=repo.root / "api").stdout.startswith("Imported 5 memories")
    assert sources.items() <= repo.files().items()


def test_init_leaves_out_a_readme_that_would_fail_the_health_check(tmp_path):
    repo = Repo.create(tmp_path, init=False)
    repo.write("README.md", b"\0\1" * 100)
    assert "README.md is not indexed: the file is binary" in repo.run("init").stderr
    repo.run("health")


def test_init_keeps_settings_that_exist(repo, kb):
    repo.write("README.md", "# Shop\n")
    before = repo.files()
    assert (kb.init().overview, repo.files()) == (None, before)


def test_secrets_are_skipped_with_a_notice_and_never_repeated(repo):
    token, material = "ghp_" + "a1" * 18, "QUJDREVGR0g" * 6
    key = f"-----BEGIN PGP {'PRIVATE'} KEY BLOCK-----\n\n{material}\n-----END PGP PRIVATE KEY BLOCK-----"
    repo.write("CLAUDE.md", f"- Rotate the token monthly\n- Push with {token}\n- {'word ' * 58}{token}\n\n{key}\n")
    done = repo.run("import", "CLAUDE.md")
    assert done.stdout.startswith("Imported 1 memory; 0 updated; 0 already there; 3 skipped")
    assert "Skipped CLAUDE.md:2: it holds what looks like a GitHub token" in done.stderr
    written = done.stdout + done.stderr + str([data for path, data in repo.files().items() if path != "CLAUDE.md"])
    assert token[:8] not in written and material not in written


def test_a_link_out_of_the_project_is_not_followed(repo, kb, tmp_path):
    (tmp_path / "diary.md").write_text("- A private thought\n")
    (repo.root / "CLAUDE.md").symlink_to(tmp_path / "diary.md")
    repo.write(".claude/rules/real.md", "- A real rule\n")
    (repo.root / ".claude/rules/linked.md").symlink_to(tmp_path / "diary.md")
    (repo.root / "memory-bank").symlink_to(tmp_path)
    for name in ("CLAUDE.md", "memory-bank"):
        with pytest.raises(InvalidInputError, match="outside the project"):
            kb.imports.path(repo.root / name, format="rules")
    kb.imports.path()
    kb.imports.path(repo.root / ".claude")
    assert [note.summary for note in kb.list()] == ["A real rule"]


def test_one_bad_file_costs_that_file_only(repo):
    repo.write(".claude/rules/good.md", "- Prefer café to cafe\n")
    repo.write(".claude/rules/latin.md", "- Prefer thé to the\n".encode("cp1252"))
    repo.write(".claude/rules/bad.md", b"\0\1\2")
    repo.write(".claude/rules/merging.md", "<<<<<<< ours\n- Use tabs\n=======\n- Use spaces\n>>>>>>> theirs\n")
    result = repo.json("import", ".claude/rules", code=1)
    assert [note["summary"] for note in result["added"]] == ["Prefer café to cafe"]
    skipped = {one["where"].removeprefix(".claude/rules/"): one["reason"] for one in result["skipped"]}
    assert list(skipped) == ["bad.md", "latin.md", "merging.md"]
    assert "the byte 0xE9 is not UTF-8" in skipped["latin.md"]


def test_an_unknown_format_is_asked_for_not_guessed(repo):
    repo.write("docs/style.md", "- Use tabs\n")
    for path in ("docs", "docs/style.md"):
        assert "--from" in repo.run("import", path, code=1).stderr
    assert "can't be read" in repo.run("import", "missing.md", code=1).stderr
    (note,) = repo.json("import", "docs", "--from", "rules", "--type", "constraint")["added"]
    assert (note["type"], note["summary"]) == ("constraint", "Use tabs")


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        (RECORD + "\n## Consequences\n\nFew.\n", "Use cron: We will."),
        ("---\napplyTo: src/**\n---\n- Use tabs\n", "Use tabs"),
        ("---\ndescription: Use tabs\ntype: feedback\n---\nWhy not.\n", "Use tabs"),
        ('{"type":"entity","name":"Tabs","entityType":"style","observations":[]}', "Tabs (style)"),
        ('{"entities": [{"name": "Tabs", "entityType": "style"}], "relations": []}', "Tabs (style)"),
        ('```json\n{"memories": [{"type": "fact", "summary": "Tabs", "confidence": "0.8"}]}\n```\n', "Tabs"),
    ],
)
def test_formats_are_recognised_by_content(kb, text, summary):
    assert [note.summary for note in kb.imports.data(text).added] == [summary]


def test_guides_beside_a_folder_of_records_are_not_taken_for_records(repo, kb):
    for number in (1, 2, 3):
        repo.write(f"docs/adr/000{number}-a.md", RECORD.replace("cron", f"option {number}"))
    repo.write("docs/adr/drop-ftp.md", "# Drop FTP\n")
    repo.write("docs/memory.md", "# Memory use\n\n- About 40 MB at rest\n")
    result = kb.imports.path(repo.root / "docs")
    assert [note.type for note in result.added] == ["decision"] * 4
    assert [skipped.where for skipped in result.skipped] == ["docs/memory.md"]


def test_a_folders_own_rules_are_imported_and_samples_are_reported(repo, kb):
    samples = [f"{folder}/adr/0001-a.md" for folder in ("app/integration-tests", "src/__tests__", "src/e2eTest")]
    for path in (*samples, "test_fixtures/AGENTS.md"):
        repo.write(path, RECORD)
    repo.write("latest/adr/0001-a.md", RECORD)
    for folder in ("tests", ".github/workflows"):
        repo.write(f"{folder}/AGENTS.md", "- Pin every version\n")
    result = kb.imports.path()
    assert sorted(anchor.path for note in result.added for anchor in note.anchors) == [".github/workflows", "tests"]
    assert len(result.added) == 3
    assert {skipped.where for skipped in result.skipped} == {*samples, "test_fixtures/AGENTS.md"}


def test_claudes_memory_is_found_from_a_worktree(repo, tmp_path, monkeypatch):
    memory = tmp_path / "claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(repo.root)) / "memory"
    memory.mkdir(parents=True)
    (memory / "MEMORY.md").write_text("- Deploys take an hour")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    repo.commit_all()
    repo.git("worktree", "add", "-q", str(tmp_path / "other"))
    assert [found.path for found in KnowledgeBase(tmp_path / "other").imports.available()] == [str(memory)]
