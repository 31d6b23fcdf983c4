"""A failed command's output finds the notes that record or quote its error."""

import pytest

from navkg.index.cache import open_cache
from navkg.index.scope import Scope
from navkg.project import Project
from navkg.recall.symptoms import matching

SCOPE = Scope(kinds=("memory", "sop", "system"), live=True, everyone=False)
TRACE = """Traceback (most recent call last):
  File "/home/ci/app/main.py", line 3, in <module>
    import yaml
ModuleNotFoundError: No module named 'yaml'
"""
AGAIN = TRACE.replace("/home/ci/app/main.py", "C:\\work\\cli.py").replace("3", "41")


def found(repo, output, command="python main.py", limit=3):
    with open_cache(Project(str(repo.root))) as cache:
        return [note.summary for note in matching(cache, SCOPE, command, output, limit)]


@pytest.mark.parametrize(
    "symptom",
    [
        TRACE,
        "ModuleNotFoundError: No module named 'yaml'",
        "no module named yaml",
        "The worker dies with a ModuleNotFoundError for yaml after a fresh checkout",
    ],
)
def test_a_symptom_in_any_form_finds_its_error_and_not_another_of_the_kind(repo, symptom):
    repo.kb.capture("Install the extras", type="pitfall", symptoms=[symptom])
    assert found(repo, AGAIN) == ["Install the extras"]
    assert found(repo, AGAIN.replace("yaml", "toml")) == []
    assert found(repo, AGAIN.replace("yaml", "yaml_include")) == []


@pytest.mark.parametrize(
    ("recorded", "again", "other"),
    [
        (
            "src/a.c:3:10: fatal error: zmq.h: No such file or directory",
            "\x1b[01m\x1b[Klib/b.c:9:1:\x1b[m\x1b[K fatal error: zmq.h: No such file or directory",
            "src/a.c:3:10: fatal error: uv.h: No such file or directory",
        ),
        (
            "2026-01-05 10:00:01 ERROR job 3fa9c1d2 for billing gave up after 30.5s on 10.0.0.4:5432",
            "Mar 3 ERROR job deadbeef for billing gave up\n  after 2 seconds on localhost:6001",
            "2026-01-05 10:00:01 ERROR job 3fa9c1d2 for mailer gave up after 30.5s on 10.0.0.4:5432",
        ),
        (
            "fatal: detected dubious ownership in repository at '/home/ci/app'",
            "fatal: detected dubious ownership in repository at '/srv/other'",
            "fatal: not a git repository",
        ),
        ("KeyError: 'port'", "E  KeyError: 'port'", "KeyError: 'host'"),
        ("pod api-7d9f8b6c5-xk2lp is down", "pod api-5c6d7e8f9-qwrtz is down", "pod web-7d9f8b6c5-xk2lp is down"),
        ("deploy.sh: Permission denied", "bash: ./deploy.sh: Permission denied", "bash: ./a.sh: Permission denied"),
        ("failed with status code 404", "Request failed with status code 404", "Request failed with status code 500"),
        ("lock <name> is held by ... already", "lock main is held by the importer already", "lock main is free"),
        (
            "A.java:1: error: cannot find symbol\n  Gson a;\n  ^\n  symbol:   class Gson\n1 error",
            "B.java:7: error: cannot find symbol\n  Gson b;\n  ^\n  symbol:   class Gson\n1 error",
            "A.java:1: error: cannot find symbol\n  Path a;\n  ^\n  symbol:   class Path\n1 error",
        ),
        ("ValueError: bad tenant", "E   ValueError: bad tenant", '  raise ValueError("bad tenant")\nE   KeyError: 1'),
        ("错误：找不到模块 支付", "10:01 错误：找不到模块 支付", "错误：找不到模块 邮件"),  # noqa: RUF001
    ],
)
def test_what_varies_between_runs_is_ignored_and_names_are_not(repo, recorded, again, other):
    repo.kb.capture("The cure", type="pitfall", symptoms=[recorded])
    assert found(repo, "a quiet line\n" * 300 + again) == ["The cure"]
    assert found(repo, other) == []


def test_an_error_is_found_deep_in_a_noisy_log_and_when_broken_in_mid_word(repo):
    repo.kb.capture("The cure", type="pitfall", symptoms=[TRACE])
    noise = "".join(f"step {name} cannot fail: no error in {name}\n" for name in map(hex, range(10_000)))
    assert found(repo, noise + AGAIN + noise) == ["The cure"]
    assert found(repo, noise) == []
    assert found(repo, "worker-1  | 10:00:00 ModuleNotFoundError: No modu\nle named 'yaml'") == ["The cure"]


@pytest.mark.parametrize(
    "body",
    [
        "It shows as `No module named 'yaml'`.",
        "It shows as \"No module named\n'yaml'\".",
        "It shows as ModuleNotFoundError: No module named 'yaml' in CI.",
        "> ModuleNotFoundError: No module named 'yaml'",
        f"```\n{TRACE}```",
    ],
)
def test_a_note_that_quotes_the_error_is_found_after_one_that_records_it(repo, body):
    repo.kb.capture("Quotes it", body=body, type="learning")
    repo.kb.capture("Records it", type="pitfall", symptoms=["No module named 'yaml'"])
    assert found(repo, AGAIN) == ["Records it", "Quotes it"]
    assert found(repo, AGAIN, limit=1) == ["Records it"]


def test_words_that_any_failure_prints_find_nothing(repo):
    stock = [
        "exit code 1",
        "Traceback (most recent call last)",
        "ModuleNotFoundError",
        "No module named",
        "import yaml",
    ]
    repo.kb.capture("Quotes", type="pitfall", body=" or ".join(f"`{each}`" for each in stock), symptoms=stock[:2])
    assert found(repo, f"{TRACE}exit code 1") == []


def test_a_hand_edit_and_a_resolution_show_at_once(repo):
    memory = repo.kb.capture("The cure", type="pitfall", symptoms=["No module named 'yaml'"])
    assert found(repo, AGAIN) == ["The cure"]
    path = repo.root / memory.path
    path.write_text(path.read_text().replace("yaml", "toml"))
    assert found(repo, AGAIN) == []
    repo.kb.resolve(memory.id, reason="fixed")
    assert found(repo, AGAIN.replace("yaml", "toml")) == []


def test_an_sop_can_have_a_symptom(repo):
    (repo.root / ".agent/sops").mkdir(exist_ok=True)
    (repo.root / ".agent/sops/set-up.md").write_text("---\nsymptoms: No module named yaml\n---\n# Set up\n")
    assert found(repo, AGAIN) == ["Set up"]


def test_a_crowd_of_one_kind_does_not_hide_a_rare_error(repo, monkeypatch):
    monkeypatch.setattr("navkg.index.symptoms.MOST_CANDIDATES", 2)
    for name in ("red", "green", "blue"):
        repo.kb.capture(f"About {name}", type="pitfall", symptoms=[f"{name} is not an app"])
    repo.kb.capture("The cure", type="pitfall", symptoms=[TRACE])
    assert found(repo, f"app\n{AGAIN}") == ["The cure"]
