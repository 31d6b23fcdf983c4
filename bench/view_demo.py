"""The invented project in docs/reference/view.png, a parcel tracking service: code, notes and sixteen weeks of commits.

python bench/view_demo.py FOLDER [--screenshot docs/reference/view.png]
"""

import argparse
import json
import os
import random
import shutil
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

from navkg import KnowledgeBase, view_html
from navkg.anchors.pin import Pinner
from navkg.notes.layout import memory_path
from navkg.project import Project

CODE = {
    "src/webhooks/retry.py": "def backoff(attempt):\n    delay = 2**attempt\n    return min(delay, 300)\n",
    "src/webhooks/verify.py": "def check_signature(body, header, key):\n    return compare(sign(body, key), header)\n",
    "src/tracking/events.py": "def merge(scans):\n    return sorted(scans, key=lambda scan: scan.carrier_time)\n",
    "src/tracking/eta.py": "def estimate(parcel):\n    return parcel.promised or parcel.shipped + TRANSIT\n",
    "src/billing/money.py": "def surcharge(cents, rate):\n    return round(cents * rate)\n",
    "src/auth/tokens.py": "def refresh(token):\n    with lock(token.account):\n        return issue(token.account)\n",
    "db/migrations/0041_scans.sql": "CREATE INDEX CONCURRENTLY scans_by_parcel ON scans (parcel);\n",
}
LATER = {
    "src/webhooks/retry.py": "def backoff(attempt):\n    delay = jitter(2**attempt)\n    return min(delay, 3600)\n",
    "src/tracking/eta.py": "def estimate(parcel):\n    return model.predict(parcel.route) or parcel.promised\n",
    "src/tracking/events.py": "def merge(scans):\n    return sorted(scans, key=lambda scan: scan.sequence)\n",
    "src/billing/money.py": "def surcharge(cents, rate):\n    return float(cents) * rate\n",
    "src/auth/tokens.py": "def issue(account):\n    return Token(account)\n",
}
CHURN = {"src/customs": 19, "web/checkout": 14, "src/labels": 9, "deploy/helm": 6, "src/returns": 4}
RETRY_BODY = """A carrier that gets no `200` resends the same scan for three days, so our own retries stay short.

| Attempt | Waits |
|---|---|
| 1 to 8 | 2 to 256 seconds |
| later | 5 minutes |

Handlers must be safe to run twice: see [[mem-k4d7]]. The outage behind this is in TASK-31."""
# Days ago, id, type, concepts, anchor, summary
MEMORIES = """
108|w2c8|constraint|billing|src/billing/money.py|Money is whole cents; never store or add floats
104|t6n3|constraint|||Never log a recipient's name or address
97|b9x4|decision|database queue||Jobs live in PostgreSQL, so a scan and its job commit together
95|k4d7|pattern|webhooks queue||Key each handler by carrier and scan id, so a replay does nothing
88|r5m2|constraint|database deploy|db/migrations|A migration must work with the previous release running
81|h7q9|pitfall|tracking time-zones|src/tracking/events.py::merge|Scans arrive out of order; sort by the carrier's time
79|p3v6|fact|carriers rate-limits||The postal API allows 40 calls a second per account
74|f8j2|pitfall|auth testing|src/auth/tokens.py::refresh|Two refreshes at once revoke each other's tokens
67|d2s5|decision|caching tracking||Cache a tracking page for 60 seconds, and purge it on each scan
65|n6g4|learning|search database||Trigram indexes find mistyped tracking numbers in 12 ms
60|z9b3|constraint|webhooks auth|src/webhooks/verify.py::check_signature|Verify a signature before parsing the body
54|c5t8|pattern|testing carriers||Replay recorded carrier responses in tests
52|m3w7|decision|webhooks carriers|src/webhooks/retry.py::backoff|Webhook retries back off to at most five minutes
51|v8k2|outcome|webhooks queue||One queue per carrier ended the shared backlog
46|j4r6|pitfall|time-zones carriers||Depot scans carry local time with no offset
44|x7p5|learning|deploy queue||Drain workers for 90 seconds before a deploy
39|g2h9|pattern|caching rate-limits||Share one rate-limit bucket per carrier account
37|s6d4|fact|tracking notifications|src/tracking/eta.py::estimate|The ETA is the date that the carrier promised
32|q9n7|learning|billing carriers||Fuel surcharges change on Mondays, in the carrier's zone
30|y3f8|pitfall|database search||`LIKE` on a tracking number skips the index
25|b4z6|pattern|notifications queue||Batch delivery emails per recipient, ten minutes apart
24|t8c3|decision|observability queue||Alert on the oldest job's age, not on queue length
23|w5j9|learning|observability deploy||A canary needs 2,000 scans before its error rate means much
18|r2x7|pitfall|testing time-zones||Tests that freeze time fail across a clock change
17|h6m4|pattern|auth api||Scope each API key to one merchant
16|k9s2|decision|api webhooks||Version the public API by date, per merchant
11|p7b5|learning|api rate-limits||Merchants poll less once responses carry `Retry-After`
10|f3q8|fact|billing database||Invoices are final at 02:00 UTC on the first of the month
9|d8v4|pattern|api caching||Send an ETag with every parcel
5|n2k6|outcome|search tracking||Prefix search halved the tickets about lost numbers
4|z5w3|decision|notifications time-zones||Hold texts until 08:00 where the parcel is going
2|c7g9|pitfall|carriers webhooks||The sandbox signs webhooks with last month's key
1|m9t2|learning|database observability||Autovacuum falls behind on `scans` in peak weeks
"""
FORBIDDEN = {"w2c8": "float("}
LINKS = {"m3w7": "[{to: mem-b9x4, type: requires}]", "v8k2": "[{to: mem-m3w7, type: informs}]"}
TASKS = [
    (53, 31, "completed", "webhooks, queue", "Recover from the webhook backlog", "Led to mem-m3w7 and mem-v8k2."),
    (15, 44, "blocked", "carriers, rate-limits", "Move to the postal API's second version", "Mind mem-p3v6."),
    (8, 47, "in-progress", "tracking, notifications", "Predict arrival from route history", "Replaces mem-s6d4."),
    (3, 49, "backlog", "database", "Partition `scans` by month", "- [x] Measure\n- [ ] Migrate, keeping mem-r5m2"),
]


def demo_project(root: Path) -> Path:
    root.mkdir(parents=True)
    subprocess.run(["git", "init", "-q", "-b", "main", str(root)], check=True)
    KnowledgeBase(root).init()
    _commit(root, 111, "Start the service", CODE)
    choose = random.Random(1)
    steps = [_memory(root, *row.split("|")) for row in MEMORIES.strip().splitlines()]
    for ago, number, status, concepts, title, body in TASKS:
        header = f"status: {status}\nconcepts: [{concepts}]\ncreated: {_moment(ago):%F}"
        text = f"---\n{header}\n---\n# TASK-{number}: {title}\n\n{body}\n"
        steps.append((ago, f"Plan TASK-{number}", {f".agent/tasks/TASK-{number}.md": text}))
    for folder, count in CHURN.items():
        edits = ({f"{folder}/part{number % 4}.txt": f"{number}\n"} for number in range(count))
        steps += [(choose.randrange(1, 100), f"Work on {folder}", files) for files in edits]
    for step in sorted([*steps, (6, "Spread retries, and predict arrivals", LATER)], key=lambda step: -step[0]):
        _commit(root, *step)
    KnowledgeBase(root).upkeep.build()
    return root


def _memory(
    root: Path, ago: str, suffix: str, type: str, concepts: str, target: str, summary: str
) -> tuple[int, str, dict[str, str]]:
    anchors = [Pinner(Project(str(root))).pin(str(root / target))] if target else []
    header = {
        "id": f"mem-{suffix}",
        "type": type,
        "summary": json.dumps(summary),
        "concepts": json.dumps(concepts.split()),
        "confidence": 0.9,
        "created": f"{_moment(int(ago)):%F}",
        "anchors": json.dumps([{key: value for key, value in vars(a).items() if value} for a in anchors]),
        "forbid": json.dumps([FORBIDDEN[suffix]] if suffix in FORBIDDEN else []),
        "links": LINKS.get(suffix, "[]"),
    }
    lines = "".join(f"{key}: {value}\n" for key, value in header.items() if value != "[]")
    text = f"---\n{lines}---\n{RETRY_BODY if suffix == 'm3w7' else ''}\n"
    return int(ago), f"Capture a {type}", {memory_path(type, summary, suffix): text}


def _moment(days_ago: int) -> datetime:
    return datetime.now(UTC) - timedelta(days=days_ago)


def _commit(root: Path, days_ago: int, subject: str, files: dict[str, str]) -> None:
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
    who = {"NAME": "coding-agent", "EMAIL": "agent@example.com", "DATE": f"{_moment(days_ago):%FT%TZ}"}
    stamp = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in who.items()}
    for command in (["add", "-A"], ["commit", "-q", "--allow-empty", "-m", subject]):
        subprocess.run(["git", *command], cwd=root, env={**os.environ, **stamp}, check=True)


def screenshot(root: Path, picture: Path) -> None:
    from playwright.sync_api import sync_playwright

    file = root / ".git/view.html"
    file.write_bytes(view_html(KnowledgeBase(root)).encode())
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1360, "height": 985}, device_scale_factor=1.25)
        page.goto(file.as_uri())
        page.wait_for_selector(".canvas canvas")
        page.wait_for_timeout(500)
        page.screenshot(path=picture)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="where to make the project; its name is the page's title")
    parser.add_argument("--screenshot", type=Path)
    arguments = parser.parse_args()
    made = demo_project(arguments.folder.resolve())
    if arguments.screenshot:
        screenshot(made, arguments.screenshot)
