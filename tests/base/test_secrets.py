"""Credentials are built at run time, so that no file holds one."""

import base64
import random
import re
import string
import zlib

import pytest

from navkg.base.secrets import WITHHELD, find_secrets, withheld
from navkg.hub.push import _rows
from navkg.index.cache import open_cache
from navkg.project import Project


def made(length):
    return "".join(random.Random(length).choices(string.ascii_letters + string.digits, k=length))


TOKEN = "ghp_" + made(36)
HEADER = "-----BEGIN " + "PRIVATE KEY-----"
SECRETS = {
    "runner": "glrt-" + made(20),
    "webhook": "whsec_" + made(32),
    "after a name": f"TOKEN_{TOKEN}",
    "after a written line break": f"one\\n{TOKEN}",
    "split by a zero width": f"{TOKEN[:9]}\u200b{TOKEN[9:]}",
    "aws": f'"SecretAccessKey": "{made(40)}"',
    "azure": f"AccountKey={made(86)}==",
    "address as user": f"smtp://me@corp.example:{made(16)}@mail.example",
    "local but generated": f"redis://:{made(16)}@localhost",
    "jdbc": f"jdbc:postgresql://db/app?user=app&password={made(16)}",
    "odbc": f"Server=db;Uid=app;Pwd={made(12)};",
    "named": f"DD_API_KEY={made(32)}",
    "as far from its name as can be": f'password"**\t=>       "{made(32)}',
    "aws, as far from its name": f"aws_secret_key =      {made(40)}",
    "far from its sign": f"Discord needs a bot, and ours signs in with M{made(23)}.{made(6)}.{made(27)}",
    "the shortest token": "\u2705xoxb-1" + made(10),
    "key in JSON": f"{HEADER}\\n{made(64)}",
    "quoted key": f"> {HEADER}\n> Proc-Type: 4,ENCRYPTED\n>\n> {made(64)}",
}


@pytest.mark.parametrize("name", SECRETS)
def test_a_secret_is_found_once_on_its_line(name):
    assert [line for _, line, _ in find_secrets(f"First\n{SECRETS[name]}\nLast")] == [2]


@pytest.mark.parametrize(
    "text",
    [
        "postgres://postgres:postgres@localhost:5432/app",
        "https://x:${{secrets.TOKEN}}@github.com/o/r",
        "postgres://app:${DB_PASS:-dev}@db/app",
        "mysql://app:$DB_PASS@db.corp.net",
        "mysql://app:your_password@db.corp.net",
        "docker://alpine:3.19@sha256:4ec622",
        f"The key starts with {HEADER} here",
        f"{HEADER}\n...\n",
        "AKIAIOSFODNN7EXAMPLE",
        "ghp_" + "x" * 36,
        "token = readAccessTokenFromOAuth2Response",
        "Server=db;Password=<password>;",
    ],
)
def test_a_stand_in_is_no_secret(text):
    assert find_secrets(text) == []


def test_a_key_marks_its_value():
    assert withheld({"api_key": made(32), "owner": "me"}) == {"api_key": WITHHELD, "owner": "me"}


def test_no_kind_of_note_or_field_leaves_with_a_secret(repo):
    repo.write(".agent/tasks/TASK-01-a.md", f"# TASK-01: {'word ' * 13}{TOKEN}\n")
    repo.write(".agent/sops/deploy.md", f"# Deploy\n\n{TOKEN}\n")
    repo.memory("tagged", f"summary: Fine\nconcepts: [{TOKEN}]\nowner: {TOKEN}")
    repo.memory("comment", f"summary: Also fine\n# {TOKEN}")
    assert sum(found.code == "secret" for found in repo.kb.upkeep.health().findings) == 4
    page = repo.run("view", "-o", "-").stdout
    blocks = [zlib.decompress(base64.b64decode(one)).decode() for one in re.findall(r'id="details-\d+">([^<]+)', page)]
    exports = [repo.run("export", "--format", name).stdout for name in ("jsonl", "dot", "mermaid", "graphml")]
    assert blocks and all("Deploy" in text for text in exports)
    assert not any(TOKEN[4:12].lower() in text.lower() for text in (page, *blocks, *exports))


def test_the_hubs_rows_have_no_secret(repo):
    repo.memory("leak", f"id: leak\nsummary: Deploy\nowner: {TOKEN}")
    repo.write(".agent/sops/deploy.md", f"# Deploy\n\n{TOKEN}\n")
    warnings = []
    project = Project(str(repo.root), warn=warnings.append)
    with open_cache(project) as cache:
        rows = _rows(cache, project)
    assert "leak" in {row.id for row in rows} and len(warnings) == 2
    assert TOKEN[4:].lower() not in repr(rows).lower()


@pytest.mark.parametrize("text", ["\u26a0\ufe0f{}{}", "{}\ufe0f{}", "x\ufe0f{}{}", "\u26a0\ufe0f {}\u200b{}"])
def test_a_selector_hides_no_token(text):
    assert [name for name, _, _ in find_secrets(text.format("ghp_Qm4v", "T8zKw2Lp7Rd1Xc9Bn5Hs3Jf6Yg0Ua2Ve"))] == [
        "a GitHub token"
    ]
