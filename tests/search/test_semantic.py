"""With the real model. Without the extra or a connection these are skipped, except by .ci/run."""

import os
import shutil
from pathlib import Path

import pytest

from navkg import InvalidInputError, KnowledgeBase, NavkgError
from navkg.search import embedding
from tests.support import ids

CAR = "The automobile will not start on cold mornings"
PARAPHRASE = "vehicle engine trouble during winter"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        try:
            embedding.require_extra()
            import huggingface_hub.constants  # noqa: F401 - settles on the user's download cache before it is moved

            patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("model")))
            embedding.install()
        except NavkgError as error:
            if os.environ.get("NAVKG_REQUIRE_ALL_TESTS"):
                raise
            pytest.skip(str(error))
        return embedding.folder()


@pytest.fixture
def notes(repo):
    repo.memory("car", f"id: m1\nsummary: {CAR}")
    repo.memory("tax", "id: tax\nsummary: Invoices round tax per line")
    repo.write(
        ".agent/sops/release.md", "# Publishing a new version\n\n" + "Tag the commit and upload the wheel.\n" * 99
    )
    return repo


@pytest.fixture
def enabled(notes, model):
    notes.kb.semantic.enable(source=model)
    return notes


def embedded_by_enable(repo):
    totals = []
    KnowledgeBase(repo.root, on_progress=lambda *step: totals.append(step)).semantic.enable()
    return max((total for label, _, total in totals if label == "Embedding notes"), default=0)


def test_it_is_off_until_enabled_and_a_read_fetches_nothing(notes):
    notes.configure(semantic_hooks=True)
    assert notes.kb.recall(PARAPHRASE) == []
    assert notes.json("semantic", "status") == {
        "enabled": False, "model": "all-MiniLM-L6-v2", "model_path": None, "notes": 3, "embedded": 0,
    }  # fmt: skip


def test_enable_search_and_disable_from_the_command_line(notes, model):
    assert "3 of 3 notes" in notes.run("semantic", "enable", "--from", model).stdout
    (found,) = notes.json("recall", PARAPHRASE, "--explain")
    assert found["id"] == "m1"
    assert "meaning is" in found["why"][-1]
    assert notes.json("recall", PARAPHRASE, "--no-semantic") == []
    assert not notes.json("semantic", "disable")["enabled"]
    assert notes.json("recall", PARAPHRASE) == []


def test_onnxruntime_keeps_no_telemetry(enabled):
    assert ids(enabled.json("recall", PARAPHRASE)) == ["m1"]
    assert os.listdir(os.environ["XDG_CACHE_HOME"]) == ["navkg"]


def test_documents_are_found_by_meaning_within_the_scope_and_nonsense_finds_nothing(enabled):
    assert enabled.kb.query("how to ship software releases to PyPI")[0].path == ".agent/sops/release.md"
    assert "m1" not in ids(enabled.kb.query(PARAPHRASE, kind="sop"))
    assert enabled.kb.query("photosynthesis") == []


def test_only_new_text_is_embedded(enabled):
    enabled.commit_all()
    enabled.git("switch", "-qc", "other")
    enabled.memory("car", "id: m1\nsummary: The bicycle has a flat tyre")
    enabled.memory("tax", "id: tax\nconfidence: 0.4\nsummary: Invoices round tax per line")
    enabled.commit_all()
    assert embedded_by_enable(enabled) == 1
    enabled.git("switch", "-q", "main")
    assert embedded_by_enable(enabled) == 0
    assert enabled.kb.recall(PARAPHRASE)[0].summary == CAR


def test_a_read_embeds_a_note_written_since(enabled):
    enabled.memory("dog", "id: dog\nsummary: The puppy barks at the postman")
    assert ids(enabled.kb.recall("noisy dog"))[0] == "dog"
    assert enabled.kb.semantic.status().embedded == 4


def test_an_interrupted_enable_carries_on(notes, model):
    def interrupt(label, done, total):
        if label == "Embedding notes" and done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        KnowledgeBase(notes.root, on_progress=interrupt).semantic.enable(source=model)
    assert embedded_by_enable(notes) == 1


def test_a_hook_uses_it_only_when_configured(enabled):
    prompt = '{"prompt": "My car does not start in freezing weather at dawn"}'
    assert enabled.run("hook", "prompt", input=prompt).stdout == ""
    enabled.configure(semantic_hooks=True)
    assert CAR in enabled.run("hook", "prompt", input=prompt).stdout
    assert enabled.run("hook", "prompt", input='{"prompt": "Rename the settings page"}').stdout == ""


@pytest.mark.parametrize("damage", [shutil.rmtree, lambda folder: Path(folder, "tokenizer.json").write_text("{")])
def test_without_a_sound_model_words_answer_and_enable_mends_it(enabled, model, damage):
    damage(embedding.folder())
    done = enabled.run("recall", "automobile")
    assert CAR in done.stdout
    assert "searching by words alone" in done.stderr
    enabled.run("semantic", "enable", "--from", model)
    assert ids(enabled.json("recall", PARAPHRASE)) == ["m1"]


def test_damaged_vectors_are_made_again(enabled):
    (enabled.root / ".git/navkg/vectors.sqlite").write_bytes(b"not a database" * 100)
    assert ids(enabled.kb.recall(PARAPHRASE)) == ["m1"]


def test_a_folder_with_another_model_is_refused(notes, model, tmp_path):
    other = shutil.copytree(model, tmp_path / "other")
    (other / "onnx/model_quantized.onnx").write_bytes(b"something else")
    with pytest.raises(InvalidInputError, match=r"model_quantized\.onnx is damaged"):
        notes.kb.semantic.enable(source=other)
    assert not notes.kb.semantic.status().enabled


def test_a_failed_download_is_one_clear_line(notes, model, tmp_path):
    offline = {**os.environ, "HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    message = notes.run("semantic", "enable", code=1, env=offline).stderr
    assert "can't download" in message
    assert "Traceback" not in message


def test_health_finds_a_paraphrase_but_not_a_like_sentence_on_another_thing(repo, kb, model):
    old, new = map(kb.capture, ("Large CSV exports run out of memory", "Exporting a big CSV file exhausts the memory"))
    for step in (1, 2):
        kb.capture(f"Step {step} of the release is automated")
    assert [found for found in kb.upkeep.health().findings if found.code == "duplicate"] == []
    kb.semantic.enable(source=model)
    assert [found.fix for found in kb.upkeep.health().findings if found.code in ("duplicate", "conflict")] == [
        f"navkg resolve {old.id} --superseded-by {new.id}"
    ]
