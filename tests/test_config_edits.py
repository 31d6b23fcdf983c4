"""The config is shared with people and other tools, so a command changes only its own lines."""

import codecs

import pytest

from navkg.base import json_edit
from navkg.base.errors import InvalidInputError
from navkg.config import CONFIG_PATH, parse_config
from navkg.project import Project
from navkg.setup.start import initialise
from navkg.sources import manage
from tests.support import Repo

CONFIG = '{\r\n\t"other": [1.50,  "é"],\r\n\t"knowledge_graph": {\r\n\t\t"git_tracked": false\r\n\t}\r\n}'
SOURCE = (
    'false,\r\n\t\t"sources": {\r\n\t\t\t"team": {\r\n\t\t\t\t"location": "../équipe",\r\n'
    '\t\t\t\t"shared": false\r\n\t\t\t}\r\n\t\t}'
)


@pytest.mark.parametrize(
    ("bom", "encoding"), [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be")]
)
def test_tabs_crlf_and_the_encoding_stay(repo, tmp_path, bom, encoding):
    config, team = repo.root / CONFIG_PATH, Repo.create(tmp_path / "équipe")
    config.write_bytes(bom + CONFIG.encode(encoding))
    project = Project(str(repo.root))
    manage.add(project, "team", str(team.root), shared=False, private=False, dry_run=False)
    assert config.read_bytes() == bom + CONFIG.replace("false", SOURCE).encode(encoding)
    manage.remove(project, "team", dry_run=False)
    assert config.read_bytes() == bom + CONFIG.encode(encoding)
    initialise(project, track_graph=True)
    assert config.read_bytes() == bom + CONFIG.replace("false", "true").encode(encoding)


def test_a_config_that_cannot_be_written_back_is_left_alone(repo):
    (repo.root / CONFIG_PATH).write_bytes(CONFIG.encode("utf-32"))
    with pytest.raises(InvalidInputError, match="save it as UTF-8"):
        initialise(Project(str(repo.root)), track_graph=True)
    assert (repo.root / CONFIG_PATH).read_bytes() == CONFIG.encode("utf-32")


@pytest.mark.parametrize("text", ["", "{}", '{"a": null}', '{"a": []}', '{"a": {"b": {"c": 1}}}'])
def test_put_makes_the_objects_on_the_way(text):
    assert json_edit.parse(json_edit.put(text, ("a", "b"), True)) == {"a": {"b": True}}


def test_a_variable_keeps_the_braces_of_its_globs(monkeypatch):
    monkeypatch.setenv("NAVKG_INCLUDE", "docs/{a,b}/**, README.md")
    assert parse_config(b"").include == ("docs/{a,b}/**", "README.md")
