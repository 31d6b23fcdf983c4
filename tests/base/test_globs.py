import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navkg.base import globs
from navkg.base.errors import InvalidInputError
from tests.support import ids

MEANINGS = {
    "a": "a",
    "b": "b",
    "/b": "/b",
    "?": "[^/]",
    "*a": "[^/]*a",
    "**b": ".*b",
    "/**/a": "/(?:.*/)?a",
    "/**/**/*b": "/(?:.*/)?[^/]*b",
    "[ab]": r"(?:[ab]|\[ab\])",
    "[!a]": r"(?:[^a/]|\[!a\])",
    "{a,b/a}": "(?:a|b/a)",
    "{,*}": "[^/]*",
    "{a,{b,?a}}": "(?:a|b|[^/]a)",
}


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(list(MEANINGS)), max_size=4),
    st.lists(st.lists(st.sampled_from(["a", "b", "/a", "/b", "[ab]"]), max_size=6), min_size=8),
)
def test_a_glob_means_what_its_parts_mean(parts, paths):
    expected = re.compile(f"a{''.join(MEANINGS[part] for part in parts)}(?:/.*)?")
    for path in (f"a{''.join(pieces)}" for pieces in paths):
        assert globs.matches(f"a{''.join(parts)}", path) == bool(expected.fullmatch(path)), path


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("site/[lang]/**/*.tsx", "site/[lang]/shop/page.tsx", True),
        ("site/[lang]/**/*.tsx", "site/[slug]/page.tsx", False),
        ("app/[[...slug]]/*.[jt]s", "app/[[...slug]]/page.ts", True),
        ("**/[user-id].*", "pages/[user-id].vue", True),
        ("{{name}}/*.py", "{{name}}/a.py", True),
        ("adr/[0-9][0-9]-*.md", "adr/07-x.md", True),
        ("adr/[0-9][0-9]-*.md", "adr/7-x.md", False),
        ("**/a.py", "ba.py", False),
        ("*/*/*/*/*/*/*/*/*.py", "a/b/c/d/e/f/g/h/i.py", True),
        ("*a" * 500 + "b", "a" * 4000, False),
        ("**/" * 500 + "b", "a/" * 2000, False),
        ("{,}" * 30 + "X", "X", False),
        ("{" * 1000 + "a" + ",}" * 1000, "a", True),
    ],
    ids=lambda value: str(value)[:30],
)
def test_examples(pattern, path, expected):
    assert globs.matches(pattern, path) == expected


def test_a_glob_past_the_limit_is_refused_or_reported(repo):
    pattern = "{a,b}" * 30
    with pytest.raises(InvalidInputError, match="4,096 characters"):
        repo.kb.capture("A rule", type="constraint", anchors=[pattern])
    repo.configure(include=[pattern])
    assert "4,096 characters" in repo.run("list").stderr


def test_a_rule_reaches_through_a_folder_named_in_brackets(repo):
    page = repo.write("site/[lang]/shop/page.tsx", "export {}\n")
    rule = repo.kb.capture("Captions come from the phrase book", type="constraint", anchors=["site/[lang]/**/*.tsx"])
    found = repo.json("recall", "--files", page)
    assert (ids(found), found[0]["freshness"]) == ([rule.id], "fresh")


def test_dead_globs_list_each_folder_once_and_only_where_they_could_match(repo, monkeypatch):
    import os

    from navkg.anchors.tree import WorkingTree
    from navkg.project import Project

    repo.write("src/deep/a.py", "")
    tree, listed, scandir = WorkingTree(Project(str(repo.root))), [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(os.path.relpath(path, repo.root)) or scandir(path))
    assert not tree.has_match("*/x.vue")
    assert "src/deep" not in listed
    assert not any(tree.has_match(f"**/*.v{number}") for number in range(5))
    assert listed.count("src/deep") == 1
    assert tree.has_match("s*/d*")
