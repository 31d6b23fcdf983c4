import itertools
import json

import pytest

from navkg.index.cache import open_cache
from navkg.index.scope import Scope
from navkg.project import Project
from navkg.search.rank import relevant
from tests.support import Repo, ids

MEMORIES = {
    "cookie": "Refreshing a token drops the session cookie in tests",
    "webhook": "Stripe delivers a webhook twice, so the handler must be idempotent",
    "redis": "Redis is only a cache here, never the source of truth",
    "migrate": "Yes, continue a failed migration from its last step",
    "pool": "数据库连接池超时要先检查事务",
}
LOG = "".join(f"2026-03-01 10:00:{n % 60:02} INFO webhook handler: session cookie {n} set\n" for n in range(1_500))


@pytest.fixture(scope="module", params=[5, 3_000])
def ask(request, tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("floor"))
    padding = itertools.product(
        ["billing", "search", "upload", "export", "email", "report", "admin", "audit", "invite", "import"],
        ["handler", "worker", "test", "page", "query", "job", "client", "index", "form", "session"],
        range(30),
    )
    extra = {f"m{n}": "The {} {} needs limit {}".format(*words) for n, words in enumerate(padding)}
    for id, summary in itertools.islice((MEMORIES | extra).items(), request.param):
        repo.memory(id, f"id: {id}\nsummary: {json.dumps(summary)}")
    scope = Scope(kinds=("memory",))

    def ask(prompt):
        with open_cache(Project(str(repo.root))) as cache:
            return ids(relevant(cache, prompt, scope, 3))

    return ask


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("The login test loses its cookie after the token is refreshed, can you look?", "cookie"),
        ("Add a retry to the Stripe webhook handler", "webhook"),
        ("what about Redis?", "redis"),
        ("为什么数据库连接池总是超时", "pool"),
        pytest.param(f"Why is the Stripe webhook handled twice?\n{LOG}", "webhook", id="question, then a log"),
        pytest.param(
            f"```\n{LOG}```\nThis is the Stripe webhook again".replace("\n", "\r\n"), "webhook", id="log first"
        ),
    ],
)
def test_a_prompt_on_a_memorys_topic_gets_it_alone(ask, prompt, expected):
    assert ask(prompt) == [expected]


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "yes",
        "continue",
        "Yes, please continue.",
        "looks good, ship it",
        "Write a haiku about autumn for the newsletter",
        "Rename the source folder of the landing illustrations",
        pytest.param(LOG, id="log"),
        pytest.param(LOG.replace("\n", "\n\n"), id="log with blank lines"),
        pytest.param(LOG.replace("\n", " "), id="log on one line"),
    ],
)
def test_anything_else_gets_nothing(ask, prompt):
    assert ask(prompt) == []
