"""A host's process, cut off from the network, on a terminal that the test reads and types into."""

import math
import re
import select
import signal
import socket
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pyte

from tests.hosts.model import TIMEOUT_SECONDS

ENTER, UP, ESCAPE = "\r", "\x1b[A", "\x1b"
PORT = 8391
URL = f"http://127.0.0.1:{PORT}"
# With a process namespace too, nothing that a host starts outlives it.
UNSHARE = ["unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"]
_SETTLED_SECONDS = 0.4
_RETRY_SECONDS = 15
_ROWS, _COLUMNS = 60, 160


class _Screen(pyte.Screen):
    """Answers the host's questions about the terminal, and passes over the private codes that pyte doesn't know."""

    def __init__(self, process):
        super().__init__(_COLUMNS, _ROWS)
        self.write_process_input = lambda answer: process.write(answer.encode())

    def select_graphic_rendition(self, *attributes, private=False):
        pass

    def report_device_status(self, mode=0, private=False):
        if not private:
            super().report_device_status(mode)


class Terminal:
    def __init__(self, process):
        self._process, self._screen = process, _Screen(process)
        self._stream = pyte.ByteStream(self._screen)
        self.has_ended = False

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self._screen.display).strip()

    def wait(self, condition, what):
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not condition():
            assert not self.has_ended, f"the host ended before {what}:\n{self.text}"
            assert time.monotonic() < deadline, f"waited in vain for {what}:\n{self.text}"
            try:
                if select.select([self._process], [], [], 0.1)[0]:
                    self._stream.feed(self._process.read(1 << 16))
            except EOFError:
                self.has_ended = True

    def see(self, text):
        self.wait(lambda: text in self.text, repr(text))

    def settle(self):
        """Until the screen stands still. A host at work keeps a spinner turning."""
        shown, since = self.text, time.monotonic()

        def is_still():
            nonlocal shown, since
            if shown != (text := self.text):
                shown, since = text, time.monotonic()
            return time.monotonic() - since > _SETTLED_SECONDS

        self.wait(is_still, "a still screen")

    def press(self, keys, until):
        """Press again where nothing comes of it: a host that is starting, or takes keys for a paste, drops them."""
        condition = until if callable(until) else lambda: re.search(until, self.text)
        self.settle()
        pressed = -math.inf

        def has_worked():
            nonlocal pressed
            if pressed > 0 and condition():
                return True
            if time.monotonic() - pressed > _RETRY_SECONDS:
                self._process.write(keys.encode())
                pressed = time.monotonic()
            return False

        self.wait(has_worked, f"{until!r} after {keys!r}")

    def enter(self, line, until):
        before = self.text.count(line)
        self.press(f"\x15\x1b[200~{line}\x1b[201~", lambda: self.text.count(line) > before)  # clear the line, and paste
        self.press(ENTER, until)

    def finish(self):
        self.wait(lambda: self.has_ended, "its end")
        assert self._process.wait() == 0, self.text


@contextmanager
def isolated(command, folder, environment, model):
    """`environment` is all that the host gets, and `model` all that it can reach."""
    from ptyprocess import PtyProcess  # which can't be imported on Windows, where these tests skip

    ours, theirs = socket.socketpair()
    theirs.set_inheritable(True)
    launcher = [sys.executable, "-I", Path(__file__).with_name("isolate.py"), theirs.fileno(), PORT]
    words = [str(word) for word in (*UNSHARE, *launcher, *command)]
    with ours, theirs:
        process = PtyProcess.spawn(words, folder, environment, dimensions=(_ROWS, _COLUMNS), pass_fds=[theirs.fileno()])
        theirs.close()
        descriptors = socket.recv_fds(ours, 16, 1)[1]
    try:
        assert descriptors, process.read().decode()
        with model.serving(socket.socket(fileno=descriptors[0])):
            yield Terminal(process)
    finally:
        process.kill(signal.SIGKILL)
        process.wait()
        process.close()
