import pytest
from hypothesis import given
from hypothesis import strategies as st

from navkg.base.errors import InvalidInputError
from navkg.tasks.read import TASK_STATUSES
from navkg.tasks.status_edit import stated_status, with_completion, with_status

PATH = ".agent/tasks/TASK-1.md"
DIALECTS = [
    ("---\nid: T-1 # kept\nstatus: backlog  # why\nx: [b, a]\n---\nBody\n", "backlog ", "in_progress "),
    ('---\nstatus: "open"\n---\n', '"open"', '"in_progress"'),
    ("---\nStatus: BACKLOG\n---\n", "BACKLOG", "IN_PROGRESS"),
    ("---\nstatus: To Do\n---\n", "To Do", "In Progress"),
    ("---\nmetadata:\n  owner: me # kept\n  status: todo\n---\n", "todo", "in_progress"),
    ("# T\n\n**Status**: 📋 Planned\n**Owner**: me\n", "📋 Planned", "🚧 In Progress"),
    ("# T\n\n**Status:** Complete ✅  \nNext\n", "Complete ✅", "In Progress 🚧"),
    ("# T\n\n> Status: pending\n", "pending", "in progress"),
    ("# T\n\n- **Status**: ✅ **READY FOR WORK**\n", "✅ **READY FOR WORK**", "🚧 **IN PROGRESS**"),
    ("# T\n\n**Status: Planned**\n", "Planned", "In Progress"),
    ("# T\n\n*Status: Planned*\n", "Planned", "In Progress"),
    ("# T\n\n**Status**: Planned | **Owner**: me\n", "Planned", "In Progress"),
    ("# T\n\n**Status**: Planned (see the wiki)\n", "Planned", "In Progress"),
    ("# T\n\n**Status**: Blocked - ready next week\n", "Blocked - ready next week", "In Progress"),
    ("# T\n\n## Status: Backlog\n", "Backlog", "In Progress"),
    ("# T\n\n## Goal\nShip.\n\n## Status\n\nNot started\n\n## More\n", "Not started", "In Progress"),
    ("# T\n\n```\nStatus: todo\n```\n\n**Status**: Planned\n", "Planned", "In Progress"),
    ("---\nid: T-1\n---\n# T\n\n**Status**: Planned\n", "Planned", "In Progress"),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("text", "old", "new"), DIALECTS)
def test_only_the_status_changes_and_it_keeps_its_style(text, old, new, newline):
    text = text.replace("\n", newline)
    assert with_status(text, "in_progress", PATH) == text.replace(old, new)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# T\n\nBody\n", "# T\n\n**Status**: Blocked\n\nBody\n"),
        ("# T\n\n**Created:** today\n", "# T\n\n**Status:** Blocked\n**Created:** today\n"),
        ("---\nid: T-1\n---\nBody\n", "---\nid: T-1\nstatus: blocked\n---\nBody\n"),
        ("# T\n\n## Tests\n\n**Status**: PASS\n", "# T\n\n**Status**: Blocked\n\n## Tests\n\n**Status**: PASS\n"),
    ],
)
def test_a_task_with_no_status_gets_one_where_its_other_facts_are(text, expected):
    assert with_status(text, "blocked", PATH) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\nstatus: done\n---\n", "---\nstatus: done\ncompleted_at: 2031-04-05\n---\n"),
        ("# T\n\n**Status:** Done\nEnd", "# T\n\n**Status:** Done\n**Completed:** 2031-04-05\nEnd"),
    ],
)
def test_the_completion_date_comes_and_goes_without_a_trace(text, expected, newline):
    text, expected = text.replace("\n", newline), expected.replace("\n", newline)
    assert with_completion(text, "2031-04-05", PATH) == expected
    assert with_completion(expected, None, PATH) == text


def test_a_completed_line_is_filled_in_but_a_sentence_is_never_overwritten():
    assert with_completion("# T\n**Completed**: TBD\n", "2031-04-05", PATH) == "# T\n**Completed**: 2031-04-05\n"
    sentence = "**Completed**: the parser and half of the linker\n"
    assert sentence in with_completion(f"# T\n{sentence}", "2031-04-05", PATH)
    assert sentence in with_completion(f"# T\n{sentence}", None, PATH)


LINES = [
    "---", "# T", "## Status", "## Notes", "```", "", "status: open", "**Status**: ✅ Done - in progress soon",
    "> Status: ???", "Some prose", "**Owner**: me", "- [ ] item",
]  # fmt: skip


@given(st.lists(st.sampled_from(LINES), max_size=9), st.sampled_from(TASK_STATUSES), st.sampled_from(["\n", "\r\n"]))
def test_any_file_gets_the_status_or_is_refused_and_loses_at_most_one_line(lines, status, newline):
    text = newline.join(lines) + newline
    try:
        edited = with_status(text, status, PATH)
    except InvalidInputError as error:
        assert PATH in str(error)
        return
    assert stated_status(edited) == status
    assert sum(edited.splitlines().count(line) < lines.count(line) for line in set(lines)) <= 1
