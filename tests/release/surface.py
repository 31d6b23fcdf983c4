"""Describe navkg's public surface as one-line facts, and compare two descriptions.

To record a release, check it out, install it with every extra in VENV, and run this with PostgreSQL's programs at hand:

    VENV/bin/python -I tests/release/surface.py

Results are named by the call that reaches them, so modules and internal classes are free to change.
"""

import inspect
import json
import re
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import click

import navkg
import navkg.install
from navkg.cli.app import navkg as root_command

CHECKOUT = Path(__file__).resolve().parents[2]
if __name__ == "__main__":
    sys.path.append(str(CHECKOUT))  # last, so that the installed release is the navkg described

from tests.release import surface_runs as runs  # noqa: E402
from tests.release.surface_probe import Probe, Unavailable, is_section, isolated, public_names  # noqa: E402

RECORDED = Path(__file__).with_name("surface.txt")
# Each part but the first needs something that a machine may lack.
PARTS = ("local", "hub", "semantic", "mcp")
_REQUIRES = " requires "


def describe(part):
    with tempfile.TemporaryDirectory() as folder, isolated(Path(folder).resolve()) as home:
        if part == "mcp":
            return set(tool_facts(_served_tools()))
        probe = Probe(home)
        {"local": runs.local, "hub": runs.hub, "semantic": runs.semantic}[part](probe)
        return probe.facts | declared() if part == "local" else probe.facts


def declared():
    """What can be read off the commands and the Python names without running them."""
    return {*command_facts(root_command, "navkg"), *_python_facts()}


def recorded(part):
    return {fact for fact in RECORDED.read_text(encoding="utf-8").splitlines() if part_of(fact) == part}


def part_of(fact):
    if fact.startswith("mcp "):
        return "mcp"
    found = re.match(r"(?:json|exit|result) (?:navkg |kb\.)(?:query .*--)?(hub|semantic)\b", fact)
    return found[1] if found else "local"


def broken(before, now):
    """A fact may not go. With a requirement it is the other way round: it may go, but not come to what was there."""
    gone = [f"gone: {fact}" for fact in before - now if _REQUIRES not in fact]
    stricter = [f"new: {fact}" for fact in now - before if _REQUIRES in fact and fact.split(_REQUIRES)[0] in before]
    return sorted(gone + stricter)


def never_run(part, facts):
    """The commands and methods whose results nothing describes."""
    commands = {f"json {name}" for name, command in _commands(root_command, "navkg") if _prints_json(command)}
    calls = {f"result {name}()" for name, _ in public_callables() if not name[len("navkg.") :][:1].isupper()}
    return sorted(fact for fact in commands | calls if part_of(fact) == part and fact not in facts)


def _prints_json(command):
    return not isinstance(command, click.Group) and command.name not in ("hook", "mcp")


def _commands(command, name):
    yield name, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from _commands(command.get_command(context, child), f"{name} {child}")


def command_facts(group, group_name):
    for name, command in _commands(group, group_name):
        subject = f"command {name}"
        yield subject
        context = click.Context(command, **group.context_settings)
        # An argument's name is never typed, so it is known by its place.
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        for place, argument in enumerate(arguments, 1):
            yield from _parameter_facts(subject, f"argument {place}", argument)
        for option in command.get_params(context):
            if isinstance(option, click.Option):
                for spelling in option.opts + option.secondary_opts:
                    yield from _parameter_facts(subject, spelling, option)
                for spellings in (option.opts, option.secondary_opts):
                    yield from (f"{subject} {a} is also {b}" for a in spellings for b in spellings if a < b)


def _parameter_facts(subject, name, parameter):
    yield f"{subject} {name} " + ("is a flag" if getattr(parameter, "is_flag", False) else "takes a value")
    if parameter.multiple or parameter.nargs == -1:
        yield f"{subject} {name} repeats"
    if parameter.required:
        yield f"{subject}{_REQUIRES}{name}"
    if isinstance(parameter.type, click.Choice):
        yield from (f"{subject} {name} accepts {choice}" for choice in parameter.type.choices)
        if not parameter.type.case_sensitive:
            yield f"{subject} {name} ignores case"


def _public_objects():
    for module in (navkg, navkg.install):
        yield from ((f"{module.__name__}.{name}", getattr(module, name)) for name in module.__all__)
    yield "navkg.__version__", navkg.__version__
    with tempfile.TemporaryDirectory() as folder:
        yield from _members("kb", navkg.KnowledgeBase(folder))


def _members(path, owner):
    for name in public_names(owner):
        value = getattr(owner, name)
        yield f"{path}.{name}", value
        if is_section(value):
            yield from _members(f"{path}.{name}", value)


def public_callables():
    """Without the exceptions, whose constructor is Python's own."""
    return [(name, value) for name, value in _public_objects() if callable(value) and not _is_exception(value)]


def _is_exception(value):
    return isinstance(value, type) and issubclass(value, BaseException)


def _python_facts():
    objects = dict(_public_objects())
    classes = {name: value for name, value in objects.items() if isinstance(value, type)} | {"Exception": Exception}
    for name, value in objects.items():
        yield f"python {name}"
        if isinstance(value, type):
            bases = (other for other, base in classes.items() if base is not value and issubclass(value, base))
            yield from (f"python {name} is a {base}" for base in bases)
        # Notes, links and anchors are made by keyword: `runs` does that, whatever their signature says.
        if inspect.isroutine(value) or value is navkg.KnowledgeBase:
            yield from signature_facts(name, value)


def signature_facts(name, function):
    subject = f"python {name}"
    yield subject
    for place, parameter in enumerate(inspect.signature(function).parameters.values(), 1):
        kind, about = parameter.kind, f"{subject}({parameter.name})"
        if kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            yield f"{subject} takes {kind.description} arguments"
            continue
        if kind is not parameter.POSITIONAL_ONLY:
            yield f"{about} goes by name"
        if kind is not parameter.KEYWORD_ONLY:
            yield f"{about} goes in place {place}"
        if parameter.default is parameter.empty:
            yield f"{subject}{_REQUIRES}{parameter.name}"
        else:
            yield f"{about} defaults to {parameter.default!r}"


def _served_tools():
    if not find_spec("mcp"):
        raise Unavailable("the server needs the `mcp` extra")
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = (
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
    )
    with subprocess.Popen(["navkg", "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            if "id" in message:
                reply = json.loads(server.stdout.readline())
    return reply["result"]["tools"]


def tool_facts(tools):
    for tool in tools:
        subject, schema = f"mcp {tool['name']}", tool["inputSchema"]
        yield subject
        if tool.get("annotations", {}).get("readOnlyHint"):
            yield f"{subject} only reads"
        yield from (f"{subject}{_REQUIRES}{name}" for name in schema.get("required", ()))
        for name, argument in schema["properties"].items():
            yield from _schema_facts(f"{subject}({name})", argument)


def _schema_facts(subject, schema):
    yield subject
    for branch in schema.get("anyOf", [schema]):
        if "type" in branch:
            yield f"{subject} takes {branch['type']}"
        yield from (f"{subject} accepts {choice}" for choice in branch.get("enum", ()))
        if "items" in branch:
            yield from _schema_facts(f"{subject}[]", branch["items"])


def record():
    facts = set()
    for part in PARTS:
        found = describe(part)
        if missing := never_run(part, found):
            sys.exit(f"Add runs to surface_runs.py for: {', '.join(missing)}")
        facts |= found
    RECORDED.write_text("".join(f"{fact}\n" for fact in sorted(facts)), encoding="utf-8", newline="\n")
    print(f"Recorded {len(facts):,} facts of {Path(navkg.__file__).parent}")


if __name__ == "__main__":
    record()
