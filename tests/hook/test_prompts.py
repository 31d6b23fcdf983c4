import pytest

from navkg.hook.handlers import typed

NOTICE = "<task-notification><summary>The connection pool times out under load</summary></task-notification>"


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        (NOTICE, ""),
        (f"{NOTICE}\nfix it\n{NOTICE}", "fix it"),
        ("<hook_context>&lt;navkg-memory&gt;a&lt;/navkg-memory&gt;</hook_context>\n\nfix it", "fix it"),
        ("fix it\n<navkg-memory>\na\n</navkg-memory>", "fix it"),
        ('<hook_prompt id="7">a</hook_prompt>', ""),
        ("<system-reminder>a <system-reminder>b</system-reminder></system-reminder>fix it", "fix it"),
        (f"why is <task-notification> lost? {NOTICE}", "why is <task-notification> lost?"),
        ("why is </navkg-memory> escaped in <div>a</div>?", "why is </navkg-memory> escaped in <div>a</div>?"),
    ],
)
def test_what_the_user_typed_is_kept_and_no_more(prompt, words):
    assert typed(prompt) == words


def test_a_hosts_notice_neither_gets_a_memory_nor_uses_one_up(agent):
    assert agent.ask(NOTICE) == ""
    assert "mem-pool" in agent.ask()
