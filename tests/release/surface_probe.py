"""Run commands and methods, and note the shape of what comes back."""

import inspect
import json
import os
import re
import shlex
import sys
from collections.abc import Mapping
from contextlib import chdir, contextmanager, suppress
from importlib.metadata import entry_points
from unittest import mock

import click
from click.testing import CliRunner

import navkg
from navkg.cli.app import navkg as root_command

# With one of these, a command prints another document.
_MODES = ("--check", "--hub", "--interactive", "--usage", "git")
# The keys of these are the user's data.
_FREE_KEYS = ("criteria", "fields", "skipped", "top_concepts")
# These show on some results, but are in neither their JSON nor the manual.
_INTERNAL_ON_NOTES = {
    "claimed_id", "concepts_inferred", "last_decayed", "mentions", "node", "node_wins", "own_id", "problems", "stage",
    "supersedes",
}  # fmt: skip
_INTERNAL_PATHS = re.compile(
    r"(\.commits\[]\.parents"
    r"|(\.diff|\.check_staged)\(\)\.\w+\[]\.score"
    r"|\.context\(\)\.notes\[]\.(action|blockers|criteria|feedback|files|mode|task|turn|verdict))$"
)


class Unavailable(Exception):
    """This machine lacks an extra, a server or a model."""


@contextmanager
def isolated(home):
    """Work in `home`, away from the developer's git settings, navkg settings and cache."""
    with suppress(ImportError):
        import huggingface_hub.constants  # noqa: F401 - settles on the user's download cache before it is moved
    (home / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
    foreign = ("NAVKG_", "GIT_", "CLAUDE_")
    kept = {key: value for key, value in os.environ.items() if key.startswith("GIT_SSL") or not key.startswith(foreign)}
    own = {
        "GIT_CONFIG_GLOBAL": str(home / "gitconfig"),
        "GIT_CONFIG_NOSYSTEM": "1",
        "HOME": str(home),
        "XDG_CACHE_HOME": str(home / "cache"),
        "XDG_CONFIG_HOME": str(home / "config"),
        "XDG_DATA_HOME": str(home / "data"),
        "PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"],
    }
    with mock.patch.dict(os.environ, kept | own, clear=True), chdir(home):
        yield home


class Probe:
    def __init__(self, home):
        self.home, self.facts = home, set()
        self._main = entry_points(group="console_scripts")["navkg"].load()

    def run(self, line, input=""):
        """The exit code and standard output of `navkg LINE`, in this process."""
        with CliRunner().isolation(input) as (out, *_), mock.patch.object(sys, "argv", ["navkg", *shlex.split(line)]):
            code = self._main()
            sys.stdout.flush()
            return code, out.getvalue().decode()

    def command(self, line, input=""):
        """Note the exit code and the fields of a command that is not refused."""
        code, out = self.run(f"{line} --json", input)
        document = json.loads(out) if out else {"error": "wrong usage"}
        assert not (isinstance(document, dict) and "error" in document), f"navkg {line}: {document['error']}"
        words = shlex.split(line)
        is_group = isinstance(root_command.get_command(click.Context(root_command), words[0]), click.Group)
        name = " ".join(["navkg", *words[: 1 + is_group], *(word for word in words if word in _MODES)])
        self.facts |= {f"exit navkg {line} -> {code}", f"json {name}", *shape(f"json {name} $", document)}

    def commands(self, lines):
        for line in lines.strip().splitlines():
            self.command(line.strip())

    def watched(self, path, owner):
        return _Watched(self.facts, path, owner)

    def check(self, fact, holds):
        if holds:
            self.facts.add(fact)


class _Watched:
    """Stands in for a module, a knowledge base or a section, and notes what each call returns."""

    def __init__(self, facts, path, owner):
        self._facts, self._path, self._owner = facts, path, owner

    def __getattr__(self, name):
        path, value = f"{self._path}.{name}", getattr(self._owner, name)
        if is_section(value):
            return _Watched(self._facts, path, value)

        def call(*arguments, **options):
            result = value(*arguments, **options)
            self._facts.update([f"result {path}()"], shape(f"result {path}()", result))
            items = result if isinstance(result, list | tuple) else [result]
            for item in items:
                if hasattr(item, "to_json"):
                    at = f"result {path}(){'[]' if items is result else ''}.to_json()"
                    self._facts.update(shape(at, item.to_json()))
            return result

        return call


def public_names(value):
    return [name for name in dir(value) if not name.startswith("_")]


def is_section(value):
    return _is_navkgs(value) and not callable(value)


def _is_navkgs(value):
    return type(value).__module__.split(".")[0] == "navkg"


def shape(path, value):
    """The paths under `value`: `.name` for an attribute, `['name']` for a key and `[]` for any item."""
    if _is_navkgs(value):
        yield from _attributes(path, value)
    elif isinstance(value, Mapping):
        if not path.removesuffix("']").endswith(_FREE_KEYS):
            for key, item in value.items():
                yield f"{path}[{key!r}]"
                yield from shape(f"{path}[{key!r}]", item)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from shape(f"{path}[]", item)


def _attributes(path, result):
    for exported in ("Anchor", "Hit", "Link", "Note"):
        if isinstance(result, getattr(navkg, exported)):
            yield f"{path} is a navkg.{exported}"
    for name in public_names(result):
        at = f"{path}.{name}"
        if (isinstance(result, navkg.Note) and name in _INTERNAL_ON_NOTES) or _INTERNAL_PATHS.search(at):
            continue
        value = getattr(result, name)
        yield f"{at}()" if inspect.isroutine(value) else at
        yield from shape(at, value)
