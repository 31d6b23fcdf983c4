"""What package manifests say: the package's name, what it depends on, and where its imports lead."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from navkg.base import json_edit
from navkg.codegraph.facts import Facts

ENTRY = "."  # among a manifest's aliases: the files that an import of the package may mean
EXTENDS = "extends"  # among a tsconfig's aliases: the tsconfig that it builds on
_REQUIREMENT = re.compile(r"\s*([A-Za-z0-9][\w.-]*)\s*(?:$|[\[<>=!~;@(#\\])")
_REQUIREMENTS_FILE = re.compile(r"(?:^|/)(?:(?>[\w.-]*?requirements)[\w.-]*|requirements/[\w.-]+)\.(?:txt|in)$")

ManifestReader = Callable[[str, Facts], Iterator[str]]


def reader_of(path: str) -> tuple[str, ManifestReader] | None:
    """The language whose packages a manifest lists, and its reader."""
    name = path.rpartition("/")[2]
    if "requirements" in path and _REQUIREMENTS_FILE.search(path):
        return "python", _requirements
    if name.endswith(".json") and re.fullmatch(r"[tj]sconfig[\w.-]*\.json", name):
        return "javascript", _tsconfig
    return _READERS.get("Gemfile" if name.endswith(".gemspec") else name)


def read_manifest(path: str, text: str, facts: Facts) -> None:
    """Adds to the facts of a file that `reader_of` knows."""
    found = reader_of(path)
    assert found
    facts.language, reader = found
    numbered = reversed(list(enumerate(text.split("\n"), 1)))
    first_line = {word: number for number, line in numbered for word in re.findall(r"[\w@./-]+", line)}
    try:
        for name in dict.fromkeys(reader(text, facts)):
            facts.references.append((0, "depends-on", name, first_line.get(name.rpartition(":")[2], 1), -1))
    except (ValueError, SyntaxError, RecursionError):
        facts.has_errors = True


def _at(data: Any, *keys: str, kind: type = dict) -> Any:
    """The value at `keys` if it is of that kind, else an empty one: a manifest may hold anything."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, kind) else kind()


def _names(requirements: Any) -> Iterator[str]:
    for requirement in requirements if isinstance(requirements, list) else ():
        if isinstance(requirement, str) and (match := _REQUIREMENT.match(requirement)):
            yield match[1]


def _requirements(text: str, facts: Facts) -> Iterator[str]:
    return _names(text.split("\n"))


def _pyproject(text: str, facts: Facts) -> Iterator[str]:
    import tomllib

    data = tomllib.loads(text)
    poetry = _at(data, "tool", "poetry")
    facts.package = _at(data, "project", "name", kind=str) or _at(poetry, "name", kind=str)
    yield from _names(_at(data, "project", "dependencies", kind=list))
    for group in (*_at(data, "project", "optional-dependencies").values(), *_at(data, "dependency-groups").values()):
        yield from _names(group)
    for table in (poetry, *_at(poetry, "group").values()):
        yield from (name for name in (*_at(table, "dependencies"), *_at(table, "dev-dependencies")) if name != "python")
    yield from (*_at(data, "packages"), *_at(data, "dev-packages"))  # a Pipfile


def _setup_py(text: str, facts: Facts) -> Iterator[str]:
    for listed in re.findall(r"""\binstall_requires\s*=\s*[\[(]((?:"[^"]*"|'[^']*'|[^\])"'])*+)""", text):
        yield from _names([quoted[1:-1] for quoted in re.findall(r""""[^"]*"|'[^']*'""", listed)])


def _setup_cfg(text: str, facts: Facts) -> Iterator[str]:
    for listed in re.findall(r"^install_requires[ \t]*=(.*(?:\n[ \t]+.*)*)", text, re.M):
        yield from _names(listed.split("\n"))


def _package_json(text: str, facts: Facts) -> Iterator[str]:
    data = json_edit.parse(text, comments=True, trailing_commas=True)
    facts.package = _at(data, "name", kind=str)
    entries = (_at(data, key, kind=str) for key in ("source", "module", "main", "exports"))
    facts.aliases[ENTRY] = [*filter(None, entries), "src/index", "index"]
    for table in ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies"):
        yield from _at(data, table)


def _tsconfig(text: str, facts: Facts) -> Iterator[str]:
    data = json_edit.parse(text, comments=True, trailing_commas=True)
    base = _at(data, "compilerOptions", "baseUrl", kind=str)
    paths = _at(data, "compilerOptions", "paths")
    for pattern in paths:
        facts.aliases[pattern] = [f"{base or '.'}/{target}" for target in _at(paths, pattern, kind=list)]
    if base:
        facts.aliases.setdefault("*", []).append(f"{base}/*")
    if parent := _at(data, "extends", kind=str):
        facts.aliases[EXTENDS] = [parent]
    return iter(())


def _composer(text: str, facts: Facts) -> Iterator[str]:
    data = json_edit.parse(text, comments=True, trailing_commas=True)
    facts.package = _at(data, "name", kind=str)
    for table in ("autoload", "autoload-dev"):
        for prefix, folders in _at(data, table, "psr-4").items():
            listed = facts.aliases.setdefault(prefix.replace("\\", "."), [])
            listed += (each for each in (folders if isinstance(folders, list) else [folders]) if isinstance(each, str))
    return (name for table in ("require", "require-dev") for name in _at(data, table) if "/" in name)  # not `ext-json`


def _gemfile(text: str, facts: Facts) -> Iterator[str]:
    return iter(re.findall(r"""^[ \t]*(?:gem|\w+\.add_\w{0,20}dependency)[ (]+["']([\w.-]+)["']""", text, re.M))


def _go_mod(text: str, facts: Facts) -> Iterator[str]:
    module = re.search(r'^module[ \t]+"?([^\s"]+)', text, re.M)
    facts.package = module[1] if module else ""
    for block, single in re.findall(r"^require[ \t]*(?:\(([^)]*)|(\S.*))", text, re.M):
        yield from re.findall(r'^[ \t]*"?(\w[^\s"]*)"?[ \t]+v', block or single, re.M)


def _cargo(text: str, facts: Facts) -> Iterator[str]:
    import tomllib

    data = tomllib.loads(text)
    facts.package = _at(data, "package", "name", kind=str)
    facts.aliases[ENTRY] = [_at(data, "lib", "path", kind=str) or "src/lib.rs"]
    for table in (data, _at(data, "workspace"), *_at(data, "target").values()):
        for kind in ("dependencies", "dev-dependencies", "build-dependencies"):
            yield from _at(table, kind)


def _pom(text: str, facts: Facts) -> Iterator[str]:
    from xml.etree import ElementTree

    if "<!ENTITY" in text:
        raise ValueError("entities can expand without bound")
    project = ElementTree.fromstring(text.lstrip())
    group = (project.findtext("{*}groupId") or project.findtext("{*}parent/{*}groupId") or "").strip()
    facts.package = f"{group}:{project.findtext('{*}artifactId', '').strip()}"
    for dependency in project.iterfind(".//{*}dependency"):
        name = ":".join(dependency.findtext(f"{{*}}{part}", "").strip() for part in ("groupId", "artifactId"))
        yield name.replace("${project.groupId}", group)


def _gradle(text: str, facts: Facts) -> Iterator[str]:
    configuration = r"\w{0,30}(?:[iI]mplementation|[aA]pi|[cC]ompile|[cC]ompileOnly|[rR]untimeOnly|Processor)"
    return iter(re.findall(rf"""^[ \t]*{configuration}[ (]+(?:platform\()?["']([\w.-]+:[\w.-]+)""", text, re.M))


_READERS: dict[str, tuple[str, ManifestReader]] = {
    "pyproject.toml": ("python", _pyproject),
    "Pipfile": ("python", _pyproject),
    "setup.py": ("python", _setup_py),
    "setup.cfg": ("python", _setup_cfg),
    "package.json": ("javascript", _package_json),
    "composer.json": ("php", _composer),
    "Gemfile": ("ruby", _gemfile),
    "go.mod": ("go", _go_mod),
    "Cargo.toml": ("rust", _cargo),
    "pom.xml": ("java", _pom),
    "build.gradle": ("java", _gradle),
    "build.gradle.kts": ("kotlin", _gradle),
}
