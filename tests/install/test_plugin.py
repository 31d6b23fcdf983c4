import json
import re
from pathlib import Path

import pytest

import navkg
from navkg.cli.app import navkg as cli
from navkg.install import install

ROOT = Path(__file__).parents[2]


def test_the_plugin_wires_what_install_does(repo):
    install("claude", repo.root)
    for shipped, installed in (("hooks/hooks.json", ".claude/settings.json"), (".mcp.json", ".mcp.json")):
        assert json.loads((ROOT / shipped).read_text()) == json.loads(repo.read(installed))


def test_the_plugins_version_is_the_packages():
    """Claude Code holds users at a plugin's version until it changes."""
    assert json.loads((ROOT / ".claude-plugin/plugin.json").read_text())["version"] == navkg.__version__


@pytest.mark.parametrize("path", ["skills/navkg/SKILL.md", "hooks/instructions.md"])
def test_agents_are_taught_only_commands_and_options_that_exist(path):
    taught = re.findall(r"(?:`|^)navkg (\w+)([^`\n]*)", (ROOT / path).read_text(encoding="utf-8"), re.M)
    assert len(taught) > 3
    for name, rest in taught:
        command = cli.get_command(None, name)
        command = getattr(command, "commands", {}).get(next(iter(rest.split()), ""), command)
        known = {option for parameter in command.params for option in parameter.opts}
        assert set(re.findall(r"--[a-z-]+", rest)) <= known, name
