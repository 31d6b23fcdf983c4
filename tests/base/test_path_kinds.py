import pytest

from navkg.anchors.evidence.search import standing
from navkg.base import paths
from navkg.learn.lead import importance, is_own
from navkg.setup.names import is_unwanted_folder

TESTS = """e2e/login.ts tests/a.py src/__tests__/a.js spec/user_spec.rb a/b_test.go test_a.py app/tests.py a.spec.ts
    a.test.d.ts App.Tests/A.cs src/androidTest/A.kt src/UserTest.java integration-tests/run.sh app.e2e.ts""".split()  # noqa: SIM905
LIVE = "src/latest.py contest/a.py specs/validate.py spec.py test-runner/run.js ab_test_service.py pods/list.go".split()  # noqa: SIM905


@pytest.mark.parametrize("path", [*TESTS, *LIVE])
def test_every_feature_agrees_on_what_a_test_is(path):
    assert paths.is_test(path) == standing(path)[1] == (importance(path) < 1) == (path in TESTS)
    assert is_own(path)


def test_a_document_about_testing_is_no_test():
    assert not any(map(paths.is_test, ("spec/protocol.md", "docs/testing/mocks.md", "docs/test-plan.md")))
    assert is_unwanted_folder("e2e") and not is_unwanted_folder("docs/testing")


@pytest.mark.parametrize("folder", ["vendor", "a/third_party", "ios/Pods", "dist", "src/__generated__", "a/testdata"])
def test_nothing_is_learnt_or_included_from_what_the_project_did_not_write(folder):
    assert not is_own(f"{folder}/a.py")
    assert is_unwanted_folder(folder)


@pytest.mark.parametrize("path", ["yarn.lock", "a/package-lock.json", "go.sum", "a.min.css", "a_pb2.py", "a.js.map"])
def test_a_generated_file_is_known_by_its_name(path):
    assert paths.is_generated(path) and not is_own(path)
