"""A throwaway PostgreSQL on loopback, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PASSWORD = "not-for-printing"


def programs() -> Path | None:
    """The folder of the server's programs: on PATH, as from conda-forge or Homebrew, or where Debian keeps them."""
    if found := shutil.which("initdb"):
        return Path(found).resolve().parent
    return max((path.parent for path in Path("/usr/lib/postgresql").glob("*/bin/initdb")), default=None)


@contextmanager
def server(*settings: str) -> Iterator[str]:
    """A running server's URL, without a database. Its files are deleted afterwards."""
    folder = Path(tempfile.mkdtemp(prefix="navkg-postgres-"))
    user = _unprivileged_user()
    if user:
        shutil.chown(folder, user)

    def run(program: str, *arguments: str) -> None:
        command = [str((programs() or Path()) / program), "--pgdata=data", *arguments]
        done = subprocess.run(command, cwd=folder, user=user, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{program} failed:\n{done.stdout}{done.stderr}")

    try:
        (folder / "password").write_text(PASSWORD)
        (folder / "password").chmod(0o644)
        account = ("--username=owner", "--pwfile=password", "--auth=scram-sha-256")
        run("initdb", *account, "--encoding=UTF8", "--no-locale", "--no-sync")
        port = free_port()
        chosen = (f"port={port}", "listen_addresses=127.0.0.1", "unix_socket_directories=", *settings)
        run("pg_ctl", "start", "--wait", "--log=log", "--options=" + " ".join(f"-c {each}" for each in chosen))
        try:
            yield f"postgresql://owner:{PASSWORD}@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "stop", "--wait", "--timeout=600", "--mode=fast")
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _unprivileged_user() -> str | None:
    """PostgreSQL refuses to run as root."""
    if not hasattr(os, "geteuid") or os.geteuid():
        return None
    import pwd

    return "postgres" if any(account.pw_name == "postgres" for account in pwd.getpwall()) else "nobody"
