"""Tells the server when calls begin, so that it can time them, but no more often than it needs to know."""

from time import monotonic

from . import channel
from .channel import Json

#: While calls keep the host busy, the server hears from it at least this often.
NOTICE_SECONDS = 0.05

noticed_at = 0.0


def batch_arrived() -> None:
    global noticed_at
    noticed_at = monotonic()


def beginning(call: Json) -> None:
    """This also sends the results that are ready, in case the hook blocks."""
    if call["hook"] != "stream" and "alone" not in call:
        announce(call["id"])


def announce(call_id: int) -> None:
    global noticed_at
    channel.send({"type": "started", "id": call_id})
    channel.flush()
    noticed_at = monotonic()
