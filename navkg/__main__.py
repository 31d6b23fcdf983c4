"""The `navkg` command. Hooks branch off before click is imported: they must be quick, and must never exit 2."""

import atexit
import gc
import sys


def main() -> int:
    # Collecting garbage during imports and again at exit is a tenth of a recall's time, and frees nothing.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = sys.argv[1:]
    at = 0
    while at < len(arguments) and arguments[at].startswith(("--root", "--json")):
        at += 2 if arguments[at] == "--root" else 1
    if arguments[at : at + 1] == ["hook"] and "--help" not in arguments:
        from navkg.hook.events import run

        return run(arguments[at + 1 :] + arguments[:at])
    from navkg.cli import run as run_cli

    return run_cli(arguments)


if __name__ == "__main__":
    sys.exit(main())
