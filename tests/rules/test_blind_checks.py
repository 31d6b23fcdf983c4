"""A check that can't check fails."""

import pytest

from navkg import KnowledgeBase, NavkgError
from navkg.hook import events
from navkg.notes.parse import parse_note
from navkg.rules.in_force import stated
from tests.rules.test_forbid import ban, blocked
from tests.support import MEMORIES, Repo

RULE = f"{MEMORIES}/constraints/rule.md"


def note(header):
    return f"---\nid: mem-rule\nsummary: A rule\n{header}\n---\n"


def hook(repo, *arguments):
    repo.git("add", "-A")
    return events.run(["pre-commit", "--root", str(repo.root), *arguments])


@pytest.mark.parametrize(
    ("typed", "texts"),
    [
        ("\n  - type: ignore\n  - except:\n  - !important", ("type: ignore", "except:", "!important")),
        ("\n- # noqa\n- [TODO]\n- {{\n- &mut x\n- @ts-ignore", ("# noqa", "[TODO]", "{{", "&mut x", "@ts-ignore")),
        ("\n  # why\n  - print(  # use the logger\n  - 'var '  # let\n  - `eval(`", ("print(", "var ", "eval(")),
        ('\n  - "import \\*"\n  - "\\n"\n  - "a\\"b"\n  - \'x\';', ("import \\*", "\\n", 'a"b', "'x';")),
        ("|\r\n  print(\r\n  eval(", ("print(", "eval(")),
        (">-\n  print(\n  eval(", ("print(", "eval(")),
        ("[type: ignore, !important, 'a, b']  # all", ("type: ignore", "!important", "a, b")),
        ("[\n  a(,  # why\n  'b #',\n  ]", ("a(", "b #")),
        ("# type: ignore", ("# type: ignore",)),
        ("--force", ("--force",)),
        ("[]", ()),
    ],
)
def test_a_handwritten_text_is_read_as_typed(typed, texts):
    parsed = parse_note(RULE, note(f"forbid: {typed}").encode())[0]
    assert (stated(parsed, "forbid"), any(problem.fatal for problem in parsed.problems)) == (texts, False)


@pytest.mark.parametrize(
    "content",
    [
        note("forbid:\n  - text: print(\n    reason: noise"),
        note("forbid:\n  * print("),
        note("forbid:\nprint("),
        note("forbid: [print(, eval("),
        note("forbid: null"),
        note("forbid: '*'"),
        note("forbid: print(\nforbid: eval("),
        note("<<<<<<< a\nforbid: print(\n=======\nforbid: eval(\n>>>>>>> b"),
        "---\nforbid: print(\n",
        "f\0o\0r\0",
    ],
)
def test_a_rule_that_cannot_be_read_stops_both_checks(repo, content, capsys):
    repo.write(RULE, content)
    repo.commit_all()
    repo.write("a.py", "x = 1\n")
    assert (hook(repo), "rule.md" in capsys.readouterr().err) == (1, True)
    with pytest.raises(NavkgError, match=r"rule\.md"):
        repo.kb.history.diff(strict=True)
    repo.write(RULE, note("forbid: print("))
    assert hook(repo) == 0


@pytest.mark.parametrize("header", ["forbids: print(", "type: pitfall\nforbid: print("])
def test_health_names_a_rule_that_is_none(header):
    assert [problem.code for problem in parse_note(RULE, note(header).encode())[0].problems] == ["bad-rule"]


def test_broken_settings_or_a_bug_stop_the_commit(repo, monkeypatch):
    repo.write("a.py", "x = 1\n")
    assert hook(repo) == 0
    with monkeypatch.context() as patch:
        patch.setattr("navkg.upkeep.precommit.rules_in_force", None)
        assert hook(repo) == 1
    repo.write(".agent/.nav-config.json", "{,}")
    assert hook(repo) == 1


def test_with_the_hooks_off_only_secrets_are_checked(repo, monkeypatch):
    ban(repo)
    monkeypatch.setenv("NAVKG_ENABLED", "0")
    repo.write("a.py", "print(1)\n")
    assert hook(repo) == 0
    repo.write(".agent/x.md", "ghp_" + "aB3d" * 9)
    assert hook(repo) == 1


def test_a_branch_needs_its_base(repo, tmp_path_factory, monkeypatch):
    ban(repo)
    repo.commit_all()
    repo.git("checkout", "-qb", "work")
    repo.write("a.py", "print(1)\n")
    repo.commit_all()
    assert repo.kb.history.diff(strict=True).breaches
    clone = tmp_path_factory.mktemp("clone")
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(clone))
    with pytest.raises(NavkgError, match="shallow"):
        KnowledgeBase(clone).history.diff(strict=True)
    with monkeypatch.context() as patch, pytest.raises(NavkgError, match="no release branch"):
        patch.setenv("GITHUB_BASE_REF", "release")
        repo.kb.history.diff(strict=True)
    repo.git("branch", "-m", "main", "stable")
    repo.run("diff", "--check", code=1)
    repo.run("diff")


@pytest.mark.parametrize("anchor", ["src", "src/**/*.py", "src/a.py"])
@pytest.mark.parametrize("how", ["name returns", "at once", "scattered"])
def test_a_rule_stays_with_its_files(repo, anchor, how):
    for name in "abc":
        repo.write(f"src/{name}.py", f"{name} = '{name * 20}'\n")
    ban(repo, anchor)
    repo.commit_all()
    for name in "abc":
        folder = f"lib{name}" if how == "scattered" else "liba"
        (repo.root / folder).mkdir(exist_ok=True)
        repo.git("mv", f"src/{name}.py", folder)
    if how != "at once":
        repo.commit_all()
    repo.write("src/a.py" if how == "name returns" else "src/new.py", "other = 1\n")
    repo.commit_all()
    repo.write("liba/a.py", repo.read("liba/a.py") + "print(1)\n")
    repo.write("tools/x.py", "print(2)\n")
    assert blocked(repo) == [("liba/a.py", 2)]


def test_one_file_that_leaves_takes_no_rule_along(repo):
    for name in "abc":
        repo.write(f"src/{name}.py", f"{name} = 1\n")
    ban(repo, "src")
    repo.commit_all()
    repo.git("mv", "src/a.py", "a.py")
    repo.commit_all()
    repo.write("a.py", "a = 1\nprint(1)\n")
    assert blocked(repo) == []


def test_accents_match_however_the_file_is_saved(repo):
    ban(repo, forbid=["café", "пароль"])
    (repo.root / "a.py").write_bytes("x = 'cafè'\ny = 'café'\n".encode("latin-1"))
    repo.write("b.py", "y = 'cafe\u0301'\n")
    assert blocked(repo) == [("a.py", 2), ("b.py", 1)]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("пароль", "cp1251"), ("пароль", "koi8-r"), ("表示*禁止", "shift_jis"), ("密码", "gbk"), ("hasło", "latin2")],
)
def test_any_script_matches_in_its_own_encoding(repo, text, encoding):
    ban(repo, forbid=text)
    repo.write("a.py", f"x = '{text[::-1]}'\r\ny = '{text}'\r\n".encode(encoding))
    assert blocked(repo) == [("a.py", 2)]


def test_the_main_branch_is_no_base_for_itself(repo, tmp_path_factory):
    ban(repo)
    repo.commit_all()
    clone = Repo(tmp_path_factory.mktemp("clone"))
    repo.git("clone", "-q", str(repo.root), str(clone.root))
    for each in (repo, clone):
        with pytest.raises(NavkgError, match="its own base"):
            each.kb.history.diff(strict=True)
    clone.git("checkout", "-q", "--detach")
    with pytest.raises(NavkgError, match="its own base"):
        clone.kb.history.diff(strict=True)
    clone.git("checkout", "-qb", "work")
    assert clone.kb.history.diff(strict=True).files == ()


def with_library(repo, tmp_path_factory, folder):
    library = Repo.create(tmp_path_factory.mktemp("library"), init=False)
    library.write("a.py", "print('old')\n")
    library.commit_all()
    repo.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", str(library.root), folder)
    return Repo(repo.root / folder)


@pytest.mark.parametrize(
    ("folder", "anchors", "binds"),
    [
        ("parts/kettle", (), True),
        ("parts/kettle", ("parts",), True),
        ("parts/kettle", ("**/*.py",), True),
        ("parts/kettle", ("src",), False),
        ("vendor/kettle", (), False),
        ("vendor/kettle", ("vendor/kettle/a.py",), True),
    ],
)
def test_the_lines_that_a_submodule_brings_are_checked(repo, tmp_path_factory, folder, anchors, binds):
    repo.write("src/a.py", "x = 1\n")
    inner = with_library(repo, tmp_path_factory, folder)
    ban(repo, *anchors)
    assert blocked(repo) == []
    repo.commit_all()
    repo.git("checkout", "-qb", "work")
    inner.write("a.py", "print('old')\nprint('new')\n")
    inner.commit_all()
    assert blocked(repo) == [(f"{folder}/a.py", 2)] * binds
    repo.commit_all()
    assert [(one.path, one.line) for one in repo.kb.history.diff(strict=True).breaches] == [
        (f"{folder}/a.py", 2)
    ] * binds
    repo.git("submodule", "deinit", "-f", folder)
    assert ("git submodule update" in repo.run("diff", "--check", code=int(binds)).stderr) == binds
    repo.run("diff")


def test_a_project_below_the_top_is_checked_from_there(tmp_path):
    repo = Repo.create(tmp_path)
    ban(repo)
    (repo.root / "api").mkdir()
    (repo.root / ".agent").rename(repo.root / "api/.agent")
    repo.write("api/a.py", "print(1)\n")
    assert hook(repo) == 1


def test_a_nul_in_a_string_hides_no_line(repo):
    ban(repo)
    repo.write("a.js", "const separator = '\0';\n" + "let x = 1;\n" * 20 + "print(x);\n")
    assert blocked(repo) == [("a.js", 22)]
