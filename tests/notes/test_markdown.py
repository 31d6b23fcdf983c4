"""The patterns that index notes agree with markdown-it, on markdown as people write it."""

import random

import pytest
from markdown_it import MarkdownIt

from navkg.codegraph.extract import read_facts
from navkg.learn.prose import paragraphs
from navkg.notes import markdown
from navkg.notes.markdown.document import plain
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
    "1. ```sh\n   # code {0}\n   ```",
    "> ```\n> [x](code{0}.md)\n> ```",
    "> ~~~\n> [x](code{0}.md)",
    "```md\n- item\n\n    ```\n    code\n    ```\n# code {0}\n```",
    "```a span``` and [a note](note{0}.md)",
)


def nested_fence(chance, depth):
    """Each fence quotes one that is shorter, or of the other mark."""
    lines, marks = ["# code"], []
    for _ in range(depth):
        sign = chance.choice("`~")
        mark = sign * (max([2, *(len(inner) for inner in marks if inner[0] == sign)]) + chance.randint(1, 2))
        marks.append(closing := mark + sign * chance.randint(0, 1))
        lines = [mark + chance.choice(("", "md")), *lines, "# code [x](code.md)", closing]
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(50))
def test_fences_titles_and_links_are_those_of_markdown_it(seed):
    chance = random.Random(seed)
    chosen = [*chance.choices(BLOCKS, k=8), nested_fence(chance, 2), nested_fence(chance, 3)]
    chance.shuffle(chosen)
    text = (
        "".join(f"{block.format(number)}\n\nText.\n\n" for number, block in enumerate(chosen)) + "```\n# code left open"
    )
    tokens, prose = MarkdownIt().parse(text), markdown.without_code(text)
    titles = [tokens[at + 1].content for at, token in enumerate(tokens) if token.tag == "h1" and token.nesting == 1]
    links = [child.attrs["href"] for token in tokens for child in token.children or () if child.type == "link_open"]
    assert "code" not in prose
    assert len(markdown.fenced_blocks(text)) == sum(token.type == "fence" for token in tokens)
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
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_only_a_documents_prose_names_concepts(path, text, encoding):
    assert [scope[0] for scope in read_facts(path, text.encode(encoding)).scopes[1:]] == ["café"]


@pytest.mark.parametrize("mark", ["````", "~~~", "~~~~"])
def test_a_quoted_status_retires_nothing_and_is_never_edited(repo, mark):
    example = f"{mark}md\n```\n**Status**: Deprecated\n```\n**Status**: Deprecated\n{mark}\n"
    repo.write(".agent/sops/retiring.md", f"# Retiring a runbook\n\n{example}")
    repo.write(".agent/tasks/TASK-1.md", f"# Write the guide\n\n{example}")
    assert "Retiring a runbook" in [note.summary for note in repo.kb.query("retiring a runbook")]
    repo.kb.tasks.block("TASK-1")
    edited = (repo.root / ".agent/tasks/TASK-1.md").read_text()
    assert edited == f"# Write the guide\n\n**Status**: Blocked\n\n{example}"


def test_every_reader_of_prose_passes_over_a_nested_fence():
    text = "Intro line here.\n\n````md\n```\nAlways run the old script.\n```\n````\n\nLast words here."
    assert paragraphs(text) == ["Intro line here.", "Last words here."]
    assert plain(text) == "Intro line here. ````` `Always run the old script.` ````` Last words here."
    assert markdown.unfenced('~~~~json\n{"a": 1}\n~~~~\n') == '\n{"a": 1}\n'
