"""Settings, environment variables, manifests and documents."""

import pytest

from navkg.codegraph.extract import read_facts
from tests.codegraph.projects import edges, graph_of, lines

SETTINGS = {
    "a.toml": '# host\n[database]\nhost = "hunter2"\n\n[[database.replicas]]\nport = 1',
    "a.yaml": "# host\ndatabase:\n  host: hunter2\n\n  replicas:\n    - port: 1",
    "a.json": '{ // "x": 1\n"database": {\n"host": "hunter2",\n\n"replicas": [\n{"port": 1}]}}',
}


@pytest.mark.parametrize("path", SETTINGS)
def test_keys_with_their_lines_and_never_values(path):
    found = [(node[2], node[5]) for node in graph_of({path: SETTINGS[path]}).nodes[1:]]
    assert found == [("database", 2), ("database.host", 3), ("database.replicas", 5), ("database.replicas.port", 6)]
    assert b"hunter2" not in read_facts(path, SETTINGS[path].encode()).dumps()


def test_yaml_aliases_are_not_expanded_and_an_error_keeps_the_keys_before_it():
    facts = read_facts("a.yml", b"a: &a {b: 1}\nc: [*a, *a]\nd: {<<: *a}\ne: [")
    assert [scope[0] for scope in facts.scopes[1:]] == ["a", "a.b", "c", "d", "e"]
    assert facts.has_errors


def test_a_data_file_gives_no_keys():
    assert len(read_facts("a.yaml", "".join(f"k{n}: 1\n" for n in range(600)).encode()).scopes) == 1


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", "def f():\n  # os.getenv('NO')\n  os.environ['NO'] = 1\n  return os.environ.get('KEY', 'hunter2')"),
        ("a.js", "function f() { 'process.env.NO'; return process.env.KEY || 'hunter2' }"),
        ("a.ts", "function f() { const { KEY } = process.env }"),
        ("a.go", 'package a\nfunc f() { os.Getenv("KEY") }'),
        ("a.rs", 'fn f() { std::env::var("KEY"); }'),
        ("a.java", 'class f { { System.getenv("KEY"); } }'),
    ],
)
def test_environment_variables(path, code):
    assert edges({path: code}, "reads") == {f"{path}::f reads env:KEY"}
    assert b"hunter2" not in read_facts(path, code.encode()).dumps()


@pytest.mark.parametrize(
    ("manifest", "text", "package", "source", "code"),
    [
        ("pyproject.toml", '[project]\ndependencies = ["PyYAML>=6"]', "pyyaml", "a.py", "import yaml"),
        ("requirements-dev.txt", "-r x.txt\nhttps://u:p@x/y\nrich[a]==1 # why", "rich", "a.py", "from rich.a import b"),
        ("setup.py", "setup(install_requires=['rich[a]>1'])", "rich", "a.py", "import rich"),
        ("package.json", '{"devDependencies": {"@a/b": "1"}}', "@a/b", "a.ts", "import x from '@a/b/c'"),
        ("go.mod", "module m\nrequire (\n\ta.io/b v1.0.0\n)", "a.io/b", "a.go", 'package a\nimport "a.io/b/c"'),
        ("Cargo.toml", '[dependencies]\nserde-json = "1"', "serde-json", "src/lib.rs", "use serde_json::Value;"),
        ("build.gradle", "dependencies {\n  implementation 'org.a:b:1'\n}", "org.a:b", "A.java", "import org.a.B;"),
        (
            "pom.xml",
            '<project xmlns="x"><dependency><groupId>org.a</groupId><artifactId>b</artifactId></dependency></project>',
            "org.a:b",
            "A.java",
            "import org.a.c.D;",
        ),
    ],
)
def test_manifests(manifest, text, package, source, code):
    assert edges({manifest: text, source: code}, "depends-on", "imports") == {
        f"{manifest} depends-on package:{package}",
        f"{source} imports package:{package}",
    }


def test_a_workspace_package_is_the_projects_own():
    files = {
        "app/package.json": '{"dependencies": {"@x/core": "*"}}',
        "app/a.ts": "import { f } from '@x/core'\nf()",
        "core/package.json": '{"name": "@x/core", "main": "dist/index.js"}',
        "core/src/index.ts": "export function f() {}",
    }
    assert edges(files, "depends-on", "calls") == lines("""
        app/package.json depends-on core/package.json
        app/a.ts calls core/src/index.ts::f
    """)


@pytest.mark.parametrize("text", ["", "[]", "{", '{"name": 1, "dependencies": [2]}', "project = 1", "<a>", "[" * 2000])
@pytest.mark.parametrize("path", ["package.json", "pyproject.toml", "Cargo.toml", "pom.xml", "tsconfig.json"])
def test_a_malformed_manifest_lists_nothing(path, text):
    assert edges({path: text}, "depends-on") == set()


def test_documents_name_concepts_and_code():
    files = {
        "a.py": "class Session:\n  def refresh(self): ...",
        "a.md": """
            # Installation
            ## Token rotation
            `Session.refresh()` does it, see [[Cookie jar]].
            ```sh
            # Not a heading
            ```
            It needs a login.
        """,
    }
    assert edges(files, "mentions", concepts={"login": "auth", "log": "logging"}) == lines("""
        a.md mentions concept:token-rotation
        a.md mentions concept:cookie-jar
        a.md mentions concept:auth
        a.md mentions a.py::Session.refresh
        concept:token-rotation mentions a.py::Session.refresh
    """)
