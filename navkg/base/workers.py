"""Spread a long loop over the cores. A short one never leaves this process.

The workers are plain child processes, because `multiprocessing` would either fork a host's threads or run its main
module again. They only compute: whatever one fails to deliver is done here instead.
"""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Self, TypeVar

if TYPE_CHECKING:
    from navkg.base.worker import Worker

T = TypeVar("T")
R = TypeVar("R")

_TRIAL_SECONDS = 0.05  # of work done here, by which the rest is judged
_SECONDS_PER_WORKER = 0.4  # less work doesn't repay its start-up
_MOST_WORKERS = 8
_LARGEST_BATCH = 16
_BATCHES_AHEAD = 6  # for each worker, so that none waits while this process is busy
_MOST_DUE = 64  # batches, so that results don't pile up behind a slow one


class Workers:
    """Started by the first loop that is long enough, and kept for the loops after it until the `with` ends."""

    def __init__(self, *, allowed: bool = True) -> None:
        self._most = min(_cores(), _MOST_WORKERS) if allowed else 0
        self._running: list[Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        while self._running:
            self._running.pop().stop()

    def map(self, function: Callable[[T], R], items: Iterable[T], count: int) -> Iterator[R]:
        """As the built-in, over `count` items, which it takes a little ahead. Read all of one before starting another.

        The function, the items and the results must be fit to pickle.
        """
        rest, spent, slowest = iter(items), 0.0, 0.0
        for done in range(count):
            if done > 1 and (usual := spent - slowest) >= _TRIAL_SECONDS:  # the slowest may have paid for an import
                self._start(int(usual / (done - 1) * (count - done) / _SECONDS_PER_WORKER))
            if self._running:
                yield from self._shared(function, rest, count - done)
                return
            item, start = next(rest), time.thread_time()
            result = function(item)
            seconds = time.thread_time() - start
            spent, slowest = spent + seconds, max(slowest, seconds)
            yield result

    def _start(self, wanted: int) -> None:
        if (count := min(wanted, self._most) - 1) > 0:  # this process takes a share too
            from navkg.base.worker import start  # with subprocess and pickle, which a small write has no time for

            self._most = 0
            for _ in range(count):
                self._running += filter(None, [start()])

    def _shared(self, function: Callable[[T], R], items: Iterator[T], count: int) -> Iterator[R]:
        for worker in self._running:
            worker.send(function)
        size = min(_LARGEST_BATCH, 1 + count // (4 * _BATCHES_AHEAD * (len(self._running) + 1)))
        batches = iter(lambda: list(islice(items, size)), [])
        due: deque[tuple[Worker, list[T]] | list[R]] = deque()  # in order: what was asked, or done here

        def ask(worker: "Worker") -> None:
            if batch := next(batches, None):
                worker.send(batch)
                due.append((worker, batch))

        for worker in self._running * _BATCHES_AHEAD:
            ask(worker)
        while due:
            if isinstance(first := due[0], list):
                results = first
            elif first[0].is_busy() and len(due) < _MOST_DUE and (batch := next(batches, None)):
                due.append(list(map(function, batch)))
                continue
            else:
                results = first[0].receive() or list(map(function, first[1]))
                ask(first[0])
            due.popleft()
            yield from results


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
