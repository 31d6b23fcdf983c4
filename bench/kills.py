"""Kill writing commands at random moments with SIGKILL, and look for lost text after each. Exits 1 if any is.

python -m bench.kills [--kills 10000] [--seed 1] [--minutes M]
"""

import argparse
import io
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from bench.faults import COMMANDS, Site, exit_code, steps_of

_MAX_DELAY_SECONDS = 0.002


def killed_run(site: Site, command: str, step: int, delay: float) -> int:
    """The kill comes from outside, `delay` after the command reaches a file step, so it lands anywhere."""
    reader, writer = os.pipe()

    def announce(number: int, kind: str, path: str) -> None:
        if number == step:
            os.write(writer, b".")

    pid = site.fork(command, announce)
    os.close(writer)
    os.read(reader, 1)
    time.sleep(delay)
    os.kill(pid, signal.SIGKILL)
    os.close(reader)
    return exit_code(pid)


def measure(folder: Path, kills: int, seed: int, seconds: float) -> tuple[Counter[str], list[str]]:
    chance, site, deadline = random.Random(seed), Site(folder), time.monotonic() + seconds
    steps = [(command, step) for command in COMMANDS for step in range(len(steps_of(site, command)))]
    counts: Counter[str] = Counter()
    faults = []
    while counts["killed"] < kills and time.monotonic() < deadline:
        command, step = chance.choice(steps)
        code = killed_run(site, command, step, chance.uniform(0, _MAX_DELAY_SECONDS))
        counts["killed" if code == -signal.SIGKILL else "finished first"] += 1
        wrong = [] if code in (0, -signal.SIGKILL) else [f"exit {code}"]
        wrong += site.recover(command) + site.losses(command, acknowledged=code == 0)
        if wrong:
            faults.append(f"navkg {command}, after step {step}: {', '.join(wrong)}")
        site.reset()
    return counts, faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--minutes", type=float, default=float("inf"), help="Stop early, and report what was done.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        os.environ.update(XDG_CONFIG_HOME=f"{folder}/config", XDG_CACHE_HOME=f"{folder}/cache")
        counts, faults = measure(Path(folder), options.kills, options.seed, options.minutes * 60)
    print(*faults, f"{len(COMMANDS)} commands: {dict(counts)}, faults: {len(faults)}", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
