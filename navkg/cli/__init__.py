"""The command line: parse, call the API, print. Errors become messages and exit codes here, and only here."""

import io
import os
import sys

from navkg.base.errors import NavkgError
from navkg.cli.terminal import say

_BUG = 3
_INTERRUPTED = 130


def _is_plain_search(arguments: list[str]) -> bool:
    """Whether there is nothing to parse."""
    return len(arguments) > 1 and arguments[0] in ("recall", "query") and not any(word[:1] == "-" for word in arguments)


def run(arguments: list[str]) -> int:
    try:
        code = _search(arguments) if _is_plain_search(arguments) else _parse_and_run(arguments)
        sys.stdout.flush()
        return code
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:  # `navkg list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except NavkgError as error:
        return _fail(arguments, str(error), 1)
    except OSError as error:
        return _fail(arguments, f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    except Exception as error:
        if os.environ.get("NAVKG_DEBUG"):
            raise
        return _fail(arguments, f"internal error ({type(error).__name__}: {error}); NAVKG_DEBUG=1 shows where", _BUG)


def _search(arguments: list[str]) -> int:
    from navkg.cli.plain import answer

    answer(arguments[0], " ".join(arguments[1:]))
    return 0


def _parse_and_run(arguments: list[str]) -> int:
    import click

    from navkg.cli.app import navkg

    try:
        code = navkg.main(arguments, prog_name="navkg", standalone_mode=False)
    except click.ClickException as error:
        error.show(shown := io.StringIO())  # it quotes what was typed
        say(shown.getvalue().rstrip("\n"))
        return error.exit_code
    except click.Abort:
        return _INTERRUPTED
    return code if isinstance(code, int) else 0


def _fail(arguments: list[str], message: str, code: int) -> int:
    say(f"navkg: {message}")
    if "--json" in arguments:
        from navkg.cli.common import print_json

        print_json({"error": message})
    return code
