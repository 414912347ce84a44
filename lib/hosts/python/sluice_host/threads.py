"""Keeps a function that blocks from holding up the host's other calls."""

import asyncio
import inspect
from collections.abc import Callable
from types import CodeType, FunctionType
from typing import Any

from .channel import Json
from .failure import FILENAME
from .program import program

NEEDS_THE_LOOP = {"create_task", "ensure_future", "get_event_loop", "get_running_loop"}


async def call_aside(
    function: Callable[..., Any], arguments: Json, then: Callable[[Any], Any] = lambda result: result
) -> Any:
    """Runs a function that is not async in a thread, if it can. `then` gets its result there too."""

    def call() -> Any:
        try:
            return then(function(**arguments))
        except StopIteration as error:
            # A future cannot carry this one, and the call would never end.
            raise RuntimeError("The function raised StopIteration.") from error

    is_async = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
    result = call() if is_async or needs_the_loop(function) else await asyncio.to_thread(call)
    return await result if inspect.isawaitable(result) else result


def needs_the_loop(function: object, seen: set[CodeType] | None = None) -> bool:
    """Whether it, or a helper in the same source, names something that fails in another thread."""
    seen = set() if seen is None else seen
    code = function if isinstance(function, CodeType) else getattr(function, "__code__", None)
    if not code or code in seen or code.co_filename != FILENAME or code.co_flags & inspect.CO_COROUTINE:
        return False
    seen.add(code)
    module = getattr(function, "__globals__", {})
    named = [inspect.getattr_static(program.instance, name, module.get(name)) for name in code.co_names]
    helpers = [one for one in (*named, *code.co_consts) if isinstance(one, FunctionType | CodeType)]
    return bool(NEEDS_THE_LOOP.intersection(code.co_names)) or any(
        needs_the_loop(helper, seen) for helper in helpers
    )
