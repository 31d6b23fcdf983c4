"""Text that git ignores or filters is neither copied nor published."""

import pytest

from navkg import InvalidInputError, export_graph, view_html
from navkg.api.view import own_view_html
from navkg.git.publishing import kept_private
from navkg.hub.push import _rows
from navkg.index.cache import open_cache
from navkg.project import Project
from tests.support import Repo
from tests.view.test_command import unpacked

SAID, TEXT = "Rotating the signing_phrase needs a restart", "payments:\n  signing_phrase: zucchini velvet\n"
HIDING = {".gitignore": "*.local.*\n", ".gitattributes": "*.local.* filter=crypt\n"}
both = pytest.mark.parametrize("hiding", HIDING)


def test_which_files_are_private(repo):
    repo.write(".gitignore", "*.log\nscratch/\n")
    repo.write(".gitattributes", "vault/** filter=git-crypt\nvault/open -filter\n*.bin filter=lfs\n*.txt eol=crlf\n")
    repo.git("add", "-f", repo.write("kept.log", "x"))
    for folder in ("module", "scratch"):
        repo.git("init", "-q", folder)
    module = Repo(repo.root / "module")
    module.write(".gitignore", "*.env\n")
    module.write(".gitattributes", "keys filter=crypt\n")
    module.commit_all()
    repo.git("add", "module")
    (repo.root / "link").symlink_to("vault/a")
    private = {"a.log", ":a.log", "vault/a", "link", "module/a.env", "module/keys", "scratch/a.py"}
    public = {"kept.log", "vault/open", "a.bin", "a.txt", "a.env", "module/a.log"}
    assert kept_private(str(repo.root), private | public).keys() == private


@both
def test_it_never_becomes_evidence(repo, hiding):
    repo.write(hiding, HIDING[hiding])
    repo.write(path := "keys.local.yaml", TEXT)
    for anchor in (path, f"{path}:1-2"):
        assert "zucchini" not in repo.read(repo.kb.capture(SAID, anchors=[anchor]).path)
    with pytest.raises(InvalidInputError, match="can't be evidence"):
        repo.kb.capture(SAID, anchors=[path], evidence=["zucchini velvet"])


@both
def test_evidence_that_was_taken_is_not_published_and_health_names_its_mend(repo, hiding):
    note = repo.kb.capture(SAID, anchors=[repo.write("keys.local.yaml", TEXT)])
    assert "zucchini" in repo.read(note.path)
    repo.write(hiding, HIDING[hiding])
    assert "zucchini" not in published(repo)
    (found,) = [one for one in repo.kb.upkeep.health().findings if one.code == "private-evidence"]
    repo.run(*found.fix.split()[1:])
    assert "zucchini" not in repo.read(note.path) and repo.kb.show(note.id).anchors


@both
def test_a_private_note_is_only_on_the_users_own_page(repo, hiding):
    repo.write(hiding, HIDING[hiding])
    repo.configure(include=["docs"], git_tracked=True)
    (repo.root / ".agent/knowledge/.gitignore").unlink(missing_ok=True)
    for path in ("docs/a.local.md", ".agent/system/b.local.md"):
        repo.write(path, "---\nconcepts: [zucchini]\n---\n# Zucchini outage\n\nThe zucchini farm is leaving.\n")
    repo.kb.capture("Quinces keep")
    text = (published(repo) + repo.read(".agent/knowledge/graph.json")).lower()
    assert "quinces keep" in text and "zucchini" not in text
    assert "zucchini farm" in unpacked(own_view_html(repo.kb))
    assert "left out (2)" in repo.run("export").stderr


@both
def test_it_is_imported_only_by_name(repo, hiding):
    repo.write(hiding, HIDING[hiding])
    repo.write(path := ".cursor/rules/mine.local.mdc", "- Always water the zucchini before a deploy\n")
    repo.commit_all()
    assert repo.kb.imports.path().added == repo.kb.imports.path(".cursor").added == ()
    assert "will be committed" in repo.run("import", path).stderr and repo.kb.query("zucchini")


def published(repo):
    with open_cache(project := Project(str(repo.root))) as cache:
        return unpacked(view_html(repo.kb)) + export_graph(repo.kb) + repr(_rows(cache, project))


def test_an_untracked_graph_leaves_out_a_private_document(repo):
    repo.write(".gitignore", "*.local.md\n")
    repo.configure(include=["docs"])
    for fruit, path in (("Quince", "docs/a.md"), ("Zucchini", "docs/b.local.md")):
        repo.write(path, f"# {fruit} outage\n")
        repo.kb.capture(f"After {path}")
    graph = repo.read(".agent/knowledge/graph.json")
    assert "Quince" in graph and "Zucchini" not in graph


def test_a_link_is_followed_among_many_files(repo):
    repo.write(".gitignore", "*.log\n")
    paths = [repo.write(f"notes/{number}.md", "x") for number in range(50)]
    assert kept_private(str(repo.root), [*paths, "notes/new.log"]).keys() == {"notes/new.log"}
    (repo.root / "notes/link.md").symlink_to("../keys.log")
    assert kept_private(str(repo.root), [*paths, "notes/link.md"]).keys() == {"notes/link.md"}


def test_the_graph_leaves_out_a_link_to_a_private_file_among_many_notes(repo):
    repo.write(".gitignore", "*.local\n")
    paths = [repo.memory(f"m{number}", f"summary: Lesson {number}") for number in range(30)]
    repo.kb.capture("Before the link")
    private = repo.write("notes.local", "---\nid: linked\nsummary: Zucchini outage\n---\n")
    (repo.root / paths[0]).with_name("linked.md").symlink_to(repo.root / private)
    repo.kb.capture("After the link")
    assert repo.kb.recall("Zucchini outage")
    graph = repo.read(".agent/knowledge/graph.json")
    assert "Lesson 7" in graph and "Zucchini" not in graph
