"""The check as a command in lefthook's settings. lefthook rewrites git's hook whenever those change."""

import os
import re

import yaml

from navkg.base.errors import NavkgError
from navkg.base.text import decode, newline_of

_PLACES = ("lefthook", ".lefthook", ".config/lefthook")
_YAML, _OTHER = (".yml", ".yaml"), (".json", ".jsonc", ".toml")
_MARK = "# added by `navkg install git`"
_EMPTY_KEY = rf"(?m)^( *)[\w-]+: {_MARK}\r?\n(?!\1 )"


def settings_path(top: str) -> str | None:
    """The YAML file that takes the command, if lefthook is in use. Settings in another format get a local one."""

    def found(suffix: str, endings: tuple[str, ...]) -> str | None:
        paths = (os.path.join(top, place + suffix + ending) for ending in endings for place in _PLACES)
        return next(filter(os.path.isfile, paths), None)

    if shared := found("", _YAML):
        return shared
    local = found("-local", _YAML + _OTHER)
    return local or (os.path.join(top, "lefthook-local.yml") if found("", _OTHER) else None)


def with_command(path: str, data: bytes, prefix: str, call: str) -> bytes:
    """`call` checks the project at `prefix`. The file's own lines stay as they are."""
    saved, name = decode(data), _name(prefix)
    if runs(data, call):
        return data
    run = f"PATH=$PATH:~/.local/bin; if command -v navkg >/dev/null; then navkg {call}; fi"
    end = newline_of(saved.exact)
    text = saved.exact + end * bool(saved.exact and not saved.exact.endswith(end))
    at, indent = 0, ""
    for key in ("pre-commit", "commands"):
        stop = re.compile(rf"(?m)^(?!{indent})[^#\s]|\Z").search(text, at)
        assert stop
        line = re.compile(rf"""(?m)^{indent}["']?{key}["']?:[ \t]*(?:#.*)?\r?\n""").search(text, at, stop.start())
        if line:
            at = line.end()
        else:
            added, at = f"{indent}{key}: {_MARK}{end}", at or len(text)
            text, at = text[:at] + added + text[at:], at + len(added)
        child = re.compile(r"(?m)^( *)[^#\s]").search(text, at)
        indent = child[1] if child and len(child[1]) > len(indent) else f"{indent}  "
    quoted = run.replace("'", "''")
    text = f"{text[:at]}{indent}{name}: {_MARK}{end}{indent}  run: '{quoted}'{end}{text[at:]}"
    if not (path.endswith(_YAML) and _gains_only(saved.exact, text, {name: {"run": run}})):
        raise NavkgError(f"navkg can't edit {path}; give lefthook a pre-commit command that runs `navkg {call}`")
    return saved.encode(text, path)


def without_command(path: str, data: bytes, prefix: str) -> bytes:
    saved = decode(data)
    text = re.sub(rf"(?m)^ *{re.escape(_name(prefix))}: {_MARK}\r?\n *run: .*\n", "", saved.exact)
    return saved.encode(re.sub(_EMPTY_KEY, "", re.sub(_EMPTY_KEY, "", text)), path)


def runs(data: bytes, call: str) -> bool:
    """Whether a script or a tool's settings have the command, outside a comment."""
    return bool(re.search(rf"(?m)^[^#\n]*navkg {re.escape(call)}(?! +--root)", decode(data).text.replace("''", "'")))


def _name(prefix: str) -> str:
    return re.sub(r"\W", "-", f"navkg/{prefix}".rstrip("/"))


def _gains_only(before: str, after: str, command: dict[str, dict[str, str]]) -> bool:
    try:
        old = yaml.safe_load(before) or {}
        hook = old.get("pre-commit") or {}
        wanted = {**hook, "commands": {**(hook.get("commands") or {}), **command}}
        return bool(yaml.safe_load(after)["pre-commit"] == wanted)
    except (yaml.YAMLError, AttributeError, KeyError, TypeError):
        return False
