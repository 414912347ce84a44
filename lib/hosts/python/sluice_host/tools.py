"""Calls a method of `Tools`."""

import json
import math
from collections.abc import AsyncIterator, Iterator
from typing import Any

from pydantic_core import to_jsonable_python

from .channel import Json
from .program import program
from .size import OUTPUT_LENGTH, TOOL_TEXT_LENGTH, refuse_longer
from .threads import call_aside
from .tool_specs import field_defaults
from .turn import Turn

HTML_SHOWN = {"status": "success", "code": "ui_component", "message": "The result is shown to the user."}


async def run_tool(name: str, given: Json, turn: Turn) -> Json:
    tool = program.tools[name]
    arguments = field_defaults(tool.function) | given | turn.arguments_for(tool)
    result = await call_aside(tool.function, arguments, _read_out)
    if isinstance(result, AsyncIterator):
        result = _joined([one async for one in result])
    result = _read_out(result)
    if isinstance(result, str) and len(result) > TOOL_TEXT_LENGTH and not result.startswith("data:image/"):
        return {"value": result[:TOOL_TEXT_LENGTH], "unsent": len(result) - TOOL_TEXT_LENGTH}
    refuse_longer(OUTPUT_LENGTH, [result, getattr(result, "body", None)])
    return to_output(result)


def to_output(result: Any) -> Json:
    """A result as JSON, or a page to show."""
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


def _read_out(result: object) -> object:
    """A generator does its work as it is read, so it is read in the same thread."""
    return _joined(list(result)) if isinstance(result, Iterator) else result


def _joined(items: list[Any]) -> object:
    return "".join(items) if all(isinstance(one, str) for one in items) else items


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
