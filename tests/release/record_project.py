"""Have a release write a project, and record it with that release's answers.

    python -m tests.release.record_project PATH/TO/RELEASE/bin/navkg tests/release/formatN

Ids are random, so each run gives other files. Record a new folder for a new format, and never an old one again:
the old ones stand for what users have on disk. It needs the `hub` extra and PostgreSQL's programs.

    history.fast-export   the commits, for `git fast-import`
    local.json            what no commit holds: ignored files, git's hook and the merge driver's settings
    answers.json          each command line, with its exit code and output
    hub.sql               the hub after a push, and hub.json, its answers
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from bench import postgres
from tests.support import GRAPH, MEMORIES, Repo

CODE = {
    "src/valve.py": (
        "class Valve:\n    def open(self, seconds):\n        return clamp(seconds, 90)\n\n\n"
        "def clamp(value, most):\n    return min(value, most)\n\n\n"
        "def flush(line):\n    return [Valve().open(5) for _ in line]\n\n\n"
        "def prime(pump):\n    pump.fill(2)\n    return pump.pressure > 1\n\n\n"
        "def drain(tank):\n    return tank.level - 1\n"
    ),
    "web/chart.js": "export function plot(points) {\n  return points.map((p) => `${p.x},${p.y}`).join(' ');\n}\n",
    "web/zone.ts": "export class Zone {\n  area(w: number, h = 1): number {\n    return w * h;\n  }\n}\n",
    "jvm/Schedule.java": (
        "class Schedule {\n  @Deprecated\n  int next(int hour) {\n    return (hour + 6) % 24;\n  }\n}\n"
    ),
    "probe/probe.go": (
        "package probe\n\ntype Probe struct{ raw int }\n\nfunc (p *Probe) Read() int { return p.raw / 4 }\n"
    ),
    "firmware/src/lib.rs": (
        "pub struct Fan(u8);\n\nimpl Fan {\n    pub fn speed(&self) -> u8 {\n        self.0 / 2\n    }\n}\n"
    ),
    "tools/report.rb": "# Prints the harvest.\ndef report(rows)\n  rows.each { |row| puts row }\nend\n",
    "tools/label.rb": "def label(tray)\n  tray.to_s\nend\n",
    "config/beds.yaml": "beds:\n  north: 12\n",
}
DOCUMENTS = {
    "README.md": "# Greenhouse\n\nControls the vents and the watering of a glasshouse.\n",
    "docs/guides/wiring.md": "# Wiring the relay board\n\nEach solenoid needs a flyback diode.\n",
    "CLAUDE.md": "# Rules\n\n## Units\n\n- Store every temperature in kelvin\n- Write volumes in whole millilitres\n",
    "docs/adr/0001-use-mqtt.md": (
        "# 1. Use MQTT for telemetry\n\nDate: 2026-03-02\n\n## Status\n\nAccepted\n\n"
        "## Context\n\nThe radio drops out.\n\n## Decision\n\nPublish readings through a broker.\n"
    ),
}
# As editors save them.
HAND_WRITTEN = {
    "pitfalls/bom.md": "---\nid: mem-bom\nsummary: Fix: algae clog filter #12\nticket: 012\n---\nRinse it.\n".encode(
        "utf-8-sig"
    ),
    "patterns/crlf.md": b"---\r\nid: mem-crlf\r\n# Reviewed\r\nSummary: 'Shade the seedlings at noon'\r\n"
    b"confidence: 70%\r\ncreated: 14 March 2026\r\ntags: [climate]\r\n---\r\nSee [[mem-bom]].\r\n",
    "facts/utf16.md": "---\r\nid: mem-utf16\r\nsummary: The 温室 thermostat is Japanese\r\n---\r\nÜber.\r\n".encode(
        "utf-16"
    ),
    "learnings/cp1252.md": "---\nid: mem-cp1252\nsummary: Mâche bolts above 24 °C\n---\nA tray costs 3 €.\n".encode(
        "cp1252"
    ),
    "pitfalls/no-header.md": b"# Slugs hide under the trays\n\nLift them at dusk.\n",
    "patterns/by-hand.md": b"---\nid: mem-hand\nsummary: Whitewash the panes\nresolved: 2026-04-01\n"
    b"superseded_by: mem-crlf\nanchors: [src/valve.py::clamp]\n---\n",
}
ANCHORED = {
    "python": ("pitfall", "A solenoid overheats after ninety seconds", "src/valve.py::Valve.open"),
    "javascript": ("pattern", "Plot readings as one polyline", "web/chart.js::plot"),
    "typescript": ("fact", "Areas are in square metres", "web/zone.ts::Zone.area"),
    "java": ("pitfall", "The timetable ignores daylight saving", "jvm/Schedule.java::Schedule.next"),
    "go": ("learning", "The converter's lowest two bits are noise", "probe/probe.go::Probe.Read"),
    "rust": ("pitfall", "Full duty stalls the fan", "firmware/src/lib.rs::Fan.speed"),
    "ruby": ("learning", "The harvest report is read by a spreadsheet", "tools/report.rb"),
    "ruby_changed": ("learning", "Labels must fit the narrow printer", "tools/label.rb"),
    "parsed_file": ("fact", "The chart has no dependencies", "web/chart.js"),
    "file": ("fact", "Beds are counted from the door", "config/beds.yaml"),
    "folder": ("pattern", "Flash firmware over the cable only", "firmware"),
    "glob": ("pattern", "The dashboard must work offline", "web/**/*.{js,ts}"),
    "changed": ("pitfall", "Five seconds clears the grit", "src/valve.py::flush"),
    "moved": ("pitfall", "A dry impeller never builds pressure", "src/valve.py::prime"),
    "gone": ("pitfall", "Emptying the tank strands the float", "src/valve.py::drain"),
    "file_rule": ("constraint", "Leave the mains tap shut on any exception", "src/valve.py"),
}
SPEC = {
    "components": {
        "services": [
            {"id": "s1", "name": "Valve", "type": "service", "location": "src/valve.py", "dependencies": ["Probe"]}
        ]
    },
    "patterns": {"architectural": [{"id": "p1", "name": "Watchdog", "description": "Restarts a silent controller"}]},
    "apis": {"internal": [{"id": "a1", "path": "/beds/{id}", "method": "GET"}]},
}
QUESTIONS = """
list --resolved
list
list --kind memory --type constraint --agent tester
list --concept irrigation
list --stale
list --as-of v1
show {old} --as-of v1
show no-such-note
stats
related {python}
related {task} --depth 1
related pump
concept list
entity list
entity show pump --history
entity show 'rain barrel'
task list
task attempts {task}
verify --check
review
history {old}
history {python}
history mem-utf16
diff v1
health
reconcile
repair --dry-run
prune
import --dry-run
spec read 001
spec query 001 components depends_on=Probe
spec query '*' provides
spec contract 001 docs/specs/001-watering/needs.json
code extract src
code relations src/valve.py::clamp
impact src/valve.py::clamp
export --format jsonl
recall 'why does the solenoid overheat'
recall 'service the booster'
recall 'thermostat 温室'
recall 'mâche bolts'
recall 'which unit for temperature'
recall 'compost worms'
recall 'ledger of readings in sqlite' --agent reviewer
recall --concepts watering
recall --files src/valve.py::Valve.open
recall --files web/zone.ts
recall 'readings ledger' --as-of v1
recall 'quarterly tax return'
query 'flyback diode'
query 'descale the nozzles'
query watchdog
query 'mqtt telemetry'
context 'service the booster' --files src/valve.py
context --task {task} --agent reviewer
"""
HUB_QUESTIONS = """
hub status
hub push --dry-run
query --hub 'why does the solenoid overheat'
query --hub 'descale the nozzles' --kind sop
query --hub 'mâche bolts' --project greenhouse
query --hub 'quarterly tax return'
"""


class Release(Repo):
    def __init__(self, root, program):
        super().__init__(root)
        self.program, self.ids = program, {}

    def run(self, *arguments, code=0, **options):
        return self.execute([self.program, *arguments], code, **options)

    def do(self, line, name=None, **options):
        """Run a command line. Later lines say {name} for the id of the note that it made."""
        answer = self.json(*shlex.split(line.format(**self.ids)), **options)
        if name:
            self.ids[name] = answer["id"]

    def answers(self, lines):
        answers = {}
        for line in lines:
            done = self.run(*shlex.split(line), "--json", code=None)
            assert done.returncode in (0, 1), done.stderr
            answers[line] = {"exit": done.returncode, "output": json.loads(done.stdout)}
        return answers


def write_memories(project):
    do = project.do
    do("concept add irrigation --alias watering --description 'Getting water to the beds'")
    do("concept add climate")
    do("entity add Pump --type system --alias booster --aspect safety=0.9 --aspect upkeep --description 'Lifts water'")
    do("entity add 'Rain Barrel' --type tool")
    do("link pump rain-barrel --type requires --strength 0.8 --aspect safety")
    pump = ".agent/knowledge/concepts/pump.md"  # no command anchors an entity
    project.write(pump, project.read(pump).replace("---\n", "---\nanchors: [config/beds.yaml]\n", 1))
    for name, (kind, summary, target) in ANCHORED.items():
        project.ids[name] = project.json("capture", summary, "--type", kind, "--anchor", target)["id"]
    do("edit {python} --concepts irrigation --confidence 0.8 --body 'The coil is rated for short bursts. See {moved}.'")
    do("link {python} {changed} --type relates-to --strength 0.4")
    do("capture 'Never push to main' --type constraint", "project_rule")
    do("capture 'Cut the power before opening the housing' --type constraint --entity pump --aspect safety")
    do("capture 'Keep the lid on against mosquitoes' --type constraint --entity rain-barrel --importance 0.9")
    do("capture 'Reject a change without a dry run' --type constraint --agent reviewer")
    do("capture 'Delivers 20 litres a minute' --type fact --entity pump --aspect upkeep --importance 0.7", "flow")
    do("capture 'Keep the readings ledger in CSV' --type decision --concepts climate", "old")
    do("capture 'The roof vent sticks in frost' --type pitfall --concepts climate", "fixed")
    do("capture 'Moonlight speeds germination' --type learning --confidence 0.2")
    do("capture 'Heat the beds from below' --type decision --status proposed")


def write_documents(project):
    do = project.do
    do("new task 'Water each bed by its moisture'", "task")
    do("task start {task}")
    do("task set {task} --complexity 7 --expires-at 2999-01-01 --retention-until 2999-06-01")
    do(
        "task turn {task} --action 'Added a threshold' --verdict rejected --feedback 'It chatters'"
        " --files src/valve.py --blocker 'No spare probe' --criterion 'No chatter=failed'"
    )
    do("task turn {task} --action 'Added hysteresis' --verdict approved")
    do("task outcome {task} --result failure --summary 'One threshold chatters' --tried 'A limit' --learned 'Use two'")
    do("capture 'Clay holds moisture for days' --type learning --task {task}")
    do("new task 'Mount the weather mast'", "done")
    do("task outcome {done} --result success --summary 'Guy wires steady the mast'")
    do("task done {done}")
    do("new sop 'Descale the nozzles'")
    do("new system 'Controller layout'")
    do("new marker 'Before the frost'")
    do("import")
    do("spec update 001-watering - --source explorer", input=json.dumps(SPEC))
    do("spec provides 001 --task {task} src/valve.py")
    do("spec aggregate")
    project.write("docs/specs/001-watering/needs.json", '{"task_id": "TASK-2", "expects": ["Valve", "Sprinkler"]}\n')


def add_navigator_node(project):
    """A memory and an edge that no file holds."""
    graph = project.graph()
    node = {"type": "pattern", "summary": "Feed the compost worms weekly", "confidence": 0.85, "concepts": ["climate"]}
    graph["nodes"]["memories"]["mem-001"] = {**node, "created": "2026-01-10", "bin": "east"}
    graph["edges"].append({"from": "mem-001", "to": project.ids["task"], "type": "learned-from", "note": "kept"})
    project.write(GRAPH, json.dumps(graph, indent=2))


def change_code(project):
    valve, prime = CODE["src/valve.py"].split("\n\ndef drain")[0].split("\n\ndef prime")
    project.write("src/valve.py", valve.replace("open(5)", "open(8)").replace("seconds, 90)", "seconds, 90)  # coil"))
    project.write("src/pump.py", f"def prime{prime}")
    project.write("tools/label.rb", CODE["tools/label.rb"].replace("to_s", "to_s.upcase"))


def write_project(project):
    do = project.do
    for path, text in (CODE | DOCUMENTS).items():
        project.write(path, text)
    project.commit_all("Start the controller")
    do("init --track-graph")
    settings = json.loads(project.read(".agent/.nav-config.json"))["knowledge_graph"]
    # A century, so that no dated memory turns stale under the tests.
    more = {"include": ["README.md", "docs/guides/**"], "project_id": "greenhouse", "staleness_threshold_days": 36500}
    project.configure(**settings | more)
    write_memories(project)
    project.commit_all("Capture what is known")
    project.git("tag", "v1")
    write_documents(project)
    project.commit_all("Plan the work")
    for path, content in HAND_WRITTEN.items():
        project.write(f"{MEMORIES}/{path}", content)
    add_navigator_node(project)
    do("build")
    project.commit_all("Add notes from elsewhere")
    do(
        "capture 'Keep the readings ledger in SQLite' --type decision --concepts climate --supersedes {old}"
        " --rationale 'Two writers tore the file' --rejected Parquet --rejected 'A lock file'"
    )
    do("capture 'Delivers 35 litres a minute' --type fact --supersedes {flow}")
    do("resolve {fixed} --reason 'The hinge was replaced'")
    do("confirm {python}")
    project.commit_all("Retire what no longer holds")
    change_code(project)
    project.commit_all("Rework the valves")
    for target in ("claude", "codex", "cursor", "gemini", "copilot", "git"):
        do(f"install {target}")
    project.commit_all("Install the hooks")


def local_state(project):
    ignored = project.git("ls-files", "--others", "--ignored", "--exclude-standard", ".agent/.context-markers")
    paths = [*ignored.splitlines(), ".git/hooks/pre-commit", ".git/info/attributes"]
    settings = project.git("config", "--local", "--get-regexp", r"^merge\.").splitlines()
    return {
        "files": {path: project.read(path) for path in paths if (project.root / path).exists()},
        "git_config": dict(line.split(" ", 1) for line in settings),
    }


def record_hub(project, notes):
    with postgres.server("fsync=off") as server:
        url = os.environ["NAVKG_HUB_URL"] = f"{server}/postgres"
        project.do("hub push")
        shown = [f"show greenhouse:{note['id']}" for note in notes if note["kind"] not in ("marker", "spec")]
        answers = project.answers(HUB_QUESTIONS.strip().splitlines())
        del answers["hub status"]["output"]["address"]  # this run's port
        # From another project, or `show` would find the notes at home.
        other = Release(project.root.with_name("other"), project.program)
        other.root.mkdir()
        other.git("init", "-q")
        other.do("init")
        answers |= other.answers(shown)
        options = ["--schema=navkg", "--inserts", "--no-owner", "--no-privileges"]
        dump = subprocess.check_output([postgres.programs() / "pg_dump", *options, url])
    # These two commands are psql's, and not SQL.
    return re.sub(rb"(?m)^\\(un)?restrict .*\n", b"", dump), answers


def record(program, folder, scratch):
    project = Release(scratch / "greenhouse", program)
    project.root.mkdir()
    project.git("init", "-q", "--initial-branch=main")
    write_project(project)
    notes = project.json("list") + project.json("list", "--resolved")
    lines = QUESTIONS.format(**project.ids).strip().splitlines() + [f"show {shlex.quote(note['id'])}" for note in notes]
    answers = project.answers(lines)
    assert not project.git("status", "--porcelain")
    dump, hub_answers = record_hub(project, notes)
    (folder / "hub.sql").write_bytes(dump)
    (folder / "history.fast-export").write_bytes(
        subprocess.check_output(["git", "fast-export", "--all"], cwd=project.root)
    )
    for name, data in {"answers": answers, "hub": hub_answers, "local": local_state(project)}.items():
        # git's hook and merge driver name the program that installed them.
        save(folder / f"{name}.json", data, program.parent, "/opt/navkg/bin")


def save(file, data, own_path, stand_in):
    """A line for each key, and no path of the machine that records it."""
    rows = ",\n".join(f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in data.items())
    file.write_bytes(f"{{\n{rows.replace(str(own_path), stand_in)}\n}}\n".encode())


def main(record):
    program, folder = (Path(argument).absolute() for argument in sys.argv[1:])
    folder.mkdir(exist_ok=True)
    for name in [name for name in os.environ if name.startswith(("NAVKG_", "GIT_", "PYTHONPATH"))]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
        os.environ.update(
            GIT_CONFIG_GLOBAL=f"{scratch}/gitconfig",
            GIT_CONFIG_NOSYSTEM="1",
            XDG_CACHE_HOME=f"{scratch}/cache",
            XDG_CONFIG_HOME=f"{scratch}/config",
            XDG_DATA_HOME=f"{scratch}/data",
            PATH=f"{program.parent}{os.pathsep}{os.environ['PATH']}",
            TZ="UTC",
        )
        record(program, folder, Path(scratch))


if __name__ == "__main__":
    main(record)
