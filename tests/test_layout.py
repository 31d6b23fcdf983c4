"""What import-linter's layers leave open."""

import ast
import graphlib
import re
from pathlib import Path

import grimp

PACKAGE = Path(__file__).parent.parent / "navkg"
SQL = re.compile(
    r"\b(?:SELECT .+ FROM|INSERT (?:OR \w+ )?INTO|DELETE FROM|CREATE (?:TABLE|INDEX)|ORDER BY|PRAGMA)\b", re.S
)


def test_no_import_cycle_also_none_inside_a_function():
    graph = grimp.build_graph("navkg", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "navkg.index.refresh" in imports["navkg.index.cache"]  # which is deferred
    graphlib.TopologicalSorter(imports).prepare()


def test_sql_is_in_the_index_and_the_hub():
    def has_sql(path):
        texts = (node.value for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Constant))
        return any(isinstance(text, str) and SQL.search(text) for text in texts)

    assert {path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py") if has_sql(path)} == {"index", "hub"}
