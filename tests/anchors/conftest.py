import pytest

from tests.anchors.project import SESSION, SOURCE


@pytest.fixture
def memory(repo, kb):
    """The id of a committed memory on Session.refresh."""
    repo.write(SESSION, SOURCE)
    id = kb.capture("Refreshing a token drops the cookie", "pitfall").id
    kb.anchors.add(id, [f"{SESSION}::Session.refresh"], evidence=["time.time() + LIFETIME"])
    repo.commit_all("Start")
    return id
