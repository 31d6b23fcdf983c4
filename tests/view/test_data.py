"""What git adds to the view."""

from navkg.history.events import timelines
from navkg.model import Anchor
from navkg.view.attention import blind_spots
from tests.support import MEMORIES


def test_blind_spots_are_busy_folders_that_nothing_covers(repo):
    folders = ["pinned", "area/deep", "glob", "named", "named/below", "src", "src/known", "gone", ".agent/system"]
    repo.write("calm/a.py", "")
    repo.commit_all()
    for number in range(4):
        for folder in folders if number < 3 else ["src"]:
            repo.write(f"{folder}/a.py", str(number))
        repo.write("calm/a.py", str(number // 2))
        repo.write("top.py", str(number))
        repo.commit_all()
    repo.git("rm", "-rq", "gone")
    anchored = [Anchor(path=path) for path in ("pinned/other.py", "area", "gl*/*.py", "src/known/a.py")]
    anchored.append(Anchor(path="s*", excluded=("src",)))
    found = blind_spots(str(repo.root), anchored, ["See `named/a.py`, not https://example.invalid/src/a.py"])
    assert [(spot.path, spot.commits, spot.files) for spot in found.folders] == [("src", 4, 1), ("named/below", 3, 1)]
    assert found.commits == 5


def test_timelines_follow_each_note_through_moves(repo):
    first = repo.memory("a", "id: mem-a\nsummary: Same words")
    twin = repo.memory("b", "id: mem-b\nsummary: Same words")
    repo.commit_all("one")
    repo.kb.edit("mem-a", summary="Other words")
    repo.commit_all("two")
    repo.kb.resolve("mem-a")
    repo.commit_all("three")
    repo.kb.reopen("mem-a")
    repo.git("mv", twin, renamed := f"{MEMORIES}/learnings/café.md")
    repo.commit_all("four")
    found = timelines(str(repo.root), [first, renamed])

    def story(path):
        return [(moment.action, moment.commit.subject) for moment in found[path]]

    assert story(first) == [("captured", "one"), ("changed", "two"), ("resolved", "three"), ("reopened", "four")]
    assert story(renamed) == [("captured", "one"), ("moved", "four")]
