import pytest

from navkg import InvalidInputError
from navkg.importers.candidate import Candidate, SourceFile
from navkg.importers.formats import READERS
from navkg.importers.rules import read_rules
from navkg.notes.markdown import BEGIN, END


def drafts(text, name="CLAUDE.md", reader=read_rules):
    readings = reader(SourceFile(name=name, text=text, in_project=True))
    return [reading.draft for reading in readings if isinstance(reading, Candidate) and not reading.left_out]


@pytest.mark.parametrize(
    ("text", "summaries"),
    [
        ("# CLAUDE.md\n\n- Use uv\n- Pin\n  versions\n", ["Use uv", "Pin versions"]),
        ("# Shop\n## Don't\n* Use globals\n", ["Don't: Use globals"]),
        ("## Tests\n### Unit\n1. Use fakes\n2. Stay fast\n", ["Tests / Unit: Use fakes", "Tests / Unit: Stay fast"]),
        ("Tests\n-----\n\nRun them **often**.\n", ["Tests: Run them often."]),
        ("# A\n- Use one\n# B\n- Use two\n", ["A: Use one", "B: Use two"]),
        ("Never:\n- push to main\n- skip hooks\n", ["Never: push to main", "Never: skip hooks"]),
        ("- Use tabs\n\n| Dir | Use |\n|---|---|\n| src | code |\n", ["Use tabs", "Dir | Use; src | code"]),
        ("**Style**\n- Use tabs\n", ["Style: Use tabs"]),
        ("- Catch errors:\n  - of files\n  - of sockets\n", ["Catch errors: of files; of sockets"]),
        ("To release:\n1. Tag it\n2. Push it\n", ["To release: Tag it; Push it"]),
        ("## Stack\n- React\n- Vite\n", []),
        ("## Build\n```sh\n# All\nmake\nmake t # tests\n```\n", ["Build: All: `make`; `make t` (tests)"]),
        ("- [ ] Lint `src/**/*.ts` and **/*.js\n", ["Lint `src/**/*.ts` and **/*.js"]),
        ("- Read [the guide](docs/guide.md) first\n", ["Read the guide first"]),
        ("Use tabs.\nKeep lines short.\n", ["Use tabs.", "Keep lines short."]),
        ("## 测试\n- 提交前运行测试\n- 不要跳过\n", ["测试: 提交前运行测试", "测试: 不要跳过"]),
        ("This file provides guidance to an agent.\n\n- [Setup](#setup)\n\n<!-- - Hidden rule -->\n\n---\n", []),
        (
            f"- Our rule\n\n{BEGIN}\n## Memory\n- Run navkg recall\n{END}\n\n- Another rule\n",
            ["Our rule", "Another rule"],
        ),
        ("@AGENTS.md\n", []),
    ],
)
def test_each_rule_is_one_summary_with_its_context(text, summaries):
    assert [draft.summary for draft in drafts(text)] == summaries


def test_what_the_summary_leaves_out_is_in_the_body():
    long, coded, short = drafts(f"- {'Keep going. ' * 40}Then stop.\n\nBuild so:\n\n```\nmake\n```\n\nUse tabs here\n")
    assert len(long.summary) <= 300 and long.summary.endswith("going.") and long.body.endswith("Then stop.")
    assert coded.body == "Build so:\n\n```\nmake\n```"
    assert short.body == ""


@pytest.mark.parametrize(
    ("name", "header", "anchors"),
    [
        (".claude/rules/a.md", 'paths:\n  - "src/**/*.{ts,tsx}" # ui\n  - lib/', ["src/**/*.{ts,tsx}", "lib"]),
        (".claude/rules/a.md", 'paths: ["app/[id]/*.ts", "*.md"]', ["app/[id]/*.ts", "*.md"]),
        (".claude/rules/a.md", "paths: [../x, '!src/gen', ./src]", ["src"]),
        (".kiro/steering/a.md", 'inclusion: fileMatch\nfileMatchPattern: "*.ts|api/**"', ["**/*.ts", "api/**"]),
        (".kiro/steering/a.md", 'fileMatchPattern: ["src/*.(ts|tsx)", "a.js"]', ["src/*.{ts,tsx}", "a.js"]),
        (".kiro/steering/a.md", "inclusion: always\nfileMatchPattern: api/**", []),
        (".windsurf/rules/a.md", "trigger: glob\nglobs: *.go,cmd/**", ["**/*.go", "cmd/**"]),
        ("web/.windsurf/rules/a.md", "trigger: always_on\nglobs: *.go", ["web"]),
        (".continue/rules/a.md", "globs: docs/**/*.{md,mdx}\nalwaysApply: false", ["docs/**/*.{md,mdx}"]),
        (".cline/rules/a.md", "paths:\n  - src/**", ["src/**"]),
        (".ruler/AGENTS.md", "a: b", []),
        ("web/.ruler/style/css.md", "a: b", ["web"]),
        (".github/instructions/a.instructions.md", "applyTo: '**/*.py, docs/**'", ["**/*.py", "docs/**"]),
        (".github/instructions/a.instructions.md", 'applyTo: "**"', []),
        (".cursor/rules/a.mdc", "description:\nglobs: *.ts,src/*.{js,jsx}", ["**/*.ts", "src/*.{js,jsx}"]),
        (".cursor/rules/a.mdc", "globs: *.ts\nalwaysApply: true", []),
        (".cursor/rules/a.mdc", "globs:\nalwaysApply: false", []),
        ("web/.cursor/rules/a.mdc", "globs: *.css", ["web/**/*.css"]),
        (".claude/rules/a.md", r"paths: ['app/\[id\]/**', 'src\db']", ["app/[id]/**", "src/db"]),
        (".github/copilot-instructions.md", "owner: us", []),
        ("api/AGENTS.md", "owner: us", ["api"]),
        (".claude/CLAUDE.md", "owner: us", []),
        ("docs/style.md", "owner: us", []),
    ],
)
def test_globs_and_folders_become_anchors(name, header, anchors):
    (draft,) = drafts(f"---\n{header}\n---\n- A rule\n", name, READERS["cursor"] if name.endswith("c") else read_rules)
    assert [anchor.path for anchor in draft.anchors] == anchors


def test_an_imported_glob_reads_back_as_an_anchor(repo, kb):
    repo.write(".cursor/rules/ui.mdc", "---\nglobs: *.{ts,tsx}\n---\n- Use hooks, not classes\n")
    kb.imports.path(repo.root / ".cursor")
    (note,) = kb.list()
    assert (note.type, note.anchors[0].path) == ("pattern", "**/*.{ts,tsx}")
    assert note.fields["source"] == ".cursor/rules/ui.mdc"


def test_what_install_writes_is_never_imported(repo, kb):
    for host in ("claude", "codex", "cursor", "gemini", "copilot"):
        repo.run("install", host)
    assert kb.imports.available() == ()
    assert kb.imports.path().added == ()


def test_a_source_past_the_limit_is_refused(repo, kb):
    repo.write("CLAUDE.md", "- A rule\n" * 200_000)
    with pytest.raises(InvalidInputError, match=r"CLAUDE\.md is too long"):
        kb.imports.path(repo.root / "CLAUDE.md")


@pytest.mark.parametrize(
    ("globs", "anchors"),
    [
        ("src/**/*.ts, docs, !src/gen/**", {"src/**/*.ts": ("src/gen/**",), "docs": ()}),
        ("**, !./vendor/", {".": ("vendor",)}),
        ("!*.test.ts", {".": ("**/*.test.ts",)}),
    ],
)
def test_an_excluded_glob_stays_excluded(globs, anchors):
    [draft] = drafts(f'---\nglobs: "{globs}"\n---\n- Use tabs\n', ".cursor/rules/a.mdc", READERS["cursor"])
    assert {anchor.path: anchor.excluded for anchor in draft.anchors} == anchors


@pytest.mark.parametrize(
    ("opening", "closing", "is_kept"),
    [
        ("<claude-mem-context>", "</claude-mem-context>", False),
        ("<!-- BEGIN TRACKER INTEGRATION v:1 hash:ab -->", "<!-- END TRACKER INTEGRATION -->", False),
        ("<!-- SPECS:START -->", "<!-- SPECS:END -->", False),
        ("<!-- BEGIN:web-agent-rules -->", "<!-- END:web-agent-rules -->", False),
        ("<!-- GSD:project-start source:PROJECT.md -->", "<!-- GSD:project-end -->", False),
        ("<!-- nx configuration start-->", "<!-- nx configuration end-->", False),
        ("<!-- MANUAL ADDITIONS START -->", "<!-- MANUAL ADDITIONS END -->", True),
        ("<!-- prettier-ignore-start -->", "<!-- prettier-ignore-end -->", True),
        ("<!-- SPECS:START -->", "<!-- OTHER:END -->", True),
        ("<rules>", "</rules>", True),
    ],
)
def test_a_block_that_another_tool_generates_holds_no_rules(opening, closing, is_kept):
    text = f"- Use tabs\n\n{opening}\n\n## Tool\n\n- Always call the tool\n\n{closing}\n\n- Never push\n"
    summaries = [draft.summary for draft in drafts(text)]
    assert "Tool: Always call the tool" in summaries if is_kept else summaries == ["Use tabs", "Never push"]


def test_what_ruler_copied_is_left_to_its_source():
    assert drafts("<!-- Source: .ruler/AGENTS.md -->\n\n- Use tabs\n") == []


@pytest.mark.parametrize(
    "lead_in", ["You may skip review only if all of these hold:", "A task is done when both of these hold:"]
)
def test_a_permission_is_one_rule_with_all_its_conditions(lead_in):
    [draft] = drafts(f"{lead_in}\n\n- the change is one line\n- the tests pass\n")
    assert all(part in draft.summary for part in (lead_in[:-1], "one line", "tests pass"))


@pytest.mark.parametrize("aside", ["(i.e. the", "(see fig. Two of the", "e.g. The", "approx. the"])
def test_a_long_rule_is_cut_only_where_a_sentence_ends(aside):
    first = f"Run {'all of ' * 20}the tests."
    [draft] = drafts(f"- {first} Then build {aside} {'big ' * 60}site.\n")
    assert draft.summary == first


@pytest.mark.parametrize("stamp", ["04:10", "1:02:03", "2026-01-05", "Mon 9:30 AM", "12", "3pm", "1h 20m"])
def test_a_time_is_no_category_of_an_observation(stamp):
    found = drafts(
        f"# Talk\n\n- [{stamp}] Host: welcome back\n- [2fa] Codes last a minute\n", "a.md", READERS["basic-memory"]
    )
    assert [draft.summary for draft in found[1:]] == ["Talk (2fa): Codes last a minute"]


def test_each_hosts_rule_folder_is_offered_and_what_is_no_rule_is_named(repo):
    folders = [".cline/rules", ".clinerules", ".continue/rules", ".kiro/steering", ".ruler", ".windsurf/rules"]
    others = [".clinerules/workflows/ship.md", ".continue/rules/old.yaml", ".ruler/skills/a/SKILL.md"]
    others.insert(0, ".agents/skills/react/AGENTS.md")
    for path in (*(f"{folder}/a.md" for folder in folders), *others):
        repo.write(path, f"- Never edit {path}\n")
    assert sorted(one.path for one in repo.kb.imports.available()) == folders
    result = repo.kb.imports.path()
    assert len(result.added) == len(folders) and sorted(one.where for one in result.skipped) == others
