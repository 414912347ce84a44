"""Calls a method of `Tools`."""

import asyncio
import inspect
import json
import math
from collections.abc import AsyncIterator, Callable, Iterator
from types import CodeType, FunctionType
from typing import Any

from pydantic_core import to_jsonable_python

from .channel import Json
from .failure import FILENAME
from .program import program
from .tool_specs import field_defaults
from .turn import Turn

HTML_SHOWN = {"status": "success", "code": "ui_component", "message": "The result is shown to the user."}
NEEDS_THE_LOOP = {"create_task", "ensure_future", "get_event_loop", "get_running_loop"}


async def run_tool(name: str, given: Json, turn: Turn) -> Json:
    tool = program.tools[name]
    arguments = field_defaults(tool.function) | given | turn.arguments_for(tool)
    if inspect.iscoroutinefunction(tool.function) or _needs_the_loop(tool.function, set()):
        result = _call(tool.function, arguments)
    else:
        # So that the other calls of the round need not wait for it.
        result = await asyncio.to_thread(_call, tool.function, arguments)
    if inspect.isawaitable(result):
        result = await result
    if isinstance(result, AsyncIterator):
        result = _joined([one async for one in result])
    elif isinstance(result, Iterator):
        result = _joined(list(result))

    page, *context = result if isinstance(result, tuple) and result else (result,)
    if getattr(page, "media_type", None) == "text/html":
        return {
            "value": _to_json(context[0]) if context else HTML_SHOWN,
            "embeds": [page.body.decode(page.charset)],
        }
    if isinstance(getattr(result, "body", None), bytes):
        result = result.body.decode(errors="replace")
    value = _to_json(result)
    return {"value": {"results": value} if isinstance(value, list) else value}


def _call(function: Callable[..., Any], arguments: Json) -> Any:
    """A generator does its work as it is read, so it is read in the same thread."""
    try:
        result = function(**arguments)
    except StopIteration as error:
        # A future cannot carry this one, and the call would never end.
        raise RuntimeError("The tool raised StopIteration.") from error
    return _joined(list(result)) if isinstance(result, Iterator) else result


def _joined(items: list[Any]) -> object:
    return "".join(items) if all(isinstance(one, str) for one in items) else items


def _needs_the_loop(function: object, seen: set[CodeType]) -> bool:
    """Whether it, or a helper in the same source, names something that fails in another thread."""
    code = function if isinstance(function, CodeType) else getattr(function, "__code__", None)
    if not code or code in seen or code.co_filename != FILENAME or code.co_flags & inspect.CO_COROUTINE:
        return False
    seen.add(code)
    module = getattr(function, "__globals__", {})
    named = [inspect.getattr_static(program.instance, name, module.get(name)) for name in code.co_names]
    helpers = [one for one in (*named, *code.co_consts) if isinstance(one, FunctionType | CodeType)]
    return bool(NEEDS_THE_LOOP.intersection(code.co_names)) or any(
        _needs_the_loop(helper, seen) for helper in helpers
    )


def _to_json(value: Any) -> Any:
    """Whatever a tool returns must reach the model in some readable form."""
    if isinstance(value, str):
        return value
    try:
        plain = to_jsonable_python(value, fallback=str, inf_nan_mode="strings")
        return json.loads(json.dumps(plain), parse_constant=str, parse_int=_exact)
    except (TypeError, ValueError):
        return repr(value)


def _exact(digits: str) -> int | str:
    """The server's numbers are doubles, which would round a long one."""
    return int(digits) if math.fabs(float(digits)) < 2**53 else digits
