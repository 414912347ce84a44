"""Tells the server when calls begin, so that it can time them, but no more often than it needs to know."""

from time import monotonic

from . import channel
from .channel import Json
from .loader import HOOKS

#: While calls keep the host busy, the server hears from it at least this often.
NOTICE_SECONDS = 0.05

noticed_at = 0.0
#: The hook whose time limit the server now applies. Told of none, it applies the shortest.
_timed = "stream"


def batch_arrived() -> None:
    global noticed_at, _timed
    noticed_at, _timed = monotonic(), "stream"


def beginning(call: Json) -> None:
    global _timed
    known = "alone" in call or (call["hook"] == _timed and _timed in HOOKS)
    _timed = call["hook"]
    if not known or monotonic() - noticed_at > NOTICE_SECONDS:
        announce(call["id"])


def announce(call_id: int) -> None:
    global noticed_at
    channel.send({"type": "started", "id": call_id})
    channel.flush()
    noticed_at = monotonic()
