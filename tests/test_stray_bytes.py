"""Bytes that aren't UTF-8 cost only themselves, survive an edit, and are converted by `repair`."""

import json

import pytest

from navkg.base.errors import InvalidInputError
from navkg.base.secrets import secrets_in_bytes
from navkg.config import CONFIG_PATH
from tests.support import MEMORIES, ids

PATH = f"{MEMORIES}/facts/menu.md"
MIXED = "---\nsummary: Crème brûlée needs a torch\nconcepts: [dessert]\n---\nAt the caf".encode() + b"\xe9.\n"
OLD = "---\nsummary: Mâche bolts above 24 °C\nconcepts: [légume]\n---\nA tray costs 3 €.\n"


def saved(repo, path=PATH):
    return (repo.root / path).read_bytes()


def findings(repo):
    return [(one.path, one.line, one.message) for one in repo.kb.upkeep.health().findings if one.line]


def test_a_note_with_one_stray_byte_is_found_edited_and_repaired(repo):
    repo.write(PATH, MIXED)
    assert ids(repo.kb.recall("crème brûlée")) == ["menu"]
    assert findings(repo) == [(PATH, 5, "the byte 0xE9 is not UTF-8")]
    repo.kb.edit("menu", append="Señor 温室")
    assert saved(repo).startswith(MIXED) and saved(repo).endswith("Señor 温室\n".encode())
    edited = saved(repo)
    assert repo.kb.upkeep.repair(dry_run=True).converted == (PATH,) and saved(repo) == edited
    assert PATH in repo.run("repair").stdout
    assert saved(repo) == edited.replace(b"caf\xe9", "café".encode())
    assert findings(repo) == [] and repo.kb.upkeep.repair().converted == ()


@pytest.mark.parametrize(
    ("text", "encoding"), [(OLD, "cp1252"), ("# Привет, мир\n", "cp1251"), ("# ソフトの表を読む\n", "shift_jis")]
)
def test_repair_converts_from_the_encoding_that_is_named(repo, text, encoding):
    repo.write(PATH, text.encode(encoding))
    repo.kb.upkeep.repair(encoding=encoding)
    assert saved(repo).decode() == text
    assert "\ufffd" not in saved(repo, ".agent/knowledge/graph.json").decode()


@pytest.mark.parametrize("name", ["klingon", "utf-16", "base64", "", "a\0"])
def test_a_wrong_encoding_is_refused(repo, name):
    repo.write(PATH, MIXED)
    with pytest.raises(InvalidInputError, match="is not an encoding"):
        repo.kb.upkeep.repair(encoding=name)
    assert saved(repo) == MIXED


def test_bytes_that_the_encoding_lacks_are_left(repo):
    repo.write(PATH, b"# Caf\x81\n")
    assert f"{PATH} is left as it is" in repo.run("repair").stderr
    assert saved(repo) == b"# Caf\x81\n"


def test_an_edit_that_would_lose_a_stray_byte_asks_for_repair(repo):
    repo.write(PATH, OLD.encode("cp1252"))
    with pytest.raises(InvalidInputError, match=r"menu\.md:2: .* run `navkg repair` first"):
        repo.kb.edit("menu", add_concepts=["salad"], allow_new_concept=True)
    repo.kb.confirm("menu")
    assert all(line in saved(repo) for line in OLD.encode("cp1252").splitlines())


@pytest.mark.parametrize("cut", [b"x", b"\xe9", b"\x3d\xd8"])
def test_utf_16_that_is_cut_short_is_named_and_not_edited(repo, cut):
    repo.write(PATH, data := "# Otters swim\nFast".encode("utf-16") + cut)
    assert ids(repo.kb.recall("otters")) == ["menu"]
    assert findings(repo) == [(PATH, 2, "the file is UTF-16 that is cut short or damaged")]
    with pytest.raises(InvalidInputError, match=r"menu\.md:2: the file is UTF-16 that is cut short"):
        repo.kb.edit("menu", append="More")
    assert repo.kb.upkeep.repair().converted == () and saved(repo) == data


@pytest.mark.parametrize(
    "arguments", [("show", "menu", "--json"), ("list", "--json"), ("context", "bolts"), ("build",), ("hook", "prompt")]
)
def test_every_answer_is_valid_unicode(repo, arguments):
    repo.write(PATH, OLD.encode("cp1252"))
    done = repo.run(*arguments, input=json.dumps({"prompt": "Why does it go wrong when a tray bolts above 24 C?"}))
    assert done.stdout and not done.stderr and "\\udc" not in done.stdout


def test_the_settings_are_refused_with_the_line(repo):
    repo.write(CONFIG_PATH, b'{\n"task_prefix": "T\xc2CHE"}')
    with pytest.raises(InvalidInputError, match=r"config\.json:2: the byte 0xC2 is not UTF-8"):
        repo.kb.list()


def test_a_secret_is_found_among_bytes_that_cannot_be_read():
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
    wide = f"\n{token} x".encode("utf-16")
    for data in (wide, wide[:-1], wide[:2] + b"\0\xdc" + wide[2:], b"\xe9\n\xff" + token.encode() + b"\xe9"):
        assert [(line, text) for _, line, text in secrets_in_bytes(data)] == [(2, token)]


@pytest.mark.parametrize("note_encoding", ["utf-8", "cp1252"])
def test_evidence_that_was_stored_for_a_latin_1_file_holds(repo, note_encoding):
    repo.write("shop.ini", "name = café\n".encode("latin-1"))
    note = "---\nsummary: The shop has a name\nanchors:\n  - path: shop.ini\n    evidence: [name = café]\n---\n"
    repo.write(PATH, note.encode(note_encoding))
    assert not repo.kb.show("menu").doubted
    repo.write("shop.ini", "name = cafè\n".encode("latin-1"))
    assert repo.kb.show("menu").doubted


def test_a_rule_that_was_imported_from_windows_1252_holds(repo):
    rule = "- Always write café with its accent\n"
    repo.write("CLAUDE.md", rule)
    repo.run("import", "CLAUDE.md")
    [note] = repo.kb.list()
    repo.write("CLAUDE.md", rule.encode("cp1252"))
    assert not repo.kb.show(note.id).doubted
    repo.write("CLAUDE.md", rule.replace("Always", "Never").encode("cp1252"))
    assert repo.kb.show(note.id).doubted
