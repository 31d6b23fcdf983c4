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
