"""Only rules come in, and each can be read without its file."""

import pytest

from navkg import InvalidInputError
from navkg.importers.candidate import SourceFile
from navkg.importers.rules import read_rules


def read(text):
    return list(read_rules(SourceFile(name="CLAUDE.md", text=text, in_project=True)))


@pytest.mark.parametrize(
    ("text", "summaries"),
    [
        ("## Forbidden actions\n- Pushing to main\n", ["Forbidden actions: Pushing to main"]),
        ("## Forbidden\n### Git\n#### Tags\n- Moving one\n", ["Forbidden / Git / Tags: Moving one"]),
        ("# Never do\n## Git\n- Force pushes\n", ["Never do / Git: Force pushes"]),
        ("## When testing\n### A\n### Db\n#### Rows\n- Use fakes\n", ["When testing / Db / Rows: Use fakes"]),
        ("Never:\n1. push to main\n2. skip hooks\n", ["Never: push to main", "Never: skip hooks"]),
        (
            "Never:\n- use eval\n\n```\neval(x)\n```\n\n- skip hooks\n",
            ["Never: use eval `eval(x)`", "Never: skip hooks"],
        ),
        ("When testing, follow these rules:\n- Use fakes\n", ["When testing: Use fakes"]),
        (
            "Never do any of these:\n- Log keys\n- Log names\n",
            [f"Never do any of these: Log {x}" for x in ("keys", "names")],
        ),
        ("Error handling\n- Return early\n", ["Error handling: Return early"]),
        ("Never:\nPush to main\nSkip hooks\n", ["Never: Push to main", "Never: Skip hooks"]),
        ("Keep in sync:\n- the a file\n- the b file\n", ["Keep in sync: the a file; the b file"]),
        ("These two go together:\n- the card\n- the till\n", ["These two go together: the card; the till"]),
        (
            "# Rules\nThese must match:\n- `a` (card)\n- `b` (till)\n",
            ["Rules: These must match: `a` (card); `b` (till)"],
        ),
        ("Do one of:\n- Add a test\n- Say why not\n", ["Do one of: Add a test; Say why not"]),
        ("## Before a push\n1. Run lint\n2. Run tests\n", ["Before a push: Run lint; Run tests"]),
        ("## Ship\n- Step 1: Tag it\n- Step 2: Push\n", ["Ship: Step 1: Tag it; Step 2: Push"]),
        ("## Db\nThe schema is generated.\n\nNever edit it.\n", ["Db: The schema is generated. Never edit it."]),
        ("- Use UTC\n- This must hold in logs too\n", ["Use UTC. This must hold in logs too."]),
        ("- Use UTC\n- This project must stay small\n", ["Use UTC", "This project must stay small"]),
        ("## Style\nUse tabs. The details are these:\n## More\n", ["Style: Use tabs."]),
        ("Use tokens:\n```css\n" + "a { b: c }\n" * 9 + "```\n", ["Use tokens (example in the body)"]),
        ("## Tools\n- Use pnpm - faster\n- Pin it; no ranges\n", ["Tools: Use pnpm - faster. Pin it; no ranges."]),
        ("- Stop early.\nAfter that:\n- Do not ask\n", ["Stop early. After that: Do not ask."]),
        ("## Tests\n- Run: `make test`\n", ["Tests: Run: `make test`"]),
        ("## Always use the venv\n\n## Style\n- Use tabs\n", ["Style: Use tabs", "Always use the venv"]),
        ("## Overview\n- Handlers must not block\n- Create orders\n", ["Overview: Handlers must not block"]),
        ("## Reglas\n- Usa pnpm para los paquetes\n", ["Reglas: Usa pnpm para los paquetes"]),
        ("## Api\n" + "The gateway sits in front. " * 12 + "Never call billing.\n", ["Api: Never call billing."]),
    ],
)
def test_a_rule_carries_what_it_needs(text, summaries):
    assert [found.draft.summary for found in read(text) if not found.left_out] == summaries


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("# Shop\n\n> Ship fast, stay simple.\n", "slogan"),
        ('## Rules\n"Make it work, make it right."\n', "slogan"),
        ("## Philosophy\n- Keep it simple\n", "slogan"),
        ("## Rules\n```\nsrc/\n├── api/\n└── web/\n```\n", "tree"),
        ("## Rules\n**Version**: v2.38\n", "version"),
        ("- Last updated: 2026-01-02\n", "version"),
        ("1. [Setup](#setup)\n   - [Linux](#linux)\n", "table of contents"),
        ("[![CI](a.svg)](ci)\n", "link"),
        ("You are an expert in Go.\n", "reader"),
        ("## Tests\nSee docs/tests.md for more.\n", "points to another"),
        ("## Architecture\nThe gateway forwards requests.\n", "describes"),
        ("## Stack\n- **Test runner**: Vitest\n", "describes"),
        ("## Roadmap\n- Add dark mode\n", "plan"),
        ("## Rules\nFollow these rules:\n", "introduces"),
        ("## Rules\n- Never do this\n", "doesn't name"),
    ],
)
def test_what_is_no_rule_stays_out_with_its_reason(text, reason):
    (found,) = read(text)
    assert reason in found.left_out


@pytest.mark.parametrize("lead_in", ["Never " + "unquestionably " * 30, "unquestionably " * 30 + "you must never"])
def test_a_long_lead_in_is_cut_at_a_word_and_keeps_its_ban(lead_in):
    first, _ = read(f"{lead_in.strip()}:\n- push to main\n- skip the hooks\n")
    words = set(first.draft.summary.lower().replace("…", " ").replace(":", " ").split())
    assert "never" in words and words <= {"never", "unquestionably", "you", "must", "push", "to", "main"}
    assert lead_in.strip() in first.draft.body


def test_every_line_that_stays_out_is_reported(repo):
    repo.write("CLAUDE.md", "## Stack\n- React 19\n- Vite 7\n- Node 22\n\n## Style\n- Use tabs\n")
    done = repo.run("import")
    assert done.stdout.startswith("Imported 1 memory; 0 updated; 0 already there; 3 skipped")
    assert done.stderr == "Skipped CLAUDE.md:2, 3, 4: it describes, and says nothing to do\n"


SECTIONS = "## 1. 🧪 Testing\n- Use fakes\n### Unit\n- Stay fast\n## Style\n- Use tabs\n## Git\n- Sign commits\n"


def test_sections_are_picked_by_heading(repo, kb):
    repo.write("CLAUDE.md", SECTIONS)
    added = repo.json("import", "CLAUDE.md", "--section", "TESTING", "--section", "## git")["added"]
    assert [note["summary"].rpartition(": ")[2] for note in added] == ["Use fakes", "Stay fast", "Sign commits"]
    later = kb.imports.path(sections="Style")
    assert (len(later.added), later.gone, later.existing) == (1, (), ())


def test_a_section_that_is_not_there_lists_the_headings(repo, kb):
    repo.write("CLAUDE.md", SECTIONS)
    with pytest.raises(InvalidInputError, match=r"'Tests'; the headings are: .*Testing; Unit; Style; Git"):
        kb.imports.path(sections=["Style", "Tests"])
    assert kb.list() == []


def test_an_import_for_an_agent_is_kept_to_it_and_stays_up_to_date(repo, kb):
    repo.write("CLAUDE.md", "- Wrap lines at 100 columns\n")
    for agent in ("coder", "reviewer", "Coder"):
        repo.run("import", "--agent", agent)
    assert repo.json("recall", "wrap lines", "--agent", "tester") == []
    repo.write("CLAUDE.md", "- Wrap lines at 120 columns\n")
    kb.imports.path()
    assert sorted((note.agent, note.summary[-11:]) for note in kb.list()) == [
        ("coder", "120 columns"),
        ("reviewer", "120 columns"),
    ]
