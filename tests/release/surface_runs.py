"""A run of every command and method. A command line is part of its facts, so add lines and leave these as they are."""

import json
import os
import re
import shlex
import shutil
import tomllib
from contextlib import chdir
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

import yaml

import navkg
import navkg.install
from bench import postgres
from navkg import KnowledgeBase, NavkgError
from tests.release import surface_project as project
from tests.release.surface_probe import Unavailable, shape
from tests.support import GRAPH, Repo

_CHECKOUT = Path(__file__).resolve().parents[2]
_ATTRIBUTES = ".agent/knowledge/.gitattributes"
_HOSTS = ("claude", "codex", "cursor", "gemini", "copilot")
# A setting shows that it is read by refusing a value of the wrong type.
_TYPED_SETTINGS = (
    "auto_capture_corrections", "auto_capture_decisions", "auto_surface_relevant", "confidence_decay_rate", "enabled",
    "git_tracked", "max_session_memories", "semantic_hooks", "session_token_budget", "staleness_threshold_days",
)  # fmt: skip


def local(probe):
    project.small(probe.home / "other")
    original = project.full(probe.home / "original")
    for runs in (_commands, _inbox, _methods, _failures, _settings, _hooks):
        repo = Repo(shutil.copytree(original.root, probe.home / runs.__name__.strip("_")))
        with chdir(repo.root):
            runs(probe, repo)


def _commands(probe, repo):
    _hook(repo, "navkg hook prompt", "usage")
    probe.commands("""
        recall 'session token cookie gateway port' --explain --limit 20
        recall sessions --agent reviewer
        recall --files src/auth.py
        recall 'nothing matches zebras'
        query 'session token gateway port staging' --explain --limit 30
        search cookie
        context 'session token cookie on the gateway' --task TASK-1 --files src/auth.py --explain
        show mem-cookie
        show mem-was
        show mem-port
        show mem-lost
        show mem-store --agent reviewer
        list
        list --resolved
        list --agent reviewer
        related mem-cookie
        eval input/cases.json
        history mem-was
        history mem-edited
        diff main
        verify
        verify --check
        review
        code extract
        code relations refresh
        code search refresh
        code traverse login --threshold 0
        code visualize refresh
        impact src/auth.py::refresh
        spec read 007
        spec query 007 components
        spec update 008-new input/findings.json
        spec validate 007 input/needs.json
        spec validate 007 input/unmet.json
        spec contract 007 input/needs.json
        spec contract 007 input/unmet.json
        spec provides 007 src/timer.py --task TASK-3
        spec aggregate
        health
        stats
        stats --usage
        reconcile
        build
        repair
        decay
        prune
        view --output -
        view --output ../view.html
        export
        export --output ../graph.dot
        concept list
        concept add billing-run --alias invoicing --description Monthly
        concept merge signin auth
        entity list
        entity show Gateway --history
        entity remove Gateway
        entity add Mailer --type tool --aspect queue
        task list
        task attempts TASK-1
        task set TASK-1 --expires-at 2999-01-01 --retention-until 2999-06-01 --complexity 5
        task block TASK-1
        task cancel TASK-1
        task reopen TASK-1
        task start TASK-1
        task turn TASK-1 --action Tested --verdict approved --blocker None --criterion tests=completed --agent reviewer
        task outcome TASK-1 --result success --summary 'The cookie stays' --agent reviewer
        task done TASK-1 --dry-run
        task done TASK-1 --capture-decisions
        import
        import input/graph.jsonl --from mcp-memory
        ingest CLAUDE.md
        learn
        source add other ../other
        source list
        source sync
        source accept other
        recall cookie --all-projects
        query cookie --project other
        source remove other
        anchor suggest
        anchor add mem-hint src/auth.py::login
        anchor remove mem-rule src/auth.py
        capture 'Refreshing the token drops the session cookie' --type pitfall --anchor src/auth.py::login
        capture 'The gateway has two nodes' --type fact --entity Gateway --aspect network --importance 0.4
        capture 'Queues live in Postgres' --type decision --status proposed --agent reviewer
        new task 'Rotate the keys'
        edit mem-cookie --confidence 0.7
        confirm mem-cookie
        link mem-twin mem-cookie
        link mem-hint mem-cookie
        unlink mem-hint mem-cookie
        resolve mem-cookie --superseded-by mem-twin --reason Reworded
        reopen mem-cookie
        remove mem-cookie
        remove mem-broken
        commit
        capture 'Backups run at night' --type fact --commit
        install claude
        install git
        install --check
        uninstall claude
        uninstall git
    """)
    mine = Path(repo.kb.capture("My staging port is 8443", personal="private").path)
    mine.rename(mine.with_name("my-port.md"))
    probe.command("share my-port")
    probe.command("capture --interactive --max-questions 1", "It signs people in\n")
    for version in ("base", "ours", "theirs"):
        repo.write(version, repo.read(GRAPH))
    probe.command("merge-driver base ours theirs")
    fresh = Repo.create(probe.home / "fresh", init=False)
    fresh.write("README.md", "# Shop\n\nIt sells things.\n")
    fresh.write("CLAUDE.md", project.RULES)
    with chdir(fresh.root):
        probe.commands("init\ninit --include-found\nhealth\nverify --check")
        probe.command("init --interactive", "It sells things\n")


def _inbox(probe, repo):
    for animal in ("zebras", "otters", "llamas", "geese"):
        repo.run("hook", "prompt", input=json.dumps({"prompt": f"Never feed the {animal} by hand"}))
    inbox = probe.watched("kb", repo.kb).inbox
    first, second, third, fourth = (proposal.id for proposal in inbox.list())
    probe.commands(f"inbox\ninbox accept {first}\ninbox dismiss {second}")
    inbox.accept(third)
    inbox.dismiss([fourth])


def _methods(probe, repo):
    _hook(repo, "navkg hook prompt", "usage")
    kb = probe.watched("kb", repo.kb)
    for runs in (_reads, _writes):
        runs(kb)
    package, install = probe.watched("navkg", navkg), probe.watched("navkg.install", navkg.install)
    package.view_html(repo.kb)
    package.export_graph(repo.kb, "jsonl")
    package.Anchor(path="a.py", symbol="f", fingerprint="0")
    package.Link(to="a", type="uses", weight=0.5, aspect="speed")
    package.Note(id="a", summary="A note")
    package.Hit(id="a", summary="A note", score=1.0)
    install.detect()
    install.install("claude")
    install.check("claude")
    install.uninstall("claude")


def _reads(kb):
    kb.upkeep.check_staged()
    kb.recall("session token cookie gateway port", explain=True, limit=20)
    kb.query("session token gateway port staging", explain=True, limit=30)
    kb.context("session token cookie on the gateway", task="TASK-1", files=["src/auth.py"], explain=True)
    kb.show("mem-cookie")
    kb.list()
    kb.list(resolved=True)
    kb.related("mem-cookie")
    kb.evaluate("input/cases.json")
    kb.history.of("mem-was")
    kb.history.diff("main")
    kb.anchors.verify()
    kb.anchors.review()
    kb.anchors.suggest()
    kb.code.extract()
    kb.code.relations("refresh")
    kb.code.search("refresh")
    kb.code.traverse("login", threshold=0)
    kb.code.visualize("refresh")
    kb.code.impact(["src/auth.py::refresh"])
    kb.specs.read("007")
    kb.specs.query("007", "components")
    kb.specs.validate("007", project.NEEDS)
    kb.specs.contract("007", project.NEEDS)
    kb.upkeep.health()
    kb.upkeep.stats()
    kb.upkeep.usage()
    kb.concepts.list()
    kb.entities.list()
    kb.entities.show("Gateway")
    kb.tasks.list()
    kb.tasks.attempts("TASK-1")
    kb.imports.available()


def _writes(kb):
    kb.init()
    kb.specs.update("008-new", project.FINDINGS)
    kb.specs.provides("007", ["src/timer.py"], task="TASK-3")
    kb.specs.aggregate()
    kb.upkeep.reconcile()
    kb.upkeep.build()
    kb.upkeep.repair()
    kb.upkeep.decay()
    kb.upkeep.prune()
    kb.concepts.add("billing-run", aliases=["invoicing"])
    kb.concepts.merge("signin", "auth")
    kb.entities.remove("Gateway")
    kb.entities.add("Gateway", aspects=["speed"])
    kb.tasks.set("TASK-1", expires_at="2999-01-01")
    kb.tasks.block("TASK-1")
    kb.tasks.cancel("TASK-1")
    kb.tasks.reopen("TASK-1")
    kb.tasks.start("TASK-1")
    kb.tasks.turn("TASK-1", action="Tested", verdict="approved")
    kb.tasks.outcome("TASK-1", "success", "The cookie stays")
    kb.tasks.done("TASK-1", dry_run=True)
    kb.tasks.done("TASK-1", capture_decisions=True)
    kb.interview.answer(kb.interview.questions()[0], "It signs people in")
    kb.learn()
    kb.imports.path()
    kb.imports.path("input/graph.jsonl", format="mcp-memory")
    kb.imports.data(b"- Always pin the base image by digest\n", format="rules")
    kb.sources.add("other", "../other")
    kb.sources.list()
    kb.sources.sync()
    kb.sources.accept("other")
    kb.sources.remove("other")
    kb.anchors.add("mem-hint", ["src/auth.py::login"])
    kb.anchors.remove("mem-rule", ["src/auth.py"])
    kb.capture("Refreshing the token drops the session cookie", "pitfall", anchors=["src/auth.py::login"])
    kb.share(kb.capture("My staging port is 8443", personal="private").id)
    kb.new("task", "Rotate the keys")
    kb.edit("mem-cookie", confidence=0.7)
    kb.confirm("mem-cookie")
    kb.link("mem-twin", "mem-cookie")
    kb.unlink("mem-cookie", "mem-port")
    kb.resolve("mem-cookie", superseded_by="mem-twin", reason="Reworded")
    kb.reopen("mem-cookie")
    kb.remove("mem-cookie")
    kb.remove("mem-broken")
    kb.upkeep.commit()


def _failures(probe, repo):
    for line in ("show mem-none", "no-such-command", "list --no-such-option", "show", "--version", "list --help"):
        probe.facts.add(f"exit navkg {line} -> {probe.run(line)[0]}")
    probe.facts.update(shape("json of a refusal $", json.loads(probe.run("show mem-none --json")[1])))
    probe.facts.add(f"exit navkg hook pre-commit -> {repo.run('hook', 'pre-commit', code=None).returncode}")
    probe.facts.add(f"exit navkg hook no-such-event -> {repo.run('hook', 'no-such-event', code=None).returncode}")
    for cause, error in (("a bug", ZeroDivisionError), ("Ctrl-C", KeyboardInterrupt)):
        with mock.patch.object(KnowledgeBase, "__init__", side_effect=error):
            probe.facts.add(f"exit on {cause} -> {probe.run('list')[0]}")
    bug = mock.patch.object(KnowledgeBase, "__init__", side_effect=ZeroDivisionError)
    with bug, mock.patch.dict(os.environ, NAVKG_DEBUG="1"):
        try:
            probe.run("list")
        except ZeroDivisionError:
            probe.facts.add("variable NAVKG_DEBUG")


def _settings(probe, repo):
    def says(line, text):
        return text in probe.run(f"{line} --json")[1]

    repo.write("docs/guide.md", "# The zebra guide\n")
    effects = {name: ("nonsense", "list", name) for name in _TYPED_SETTINGS} | {
        "include": ("docs/*.md", "list", "zebra"),
        "task_prefix": ("ZEBRA", "new task Paint --dry-run", "ZEBRA-"),
    }
    for name, (value, line, sign) in effects.items():
        repo.configure(**{name: [value] if name == "include" else value})
        probe.check(f"setting {name}", says(line, sign))
        repo.configure()
        variable = f"NAVKG_{name.upper()}"
        with mock.patch.dict(os.environ, {variable: value}):
            probe.check(f"variable {variable}", says(line, variable if sign == name else sign))
    for variable in ("NAVKG_PROJECT", "NAVKG_PROJECT_ID"):
        with mock.patch.dict(os.environ, {variable: "zebra"}):
            probe.check(f"variable {variable}", repo.kb.project_id == "zebra")
    line = "recall 'Sessions live in Postgres'"
    with mock.patch.dict(os.environ, NAVKG_AGENT="reviewer"):
        seen_by_owner = says(line, "mem-store")
    with mock.patch.dict(os.environ, NAVKG_AGENT="tester"):
        probe.check("variable NAVKG_AGENT", seen_by_owner and not says(line, "mem-store"))
    completion = repo.execute(["navkg"], None, env=os.environ | {"_NAVKG_COMPLETE": "zsh_source"})
    probe.check("variable _NAVKG_COMPLETE", "compdef" in completion.stdout)
    repo.configure(project_id="zebra")
    probe.check("setting project_id", repo.kb.project_id == "zebra")
    repo.configure(context_shares="nonsense")
    probe.check("setting context_shares", says("context cookie", "context_shares"))
    repo.configure()
    repo.kb.sources.add("zebra", "../other", shared=True)
    stored = json.loads(repo.read(".agent/.nav-config.json"))["knowledge_graph"]
    probe.facts.update(shape("setting sources", stored.get("sources")))
    repo.write(".agent/.nav-config.json", '{"task_prefix": "ZEBRA"}')
    probe.check("setting task_prefix, at the top level", says("new task Paint --dry-run", "ZEBRA-"))


def _hooks(probe, repo):
    """The lines that users commit, and what each answers."""
    lines = set(_command_lines("hooks/hooks.json $", json.loads((_CHECKOUT / "hooks/hooks.json").read_bytes())))
    for host in _HOSTS:
        for file in navkg.install.install(host).files:
            probe.facts.add(f"hook {host} writes {file.path}")
            if file.path.endswith(".json"):
                lines.update(_command_lines(f"{file.path} $", json.loads(repo.read(file.path))))
            elif file.path.endswith(".toml"):
                lines.update(_command_lines(f"{file.path} $", tomllib.loads(repo.read(file.path))))
    probe.facts.update(f"hook {where} runs {line}" for where, line in lines)
    for number, line in enumerate(sorted({line for _, line in lines if line.startswith("navkg hook")})):
        reply = _hook(repo, line, f"session-{number}")
        probe.facts.update(shape(f"hook `{line}` answers $", json.loads(reply.stdout or "{}")))
        probe.check(f"hook `{line}` runs cleanly", not reply.stderr)

    for hook in yaml.safe_load((_CHECKOUT / ".pre-commit-hooks.yaml").read_bytes()):
        probe.facts.add(f"hook .pre-commit-hooks.yaml {hook['id']} runs {hook['entry']}")
    probe.run("install git")
    driver = re.search(r"merge-driver( %\w)+", repo.git("config", "merge.navkg.driver"))
    probe.check(f"hook merge.navkg.driver runs {driver and driver[0]}", driver)
    probe.facts.update(f"hook .gitattributes has {line}" for line in repo.read(_ATTRIBUTES).splitlines())
    script = repo.read(".git/hooks/pre-commit")
    probe.check("hook .git/hooks/pre-commit runs hook pre-commit", "hook pre-commit" in script)


def _command_lines(path, value):
    """Each navkg command in a host's settings, with the keys that lead to it."""
    if isinstance(value, dict) and value.get("command") == "navkg":
        yield path, shlex.join(["navkg", *value["args"]])
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _command_lines(f"{path}.{key}", item)
    elif isinstance(value, list):
        for item in value:
            yield from _command_lines(f"{path}[]", item)
    elif isinstance(value, str) and value.startswith("navkg "):
        yield path, value


def _hook(repo, line, session):
    prompt = "Why does refreshing a token drop the session cookie?"
    payload = {"session_id": session, "cwd": str(repo.root), "prompt": prompt, "transformedPrompt": prompt}
    payload |= {"tool_name": "Read", "tool_input": {"file_path": str(repo.root / "src/auth.py")}}
    return repo.execute(["sh", "-c", line], input=json.dumps(payload))


def hub(probe):
    if not (find_spec("psycopg") and postgres.programs()):
        raise Unavailable("the hub needs its extra, and PostgreSQL's server programs (initdb, pg_ctl)")
    repo = project.small(probe.home / "shop")
    with postgres.server("fsync=off") as url, chdir(repo.root):
        os.environ["NAVKG_HUB_URL"] = f"{url}/postgres"
        probe.commands("""
            hub push
            hub status
            query 'session token gateway port staging' --hub --explain
            hub remove shop
        """)
        probe.check("exit navkg hub status, with NAVKG_HUB_URL -> 0", probe.run("hub status")[0] == 0)
        kb = probe.watched("kb", repo.kb)
        kb.hub.push()
        kb.hub.status()
        kb.hub.query("session token gateway port staging", explain=True)
        kb.hub.show("shop:mem-cookie")
        kb.hub.remove("shop")


def semantic(probe):
    repo = Repo.create(probe.home / "shop")
    repo.memory("car", "summary: The automobile will not start")
    kb = probe.watched("kb", repo.kb)
    try:
        kb.semantic.enable()
    except NavkgError as error:
        raise Unavailable(str(error)) from None
    kb.semantic.status()
    kb.semantic.disable()
    with chdir(repo.root):
        probe.commands("semantic enable\nsemantic status\nsemantic disable")
