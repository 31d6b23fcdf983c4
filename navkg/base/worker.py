"""One child process of `workers`, from both ends. It is sent a function, then batches, and answers each in turn."""

import gc
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from subprocess import DEVNULL, PIPE, Popen
from threading import Thread
from typing import IO, Any

from navkg.base.shipped import __version__

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
# Another copy of navkg, or one upgraded under a running server, might give other results.
_GREETING = f"{__version__} {__file__!a}\n".encode()
_PIPE_BYTES = 1 << 19  # room for a few batches, where the system lets one choose


class Worker:
    """Once it has failed, it takes everything and answers nothing."""

    def __init__(self, process: Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self._process, self._input = process, process.stdin
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        self._listener = Thread(target=self._listen, args=[process.stdout], daemon=True)
        self._listener.start()

    def send(self, message: object) -> None:
        try:
            if not self._input.closed:
                _write(self._input, pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
        except OSError:
            self.stop()

    def is_busy(self) -> bool:
        """Whether `receive` would have to wait."""
        return not self._input.closed and self._answers.empty()

    def receive(self) -> Any:
        if not self._input.closed and (data := self._answers.get()):
            return pickle.loads(data)
        self.stop()
        return None

    def stop(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()
            self._listener.join()
        self._process.wait()

    def _listen(self, output: IO[bytes]) -> None:
        try:
            is_alike = output.readline() == _GREETING
            while is_alike and (data := _read(output)):
                self._answers.put(data)
        finally:
            self._answers.put(b"")
            self._process.kill()  # or a write to it might wait for ever


def start() -> Worker | None:
    if not os.path.basename(sys.executable or "").lower().startswith("python"):  # a program that embeds Python
        return None
    # With -I and only absolute paths, nothing is imported from the current folder, which is the repository's.
    flags = "-IB" if sys.dont_write_bytecode else "-I"
    command = [sys.executable, flags, "-c", _START, *filter(os.path.isabs, sys.path)]
    try:
        return Worker(Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, pipesize=_PIPE_BYTES))
    except (OSError, RuntimeError):  # no process, or no thread
        return None


def serve() -> None:
    """The pipes have threads of their own, so that neither process waits for the other to finish a batch."""
    gc.set_threshold(50_000)
    sys.setswitchinterval(0.0002)  # a thread needs a turn for each pipeful
    questions: SimpleQueue[bytes] = SimpleQueue()
    answers: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        while data := _read(sys.stdin.buffer):
            questions.put(data)

    def answer() -> None:
        while True:
            _write(sys.stdout.buffer, answers.get())

    def work() -> None:
        while True:
            if callable(message := pickle.loads(questions.get())):
                function = message
            else:
                answers.put(pickle.dumps(list(map(function, message)), pickle.HIGHEST_PROTOCOL))

    sys.stdout.buffer.write(_GREETING)
    sys.stdout.buffer.flush()
    for loop in (listen, answer):
        Thread(target=_exit_after, args=[loop]).start()
    _exit_after(work)


def _exit_after(loop: Callable[[], None]) -> None:
    """However the parent ends, its end of the pipe closes, and this process goes at once."""
    try:
        loop()
    finally:
        os._exit(1)


def _write(pipe: IO[bytes], data: bytes) -> None:
    pipe.writelines((len(data).to_bytes(8), data))
    pipe.flush()


def _read(pipe: IO[bytes]) -> bytes:
    """Nothing, if the other end has gone."""
    size = int.from_bytes(pipe.read(8))
    return data if len(data := pipe.read(size)) == size else b""
