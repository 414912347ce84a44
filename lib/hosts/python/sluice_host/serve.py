"""Takes the server's calls, and answers each."""

import asyncio
import io
import logging
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import cast

from . import channel, notices, valves
from .channel import Json
from .failure import explain
from .hooks import run_hook
from .loader import HOOKS
from .pipes import list_models
from .program import program
from .size import MESSAGE_LENGTH, OUTPUT_LENGTH, TooLargeError, refuse_longer
from .turn import Turn, current_turn

turns: dict[int, Turn] = {}
tasks: set[asyncio.Task[None]] = set()


async def perform(call: Json) -> Json:
    match call["type"]:
        case "load":
            program.load(call["name"], call["source"])
        case "describe":
            return {"value": program.describe()}
        case "validate":
            return {"value": valves.validate(program.valves[call["kind"]], call["values"])}
        case "models":
            return {"value": await list_models(call["valves"])}
        case "options":
            return {"value": await valves.options(program.valves[call["kind"]], call["user"])}
    return {}


async def answer_hook(call: Json) -> None:
    notices.beginning(call)
    done: Json = {"type": "done", "id": call["id"]}
    turn, value = None, ""
    try:
        if "context" in call:
            turns[call["turn"]] = Turn(call["turn"], call["context"], call["parts"][3])
        if not (turn := turns.get(call["turn"])):
            raise RuntimeError("Its valves could not be read for this turn.")
        turn.update(call)
        current_turn.set(turn)
        channel.running_turn.set(turn.number)
        result = await run_hook(call, turn)
        value = channel.encode(result.pop("value"))
        refuse_longer(OUTPUT_LENGTH if call["hook"] == "tool" else MESSAGE_LENGTH, value)
        done |= result
        if value == call["parts"][0] and call["hook"] in HOOKS:
            done["same"], value = True, ""
    except TooLargeError as error:
        # Changes to the metadata wait for the turn's next call.
        done["overLimit"], turn, value = error.limit, None, ""
    except BaseException as error:
        done["failure"] = explain(error)
    if changes := turn and turn.metadata.changes():
        done["metadata"] = changes
    channel.send(done, value)
    channel.flush_soon()


async def answer(call: Json) -> None:
    if call["type"] != "ping":
        notices.announce(call["id"])
    try:
        channel.send({"type": "done", "id": call["id"], **await perform(call)})
    except BaseException as error:
        channel.send({"type": "done", "id": call["id"], "failure": explain(error)})
    channel.flush_soon()


def receive(messages: list[Json]) -> None:
    notices.batch_arrived()
    loop = asyncio.get_running_loop()
    for message in messages:
        # Queued like the calls, which keeps them in order with a call that has yet to start.
        if message["type"] == "end":
            loop.call_soon(end, message["turn"])
        elif message["type"] == "abort":
            loop.call_soon(abort, message["turn"], message.get("call"))
        else:
            task = loop.create_task((answer_hook if message["type"] == "hook" else answer)(message))
            tasks.add(task)
            task.add_done_callback(tasks.discard)


def end(number: int) -> None:
    if (turn := turns.pop(number, None)) and turn.pipe:
        turn.pipe.task.cancel()


def abort(number: int, only: int | None) -> None:
    for call, task in turns[number].running.items() if number in turns else ():
        if task and only in (None, call):
            task.cancel()


def serve() -> None:
    cast(io.TextIOWrapper, sys.stdout).reconfigure(line_buffering=True, errors="backslashreplace")
    routine, errors = logging.StreamHandler(sys.stdout), logging.StreamHandler(sys.stderr)
    routine.addFilter(lambda record: record.levelno < logging.ERROR)
    errors.setLevel(logging.ERROR)
    logging.basicConfig(
        level=logging.INFO, format="%(levelname)s %(name)s: %(message)s", handlers=[routine, errors]
    )

    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    # As many as there can be tool calls in a round.
    loop.set_default_executor(ThreadPoolExecutor(64))
    loop.call_soon(channel.listen, receive)
    loop.run_forever()
