"""A personal note reaches the team by `share`, and by no other way."""

from pathlib import Path

import pytest

from navkg import InvalidInputError, NavkgError, SecretError
from navkg.write.writer import Writer
from tests.support import ids

CODE = "def connect():\n    return open_pool(timeout=30)\n"
WORDS = "Zebrafish bite at timeout=30"


@pytest.fixture(params=["private", "global"])
def mine(repo, request):
    """A personal rule with all that could leave a trace, on a branch that breaks it."""
    repo.write("pool.py", CODE)
    repo.kb.concepts.add("pool")
    repo.memory("team", "id: mem-team\nsummary: The pool is shared\nconcepts: [pool]\nanchors: [pool.py]")
    repo.commit_all()
    repo.git("switch", "-qc", "work")
    given = {"concepts": ["pool", "zebrafish"], "entity": "Zebrafish", "anchors": ["pool.py"], "forbid": ["sleep("]}
    note = repo.kb.capture(WORDS, "constraint", personal=request.param, allow_new_concept=True, **given)
    repo.kb.link(note.id, "mem-team")
    repo.write("pool.py", CODE.replace("30", "sleep(9)"))
    return note


def is_in(note, text):
    return note.id in text or "zebrafish" in text.lower()


def test_nothing_that_the_team_sees_has_it(repo, mine):
    assert is_in(mine, repo.run("recall", "--files", "pool.py").stdout)
    assert is_in(mine, repo.run("impact", "pool.py").stdout)
    repo.kb.capture("A note of the team's", concepts=["pool"])
    repo.write(".agent/eval.yaml", "- question: what bites\n  expect: [mem-team]\n")
    commands = (
        "build", "diff main", "diff main --json", "export", "export --format jsonl", "view --output -", "commit",
        "concept list", "entity list", "stats --json", "health --json", "list --as-of HEAD", "show mem-team",
    )  # fmt: skip
    assert [command for command in commands if is_in(mine, repo.run(*command.split()).stdout)] == []
    assert not is_in(mine, repo.run("eval", "--json", code=1).stdout)
    repo.commit_all()
    assert not is_in(mine, repo.git("log", "--all", "-p"))
    files = (path for path in repo.root.rglob("*") if path.is_file())  # with graph.json, and the cache in .git
    assert [path for path in files if is_in(mine, path.name + path.read_text("latin-1"))] == []


def test_the_hub_never_has_it(hub, repo, mine):
    repo.git("switch", "-q", "main")
    assert repo.kb.hub.push().added
    assert not is_in(mine, str(hub.execute("SELECT notes::text FROM navkg.notes").fetchall()))


def test_a_repository_around_the_data_folder_does_not_take_it(repo, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(repo.root / "data"))
    note = repo.kb.resolve(repo.kb.capture(WORDS, personal="global").id)
    repo.commit_all()
    assert Path(note.path).is_relative_to(repo.root) and not is_in(note, repo.git("log", "-p"))


def test_a_note_of_the_teams_never_names_it_or_repeats_it(repo, mine):
    kb, before = repo.kb, repo.files()
    for refused in (
        lambda: kb.link("mem-team", mine.id),
        lambda: kb.resolve("mem-team", superseded_by=mine.id),
        lambda: kb.capture("Newer", supersedes=mine.id),
        lambda: kb.capture("Newer", supersedes="mem-team", personal=mine.personal),
    ):
        with pytest.raises(InvalidInputError, match=f"a {mine.personal} note"):
            refused()
    assert repo.files() == before
    plain = kb.capture("Said twice", personal=mine.personal)
    again = kb.capture("Said twice")
    assert again.is_new and again.id != plain.id and again.similar == () and (repo.root / again.path).exists()


def test_sharing_moves_the_file_with_its_id_and_lines(repo, mine):
    path, before = Path(mine.path), repo.files()
    path.write_text(text := path.read_text().replace("type:", "# My remark\ntype:", 1))
    with pytest.raises(NavkgError, match="no entity 'Zebrafish'"):
        repo.kb.share(mine.id)
    assert repo.kb.share(mine.id, allow_new_concept=True, dry_run=True).id == mine.id
    assert (repo.files(), path.read_text()) == (before, text)
    shared = repo.json("share", mine.id, "--allow-new-concept")
    assert shared["id"] == mine.id and "personal" not in shared and not path.exists()
    assert repo.read(shared["path"]) == text.replace("entity: Zebrafish", "entity: zebrafish")
    assert mine.id in repo.graph()["nodes"]["memories"] and ids(repo.kb.list(type="constraint")) == [mine.id]
    assert "the team's already" in repo.run("share", mine.id, code=1).stderr


def test_a_hand_written_note_keeps_its_id_and_gets_the_teams_spelling(repo):
    repo.kb.concepts.add("postgres", aliases=["pg"])
    folder = Path(repo.kb.capture("First", "pitfall", personal="global").path).parent
    (folder / "my-note.md").write_text("---\ntags: [pg]\n---\n# Vacuum at night\n")
    shared = repo.kb.share("my-note")
    assert (shared.id, shared.type, shared.concepts) == ("my-note", "pitfall", ("postgres",))


@pytest.mark.parametrize(
    ("header", "error", "words"),
    [
        ("concepts: [unheard]", InvalidInputError, "unknown concept"),
        ("token: ghp_" + "a1B2c3" * 6, SecretError, ""),
        ("anchors: [gone.py]", InvalidInputError, "gone.py is gone"),
        ("anchors: [../outside.py]", InvalidInputError, "outside"),
        ("links: [{to: mem-other}]", InvalidInputError, "personal note mem-other"),
        ("resolved: 2026-01-01", InvalidInputError, "is resolved"),
        ("forbid: [x]", InvalidInputError, "constraint"),
    ],
)
def test_what_a_capture_would_refuse_is_not_shared(repo, header, error, words):
    repo.kb.concepts.add("pool")
    path = Path(repo.kb.capture("First", personal="private").path)
    path.with_name("other.md").write_text("---\nid: mem-other\nsummary: Other\n---\n")
    path.write_text(f"---\nid: mem-mine\nsummary: Mine\n{header}\n---\n")
    before = repo.files()
    with pytest.raises(error, match=words or None):
        repo.kb.share("mem-mine")
    assert repo.files() == before and path.exists()


def test_a_share_that_fails_at_its_last_step_changes_nothing(repo, monkeypatch):
    def full_disk(*arguments):
        raise OSError(28, "No space left on device")

    note, before = repo.kb.capture(WORDS, personal="private"), repo.files()
    monkeypatch.setattr(Writer, "_save_graph", full_disk)
    with pytest.raises(NavkgError, match="No space left"):
        repo.kb.share(note.id)
    assert repo.files() == before and repo.kb.show(note.id).personal == "private"


def test_sharing_again_finishes_what_a_kill_left_unless_the_two_differ(repo):
    note = repo.kb.capture(WORDS, personal="private")
    text = (path := Path(note.path)).read_text()
    repo.kb.share(note.id)
    path.write_text(f"{text}\nSaid since.\n")
    with pytest.raises(InvalidInputError, match="says otherwise"):
        repo.kb.share(note.id)
    path.write_text(text)
    assert not repo.kb.share(note.id).is_new and ids(repo.kb.list()) == [note.id]
