"""Anchors that were pinned while their file's language wasn't read. The headers are as navkg 0.1.0 wrote them."""

import marshal
import shutil
from pathlib import Path

import pytest

from navkg.anchors.memo import Memo
from navkg.index.database import with_checksum
from navkg.project import Project
from navkg.symbols.read import file_fingerprint
from tests.anchors.project import shallow_clone

PATH = "app/order.rb"
SOURCE = "# An order\nclass Order\n  validates :paid\n  def total\n    items.sum(&:price) * 2\n  end\nend\n"
COMMENTED = SOURCE.replace("An order", "What was bought")
CHANGED = SOURCE.replace("* 2", "* 3")
PLAIN = f"id: old\nsummary: The total is doubled\nanchors:\n  - path: {PATH}\n    fingerprint: 7608aa7af47f"
WITH_EVIDENCE = f"{PLAIN}\n    evidence:\n      - items.sum(&:price) * 2"


@pytest.fixture(params=[PLAIN, WITH_EVIDENCE], ids=["plain", "evidence"])
def old(repo, request):
    repo.write(PATH, SOURCE)
    repo.memory("old", request.param)
    repo.commit_all("Start")


def state(kb):
    (verified,), (recalled,) = kb.anchors.verify(), kb.recall(files=[verified_path(kb)])
    assert (recalled.freshness, recalled.doubted) == (verified.freshness, verified.doubted)
    return verified.freshness, verified.doubted


def verified_path(kb):
    (anchor,) = kb.anchors.verify()[0].anchors
    return (anchor.moved_to or anchor).path


def forget(repo):
    shutil.rmtree(Path(Project(str(repo.root)).state_folder(), "anchors"), ignore_errors=True)


def test_it_is_fresh_until_the_code_changes(repo, kb, old):
    assert state(kb) == ("fresh", False)
    repo.write(PATH, COMMENTED)
    forget(repo)
    assert state(kb) == ("fresh", False)
    repo.commit_all("Comment")
    repo.write(PATH, CHANGED)
    forget(repo)
    assert state(kb) == ("changed", True)
    assert "+    items.sum(&:price) * 3" in kb.anchors.verify()[0].anchors[0].diff
    assert [note.id for note in kb.history.diff("HEAD").affected] == ["old"]


@pytest.mark.parametrize("text", [SOURCE, COMMENTED], ids=["same", "commented"])
def test_it_follows_its_file(repo, kb, old, text):
    (repo.root / PATH).unlink()
    repo.write("lib/order.rb", text)
    repo.commit_all("Move")
    assert state(kb) == ("moved", False)
    kb.anchors.verify(execute=True)
    assert state(kb) == ("fresh", False)


def test_confirming_pins_it_by_its_tokens(repo, kb, old):
    assert kb.confirm("old").anchors[0].fingerprint == file_fingerprint(PATH, SOURCE.encode()) != "7608aa7af47f"


def test_without_the_old_version_only_the_same_bytes_are_fresh(repo, old, tmp_path):
    repo.write(PATH, COMMENTED)
    repo.commit_all("Comment")
    clone = shallow_clone(repo, tmp_path / "clone")
    assert clone.kb.anchors.verify()[0].freshness == "changed"
    clone.write(PATH, SOURCE)
    assert state(clone.kb) == ("fresh", False)


@pytest.mark.parametrize(
    ("symbol", "freshness"), [("Order#total", "fresh"), ("Shop::Order", "fresh"), ("paid", "fresh"), ("tax", "gone")]
)
def test_a_name_written_by_hand_holds_while_the_file_has_it(repo, kb, symbol, freshness):
    repo.write(PATH, SOURCE)
    repo.memory("old", f"summary: By hand\nanchors:\n  - path: {PATH}\n    symbol: '{symbol}'")
    assert kb.anchors.verify()[0].freshness == freshness


def test_what_an_earlier_version_remembered_of_a_file_is_worked_out_again(repo, kb):
    repo.write(PATH, SOURCE)
    kb.capture("Doubled", "fact", anchors=[f"{PATH}::total"])
    memo, subject = Memo(Project(str(repo.root))), f"symbols {PATH}"
    had_no_symbols = {version: {} for version in memo._load(subject)}
    assert had_no_symbols
    Path(memo._path(subject)).write_bytes(with_checksum(marshal.dumps(("0.1.0", subject, had_no_symbols))))
    assert state(kb) == ("fresh", False)


def test_a_file_that_has_no_suffix_has_symbols_too(repo, kb):
    repo.write("bin/setup", "#!/usr/bin/env ruby\ndef prepare; end\n")
    repo.write("Rakefile", "def build; end\n")
    repo.write("bin/report", "#!/usr/bin/perl\nsystem('bin/setup');\n")
    note = kb.capture("Two scripts", "fact", anchors=["bin/setup::prepare", "Rakefile::build"])
    assert [anchor.symbol for anchor in note.anchors] == ["prepare", "build"]
    assert kb.code.search("prepare")[0].id == "bin/setup::prepare"
    assert [each.id for each in kb.code.impact("bin/setup").dependents] == ["bin/report"]
