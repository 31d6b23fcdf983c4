"""Entry points for agent hosts and git. A hook never breaks its host: only the pre-commit check may exit non-zero."""

import sys

from navkg.errors import NavkgError
from navkg.hook.events import dispatch
from navkg.sanitize import strip_invisible


def run(arguments: list[str]) -> int:
    try:
        return dispatch(arguments)
    except NavkgError as error:
        print(strip_invisible(f"navkg hook: {error}"), file=sys.stderr)
    except Exception as error:  # noqa: BLE001 - the outer edge: a bug must not cost the user their prompt or commit
        print(strip_invisible(f"navkg hook: {type(error).__name__}: {error}"), file=sys.stderr)
    return 0
