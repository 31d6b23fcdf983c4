import pytest

from navkg.conversations.prompts import own_words, typed
from tests.conversations.talk import Talk

NOTICE = "<task-notification><summary>The connection pool times out under load</summary></task-notification>"
LONG = "finish all the packages while I am out of the house, and please try never to"


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        (NOTICE, ""),
        (f"fix it\n{NOTICE}", "fix it"),
        (f"{NOTICE}\nRead the output file to retrieve the result: /tmp/1", ""),
        ("<system_instruction>a</system_instruction>\n<repo-context>b</repo-context>fix it", "fix it"),
        ("fix it\n<attached_files>\na\n</attached_files>", "fix it"),
        ("<user_query>fix it</user_query>", "fix it"),
        ("<command-name>/plan</command-name><command-args>fix it</command-args>", "fix it"),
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


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        ("/review mind the locks", "mind the locks"),
        ("/etc/hosts is wrong", "/etc/hosts is wrong"),
        ("two things:\n- no tabs\n1. no emoji", "two things:\n- no tabs\n1. no emoji"),
        ("it fails\nsrc/a.go:12: no such field\nit never stops\n$ make\nwhy?", "it fails\nwhy?"),
        ("it crashes\nrenderRoot @ react-dom.js?v=1:10163\ncommitRoot @ react-dom.js?v=1:88", "it crashes"),
        ("meet @ 10:30 and never later", "meet @ 10:30 and never later"),
        ("Implement the plan as specified, it is attached. Do NOT edit the plan file itself.", ""),
        ("For the code present, we get this error:\nno x\nHow can I resolve this? If you propose a fix, be brief.", ""),
        ("the push fails\nhint: the remote has work that you do not\nhint: have locally.", "the push fails"),
        ("no tabs\\\n\\\nno emoji", "no tabs\nno emoji"),
        (f"{LONG}\n  remove a file", f"{LONG} remove a file"),
        (f"{LONG}\nremove a file", f"{LONG} remove a file"),
        (f"{LONG} push\nremove a file", f"{LONG} push\nremove a file"),
        ("Note: /src/a.py was changed by a linter. Never mention it.", ""),
        (f"{LONG}\nRemove a file", f"{LONG}\nRemove a file"),
        ("> I will add a retry\nplease don't", "please don't"),
    ],
)
def test_the_users_own_words_have_nothing_that_was_pasted(prompt, words):
    assert own_words(prompt) == words


def test_a_hosts_notice_neither_gets_a_memory_nor_uses_one_up(repo):
    note, talk = repo.kb.capture("The connection pool times out under load", "pitfall"), Talk(repo)
    assert talk.ask(NOTICE) == ""
    assert note.id in talk.ask("Why does the connection pool time out under load?")
