"""Other tools' memories: Claude Code, the MCP memory server, basic-memory, Cline and Serena."""

import json

from tests.support import ids


def by_summary(notes):
    return {note.summary: note for note in notes}


def test_claude_memory_without_what_is_personal(repo, kb, tmp_path):
    folder = tmp_path / "somebody/memory"
    folder.mkdir(parents=True)
    files = {
        "MEMORY.md": "- [Role](role.md) — is a tortoise keeper\n- Deploys take an hour\n\n## User\n- Likes tortoises\n",
        "role.md": "---\nname: role\nmetadata:\n  type: user\n---\nKeeps a tortoise.",
        "user_habits.md": "Feeds the tortoise at six.",
        "db.md": "---\nname: real-db\ndescription: Tests: use a real database\ntype: feedback\n---\nMocks hid a bug.",
        "board.md": "---\ndescription: Bugs are on the board\nmetadata:\n  type: reference\n---\nSee [[real-db]].",
        "plain.md": "# Freeze\n\nNo merges on Fridays.",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    result = kb.imports.path(folder)
    notes = by_summary(result.added)
    assert {summary: note.type for summary, note in notes.items()} == {
        "Deploys take an hour": "learning",
        "Tests: use a real database": "pattern",
        "Bugs are on the board": "fact",
        "Freeze: No merges on Fridays.": "learning",
    }
    assert [(skipped.invalid, "personal" in skipped.reason) for skipped in result.skipped] == [(False, True)] * 3
    assert ids(kb.related(notes["Bugs are on the board"].id, depth=1)) == [notes["Tests: use a real database"].id]
    written = b"".join(repo.files().values())
    assert b"tortoise" not in written and b"somebody" not in written


def test_the_mcp_memory_servers_graph(repo, kb):
    def write(observation):
        records = [
            {
                "type": "entity",
                "name": "Billing",
                "entityType": "service",
                "observations": [observation, "Runs nightly"],
            },
            {"type": "entity", "name": "Ledger", "entityType": "database", "observations": []},
            {"type": "relation", "from": "Billing", "to": "Ledger", "relationType": "writes_to"},
            {"type": "relation", "from": "Billing", "to": "Nowhere", "relationType": "calls"},
            {"type": "entity"},
        ]
        return repo.root / repo.write("memory.json", "\n".join([*map(json.dumps, records), "{cut"]))

    result = kb.imports.path(write("Retries 3 times"))
    notes = by_summary(result.added)
    billing = notes["Billing (service): writes_to Ledger; calls Nowhere"]
    assert [(link.type, link.to) for link in billing.links] == [("writes_to", notes["Ledger (database)"].id)]
    retries = notes["Billing: Retries 3 times"]
    assert (retries.type, retries.entity, retries.links[0].to) == ("fact", "Billing", billing.id)
    assert [(skipped.where, skipped.invalid) for skipped in result.skipped] == [
        ("memory.json:5", True),
        ("memory.json:6", True),
    ]
    later = kb.imports.path(write("Retries 5 times"))
    assert (ids(later.updated), later.added) == ([retries.id], ())
    assert kb.upkeep.health().score == 100


def test_basic_memory_notes(repo, kb):
    repo.write(
        "notes/auth.md",
        "---\ntitle: Sign-in\npermalink: sign-in\ntags: auth, web\n---\n# Sign-in\n\nHow people get in.\n\n"
        "- [decision] Hash with argon2 #security (after the audit)\n- Sessions last a day #sessions\n"
        '- [ ] Add passkeys #later\n- [docs](https://example.com)\n- "depends on" [[mail/sending]] (for resets)\n',
    )
    repo.write("notes/mail.md", "---\ntitle: Mail\npermalink: mail/sending\n---\n")
    repo.write("notes/schema/Person.md", "---\ntitle: Person\ntype: schema\npermalink: person\n---\n")
    result = kb.imports.path(repo.root / "notes")
    notes = by_summary(result.added)
    assert {summary: (note.type, note.concepts) for summary, note in notes.items()} == {
        "Sign-in: How people get in.": ("learning", ("auth", "web")),
        "Sign-in (decision): Hash with argon2 (after the audit)": ("decision", ("security", "auth", "web")),
        "Sign-in: Sessions last a day": ("fact", ("sessions", "auth", "web")),
        "Mail": ("learning", ()),
    }
    assert [(link.type, link.to) for link in notes["Sign-in: How people get in."].links] == [
        ("depends on", notes["Mail"].id)
    ]
    assert [skipped.where for skipped in result.skipped] == ["notes/schema/Person.md"]
    assert len(kb.imports.path(repo.root / "notes").existing) == 4


def test_cline_and_serena_by_section(repo, kb):
    repo.write(
        "memory-bank/systemPatterns.md", "## Layers\n\nViews call services.\n\n## Key decisions\n\n- One database\n"
    )
    repo.write("memory-bank/progress.md", "# Progress\n\n## Empty\n\n## Known issues\n\nExport drops accents.\n")
    repo.write(".clinerules/memory-bank.md", "- Read the memory bank first\n")
    repo.write(".serena/memories/web/build.md", "Build with vite. See `mem:ports`.\n")
    repo.write(".serena/memories/ports.md", "# Ports\n\nThe app is on 8080.\n")
    notes = by_summary(kb.imports.path().added)
    assert {summary: note.type for summary, note in notes.items()} == {
        "System patterns / Layers: Views call services.": "pattern",
        "System patterns / Key decisions: One database": "decision",
        "Progress / Known issues: Export drops accents.": "pitfall",
        "Build: Build with vite. See `mem:ports`.": "learning",
        "Ports: The app is on 8080.": "learning",
    }
    assert notes["Build: Build with vite. See `mem:ports`."].links[0].to == notes["Ports: The app is on 8080."].id
    repo.write("memory-bank/progress.md", "# Progress\n\n## Known issues\n\nNone at all, for now.\n")
    assert ids(kb.imports.path().updated) == [notes["Progress / Known issues: Export drops accents."].id]


def test_basic_memory_is_recognised_with_no_permalink_or_headings(repo, kb):
    repo.write("notes/pool.md", "---\ntitle: Pool\ntype: note\n---\nIt holds connections.\n")
    repo.write("notes/a/Cache.md", "- [decision] Evict the oldest\n")
    repo.write("notes/b/Queue.md", "- depends_on [[Pool]]\n")
    repo.write("notes/c/todo.md", "- [x] Buy milk\n- [a guide](guide.md) to read\n")
    result = kb.imports.path(repo.root / "notes")
    assert set(by_summary(result.added)) == {
        "Pool: It holds connections.",
        "Cache",
        "Cache (decision): Evict the oldest",
        "Queue",
    }
    assert [skipped.where for skipped in result.skipped] == ["notes/c/todo.md"]


def test_observations_at_any_depth_keep_their_values_and_chores_are_none(repo, kb):
    lines = "- [fact] Gate is #ab47bc #paint\n  - [tip] Ask in #support\n    - [fact] Deep\n- [/] dig #a\n- [?] buy\n"
    repo.write("notes/yard.md", f"---\ntitle: Yard\npermalink: yard\n---\n{lines}")
    assert {note.summary: note.concepts for note in kb.imports.path(repo.root / "notes").added} == {
        "Yard": ("paint", "support"),
        "Yard (fact): Gate is #ab47bc": ("paint",),
        "Yard (tip): Ask in #support": ("support",),
        "Yard (fact): Deep": (),
    }


def test_what_serena_ships_or_ignores_is_skipped(repo, kb):
    repo.write(".serena/project.yml", "ignored_memory_patterns: ['_archive/.*', '^(old|tmp)_.*', '(a+)+b']\n")
    for name in ("memory_maintenance", "_archive/2020/ports", "old_ports", "ports"):
        repo.write(f".serena/memories/{name}.md", f"About {name}.\n")
    result = kb.imports.path()
    assert ([note.summary for note in result.added], len(result.skipped)) == (["Ports: About ports."], 3)
