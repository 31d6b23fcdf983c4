"""Real hosts: what the user settles with one is in the model's request under the next."""

import shutil

from tests.hosts.model import USER, Step
from tests.hosts.programs import HOSTS
from tests.hosts.test_delivery import host, installed  # noqa: F401 - fixtures

RULING = "no, we never write a header row in the supplier manifest"
CLOSING = "Understood: supplier_manifest writes no header row, since Quillfeather reads by position."


def test_what_is_settled_in_one_conversation_arrives_in_the_next_under_another_host(host, tmp_path):  # noqa: F811
    host.run(f"{USER} add the supplier manifest", [host.write("lib/manifest.py", "header = 1"), Step()])
    host.run(f"{USER}, {RULING}", [host.write("lib/rows.py", "header = 0"), Step(text=CLOSING)], resume=True)

    other = HOSTS[HOSTS.index(type(host)) - 1]
    host.repo.run("install", other.name)
    asked = Step()
    other(host.repo, tmp_path / "other").run(f"{USER} add a header row to the supplier manifest", [asked])
    shutil.rmtree(tmp_path / "other/.cache", ignore_errors=True)
    assert RULING in asked.heard and CLOSING in asked.heard
    # Only now, since Copilot may write a short turn to its transcript after the turn's last hook.
    [proposal] = host.repo.kb.inbox.list()
    assert "lib/rows.py" in proposal.anchors and "navkg" not in proposal.text


def test_a_command_that_keeps_failing_is_in_the_first_request(host):  # noqa: F811
    for _ in range(2):
        host.run(f"{USER} list the files", [host.shell("ls --sideways"), host.shell("ls -1"), Step()])
    first = Step()
    host.run(f"{USER} carry on", [first])
    assert "`ls --sideways` fails" in first.heard and "`ls -1` works (2 conversations" in first.heard
    [past] = host.repo.kb.learn_conversations([host.home]).failing
    assert past.conversations == 2
