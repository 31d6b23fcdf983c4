import pytest

from tests.learn.examples import SESSION


@pytest.fixture
def project(repo):
    """With one commit, of some code."""
    repo.write("src/session.py", SESSION)
    repo.write("src/pool.py", "def connect(url):\n    return open_socket(url)\n")
    repo.commit_all("Start")
    return repo
