"""Feed navkg's own parsers damaged input, under a cap on time and memory: `python -m bench.fuzz [SECONDS] [SEED]`.

A parser may refuse with a NavkgError. Any other error, a broken promise or a case past a cap is a finding.
"""

import json
import random
import resource
import signal
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress

from navkg.base import globs, json_edit
from navkg.base.errors import NavkgError
from navkg.hook.hosts import HOST_NAMES, Call
from navkg.hook.touched import touched_files
from navkg.notes.frontmatter import read_header
from navkg.notes.frontmatter.write import set_values
from navkg.notes.parse import parse_note
from navkg.tasks.status_edit import stated_status, with_completion, with_status

_CASE_SECONDS = 2
_MEMORY_BYTES = 1 << 30
_CHARACTERS = 60_000
_PIECES = [
    *" \t\n\r\0\"'`\\/*?[]{}(),:#-|>&!%@=<$;~.\x85\xa0\u2028\ufeffé日İ²",
    *("\r\n", "---\n", "**", "**/", "//", "/*", "- ", ": ", "\n  ", "..", "null", "1e999", "nan", "9" * 30, "\\ud800"),
]
_PAYLOAD_KEYS = ("cwd", "tool_name", "toolName", "tool_input", "toolArgs", "workspace_roots", "session_id", "prompt")
_TOOL_KEYS = ("file_path", "path", "command", "cmd", "input", "workdir")


def header(text: str) -> None:
    path = ".agent/knowledge/memories/facts/a.md"
    parse_note(path, text.encode())
    before = read_header(text).values
    after = read_header(set_values(text, {"reviewer": "a: #b"}, path)).values
    assert after == {**before, "reviewer": "a: #b"}, "an edit changed another key"


def glob(text: str) -> None:
    pattern, _, path = text.partition("\n")
    if globs.matches(pattern, path := path[:4096]):
        assert globs.matches(pattern, f"{path}/below"), "a folder matched, and not what is in it"


def json_edits(text: str) -> None:
    try:
        before = json_edit.parse(text, comments=True, trailing_commas=True)
    except ValueError:
        return
    if isinstance(before, dict):
        edited = json_edit.put(text, ["new", "key"], [1])
        for changed, expected in (
            (edited, {**before, "new": {"key": [1]}}),
            (json_edit.remove(edited, ["new"]), before),
        ):
            assert repr(json_edit.parse(changed, comments=True, trailing_commas=True)) == repr(expected)


def status(text: str) -> None:
    assert stated_status(with_completion(with_status(text, "done", "a.md"), "2026-01-02", "a.md")) == "done"


def payload(text: str) -> None:
    chance = random.Random(text)

    def value(keys: tuple[str, ...]) -> object:
        nested = {key: value(()) for key in keys if chance.random() < 0.6}
        return chance.choice([text, text, nested, nested, json.dumps(nested), [text, 1], None, 7, "Bash", "Read"])

    call = Call("file", chance.choice(HOST_NAMES), {key: value(_TOOL_KEYS) for key in _PAYLOAD_KEYS})
    assert call.folders and isinstance(call.session, str)
    assert all(isinstance(file.path, str) for file in touched_files(call))
    json.loads(call.reply(text))


TARGETS: dict[Callable[[str], None], list[str]] = {
    header: [
        "---\nid: mem-1\nsummary: Fix: retry #12\nconcepts: [a] # b\nconfidence: 1\ncreated: 2026-01-02\n---\nBody\n",
        '---\ntitle: "C:\\n"\nanchors:\n  - path: a\n    symbol: f\nlinks:\n- {to: x, weight: 1}\nnote: |\n  a\n---\n',
        "# Title\n\n**Concepts**: a, b\n\n## Summary\nSee [[x|y]], [z](z.md) and `TASK-1`.\n```\ncode\n```\n",
    ],
    glob: ["src/**/*.{ts,tsx}\nsrc/a/b.ts", "app/[id]/{a,{b,c}}/[!x-z]?*\napp/[id]/b/ab"],
    json_edits: ['{\n  // why\n  "a": [1, {"b": "c\\""},],\n  /* x */ "d": {} // last\n}\n', '{"a":1}', "{ }"],
    status: [
        "# TASK-1: A\n\n**Status**: 🚧 In Progress (half) | **Owner**: me\n",
        "---\nstatus: open # why\n---\n# A\n\n## Status\n- [ ] Planned, soon\n",
        "# A\n\n| Status | Todo |\n",
    ],
    payload: ["cd lib && cat 'a b.py' src/*.py | sed -n 1,5p", "*** Begin Patch\n*** Update File: a.py\n", "src/a.py"],
}


def damaged(text: str, chance: random.Random) -> str:
    for _ in range(chance.randint(1, 4)):
        start = chance.randint(0, len(text))
        end = start + chance.choice((0, 0, 1, 2, 8))
        piece = chance.choice([chance.choice(_PIECES), chance.choice(_PIECES), text[start:end], ""])
        text = text[:start] + piece * chance.choices((1, 3, 100, 20_000), (80, 15, 4, 1))[0] + text[end:]
    return text[:_CHARACTERS]


def finding(target: Callable[[str], None], text: str) -> str | None:
    try:
        with suppress(NavkgError):
            target(text)
    except Exception as error:  # noqa: BLE001 - whatever goes wrong is the result
        place = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name != "_too_slow"][-1]
        return f"{target.__name__}: {type(error).__name__} at {place.filename.rpartition('/')[2]}:{place.lineno}"
    return None


def _too_slow(*_: object) -> None:
    raise RuntimeError(f"over {_CASE_SECONDS} seconds of CPU")


def main(seconds: int = 60, seed: int = 0) -> int:
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
    signal.signal(signal.SIGVTALRM, _too_slow)
    found: dict[str, str] = {}
    for target, examples in TARGETS.items():
        chance, cases, stop = random.Random(seed), 0, time.process_time() + seconds / len(TARGETS)
        while time.process_time() < stop:
            text, cases = damaged(chance.choice(examples), chance), cases + 1
            signal.setitimer(signal.ITIMER_VIRTUAL, _CASE_SECONDS)
            if what := finding(target, text):
                found[what] = min(found.get(what, text), text, key=len)
        print(f"{target.__name__}: {cases:,} cases")
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    for what, text in found.items():
        print(f"{what}: {len(text):,} characters: {text!r:.300}")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
