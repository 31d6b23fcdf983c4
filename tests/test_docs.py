"""The manual says what the product does."""

import ast
import inspect
import json
import re
from importlib import import_module
from pathlib import Path

import click
import pytest

from docs import generate_commands
from navkg import KnowledgeBase
from navkg.api.session import ApiSection
from navkg.cli.app import GROUPS, navkg
from navkg.config import Config
from tests.cli.test_setup import on_a_terminal
from tests.conversations.talk import Talk
from tests.support import Repo

CHECKOUT = Path(__file__).parent.parent
DOCS = sorted((CHECKOUT / "docs").rglob("*.md"))
PAGES = [CHECKOUT / "README.md", *DOCS, CHECKOUT / "skills/navkg/SKILL.md"]
CONTEXT = click.Context(navkg)
VARIABLE = r"[A-Z_]{3,}[A-Z]"
READ_BY_LIBRARIES = {
    "click.edit(": "VISUAL EDITOR",
    "click.group(": "_NAVKG_COMPLETE COLUMNS",
    "expanduser(": "HOME USERPROFILE",
    "get_exec_path(": "PATH",
    "hf_hub_download(": "HF_ENDPOINT HF_HOME",
    "import psycopg": "PGPASSWORD",
    "from rich": "NO_COLOR",
}


def text_of(page):
    return page.read_text(encoding="utf-8")


def without_ids_and_dates(text):
    text = re.sub(r"\d{4}-\d\d-\d\d(T[\d:.]+Z)?", "DATE", text)
    return re.sub(r'"?\b[0-9a-f]{7,12}\b"?|(?<=-)[2-9b-z]{8}\b', "ID", text)


def test_the_tutorial_can_be_pasted_and_prints_what_it_shows(tmp_path):
    """A `text` block is all that the `sh` block before it prints."""
    page = text_of(CHECKOUT / "docs/tutorial.md")
    steps = re.findall(r"```sh\n(.*?)```\n(\n```text\n(.*?)```)?", page, re.S)
    assert sum(bool(block) for _, block, _ in steps) == page.count("```text") > 0
    script = "".join(f"{commands}printf '\\0'\n" for commands, _, _ in steps)
    printed = Repo(tmp_path).execute(["bash", "-eo", "pipefail", "-c", f"exec 2>&1\n{script}"], timeout=600).stdout
    for (commands, block, shown), output in zip(steps, printed.split("\0")[:-1], strict=True):
        assert not block or without_ids_and_dates(output) == without_ids_and_dates(shown), commands


def test_the_readmes_first_screen_has_whole_lines_of_what_the_hooks_say(repo):
    scenes = re.findall(r"`([^`\n]+)`:\n\n```text\n(.*?)```", text_of(CHECKOUT / "README.md"), re.S)
    (prompt, _), (command, _), (path, _) = scenes
    before, fixed = (f"def charge(cart):\n    gateway.send(cart, batch={size})\n" for size in (50, 1))
    for code in (before, fixed):
        repo.write(path, code)
        repo.commit_all()
    repo.run("capture", "The gateway retries a whole batch, so charge one at a time", "--type=pitfall", "--fix=HEAD")
    rule = "Others build on pushed commits, so push a new one"
    repo.run("capture", rule, "--type=constraint", "--forbid-command=git push --force")
    last_week = Talk(repo, days_ago=7).user("Refunds are a cent off the ledger.")
    last_week.edit("refunds.py").agent("Refunds now round half-cents to even.")
    last_week.user("No, never round refunds to even. The ledger rounds down.")
    last_week.edit("refunds.py").agent("Refunds now round down.").hook("stop")

    today = Talk(repo, days_ago=0)
    remembered = today.ask(prompt)
    repo.write(path, before)
    edit = {"file_path": str(repo.root / path), "old_string": "batch=1", "new_string": "batch=50"}
    replies = remembered, refusal_of(repo, command), today.hook("file", tool_name="Edit", tool_input=edit)

    for (_, shown), reply in zip(scenes, replies, strict=True):
        assert without_ids_and_dates(f"\n{shown}") in without_ids_and_dates(f"\n{reply}\n")


def test_the_guides_patterns_refuse_the_commands_that_it_says(repo):
    rows = re.findall(r"^\| `(.*?)` \| (`.*`) \| (`.*`) \|$", text_of(CHECKOUT / "docs/rules.md"), re.M)
    assert rows
    for pattern, _, _ in rows:
        repo.kb.capture(f"Never run {pattern}", "constraint", forbid_command=[pattern])
    for _, refused, passed in rows:
        for command in re.findall("`(.*?)`", f"{refused} {passed}"):
            assert bool(refusal_of(repo, command)) == (f"`{command}`" in refused), command


def refusal_of(repo, command):
    call = {"session_id": "today", "tool_name": "Bash", "tool_input": {"command": command}}
    reply = json.loads(repo.run("hook", "command", input=json.dumps(call)).stdout or "{}").get("hookSpecificOutput", {})
    return reply["permissionDecisionReason"] if reply.get("permissionDecision") == "deny" else ""


def test_what_the_guide_shows_of_init_is_in_inits_words(tmp_path):
    """It shows another project's run, so numbers and the indented lines, which name its files, differ."""
    repo = Repo.create(tmp_path, init=False)
    for name, harm in (("lease", "writes to a closed socket"), ("quota", "every upload to hang")):
        repo.write(
            f"docs/solutions/{name}.md", f"---\nsymptoms: [The {name} fails at night]\n---\n# Renew the {name}\n"
        )
        repo.write(f"{name}.py", f"{name} = 1\n")
        repo.commit_all(f"Fix the {name}\n\nThe {name} ran out at night, which caused {harm}.")
    repo.write("CLAUDE.md", "- Always run the linter before a commit.\n")
    repo.write("GEMINI.md", "- Never edit a migration that has been merged.\n")
    repo.commit_all()
    screen = re.sub(r"\d+", "N", on_a_terminal(repo, "\n", "\n"))
    shown = re.sub(r"\d+", "N", re.search(r"```console\n(.*?)```", text_of(CHECKOUT / "docs/init.md"), re.S)[1])
    assert [line for line in re.findall(r"^\w.*", shown, re.M) if line not in screen] == []


def test_the_guide_has_at_most_six_pages():
    assert len(list((CHECKOUT / "docs").glob("*.md"))) <= 6, "put the rest in docs/reference"


def test_the_readme_links_to_every_page():
    assert [page.name for page in DOCS if f"({page.relative_to(CHECKOUT).as_posix()})" not in text_of(PAGES[0])] == []


def test_the_python_example_runs_and_every_method_is_listed(repo, monkeypatch, capsys):
    page = text_of(CHECKOUT / "docs/reference/scripting.md")
    monkeypatch.chdir(repo.root)
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], {})
    assert "The pool times out" in capsys.readouterr().out
    listed = {}
    for subject, names in re.findall(r"^\| `([\w.]+)`[^|]*\| (.*) \|$", page.partition("## Python")[2], re.M):
        listed.setdefault(subject, set()).update(re.findall(r"`(\w+)", names))
    assert listed == public_functions()


def public_functions():
    """By what they are called on."""
    kb = KnowledgeBase()
    members = {"kb": dict(inspect.getmembers(kb))}
    for name, section in members["kb"].items():
        if isinstance(section, ApiSection):
            members[f"kb.{name}"] = dict(inspect.getmembers(section))
    for module in map(import_module, ("navkg", "navkg.install")):
        members[module.__name__] = {name: getattr(module, name) for name in module.__all__}
    return {
        subject: {name for name, value in found.items() if inspect.isroutine(value) and name[0] != "_"}
        for subject, found in members.items()
    }


def test_the_command_reference_is_up_to_date():
    is_current = text_of(generate_commands.PAGE) == generate_commands.page()
    assert is_current, "docs/reference/commands.md is out of date; run `python -m docs.generate_commands`"


def test_every_command_is_in_the_help_and_every_option_is_explained():
    names = navkg.list_commands(CONTEXT)
    assert sorted(" ".join(GROUPS.values()).split()) == names
    for context in (context for name in names for context in generate_commands.contexts(name)):
        options = [part for part in context.command.params if isinstance(part, click.Option)]
        assert context.command.help and [part.name for part in options if not part.help] == [], context.command_path


def settings_section(heading):
    return text_of(CHECKOUT / "docs/reference/settings.md").partition(f"## {heading}\n")[2].partition("\n## ")[0]


def test_every_setting_is_listed_with_its_variable_and_default():
    rows = re.findall(r"^\| `(\w+)` \|(.*?)\|(.*?)\|", settings_section("The project's settings"), re.M)
    plain = Config.__annotations__.keys() - {"block"}
    expected = {name: (f"NAVKG_{name.upper()}", json.dumps(getattr(Config, name))) for name in plain}
    for source in sources():
        expected |= dict.fromkeys(re.findall(r'\.block(?:\.get\(|\[)"(\w+)"', source), ("", ""))
    assert {name: (variable.strip(" `"), default.strip(" `")) for name, variable, default in rows} == expected


def test_every_variable_is_listed_and_no_other():
    """In a module that touches the environment, a string in capitals is taken for a variable's name."""
    used = set()
    for source in sources():
        if re.search(r"\bos\.(environ|getenv)\b|from os import|envvar", source):
            strings = (node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
            used |= {text for text in strings if isinstance(text, str) and re.fullmatch(VARIABLE, text)}
        used |= {name for call, names in READ_BY_LIBRARIES.items() if call in source for name in names.split()}
    used -= {"HEAD", "MERGE_HEAD", "READER", "TASK", "EVENT"}  # git's names, a language's part, a prefix, a metavar
    overrides = {f"NAVKG_{name.upper()}" for name in Config.__annotations__.keys() - {"block"}}
    assert set(re.findall(f"`({VARIABLE})`", text_of(CHECKOUT / "docs/reference/settings.md"))) == used | overrides


def sources():
    return map(text_of, (CHECKOUT / "navkg").rglob("*.py"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_options_that_a_page_shows_exist(page):
    for line in re.findall(r"(?:`|^ *\$? ?|run: )navkg ([a-z][^`\n|#]*)", "\n".join(code_of(page)), re.M):
        name, *words = re.sub(r'"[^"]*"|\'[^\']*\'', "", line).split()
        command = navkg.get_command(CONTEXT, name)
        assert command, line
        if isinstance(command, click.Group) and words and words[0].isalpha():
            command = command.commands[words[0]]
        known = {"--help", "--host", *(option for part in command.params for option in part.opts + part.secondary_opts)}
        assert {word.strip("[]").partition("=")[0] for word in words if re.match(r"\[?--\w", word)} <= known, line


def code_of(page):
    return re.findall(r"```(?:sh|console|yaml)\n.*?```|`navkg [^`\n]*`", text_of(page), re.S)


@pytest.mark.parametrize("page", [*PAGES, CHECKOUT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text_of(page), flags=re.S)
    for path, fragment in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if fragment:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.M)
            assert fragment in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings]
