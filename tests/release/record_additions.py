"""Record what release bc4e1cf stores beyond `format1`: evidence, rules, imported rules, the inbox and personal notes.

    python -m tests.release.record_additions PATH/TO/RELEASE/bin/navkg tests/release/NAME

Never record an old folder again: it stands for what users have on disk.

    history.fast-export   the commits, for `git fast-import`
    local.json            when it was recorded, and what no commit holds: files in `.git`, and personal notes
    answers.json          each command line, with its exit code and output
"""

import json
import subprocess
import time

from tests.release.record_project import Release, main, save

DATA = "$XDG_DATA_HOME"
VALVE = """\
MOST_SECONDS = 90


def open_valve(seconds):
    seconds = min(seconds, MOST_SECONDS)
    print("opening")
    return seconds


def prime(pump):
    # WARNING: do not remove the pause, because that caused the impeller to run dry and crack.
    pump.wait(2)
    return pump.pressure > 1
"""
RULES = "# Rules\n\n- Always store a temperature in kelvin\n- Never edit the generated wiring table by hand\n"
TASK = """\
# TASK-1: Log the readings

**Status**: Completed

## Technical Decisions

| Decision | Options Considered | Chosen | Reasoning |
|---|---|---|---|
| Reading store | CSV, SQLite | SQLite | It survives a power cut in the middle of a write |
"""
LOCKED = "sqlite3.OperationalError: database table is locked"
REFUSED = "ConnectionRefusedError: [Errno 111] the broker refused the connection"
QUESTIONS = ("list", "inbox", "verify --check", "import --dry-run", "diff main~1 --check")


def fail(project, conversation, error):
    """Tell the shell hook of a command that failed."""
    call = {"tool_name": "Bash", "tool_input": {"command": "make migrate"}, "error": f"Exit code 1\n{error}"}
    project.run("hook", "shell", input=json.dumps({"session_id": conversation, "cwd": str(project.root), **call}))


def write_history(project):
    project.write("src/valve.py", VALVE)
    project.write("src/vent.py", "def angle(heat):\n    return heat * 2\n")
    project.write("src/fan.py", "def speed(heat):\n    return heat // 2\n")
    project.write("CLAUDE.md", RULES)
    project.do("init")
    project.write(".agent/tasks/TASK-1.md", TASK)
    project.commit_all("Start")
    project.write("src/vent.py", "def angle(heat):\n    return min(heat * 2, 80)\n")
    project.commit_all(
        "Fix the roof vent jamming\n\nThe vent jammed because the hinge locks past 80 degrees, which burned the motor."
    )
    project.write("src/fan.py", "def speed(heat):\n    return heat\n")
    project.commit_all("Run the fan faster")
    faster = project.git("rev-parse", "HEAD")
    project.write("src/fan.py", "def speed(heat):\n    return heat // 2\n")
    project.commit_all(
        f'Revert "Run the fan faster"\n\nThis reverts commit {faster}.\n\n'
        "It tripped the breaker, because the fan and the heater share one circuit."
    )


def write_notes(project):
    do = project.do
    do("import CLAUDE.md")
    do("capture 'A valve opens for 90 seconds at most' --type fact --anchor src/valve.py::open_valve "
       "--evidence 'seconds = min(seconds, MOST_SECONDS)'")  # fmt: skip
    do("capture 'The pump is primed once its pressure is above 1' --type fact --anchor src/valve.py::prime")
    do("capture 'The fan belongs to the climate loop' --type learning --anchor src/fan.py --no-watch")
    project.commit_all("Add notes")
    project.write("src/gauge.py", "print('pressure')\n")  # not on the main branch yet, so the rule lists it
    do("capture 'Log through the logger' --type constraint --forbid 'print(' --forbid 'sys.*.write(' --anchor src")
    do("capture 'My bench rig has no second pump' --type pitfall --private --anchor src/valve.py::prime "
       "--evidence 'pump.wait(2)' --symptom 'no pump on port 2'")  # fmt: skip
    do("capture 'Leave no breakpoint behind' --type constraint --global --forbid 'breakpoint(' --anchor '**/*.py'")


def write_inbox(project):
    project.do("learn")
    for animal in ("slugs", "aphids", "moths"):
        prompt = {"session_id": animal, "cwd": str(project.root), "prompt": f"Never spray the {animal} at noon"}
        project.run("hook", "prompt", input=json.dumps(prompt))
    for conversation, error in (("monday", LOCKED), ("tuesday", LOCKED), ("friday", REFUSED)):
        fail(project, conversation, error)
    waiting = {word: each["id"] for each in project.json("inbox") for word in each["summary"].split()}
    project.do(f"inbox dismiss {waiting['aphids']}")
    project.do(f"inbox accept {waiting['moths']} --summary 'Wet leaves scorch in full sun'")
    project.run("hook", "session-start", input=json.dumps({"session_id": "saturday", "cwd": str(project.root)}))


def files(folder, pattern):
    found = sorted(path for path in folder.glob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in found}


def record(program, folder, scratch):
    project = Release(scratch / "greenhouse", program)
    project.root.mkdir()
    project.git("init", "-q", "--initial-branch=main")
    for write in (write_history, write_notes, write_inbox):
        write(project)
    project.commit_all("Add a rule")
    answers = project.answers([*QUESTIONS, *(f"show {note['id']}" for note in project.json("list"))])
    local = {
        "recorded_at": round(time.time()),
        "git": files(project.root / ".git", "navkg.private") | files(project.root / ".git", "navkg.inbox/**/*"),
        "data": files(scratch / "data", "**/*"),
    }
    history = subprocess.check_output(["git", "fast-export", "--all"], cwd=project.root)
    (folder / "history.fast-export").write_bytes(history)
    for name, data in {"answers": answers, "local": local}.items():
        save(folder / f"{name}.json", data, scratch / "data", DATA)


if __name__ == "__main__":
    main(record)
