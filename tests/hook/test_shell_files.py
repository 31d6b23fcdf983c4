"""What a command reads or writes brings the same as the host's file tools do. The commands really run."""

import subprocess
import sys

import pytest

from tests.hook.test_failures import report

DIFF = "--- a/src/pool.py\n+++ b/src/pool.py\n@@ -1,2 +1,3 @@\n+print(7)\n def connect():\n     return 1\n"
APPEND = "import glob\nfor path in glob.glob('src/*.py'): open(path, 'a').write('print(7)\\n')"


def ran(agent, command, hook="shell", **fields):
    subprocess.run(["bash", "-c", command], cwd=agent.repo.root, check=True, capture_output=True)
    return agent.context(hook, tool_name="Bash", tool_input={"command": command}, tool_response={}, **fields)


@pytest.fixture
def ruled(agent):
    agent.repo.kb.capture("Log through the logger", "constraint", forbid=["print("], anchors=["src/pool.py"])
    agent.repo.write("fix.py", APPEND)
    agent.repo.git("add", "-A")
    agent.repo.git("commit", "-m", "Start")
    return agent


@pytest.mark.parametrize("host", ["claude", "cursor", "copilot", "gemini"])
def test_a_read_brings_the_files_notes_in_every_host(agent, host):
    payload = {"session_id": agent.session, "cwd": str(agent.repo.root), **report(host, 0, "def connect():")}
    payload["toolArgs" if host == "copilot" else "tool_input"] = {"command": "sed -n 1,9p src/pool.py"}
    assert "mem-pool" in str(agent.reply("shell", payload, "--host", host))


@pytest.mark.parametrize(
    "command",
    [
        "cat >> src/pool.py <<'E'\nprint(7)\nE",
        "printf 'print(%s)\\n' 7 | tee -a src/pool.py",
        "cd src && sed -i 's/return 1/print(7)/' pool.py",
        "grep -rl return src | xargs sed -i.bak 's/return 1/print(7)/'",
        "echo 'print(7)' > new.txt; mv new.txt src/pool.py",
        f"git apply <<'E'\n{DIFF}E",
        f"{sys.executable} - <<'E'\n{APPEND}\nE",
        f"{sys.executable} fix.py",
    ],
    ids=range(8),
)
def test_a_forbidden_line_that_a_command_wrote_is_pointed_out(ruled, command):
    assert "src/pool.py:" in (said := ran(ruled, command)) and "print(7)" in said
    assert "print(7)" not in ran(ruled, "cat src/pool.py; echo '# more' >> src/pool.py")


def test_two_hooks_on_one_command_point_it_out_once(ruled):
    said = [ran(ruled, "echo 'print(7)' > src/pool.py", hook, tool_use_id="a") for hook in ("file", "shell")]
    assert ["print(7)" in each for each in said] == [True, False]
