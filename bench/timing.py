"""Whole processes, timed in turns and each beside a yardstick, so that a busy machine slows both alike."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

NAVKG = str(Path(sys.executable).with_name("navkg"))
YARDSTICK = (sys.executable, "-c", "import click, json, sqlite3")
# A child's peak starts at its parent's size, so a small parent of its own measures it.
_PEAK = (
    "import os, sys; _, _, used = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0); "
    "print(used.ru_maxrss, file=sys.stderr)"
)


@dataclass
class Case:
    """A command to time. It must print `expect`, or nothing if that is None. `before` and `after` are not timed."""

    command: Sequence[str]
    folder: Path
    rounds: int
    expect: str | None = ""
    stdin: Callable[[], str] = str
    arguments: Callable[[], Sequence[str]] = tuple  # added to the command, afresh for each run
    before: Callable[[], object] = tuple
    after: Callable[[], object] = tuple
    environment: Mapping[str, str] | None = None
    seconds: list[float] = field(default_factory=list)
    yardsticks: list[float] = field(default_factory=list)

    def run(self, launcher: Sequence[str] = ()) -> tuple[float, str]:
        """The seconds it took, and its stderr."""
        self.before()
        command, stdin = [*launcher, *self.command, *self.arguments()], self.stdin()
        start = time.perf_counter()
        done = subprocess.run(
            command, cwd=self.folder, input=stdin, capture_output=True, encoding="utf-8", env=self.environment
        )
        seconds = time.perf_counter() - start
        if done.returncode or (done.stdout if self.expect is None else self.expect not in done.stdout):
            raise RuntimeError(f"{command} exited {done.returncode}, with:\n{done.stdout[:2000]}{done.stderr[-2000:]}")
        self.after()
        return seconds, done.stderr

    def peak_megabytes(self) -> float:
        peak = int(self.run((sys.executable, "-S", "-c", _PEAK))[1].split()[-1])
        return peak / (2**20 if sys.platform == "darwin" else 2**10)

    @property
    def milliseconds(self) -> float:
        return 1000 * statistics.median(self.seconds)

    @property
    def ratio(self) -> float:
        return statistics.median(self.seconds) / statistics.median(self.yardsticks)


def interleave(cases: Sequence[Case]) -> None:
    """Run every case its number of rounds, spread over the whole run, with the yardstick before and after."""
    yardstick = Case(YARDSTICK, Path.cwd(), rounds=0)
    most = max(case.rounds for case in cases)
    for turn in range(most):
        print(f"round {turn + 1} of {most}", file=sys.stderr)
        last = yardstick.run()[0]
        for case in cases:
            if len(case.seconds) * most <= turn * case.rounds:
                case.seconds.append(case.run()[0])
                case.yardsticks += [last, last := yardstick.run()[0]]
