"""What the last release offered is still there. `surface.py` says how to record the next one."""

import inspect
import os

import click
import pytest

from tests.release import surface
from tests.release.surface_probe import Unavailable, shape


# Module-scoped, to run before the autouse fixture clears NAVKG_* variables and moves the model's download cache.
@pytest.fixture(scope="module", params=surface.PARTS)
def described(request):
    try:
        return request.param, surface.describe(request.param)
    except Unavailable as error:
        (pytest.fail if os.environ.get("NAVKG_REQUIRE_ALL_TESTS") == "1" else pytest.skip)(str(error))


def test_the_release_is_whole_and_everything_public_has_a_run(described):
    part, facts = described
    before = surface.recorded(part)
    assert before
    problems = surface.broken(before, facts)
    problems += [f"needs a run in surface_runs.py: {name}" for name in surface.never_run(part, facts)]
    assert not problems, "\n".join(problems)


def test_every_public_callable_has_a_signature():
    for _, function in surface.public_callables():
        inspect.signature(function)


def test_a_command_or_method_without_a_run_is_named():
    left_out = {"json navkg task list", "result kb.tasks.list()"}
    newer = set(surface.never_run("local", surface.recorded("local")))  # what has been added since the release
    assert set(surface.never_run("local", surface.recorded("local") - left_out)) - newer == left_out


def command(*parameters):
    return set(surface.command_facts(click.Command("list", params=list(parameters)), "list"))


def option(*names, **settings):
    return command(click.Option(names, **settings))


def fields(document):
    return set(shape("json list $", document))


def function(value):
    return set(surface.signature_facts("kb.list", value))


def tools(required=(), **arguments):
    schemas = {tool: {name: {"type": "string"} for name in names} for tool, names in arguments.items()}
    listed = [{"name": tool, "inputSchema": {"properties": schemas[tool], "required": required}} for tool in schemas]
    return set(surface.tool_facts(listed))


# Each pair is a surface and a wider one.
WIDENINGS = {
    "option": (command(), option("--limit")),
    "short form": (option("--output"), option("-o", "--output")),
    "choice": (option("--kind", type=click.Choice(["a"])), option("--kind", type=click.Choice(["a", "b"]))),
    "optional option": (option("--task", required=True), option("--task")),
    "argument": (command(), command(click.Argument(["id"], required=False))),
    "field": (fields([{"id": 1}]), fields([{"id": 1, "score": 1}])),
    "nested field": (fields({"notes": [{}]}), fields({"notes": [{"id": 1}]})),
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
