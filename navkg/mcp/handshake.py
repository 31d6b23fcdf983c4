"""Let a client in that gave up waiting while the server started.

Such a client probes for the newer protocol, hears nothing in time, and sends the older `initialize`. The SDK would
settle on the newer protocol at the probe, and then refuse the handshake.
"""

from contextlib import suppress
from typing import Any

import anyio
from anyio.streams.memory import MemoryObjectSendStream

_QUEUED_SECONDS = 0.2  # what was sent during the start has arrived by then


async def relay_without_stale_probe(received: Any, served: MemoryObjectSendStream[Any]) -> None:
    async with served:
        opening = []
        with suppress(anyio.EndOfStream):
            opening.append(await received.receive())
            with anyio.move_on_after(_QUEUED_SECONDS):
                while _method(opening[0]) == "server/discover" and _method(opening[-1]) != "initialize":
                    opening.append(await received.receive())
        for message in opening[-1:] if opening and _method(opening[-1]) == "initialize" else opening:
            await served.send(message)
        async for message in received:
            await served.send(message)


def _method(received: object) -> str | None:
    """A line that isn't JSON arrives as an exception, and a response has no method."""
    return getattr(getattr(received, "message", None), "method", None)
