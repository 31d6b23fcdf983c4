import pytest

from tests.support import Repo


@pytest.fixture
def shop(tmp_path):
    """A project with three committed notes."""
    shop = Repo.create(tmp_path / "shop")
    retry = "id: mem-retry\nsummary: Retry webhook deliveries with jittered backoff\nconcepts: [payments]"
    shop.memory("retry", retry, "Cap the delay at one minute. See TASK-7.", folder="patterns")
    shop.memory("pool", "id: mem-pool\nsummary: The connection pool times out under load", folder="pitfalls")
    shop.write(".agent/tasks/TASK-7.md", "# TASK-7: Sign webhook payloads\n\nUse a rotating key.\n")
    shop.commit_all()
    return shop
