"""A line is found however it is laid out, and not once it says something else."""

import pytest

from navkg.anchors.evidence.lines import Text
from navkg.anchors.evidence.picking import is_secret, pick


def picked(path, source, summary, symbol=None):
    text = Text(path, source.encode())
    return pick(text, range(1, len(text.raw) + 1), symbol, summary, "")


@pytest.mark.parametrize(
    ("path", "evidence", "source"),
    [
        ("a.py", "send(url, 'POST', retries=3)", 'send(\n    url,\n    "POST",\n    retries=3,\n)\n'),
        ("a.py", "retries=3,", "send(url, retries = 3, wait=1)\n"),
        ("a.py", "retries=3,", "send(url, retries=3)\n"),
        ("a.py", "total = price + tax", "total = (\n    price\n    + tax\n)  # rounded later\n"),
        ("a.py", "if late and unpaid:", "if (\n    late\n    and unpaid\n):\n"),
        ("a.py", "+ tax", "total = price + tax\n"),
        ("a.ts", "const sizes = [1, 2];", "const sizes = [\n  1,\n  2,\n]\r\n"),
        ("a.ts", "return limit * 2", "if (x) { return limit * 2; }\n"),
        ("a.json", '"timeout": 30,', '{"a":1,"timeout":30}'),
        ("a.yaml", "mode: strict", "\ufeffmode:   'strict'  # for now\n"),
        ("a.md", "Deploys freeze on Friday at noon.", "Note this. Deploys freeze\non Friday at noon. More.\n"),
        ("a.go", "// keep the lock while flushing", "\t// keep the lock\n\t// while flushing\n"),
    ],
)
def test_layout_is_no_change(path, evidence, source):
    assert Text(path, source.encode()).find(evidence)


@pytest.mark.parametrize(
    ("path", "evidence", "source"),
    [
        ("a.py", "limit = 30", "limit = 300\n"),
        ("a.py", "limit = 30", "limit = 30.5\n"),
        ("a.py", "limit = 30", "limit = 30 * 60\n"),
        ("a.py", "limit = 30", "rate_limit = 30\n"),
        ("a.py", "limit = 30", "# limit = 30\nlimit = 60  # was limit = 30\n"),
        ("a.py", "limit = 30", 'def f():\n    """Once:\n    limit = 30\n    """\n'),
        ("a.js", "limit = 30", "/*\nlimit = 30\n*/\n"),
        ("a.py", "valid(token)", "not valid(token)\n"),
        ("a.py", "send(url)", "send(url, verify=False)\n"),
        ("a.py", "send(url)", "send(url).json()\n"),
        ("a.py", "if age < limit:", "if age <= limit:\n"),
        ("a.py", 'KINDS = ("a", "b")', 'KINDS = ("a", "b", "c")\n'),
        ("a.py", 'separator = ","', 'separator = ";"\n'),
        ("a.yaml", "regions: - eu - us", "regions:\n  - eu\n  - us\n  - ap\n"),
        ("a.yaml", "upload: » timeout: 30", "upload:\n  timeout: 60\ndownload:\n  timeout: 30\n"),
    ],
)
def test_another_meaning_is_a_change(path, evidence, source):
    assert not Text(path, source.encode()).find(evidence)


def test_a_short_list_is_picked_whole():
    source = "upload:\n  size: 5\n  regions:\n    - eu\n    - us\nother: 1\n"
    assert picked("a.yaml", source, "Upload regions are limited") == ["regions: - eu - us"]


def test_the_code_is_picked_and_not_what_talks_about_it():
    source = """\
def upload(file):
    # The upload times out after 30 seconds.
    log.info("upload timeout is 30 seconds")
    size = len(file)
    return post(file, timeout=30)
"""
    assert picked("a.py", source, "The upload timeout is 30 seconds", "upload") == ["return post(file, timeout=30)"]
    assert picked("a.py", source, "Ask the platform team first", "upload") == []


def test_a_condition_on_lines_of_its_own_is_picked_and_not_the_bare_if():
    source = "// The pane is ready once the prompt shows\nif (\n  text.includes(MARK) &&\n  idle\n) {\n  go()\n}\n"
    assert picked("a.ts", source, "A pane is ready when its prompt shows") == ["text.includes(MARK) &&"]


@pytest.mark.parametrize(
    ("path", "source", "evidence"),
    [
        ("a.yaml", "download:\n  timeout: 30\nupload:\n  size: 5\n  timeout: 30\n", "upload: » timeout: 30"),
        ("a.toml", "[download]\ntimeout = 30\n[upload]\ntimeout = 30\n", "[upload] » timeout = 30"),
        (".env.example", "UPLOAD_TIMEOUT=30\nUPLOAD_DIR=/tmp\n", "UPLOAD_TIMEOUT=30"),
    ],
)
def test_one_key_is_picked(path, source, evidence):
    assert picked(path, source, "The upload timeout is 30 seconds") == [evidence]


@pytest.mark.parametrize("line", ['password = "hunter2"', "DB_PASSWORD=hunter2", "api_key: 'abc'", "k = " + "a1b2" * 8])
def test_a_credential_is_never_picked(line):
    assert is_secret(line)
    assert picked("a.cfg", f"{line}\n", f"The db password and api key k are set as `{line[:3]}`") == []


@pytest.mark.parametrize(
    "line",
    ["token_ttl: 30", "self.token = token", "token = issue(user)", 'if token == "":', "password: ${DB_PASSWORD}"],
)
def test_talk_of_credentials_is_none(line):
    assert not is_secret(line)
