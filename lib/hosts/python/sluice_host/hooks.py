"""Calls a filter's hooks."""

import asyncio
import inspect
import json
from time import monotonic
from typing import Any

from . import channel, notices
from .channel import Json
from .failure import explain
from .pipes import RunningPipe
from .program import program
from .threads import call_aside
from .tools import run_tool, to_output
from .turn import Turn


async def run_hook(call: Json, turn: Turn) -> Json:
    name = call["hook"]
    given: Any = json.loads(call["parts"][0] or "null")
    turn.running[call["id"]] = asyncio.current_task()
    try:
        if name == "tool":
            return {"value": await run_tool(given["name"], given["args"], turn)}
        if name == "pipe":
            turn.body = given
            pipe = turn.pipe = RunningPipe(program.hooks[name].function, _arguments(name, given, turn))
            turn.running[-call["id"]] = pipe.task
        if name in ("pipe", "more"):
            return {"value": turn.pipe and await turn.pipe.take()}
        if name == "action":
            return await _run_action(given["body"], given["id"], turn)
        if name == "stream":
            return await _run_stream(call["id"], given, turn)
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
    clock_started_at = notices.noticed_at
    for index, event in enumerate(events):
        if monotonic() - clock_started_at > notices.NOTICE_SECONDS:
            notices.announce(call_id)
            clock_started_at = notices.noticed_at
        try:
            for one in _to_events(await _invoke("stream", event, turn)):
                # A hook may reuse one object for what it returns.
                passed.append(one if one is event else json.loads(channel.encode(one)))
        except Exception as error:
            return {"value": passed, "failure": explain(error), "failedAt": index}
    return {"value": passed}


def _to_events(result: object) -> list[object]:
    return result if isinstance(result, list) else [result] if result else []
