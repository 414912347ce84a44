"""Calls a filter's hooks."""

import asyncio
import inspect
import json
from time import monotonic
from typing import Any

from . import channel
from .channel import Json
from .failure import explain
from .pipes import RunningPipe
from .program import program
from .threads import call_aside
from .tools import run_tool, to_output
from .turn import Turn

#: While chunks keep the host busy, the server hears from it at least this often.
NOTICE_SECONDS = 0.05
_noticed_at = 0.0


def batch_arrived() -> None:
    global _noticed_at
    _noticed_at = monotonic()


def announce(call_id: int) -> None:
    channel.send({"type": "started", "id": call_id})
    channel.flush()
    batch_arrived()


async def run_hook(call: Json, turn: Turn) -> Json:
    name, given = call["hook"], call.get("input")
    turn.running[call["id"]] = asyncio.current_task()
    try:
        if name == "tool":
            return {"value": await run_tool(call["input"]["name"], call["input"]["args"], turn)}
        if name == "pipe":
            turn.body = call["input"]
            pipe = turn.pipe = RunningPipe(program.hooks[name].function, _arguments(name, given, turn))
            turn.running[-call["id"]] = pipe.task
        if name in ("pipe", "more"):
            return {"value": turn.pipe and await turn.pipe.take()}
        if name == "action":
            return await _run_action(call["input"]["body"], call["input"]["id"], turn)
        if name == "stream":
            return await _run_stream(call["id"], call["input"], turn)
        if name == "flush":
            return {"value": _to_events(await _invoke(name, None, turn))}
        turn.body = body = given or {}
        if name != "outlet":
            body["metadata"] = turn.metadata.values
        result = await _invoke(name, body, turn)
    finally:
        del turn.running[call["id"]]

    if result is None:
        result = body
    if name == "outlet" or not isinstance(result, dict):
        return {"value": result}
    metadata = result.get("metadata")
    if isinstance(metadata, dict) and metadata is not turn.metadata.values:
        turn.metadata.values.update(metadata)
    return {"value": {key: value for key, value in result.items() if key != "metadata"}}


def _arguments(name: str, given: object, turn: Turn) -> Json:
    hook = program.hooks[name]
    arguments = turn.arguments_for(hook)
    if hook.first:
        arguments[hook.first] = given
    return arguments


async def _run_action(body: Json, button: str, turn: Turn) -> Json:
    turn.body = body
    arguments = _arguments("action", body, turn)
    if "__id__" in arguments:
        arguments["__id__"] = button
    result = await call_aside(program.hooks["action"].function, arguments)
    return {"value": to_output(body if result is None else result)}


async def _invoke(name: str, given: object, turn: Turn) -> Any:
    result = program.hooks[name].function(**_arguments(name, given, turn))
    return await result if inspect.isawaitable(result) else result


async def _run_stream(call_id: int, events: list[Json], turn: Turn) -> Json:
    passed: list[object] = []
    clock_started_at = _noticed_at
    for index, event in enumerate(events):
        if monotonic() - clock_started_at > NOTICE_SECONDS:
            announce(call_id)
            clock_started_at = _noticed_at
        try:
            for one in _to_events(await _invoke("stream", event, turn)):
                # A hook may reuse one object for what it returns.
                passed.append(one if one is event else json.loads(channel.encode(one)))
        except Exception as error:
            return {"value": passed, "failure": explain(error), "failedAt": index}
    return {"value": passed}


def _to_events(result: object) -> list[object]:
    return result if isinstance(result, list) else [result] if result else []
