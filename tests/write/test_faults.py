"""Every writing command is stopped, failed and raced by a save at its file steps. No word is lost."""

import errno
import io
import os
import random
import signal
from contextlib import redirect_stdout

import pytest

from bench.faults import COMMANDS, Site, exit_code, steps_of
from navkg.base.files import TEMPORARY_PREFIX

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
SAVED = "wordq77"


@pytest.fixture(scope="module")
def sites():
    return []


@pytest.fixture
def site(sites, tmp_path_factory):
    """One for the module, but made where the environment is isolated."""
    if not sites:
        with redirect_stdout(io.StringIO()):
            sites.append(Site(tmp_path_factory.mktemp("faults")))
    sites[0].reset()
    return sites[0]


def kill(path):
    os.kill(os.getpid(), signal.SIGKILL)


def fail(path):
    raise OSError(errno.ENOSPC, "No space left on device")


def interrupt(path):
    raise KeyboardInterrupt


def saved_text(path):
    with open(path, encoding="utf-8") as file:
        text = file.read()
    if path.endswith("/graph.json"):
        return text.replace('"memories": {', f'"theirs": {{"x": {{"summary": "{SAVED}"}}}}, "memories": {{', 1)
    return text.replace("{", f'{{"saved": "{SAVED}", ', 1) if path.endswith(".json") else f"{text}\n# {SAVED}\n"


def save_in_place(path):
    text = saved_text(path)
    with open(path, "w", encoding="utf-8") as file:
        file.write(text)


def save_by_rename(path):
    with open(f"{path}~", "w", encoding="utf-8") as file:
        file.write(saved_text(path))
    os.replace(f"{path}~", path)


def disturbed(site, command, step, fault):
    site.reset()
    return exit_code(site.fork(command, lambda number, kind, path: fault(path) if number == step else None))


@pytest.mark.parametrize("command", COMMANDS)
def test_no_fault_at_any_step_loses_a_word(site, command):
    chance, steps = random.Random(command), steps_of(site, command)
    assert any(kind == "os.rename" for kind, _ in steps)
    for step, (kind, path) in enumerate(steps):
        where = f"step {step}: {kind} {path}"
        # What a rename leaves shows at the step after it, so each rename gets every fault, and the others one.
        stop = chance.choice((fail, interrupt))
        for fault in (kill, stop) if kind == "os.rename" else (chance.choice((kill, stop)),):
            code = disturbed(site, command, step, fault)
            if fault is kill:
                assert (code, site.recover(command)) == (-signal.SIGKILL, []), where
            elif kind != "os.remove":  # by then it only clears up
                assert (code, site.files()) == (1 if fault is fail else 130, site.start), where
            assert site.losses(command, acknowledged=code == 0) == [], where
        if TEMPORARY_PREFIX not in path and os.path.relpath(path, site.root) in site.start:
            code = disturbed(site, command, step, chance.choice((save_in_place, save_by_rename)))
            # A save is not redone over where the command discards that text, or has changed the file already.
            discards = path.endswith(".md") and COMMANDS[command]
            assert code == 0 or (code == 1 and (discards or (kind, path) in steps[:step])), where
            assert site.losses(command, acknowledged=code == 0, saved=SAVED) == [], where
