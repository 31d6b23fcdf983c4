"""Runs in a new network namespace: opens the model's port there, hands it to the test, and becomes the host.

Arguments: the descriptor of a Unix socket to the test, the port, and the host's command line.
"""

import fcntl
import os
import socket
import struct
import sys

_SET_FLAGS, _UP = 0x8914, 1  # SIOCSIFFLAGS and IFF_UP


def main(channel, port, *command):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("this network namespace has more than loopback")
    with socket.socket() as control:
        fcntl.ioctl(control, _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    with socket.create_server(("127.0.0.1", int(port))) as listener, socket.socket(fileno=int(channel)) as test:
        socket.send_fds(test, [b"listening"], [listener.fileno()])
    os.execvp(command[0], command)


if __name__ == "__main__":
    main(*sys.argv[1:])
