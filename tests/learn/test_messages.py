"""Which commit messages hold a lesson, and the sentence that states it."""

import pytest

from navkg.learn.messages import read_message
from tests.learn.examples import CAUSE, FIX

GITS_LINE = f"This reverts commit {'ab12' * 10}."
REVERT = f'Revert "Share one pool between workers"\n\n{GITS_LINE}'


def lesson(message, author="Dev <dev@example.com>"):
    return read_message(author, message).lesson


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        (f"{REVERT}\n\nForked workers end up on one socket.", "Forked workers end up on one socket"),
        (f'Revert "Share one pool"\n\nIt doubles our latency at peak.\n\n{GITS_LINE}', "doubles our latency"),
        (f"{REVERT} Gunicorn forks after the pool is open.", "Gunicorn forks"),
        (f"{REVERT}\n\nReason for revert: the workers\nshare one socket.", "the workers share one socket"),
        (f"{REVERT}\r\n\r\nDie Worker teilen sich sonst einen Socket.\r\n", "teilen sich"),
        (f"{REVERT}\n\n多个进程共用同一个连接会丢数据", "丢数据"),
        ("revert: the shared pool, because forked workers reuse its sockets", "because forked workers"),
        ("Roll back the shared pool: it leaks sockets under load", "leaks sockets"),
        (f"pool: go back to one for each worker\n\n{GITS_LINE}\nA socket can't cross a fork.", "cross a fork"),
    ],
)
def test_a_revert_with_a_reason(message, reason):
    found = lesson(message)
    assert (found.origin, reason in found.summary) == ("revert", True)
    assert "This reverts" not in found.text


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (FIX, CAUSE),
        ("Fix the crash on an empty cart because the total divides by the count", "because the total divides"),
        ("Fix flaky export\n\nRows came back in any order when there was no ORDER BY.", "Rows came back"),
        ("scheduler: take the lock first\n\nTwo threads took the locks in opposite order, so they deadlocked.", "Two"),
        ("🐛 fix(api): retry\n\n## Why\nStripe repeats a webhook, so we charged twice.\n## How\nAdd a key.", "Stripe"),
        ("Fix tz (#4)\n\n* fix tz\n\nSQLite drops the zone, so times were an hour off.\n\n* lint", "SQLite"),
        ("Fix login\n\nThe proxy strips the header. This caused every login to fail.", "header. This"),
        ("Roll back the order on error\n\nA failed payment left the rows locked, so checkout hung.", "A failed"),
        ("fix: tags\n\n## Summary\n- Fixes a bug where an empty repo made `git tag` fail\n- Adds it", "empty repo"),
        ("Fix keys\n\nThis PR resolves an issue that caused lookups to fail on Windows.", "lookups to fail"),
        ("fix: rows\n\n> It buffers. Generally\nspeaking, rows are lost because it exits.", "Generally speaking"),
        ("fix: rows\n\nJobs lost rows because of the\nDriver buffer:\nit is never flushed.", "the Driver buffer"),
        ("fix: 登录失败\n\n因为代理会删除请求头所以每次登录都会失败", "因为代理"),
    ],
)  # fmt: skip
def test_a_fix_is_summed_up_by_its_cause(message, cause):
    found = lesson(message)
    assert (found.origin, cause in found.summary) == ("fix", True)


@pytest.mark.parametrize(
    "message",
    [
        "",
        REVERT,
        f"{REVERT}\n\nSigned-off-by: Dev <dev@example.com>\nCloses #12\nhttps://example.com/a/b",
        f"{REVERT}\n\nPushed to the wrong branch by mistake.",
        f"{REVERT[:-1]}, reversing\nchanges made to {'cd34' * 10}.",
        f"{REVERT}\n\nReason for revert: <INSERT REASONING HERE>",
        'Revert "Fix the crash caused by a stale lock"',
        "Revert the fix for the deadlock",
        "fix(hmr): revert the early break from the loop (#5)",
        "revert: fix(logger): truncate long lines",
        'Revert #4\n\nfix(preview): Revert "check that the build exists, or it fails due to a missing folder"',
        f'Revert "Revert "Share one pool""\n\n{GITS_LINE}\nThe problem was somewhere else.',
        "fix: crash on an empty cart",
        "fix: crash on an empty cart\n\nAdd a check for an empty list.\n\nFixes #12",
        "fix: crash on an empty cart\n\nThanks to the people who reported this when it was broken.",
        "Fix the cart (#9)\n\n* fix crash on empty cart\n\n* tests were failing on CI again\n\n* lint",
        "Fix the cart\n\n- Add error handling to prevent crashes\n- Remove the broken retry",
        "Fix the cart\n\n<!-- Say why this fails, because reviewers need it -->\n- [x] Tests fail without it",
        "Fix the cart\n\n## Test plan\nThe tests failed before, because the cart was empty.",
        "Fix the cart\n\n```\nerror: failed because the cart was empty\n```",
        "Fix typo in README\n\nIt was wrong because of a copy and paste.",
        "Bump requests from 2.1 to 2.2\n\nFixes a leak caused by a missing close.",
        "chore(deps): update dependency vite\n\nThe build crashed because of a race.",
        "Release 1.4.0\n\nFixed a crash caused by a stale lock.",
        "v2.0.1\n\nFixed a crash caused by a stale lock.",
        "docs: fix the install steps\n\nThey failed because a step was missing.",
        "feat: add retries\n\nRequests fail now and then because the network is slow.",
    ],
)  # fmt: skip
def test_what_stays_out(message):
    assert lesson(message) is None


def test_a_dependency_bot_teaches_nothing_but_an_agent_may():
    assert lesson(FIX, "dependabot[bot] <support@example.com>") is None
    assert lesson(FIX, "copilot-swe-agent[bot] <agent@example.com>")


def test_the_evidence_is_what_the_author_wrote():
    added = (
        "\n\n- [x] Tests\n\n🤖 Generated with [Claude Code](https://example.com)\n\nCo-Authored-By: A <a@example.com>"
    )
    assert lesson(FIX + added).text == FIX


def test_a_cause_with_its_harm_outranks_a_mere_account():
    assert lesson(FIX).worth > lesson("Fix refresh\n\nThe jar was replaced when the token was refreshed.").worth
