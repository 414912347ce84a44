"""The host's end of the protocol. Any thread may send."""

import asyncio
import itertools
import json
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import ContextVar
from typing import Any

from pydantic_core import to_jsonable_python

Json = dict[str, Any]

INPUT, OUTPUT, BLOCKING_ANSWERS = 3, 4, 5
#: Large answers do not wait for each other.
FLUSH_LENGTH = 1024 * 1024

#: An outlet can redact with one of these, so they are sent also when nobody is watching.
REPLACING_EVENTS = ("replace", "chat:message", "chat:completion", "chat:outlet")
APPENDING_EVENTS = ("message", "chat:message:delta")

encode = json.JSONEncoder(
    separators=(",", ":"), ensure_ascii=False, allow_nan=False, default=to_jsonable_python
).encode

_writer = open(OUTPUT, "wb")  # noqa: SIM115 - these stay open for as long as the process lives
_answers = open(BLOCKING_ANSWERS, "rb")  # noqa: SIM115
_writing = threading.RLock()
_waiting = threading.Lock()
_outbox: list[str] = []
running_turn = ContextVar("running_turn", default=0)
_ids = itertools.count(1)
_awaited: dict[int, Future[Json]] = {}


def send(message: Json, value: str = "") -> None:
    """Queues a message until the next `flush`."""
    text = f"{encode(message)}\t{value}\n" if value else f"{encode(message)}\n"
    with _writing:
        _outbox.append(text)
        if len(text) > FLUSH_LENGTH:
            flush()


def flush() -> None:
    with _writing:
        if _outbox:
            lines = "".join(_outbox)
            _outbox.clear()
            # Half of a surrogate pair becomes the escape that JSON has for it.
            _writer.write(lines.encode(errors="backslashreplace"))
            _writer.flush()


def flush_soon() -> None:
    """After the other calls that are ready, so that their answers travel together."""
    asyncio.get_running_loop().call_soon(flush)


def tell(turn: int, method: str, argument: object, **more: object) -> None:
    send({"type": "request", "turn": turn, "method": method, "args": [argument], **more})
    flush()


async def request(turn: int, method: str, argument: object) -> Any:
    number = next(_ids)
    answer = _awaited[number] = Future()
    try:
        tell(turn, method, argument, id=number)
        return _value_of(await asyncio.wrap_future(answer))
    finally:
        del _awaited[number]


def turn_of(http_request: object = None) -> int:
    """The running task's turn, or else that of a `__request__`, which a filter may have kept from another."""
    return running_turn.get() or getattr(http_request, "scope", {}).get("sluice_turn", 0)


def request_now(method: str, argument: object, http_request: object = None) -> Any:
    """Holds the calling thread until the answer is there. That comes by its own way, not through the loop."""
    with _waiting:
        tell(turn_of(http_request), method, argument, id=next(_ids), blocking=True)
        return _value_of(json.loads(_answers.readline()))


def _value_of(answer: Json) -> Any:
    if "error" in answer:
        raise RuntimeError(answer["error"])
    return answer.get("value")


def listen(on_messages: Callable[[list[Json]], None]) -> None:
    pieces: list[bytes] = []

    def read() -> None:
        data = os.read(INPUT, 65536)
        if not data:
            os._exit(0)
        *ends, rest = data.split(b"\n")
        messages = []
        for end in ends:
            head, *parts = b"".join([*pieces, end]).decode().split("\t")
            pieces.clear()
            if not _is_answer(message := json.loads(head)):
                message["parts"] = parts
                messages.append(message)
        on_messages(messages)
        if rest:
            pieces.append(rest)

    for descriptor in (INPUT, OUTPUT, BLOCKING_ANSWERS):
        os.set_inheritable(descriptor, False)
    asyncio.get_running_loop().add_reader(INPUT, read)


def _is_answer(message: Json) -> bool:
    if message["type"] != "answer":
        return False
    answer = _awaited.get(message["id"])
    if answer and answer.set_running_or_notify_cancel():
        answer.set_result(message)
    return True
