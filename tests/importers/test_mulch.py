import json

from navkg.context import moments
from tests.context.test_moments import on_file, said
from tests.support import Repo

CLI = ".mulch/expertise/cli.jsonl"
FLAGS = {"id": "mx-a1", "type": "convention", "content": "Flags are parsed strictly."}


def records(repo, *lines, path=CLI):
    common = {"classification": "tactical", "recorded_at": "2026-05-28T10:15:25.292Z"}
    return repo.write(path, "".join(f"{json.dumps(common | one) if isinstance(one, dict) else one}\n" for one in lines))


def by_name(repo, **options):
    return {note.fields["name"]: repo.kb.show(note.id) for note in repo.kb.list(kind="memory", **options)}


def test_each_type_keeps_its_text_and_its_tags(repo):
    records(
        repo,
        FLAGS | {"tags": ["parsing", "author:kim"], "classification": "foundational"},
        {"id": "mx-b2", "type": "failure", "description": "Dies with `Error: the lock is held`", "resolution": "Wait."},
        {"id": "mx-c3", "type": "decision", "title": "JSONL", "rationale": "It merges by line."},
        {"id": "mx-d4", "type": "reference", "name": "ports", "description": "The server listens on 8080."},
        {"id": "mx-e5", "type": "flake", "description": "The clock test flakes", "resolution": "Freeze", "rate": 0.2},
        {"id": "mx-f6", "type": "hypothesis", "statement": "Caching halves the time"},
    )
    assert repo.json("init")["importable"] == [{"path": ".mulch/expertise", "format": "mulch"}]
    repo.kb.imports.path()
    notes = by_name(repo)
    types = [notes[name].type for name in sorted(notes)]
    assert types == ["pattern", "pitfall", "decision", "fact", "pitfall", "learning"]
    first = notes["mx-a1"]
    assert (first.concepts, first.confidence, first.created) == (("cli", "parsing"), 0.9, "2026-05-28")
    assert notes["mx-c3"].summary == "JSONL: It merges by line." and "rate: 0.2" in notes["mx-e5"].body
    assert "Resolution: Wait." in said(repo, moments.on_failure, "ml sync", "Error: the lock is held")
    assert repo.kb.query("mx-d4")[0].id == notes["mx-d4"].id


def test_a_long_record_is_split_at_a_sentence_and_nothing_is_taken_for_markup(repo):
    first, rest = "Pass <domain> and *.ts or *.js to __main__ as they are typed.", "Then wait, " * 30 + "and go on."
    records(repo, FLAGS | {"content": f"{first} {rest}"})
    note = repo.kb.show(repo.kb.imports.path().added[0].id)
    assert (note.summary, note.body) == (first, rest)


def test_files_become_anchors_but_not_all_that_happened_to_change(repo):
    many = [f"src/part{number}.ts" for number in range(20)]
    files = ["./src/cli.ts", "CHANGELOG.md", ".seeds/issues.jsonl", "bun.lock", "../out.ts", "/etc/x", "C:\\x.ts"]
    records(
        repo,
        FLAGS | {"files": files, "dir_anchors": ["src/commands"], "evidence": {"file": "src/flags.ts:12"}},
        {"id": "mx-b2", "type": "pattern", "name": "split", "description": "See part3.ts", "files": many},
    )
    repo.write("src/cli.ts", "")
    repo.kb.imports.path(".mulch")
    paths = {name: [anchor.path for anchor in note.anchors] for name, note in by_name(repo).items()}
    assert paths == {"mx-a1": ["src/flags.ts", "src/cli.ts", "src/commands"], "mx-b2": ["src/part3.ts"]}
    assert "Flags are parsed strictly" in on_file(repo, "src/cli.ts")


def test_superseded_and_deprecated_records_are_resolved_across_domains(repo):
    records(repo, FLAGS, FLAGS | {"id": "mx-b2", "content": "Use tabs.", "status": "deprecated"})
    new = {"id": "mx-c3", "type": "convention", "content": "Flags are lenient.", "supersedes": ["cli:mx-a1", "mx-no"]}
    draft = {"id": "mx-d4", "type": "convention", "content": "No flags.", "supersedes": ["mx-c3"], "status": "draft"}
    records(repo, new, draft, path=".mulch/expertise/ux.jsonl")
    repo.kb.imports.path()
    live, resolved = by_name(repo), by_name(repo, resolved=True)
    assert sorted(live) == ["mx-c3", "mx-d4"] and resolved["mx-a1"].superseded_by == live["mx-c3"].id


def test_two_clones_write_the_same_bytes_and_an_edit_updates_its_memory(repo, tmp_path):
    other = Repo.create(tmp_path / "other")
    for one in (repo, other):
        records(one, FLAGS)
        (added,) = one.kb.imports.path().added
    assert repo.read(added.path) == other.read(added.path)
    records(repo, FLAGS, FLAGS | {"content": "Numbers in flags are whole."})  # as a union merge leaves it
    result = repo.kb.imports.path()
    assert [(note.id, note.summary) for note in result.updated] == [(added.id, "Numbers in flags are whole.")]
    assert not result.added


def test_a_bad_line_costs_only_itself(repo):
    odd = {"id": ["x"], "type": {}, "content": "Odd but whole.", "files": 3, "tags": {}, "evidence": "x", "status": []}
    path = records(repo, "# a comment", "{broken", "[1]", {"id": "mx-0", "type": "pattern"}, FLAGS, odd, path="x.jsonl")
    result = repo.kb.imports.path(path)
    assert [one.where for one in result.skipped] == ["x.jsonl:2", "x.jsonl:3", "x.jsonl:4"] and len(result.added) == 2
