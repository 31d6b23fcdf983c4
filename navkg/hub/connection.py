"""Reach the hub, or say why not within 3 seconds. No message or chained exception ever holds the password."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import Any
from urllib.parse import quote

from navkg.base.errors import InvalidInputError, NavkgError, missing_extra
from navkg.hub.address import SETTINGS_FILE, VARIABLE, hub_url
from navkg.project.identity import user_settings_path

try:
    import psycopg
    from psycopg.conninfo import conninfo_to_dict
except ImportError:
    raise missing_extra("the hub", "hub") from None

Connection = psycopg.Connection[tuple[Any, ...]]

_TIMEOUT_SECONDS = 1.8
_DEFAULTS = {
    "application_name": "navkg",
    "connect_timeout": "2",
    # A hub that vanishes in the middle of a command is given up on too.
    "keepalives_idle": "1",
    "keepalives_interval": "1",
    "keepalives_count": "2",
}
_ADVICE = {
    "42501": "a reader needs USAGE on the schema navkg and SELECT on its tables, and a push needs to write them",
    "25006": "this role or server can only read",
}


class Address:
    """`str()` is safe to print."""

    def __init__(self) -> None:
        if not (found := hub_url()):
            raise NavkgError(f"no hub is set up: put its URL in {VARIABLE}, or in {user_settings_path(SETTINGS_FILE)}")
        self.parameters = _parsed(*found)

    def __str__(self) -> str:
        user, host, port, name = (self.parameters.get(key, "") for key in ("user", "host", "port", "dbname"))
        return self.scrubbed(f"{user and user + '@'}{host or 'localhost'}{port and ':' + port}/{name}")

    def scrubbed(self, text: str) -> str:
        for secret in filter(None, map(self.parameters.get, ("password", "sslpassword"))):
            text = text.replace(secret, "***").replace(quote(secret, safe=""), "***")
        return text


@contextmanager
def connected() -> Iterator[Connection]:
    """A connection in autocommit mode. Whatever PostgreSQL refuses leaves as a NavkgError."""
    address = Address()
    try:
        with _connect(address) as connection:
            yield connection
        return
    except psycopg.Error as error:
        said = address.scrubbed((error.diag.message_primary or str(error)).partition("\n")[0])
        advice = _ADVICE.get(error.sqlstate or "")
    if isinstance(advice, str):
        raise NavkgError(f"the hub at {address} refused: {said} ({advice})")
    raise NavkgError(f"the hub at {address} can't be used: {said.rpartition('failed: ')[2].strip()}")


def _connect(address: Address) -> Connection:
    """In a thread, because libpq's own timeout starts again for each address of a host, and leaves out the lookup."""
    parameters: dict[str, Any] = _DEFAULTS | address.parameters | {"client_encoding": "utf8"}
    outcome: SimpleQueue[Connection | psycopg.Error] = SimpleQueue()

    def attempt() -> None:
        try:
            # Without prepared statements, so that a pooler in transaction mode works.
            connection = psycopg.connect(**parameters, autocommit=True, prepare_threshold=None)
            connection.execute("SELECT 1")  # a pooler answers a login even while its server is down
            outcome.put(connection)
        except psycopg.Error as error:
            outcome.put(error)

    threading.Thread(target=attempt, daemon=True).start()
    timeout = float(address.parameters.get("connect_timeout", 0)) or _TIMEOUT_SECONDS
    try:
        result = outcome.get(timeout=timeout)
    except Empty:
        result = psycopg.OperationalError(f"no answer in {timeout:g} seconds")
    if isinstance(result, psycopg.Error):
        raise result
    return result


def _parsed(url: str, origin: str) -> dict[str, str]:
    """Strict, because libpq takes part of a badly escaped password for the host or port, and then prints it."""
    scheme, _, rest = url.partition("://")
    credentials, _, server = rest.rpartition("@")
    parameters = None
    if scheme in ("postgresql", "postgres") and not {"@", "/"} & set(credentials) and server and url.isprintable():
        try:
            parameters = {key: str(value) for key, value in conninfo_to_dict(url).items()}
        except (psycopg.Error, UnicodeError):
            parameters = None
    numbers = [*parameters.get("port", "").split(","), parameters.get("connect_timeout", "")] if parameters else []
    if not parameters or not all(number.isdecimal() and len(number) < 6 for number in filter(None, numbers)):
        raise InvalidInputError(
            f"{origin} must be like postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
            "with any @, / or % in the password percent-encoded"
        )
    return parameters
