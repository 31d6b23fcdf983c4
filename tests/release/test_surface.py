"""The names that the last release's manual shows are still there. `surface.py` says how to record the next one."""

import inspect

import click
import pytest

import navkg
from tests.release import surface


def test_what_the_release_documents_is_still_there():
    before = surface.recorded()
    assert {subject.split()[0] for subject, _ in before} >= {"command", "python", "mcp", "setting", "variables"}
    problems = surface.broken(before, surface.describe())
    advice = "If users gain by that, give its upgrade step in CHANGELOG.md, and change the fact in surface.txt."
    assert not problems, "\n".join([*problems, advice])


def test_every_public_callable_has_a_signature():
    """With types, for `help` and editors. A wrapper that hides its function shows only `*arguments, **options`."""
    functions = {name: value for name, value in surface.public_objects() if inspect.isroutine(value)}
    assert functions.keys() >= {"kb.recall", "kb.inbox.list", "navkg.view_html", "navkg.install.check"}
    for name, function in functions.items():
        signature = inspect.signature(function)
        assert function.__name__ == name.rpartition(".")[2]
        assert signature.return_annotation is not signature.empty, name
        for parameter in signature.parameters.values():
            assert parameter.annotation is not parameter.empty and parameter.kind is not parameter.VAR_POSITIONAL, name
    for record in (navkg.Anchor, navkg.Hit, navkg.Link, navkg.Note):
        assert inspect.signature(record).parameters, record


def command(*parameters):
    return set(surface.command_facts(click.Command("list", params=list(parameters)), "list"))


def option(*names, **settings):
    return command(click.Option(names, **settings))


def function(value):
    return set(surface.signature_facts("kb.list", value))


def tools(required=(), **arguments):
    schemas = {tool: {name: {"type": "string"} for name in names} for tool, names in arguments.items()}
    return {
        fact
        for tool in schemas
        for fact in surface.tool_facts(tool, {"properties": schemas[tool], "required": required})
    }


# Each pair is a surface and a wider one.
WIDENINGS = {
    "option": (command(), option("--limit")),
    "short form": (option("--output"), option("-o", "--output")),
    "choice": (option("--kind", type=click.Choice(["a"])), option("--kind", type=click.Choice(["a", "b"]))),
    "optional option": (option("--task", required=True), option("--task")),
    "argument": (command(), command(click.Argument(["id"], required=False))),
    "parameter": (function(lambda a: 0), function(lambda a, b=1: 0)),
    "default": (function(lambda a: 0), function(lambda a=1: 0)),
    "place": (function(lambda *, a=1: 0), function(lambda a=1: 0)),
    "tool": (tools(show=["id"]), tools(show=["id"], edit=["id"])),
    "tool argument": (tools(show=["id"]), tools(show=["id", "agent"])),
    "optional tool argument": (tools(["id"], show=["id"]), tools(show=["id"])),
}
BREAKS = {
    "renamed option": (option("--limit"), option("--top")),
    "flag that takes a value": (option("--all", is_flag=True), option("--all")),
    "new required option": (command(), option("--task", required=True)),
    "new required parameter": (function(lambda: 0), function(lambda *, a: 0)),
    "reordered parameters": (function(lambda a, b: 0), function(lambda b, a: 0)),
    "other default": (function(lambda a=1: 0), function(lambda a=2: 0)),
}


@pytest.mark.parametrize("change", WIDENINGS)
def test_adding_passes_and_removing_fails(change):
    narrow, wide = WIDENINGS[change]
    assert not surface.broken(narrow, wide)
    assert surface.broken(wide, narrow)


@pytest.mark.parametrize("change", BREAKS)
def test_changing_fails(change):
    assert surface.broken(*BREAKS[change])


def test_something_new_may_have_requirements():
    assert not surface.broken(set(), option("--task", required=True))
