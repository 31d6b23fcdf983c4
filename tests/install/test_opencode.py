"""OpenCode's plugin as a file, and where navkg fails. tests/hosts runs it in the host."""

import json
import shutil
import subprocess

import pytest

from navkg import InvalidInputError
from navkg.install import check, detect, install, uninstall
from navkg.install.probe import Probe
from tests.conftest import unavailable

PLUGIN = ".opencode/plugins/navkg.js"
DRIVER = """
const client = { session: { get: async () => ({ data: {} }) } };
const hooks = await (await import("./plugin.mjs")).Navkg({ client, directory: process.cwd() });
const input = { sessionID: "one", tool: "bash", args: { command: "x".repeat(200000) } };
const output = { args: input.args, output: "ran", message: { id: "m" }, parts: [{ id: "p", type: "text", text: "" }] };
for (const hook of Object.values(hooks)) await hook(input, output);
console.log(JSON.stringify([output.output, output.parts.length]));
"""


@pytest.mark.parametrize("program", [None, "exit 1", "echo not JSON", "echo null"])
def test_the_plugin_is_harmless_where_navkg_is_missing_or_broken(repo, program):
    node = shutil.which("node") or unavailable("the plugin's test needs Node.js")
    install("opencode", repo.root)
    repo.write("plugin.mjs", repo.read(PLUGIN))
    if program:
        (repo.root / repo.write("bin/navkg", f"#!/bin/sh\n{program}\n")).chmod(0o755)
    command, environment = [node, repo.write("driver.mjs", DRIVER)], {"PATH": str(repo.root / "bin")}
    done = subprocess.run(command, cwd=repo.root, env=environment, capture_output=True, text=True)
    assert (done.stderr, json.loads(done.stdout)) == ("", ["ran", 1])


def test_an_outdated_plugin_is_renewed_and_ones_own_is_kept(repo, monkeypatch):
    def states():
        return {one.state for one in check("opencode", repo.root).findings if one.part.startswith("hook")}

    monkeypatch.setattr(Probe, "server_trouble", lambda probe: "")
    repo.write("opencode.jsonc", "{}")
    assert "opencode" in detect(repo.root)
    install("opencode", repo.root)
    script = repo.read(PLUGIN)
    repo.write(PLUGIN, script + "// of an earlier version\n")
    assert states() == {"missing"}
    install("opencode", repo.root)
    assert repo.read(PLUGIN) == script

    repo.write(PLUGIN, own := script.partition("\n")[2])
    assert states() == {"unchecked"} and not install("opencode", repo.root).changed
    uninstall("opencode", repo.root)
    assert repo.read(PLUGIN) == own
    repo.write(PLUGIN, "export const Other = 1")
    with pytest.raises(InvalidInputError, match="another plugin"):
        install("opencode", repo.root)
