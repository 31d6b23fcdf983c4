"""The names that a release's manual shows, as facts about each command, function, tool and setting.

To record a release, check it out in CHECKOUT, install it with the `mcp` and `hub` extras in VENV, and run:

    VENV/bin/python -I tests/release/surface.py CHECKOUT
"""

import asyncio
import inspect
import re
import sys
import tempfile
from pathlib import Path

import click
import yaml

import navkg
import navkg.install
from navkg.api.session import ApiSection
from navkg.cli.app import navkg as root_command
from navkg.mcp.server import create_server

CHECKOUT = Path(__file__).resolve().parents[2]
RECORDED = Path(__file__).with_name("surface.txt")
_REQUIRES = "requires "
_OF_EVERY_COMMAND = ("json", "root")


def describe(checkout=CHECKOUT):
    """Pairs of a subject and a fact about it."""
    tools = asyncio.run(create_server(".").list_tools())
    hooks = yaml.safe_load((checkout / ".pre-commit-hooks.yaml").read_bytes())
    return {
        *command_facts(root_command, "navkg"),
        *(fact for alias in ("search", "ingest") for fact in _alias_facts(alias)),
        *_python_facts(),
        *(fact for tool in tools for fact in tool_facts(tool.name, tool.input_schema)),
        *_setting_facts((checkout / "docs/reference/settings.md").read_text(encoding="utf-8")),
        *((f"pre-commit {hook['id']}", "exists") for hook in hooks),
    }


def recorded():
    lines = (line.split(": ", 1) for line in RECORDED.read_text(encoding="utf-8").splitlines())
    return {(subject, fact) for subject, facts in lines for fact in facts.split("; ")}


def broken(before, now):
    """A fact may not go. With a requirement it is the other way round: it may go, but not come to what was there."""
    gone = [f"{subject} has lost: {fact}" for subject, fact in before - now if not fact.startswith(_REQUIRES)]
    required = ((subject, fact) for subject, fact in now - before if fact.startswith(_REQUIRES))
    return sorted(gone + [f"{subject} now {fact}" for subject, fact in required if (subject, "exists") in before])


def command_facts(command, name):
    subject = f"command {name}"
    yield subject, "exists"
    # An argument's name is never typed, so it is known by its place.
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    spelled = [(f"argument {place}", argument) for place, argument in enumerate(arguments, 1)]
    for option in command.params:
        if isinstance(option, click.Option) and (name == "navkg" or option.name not in _OF_EVERY_COMMAND):
            spelled += [(spelling, option) for spelling in option.opts + option.secondary_opts]
    for spelling, parameter in spelled:
        yield subject, spelling + " VALUE" * (isinstance(parameter, click.Option) and not parameter.is_flag)
        if parameter.multiple or parameter.nargs == -1:
            yield subject, f"{spelling} repeats"
        if parameter.required:
            yield subject, _REQUIRES + spelling
        yield from ((subject, f"{spelling}={choice}") for choice in getattr(parameter.type, "choices", ()))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from command_facts(command.get_command(context, child), f"{name} {child}")


def _alias_facts(alias):
    if command := root_command.get_command(click.Context(root_command), alias):
        yield f"command navkg {alias}", f"is {command.name}"


def public_objects():
    for module in (navkg, navkg.install):
        yield from ((f"{module.__name__}.{name}", getattr(module, name)) for name in module.__all__)
    with tempfile.TemporaryDirectory() as folder:
        yield from _members("kb", navkg.KnowledgeBase(folder))


def _members(path, owner):
    for name, value in inspect.getmembers(owner):
        if isinstance(value, ApiSection):
            yield from _members(f"{path}.{name}", value)
        elif not name.startswith("_"):
            yield f"{path}.{name}", value


def _python_facts():
    for name, value in public_objects():
        yield f"python {name}", "exists"
        if inspect.isroutine(value) or value is navkg.KnowledgeBase:
            yield from signature_facts(name, value)
        elif isinstance(value, type) and issubclass(value, navkg.NavkgError):
            yield f"python {name}", "is a NavkgError"


def signature_facts(name, function):
    subject = f"python {name}"
    yield subject, "exists"
    for place, parameter in enumerate(inspect.signature(function).parameters.values(), 1):
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            yield subject, f"{parameter.name} in place {place}"
        if parameter.default is not parameter.empty:
            yield subject, f"{parameter.name}={parameter.default!r}"
        elif parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            yield subject, _REQUIRES + parameter.name


def tool_facts(name, schema):
    subject = f"mcp {name}"
    yield subject, "exists"
    yield from ((subject, _REQUIRES + required) for required in schema.get("required", ()))
    for argument, about in schema["properties"].items():
        yield subject, f"{argument} takes {about['type']}"
        yield from ((subject, f"{argument}={choice}") for choice in about.get("enum", ()))


def _setting_facts(page):
    """tests/test_docs.py holds this page to the code."""
    for name, default in re.findall(r"^\| `([a-z_]+)` \|.*?\|(.*?)\|", page, re.M):
        yield f"setting {name}", f"defaults to {default.strip(' `') or 'nothing'}"
    yield from (("variables", name) for name in re.findall(r"`(_?NAVKG_\w+)`", page))


def _documented(facts, checkout):
    """The manual has a page of all commands and one of all settings. Of the rest, only what it names is kept."""
    pages = [checkout / "README.md", checkout / "skills/navkg/SKILL.md", *(checkout / "docs").rglob("*.md")]
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages if page.stem != "development")
    code = " ".join(re.findall(r"```.*?```|`[^`\n]+`", text, re.S))
    words = {word.strip("-").replace("-", "_") for word in re.findall(r"[\w-]+", code)}
    words |= {f"{word}{ending}" for word in words for ending in ("s", "es")}  # --anchor repeats, and is `anchors`
    for subject, fact in facts:
        kind, _, name = subject.partition(" ")
        is_named = kind != "python" or (name.rpartition(".")[2] in words and name.rpartition(".")[0] in code)
        parameter = re.match(r"(\w+)(=| takes )", fact) if kind in ("python", "mcp") else None
        if is_named and (not parameter or parameter[1] in words):
            yield subject, fact


def record(checkout):
    subjects = {}
    for subject, fact in sorted(_documented(describe(checkout), checkout)):
        subjects.setdefault(subject, []).append(fact)
    lines = (f"{subject}: {'; '.join(facts)}\n" for subject, facts in subjects.items())
    RECORDED.write_text("".join(lines), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
