"""What is wired, what isn't, and the fix."""

import shutil
from collections.abc import Iterator

from navkg.base.errors import NavkgError, retried
from navkg.base.record import Record
from navkg.config import CONFIG_PATH
from navkg.git.run import is_under_jj
from navkg.index.cache import open_cache
from navkg.install import wiring
from navkg.install.edits import Edits
from navkg.install.hosts import HOSTS, Host, host_named
from navkg.install.parts import Hook, Server
from navkg.install.probe import Probe, probe
from navkg.project import Project
from navkg.upkeep import git_hook

_REINSTALL = "install this version of navkg, with its `mcp` extra, in a folder on PATH (pipx and `uv tool` do that)"


class CheckResult(Record):
    """`state` is ok, broken, missing, unchecked (someone's own command, which is not run), skipped (by jj) or off."""

    host: str
    part: str
    state: str
    detail: str = ""
    fix: str = ""


class Check(Record):
    """`ok` when something is wired, and nothing of it is broken or missing."""

    ok: bool
    findings: tuple[CheckResult, ...]


@retried
def check(host: str | None = None, root: wiring.Folder = ".") -> Check:
    """Run the installed hooks of one host, or of all, and report on each part. Changes nothing."""
    project = wiring.project_at(root)
    hosts = HOSTS.values() if host is None else [] if host == "git" else [host_named(host)]
    with probe(project.root) as runner:
        findings = [finding for each in hosts for finding in _host(project, each, runner)]
    if host in (None, "git"):
        findings += _git(project)
    wired = any(finding.state not in ("off", "skipped") for finding in findings)
    findings = [*_project(project), *findings]
    ok = wired and not any(finding.state in ("broken", "missing") for finding in findings)
    return Check(ok=ok, findings=tuple(findings))


def _project(project: Project) -> Iterator[CheckResult]:
    broken = CheckResult(host="project", part="knowledge base", state="broken")
    if not project.exists():
        yield broken.replace(detail="there is no .agent folder", fix="run `navkg init`")
        return
    try:
        with open_cache(project):
            pass
        if not project.config.enabled:
            fix = f"unset NAVKG_ENABLED, or set `enabled` to true in {CONFIG_PATH}"
            yield broken.replace(
                detail="navkg is switched off, but for the commit check of secrets",
                fix=fix,
            )
    except NavkgError as error:
        yield broken.replace(detail=str(error), fix="mend that, or every hook stays silent")


def _host(project: Project, host: Host, runner: Probe) -> Iterator[CheckResult]:
    missing = CheckResult(host=host.name, part="", state="missing", fix=f"run `navkg install {host.name}`")
    if not wiring.is_wired(project, host) and not wiring.has_server(project, host):
        detail = "not wired, though it seems to be in use" if wiring.is_in_use(project, host) else "not wired"
        yield missing.replace(part="hooks", state="off", detail=detail)
        return
    if wiring.is_local(project, host):
        host, missing = host.locally(), missing.replace(fix=f"run `navkg install {host.name} --local`")
    edits = Edits(project)
    try:
        yield from _switches(edits, host)
        for hook in host.hooks.hooks:
            yield _hook(edits, host, hook, runner, missing.replace(part=f"hook {hook.name}"))
        for server in host.servers:
            yield _server(edits, server, runner, missing.replace(part="MCP server"))
        part = wiring.instructions(edits, host)
        found = missing.replace(part="instructions", detail=f"not in {part.path}")
        yield found.replace(state="ok", detail=part.path, fix="") if part.block(edits.text(part.path)) else found
    except NavkgError as error:
        yield missing.replace(part="settings", state="broken", detail=str(error).partition(";")[0], fix="mend the file")


def _switches(edits: Edits, host: Host) -> Iterator[CheckResult]:
    for path in dict.fromkeys((HOSTS[host.name].hooks.path, host.local.hooks if host.local else host.hooks.path)):
        settings = host.hooks.replace(path=path).document(edits.text(path))
        gemini = settings.get("hooksConfig")
        if settings.get("disableAllHooks") is True:
            switch = "disableAllHooks"
        elif isinstance(gemini, dict) and gemini.get("enabled") is False:
            switch = "hooksConfig.enabled"
        else:
            continue
        detail, fix = f"{path} turns every hook off", f"remove `{switch}` from it"
        yield CheckResult(host=host.name, part="settings", state="broken", detail=detail, fix=fix)


def _hook(edits: Edits, host: Host, hook: Hook, runner: Probe, missing: CheckResult) -> CheckResult:
    commands = host.hooks.commands(edits.text(host.hooks.path), hook.event)
    if hook.command(host.name) in commands:
        if not shutil.which("navkg"):
            return missing.replace(state="broken", detail="navkg is not on PATH", fix=_REINSTALL)
        if trouble := runner.hook_trouble(host, hook):
            return missing.replace(state="broken", detail=trouble, fix=_REINSTALL)
        return missing.replace(state="ok", detail=f"ran as {hook.event}", fix="")
    if any(f"navkg hook {hook.name}" in command for command in commands):
        return missing.replace(state="unchecked", detail=f"{hook.event} has a command of your own: not run", fix="")
    return missing.replace(detail=f"not under {hook.event} in {host.hooks.path}")


def _server(edits: Edits, server: Server, runner: Probe, missing: CheckResult) -> CheckResult:
    entry = server.found(edits.text(server.path))
    if entry is None:
        return missing.replace(detail=f"not in {server.path}")
    if entry != server.entry:
        return missing.replace(state="unchecked", detail=f"{server.path} has an entry of your own: not run", fix="")
    if trouble := runner.server_trouble():
        return missing.replace(state="broken", detail=f"{server.path}; {trouble}", fix=_REINSTALL)
    return missing.replace(state="ok", detail=f"{server.path}; it starts", fix="")


def _git(project: Project) -> Iterator[CheckResult]:
    result = CheckResult(host="git", part="pre-commit", state="off", fix="run `navkg install git`")
    if is_under_jj(project.root):
        yield result.replace(state="skipped", detail=git_hook.JJ_RUNS_NO_HOOK, fix=git_hook.CI_CHECK)
        return
    try:
        state, detail = git_hook.hook_state(project.root)
    except NavkgError as error:
        yield result.replace(detail=str(error), fix="")
        return
    yield result.replace(state=state, detail=detail, fix="" if state == "ok" else result.fix)
    if state == "ok" and git_hook.lacks_driver(project.root):
        yield result.replace(part="merge driver", state="missing", detail="not in git's config")
