import pytest

from navkg import InvalidInputError, KnowledgeBase
from navkg.project.identity import normalise_project_name
from tests.support import Repo


@pytest.mark.parametrize(
    ("name", "normal"),
    [
        ("My App", "my-app"),
        ("api_v2.Core", "api-v2-core"),
        ("--Café!--", "cafe"),
        ("a:b", "a-b"),
        ("決済 API", "決済-api"),
    ],
)
def test_names_are_normalised(name, normal):
    assert normalise_project_name(name) == normal


def test_the_variable_outranks_the_config_and_that_the_folder(tmp_path, monkeypatch):
    repo = Repo.create(tmp_path / "Billing Service")
    assert repo.kb.project_id == "billing-service"
    repo.configure(project_id="From Config")
    assert repo.kb.project_id == "from-config"
    monkeypatch.setenv("NAVKG_PROJECT", "From_Variable")
    assert repo.kb.project_id == "from-variable"


@pytest.mark.parametrize("name", ["?!", "x" * 65])
def test_an_unusable_id_is_refused(repo, name):
    repo.configure(project_id=name)
    with pytest.raises(InvalidInputError, match="the project id needs"):
        _ = repo.kb.project_id


def test_worktrees_share_the_id(repo, tmp_path):
    repo.write("services/mail/.agent/system/overview.md", "# Mail\n")
    repo.commit_all()
    repo.git("worktree", "add", "-q", str(tmp_path / "feature"))
    assert KnowledgeBase(tmp_path / "feature").project_id == "project"
    assert KnowledgeBase(tmp_path / "feature/services/mail").project_id == "mail"


def test_a_bare_repository_names_its_worktrees(repo, tmp_path):
    repo.commit_all()
    repo.git("clone", "-q", "--bare", ".", str(tmp_path / "shop.git"))
    Repo(tmp_path / "shop.git").git("worktree", "add", "-q", str(tmp_path / "main"), "main")
    assert KnowledgeBase(tmp_path / "main").project_id == "shop"
