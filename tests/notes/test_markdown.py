"""The patterns that index notes agree with markdown-it, on markdown as people write it."""

import random

import pytest
from markdown_it import MarkdownIt

from navkg.codegraph.extract import read_facts
from navkg.notes import markdown
from navkg.notes.markdown.links import mentions

BLOCKS = (
    "# Title {0}",
    "Title {0}\n=====",
    "## Section {0}",
    "Some prose about [a note](note{0}.md).",
    '- an item\n- [another](sub/note{0}.md#part "a title")',
    "> quoted [note](<note {0}.md>)",
    "```\n# code {0}\n[x](code{0}.md)\n```",
    "~~~sh\n# code {0}\n```\n~~~",
    "```md\n~~~\n# code {0}\n`````",
    "- item\n\n  ```\n  # code {0}\n  ```",
)


@pytest.mark.parametrize("seed", range(50))
def test_fences_titles_and_links_are_those_of_markdown_it(seed):
    chosen = random.Random(seed).choices(BLOCKS, k=8)
    text = "\n\n".join(block.format(number) for number, block in enumerate(chosen)) + "\n\n```\n# code left open"
    tokens, prose = MarkdownIt().parse(text), markdown.without_code(text)
    titles = [tokens[at + 1].content for at, token in enumerate(tokens) if token.tag == "h1" and token.nesting == 1]
    links = [child.attrs["href"] for token in tokens for child in token.children or () if child.type == "link_open"]
    assert "code" not in prose
    assert markdown.title(prose) == next(iter(titles), None)
    assert list(mentions(prose, "a.md")) == [f"/{link.partition('#')[0].replace('%20', ' ')}" for link in links]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "~~~\n# restart workers\n~~~\n# Café"),
        ("a.md", "````\n```\n# restart workers\n```\n````\n# Café"),
        ("a.mdx", "<Tab>\n    ```\n    [[restart workers]]\n    ```\n</Tab>\n\n# Café"),
        ("a.md", "---\n# restart workers\nid: a\n...\n# Café"),
        ("a.rst", "Café\n~~~~\n"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_only_a_documents_prose_names_concepts(path, text, encoding):
    assert [scope[0] for scope in read_facts(path, text.encode(encoding)).scopes[1:]] == ["café"]
