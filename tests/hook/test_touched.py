"""Which files a tool call touched, which lines it read and what it wrote."""

import os

import pytest

from navkg.hook.hosts import Call
from navkg.hook.touched import touched_files

PATCH = "*** Begin Patch\n*** Add File: new.py\n+x\n+y\n*** Update File: top.py\n@@\n-a\n+b\n c\n*** End Patch"


@pytest.fixture
def touched(tmp_path):
    for path in ("top.py", "lib/ship.py", "lib/shop.py", "lib/two words.py", "lib/top.py"):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).touch()

    def touched(arguments):
        files = touched_files(Call("file", None, {"cwd": str(tmp_path), "tool_input": arguments}))
        return {os.path.relpath(file.path, tmp_path): file for file in files}

    return touched


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cd lib && cat ship.py", {"lib/ship.py": None}),
        ("(cd lib; cat top.py); head -n 5 top.py", {"lib/top.py": None, "top.py": (1, 5)}),
        ("cd lib\ncat 'two words.py' ../top.py", {"lib/two words.py": None, "top.py": None}),
        ("cat lib/sh*.py", {"lib/ship.py": None, "lib/shop.py": None}),
        ("nl -ba top.py|sed -n '20,80p'", {"top.py": (20, 80)}),
        ("sed -n '1,9p;30,40p' top.py && sed -n 90p top.py", {"top.py": (1, 90)}),
        ("sed -n '20,$p' top.py", {"top.py": (20, 10**9)}),
        ("sed -n '20,+5p' top.py; tail -n +7 lib/top.py", {"top.py": (20, 25), "lib/top.py": (7, 10**9)}),
        ("awk 'NR>=3 && NR<=9' top.py", {"top.py": (3, 9)}),
        ("Get-Content top.py | Select-Object -First 4", {"top.py": (1, 4)}),
        ("for f in ship shop; do cat lib/$f.py; done", {"lib/ship.py": None, "lib/shop.py": None}),
        ("rg -n -C 20 top.py lib/ship.py lib", {"lib/ship.py": None}),
        ("grep -e x top.py; git grep x -- lib/top.py", {"top.py": None, "lib/top.py": None}),
        ("grep -rn x . lib/*.py; grep -l x top.py", {}),
        ("cd gone/lib && cat top.py", {"top.py": None}),  # the host has followed the `cd` already
        ("cat top.py > /dev/null; x=$(cat top.py)", {}),
        ("cat top.py | grep x | head -3", {"top.py": None}),
        ("LC_ALL=C /bin/cat < top.py 2>/dev/null", {"top.py": None}),
        ("bash -lc 'cd lib && tail ship.py'", {"lib/ship.py": (1, 10**9)}),
        (["bash", "-lc", "cd lib && head ship.py"], {"lib/ship.py": (1, 10)}),
        (["cat", "top.py"], {"top.py": None}),
        ("Get-Content lib\\ship.py", {"lib/ship.py": None}),
        ("cat top.py; echo it's", {"top.py": None}),
        ("pytest top.py | tail -5", {}),
        ("echo cat top.py", {}),
        ("cat lib missing.py '\0*' \0/*", {}),
    ],
)
def test_a_command_reads_the_files_that_it_prints(touched, command, expected):
    assert {path: file.lines for path, file in touched({"command": command}).items()} == expected


@pytest.mark.parametrize(
    ("arguments", "lines"),
    [
        ({}, None),
        ({"offset": 10, "limit": 5}, (10, 14)),
        ({"limit": 5}, (1, 5)),
        ({"start_line": 3, "end_line": 8}, (3, 8)),
        ({"startLine": 3, "endLine": 8}, (3, 8)),
        ({"view_range": [3, 8]}, (3, 8)),
        ({"view_range": [3, -1]}, (3, 10**9)),
        ({"offset": "x", "view_range": [None]}, None),
    ],
)
def test_a_read_has_its_lines(touched, arguments, lines):
    file = touched({"path": "top.py", **arguments})["top.py"]
    assert (file.lines, file.edited) == (lines, False)


@pytest.mark.parametrize(
    ("arguments", "written"),
    [
        ({"file_path": "top.py", "old_string": "a", "new_string": "b"}, {"top.py": "b"}),
        ({"file_path": "top.py", "old_string": "a", "new_string": ""}, {"top.py": ""}),
        ({"file_path": "top.py", "edits": [{"new_string": "b"}, {"new_string": "c"}, 7]}, {"top.py": "b\nc"}),
        ({"path": "new.py", "file_text": "x"}, {"new.py": "x"}),
        ({"replacements": [{"filePath": "top.py", "newString": text} for text in "bc"]}, {"top.py": "b\nc"}),
        ({"command": PATCH}, {"new.py": "x\ny", "top.py": "b"}),
        ({"command": f"cd lib && apply_patch <<'E'\n{PATCH}\nE"}, {"lib/new.py": "x\ny", "lib/top.py": "b"}),
        ({"command": ["apply_patch", PATCH]}, {"new.py": "x\ny", "top.py": "b"}),
        ({"command": "cat > top.py <<EOF\ncat lib/ship.py\nEOF"}, {"top.py": "cat lib/ship.py\n"}),
        ({"command": "echo b | tee -a top.py", "dir_path": "lib"}, {"lib/top.py": "b"}),
        (PATCH, {"new.py": "x\ny", "top.py": "b"}),
    ],
)
def test_an_edit_has_its_text(touched, arguments, written):
    assert {path: file.text for path, file in touched(arguments).items() if file.edited} == written
