"""The `navkg` command. Hooks branch off before click is imported: they must be quick, and must never exit 2."""

import atexit
import gc
import os
import sys


def main() -> int:
    # Collecting garbage during imports and again at exit is a tenth of a recall's time, and frees nothing.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if (for_hook := _hook_arguments(sys.argv[1:])) is not None:
        from navkg.hook.events import run

        return run(for_hook)
    from navkg.cli import run as run_cli

    return run_cli(sys.argv[1:])


def script() -> int:
    """`main` in a process of its own. It has closed what it opened, so nobody need wait for the teardown."""
    code = main()
    if not code or _hook_arguments(sys.argv[1:]) is not None:  # these have flushed their output
        os._exit(code)
    return code


def _hook_arguments(arguments: list[str]) -> list[str] | None:
    at = 0
    while at < len(arguments) and arguments[at].startswith(("--root", "--json")):
        at += 2 if arguments[at] == "--root" else 1
    is_hook = arguments[at : at + 1] == ["hook"] and {"-h", "--help"}.isdisjoint(arguments)
    return arguments[at + 1 :] + arguments[:at] if is_hook else None


if __name__ == "__main__":
    sys.exit(main())
