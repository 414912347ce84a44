"""Runs a `Pipe`, only a little ahead of what the server has taken."""

import asyncio
import codecs
import inspect
import json
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Iterator
from contextlib import aclosing, suppress
from typing import Any

from pydantic import BaseModel

from . import channel, valves
from .channel import Json
from .program import program
from .size import OUTPUT_LENGTH, refuse_longer
from .threads import call_aside, needs_the_loop

#: As `PIPE_AHEAD` in the protocol.
AHEAD_PIECES, AHEAD_CHARACTERS = 256, 256 * 1024
_END = object()


async def list_models(stored: Json) -> list[Json]:
    instance = program.instance
    if (built := valves.build(program.valves["valves"], stored)) is not None:
        instance.valves = built
    found = await call_aside(instance.pipes, {}) if callable(instance.pipes) else instance.pipes
    prefix = name if isinstance(name := getattr(instance, "name", ""), str) else ""
    return [{"id": str(one["id"]), "name": f"{prefix}{one.get('name') or one['id']}"} for one in found]


async def _items(source: Any, inline: bool) -> AsyncGenerator[Any, None]:
    """A generator that is given up is closed, so that its `finally` runs."""
    try:
        if isinstance(source, AsyncIterable):
            async for item in source:
                yield item
        else:
            while (
                item := next(source, _END) if inline else await asyncio.to_thread(next, source, _END)
            ) is not _END:
                yield item
    finally:
        if inspect.isasyncgen(source):
            await source.aclose()
        elif inspect.isgenerator(source):
            # It may still be running in its thread.
            with suppress(ValueError):
                source.close()


def _piece(item: object) -> object:
    refuse_longer(OUTPUT_LENGTH, item)
    if isinstance(item, dict | BaseModel):
        return {"chunk": json.loads(channel.encode(item))}
    return item.decode(errors="replace") if isinstance(item, bytes) else str(item)


class RunningPipe:
    def __init__(self, function: Callable[..., Any], arguments: Json) -> None:
        self._pieces: list[object] = []
        self._length = 0
        self._ready, self._room = asyncio.Event(), asyncio.Event()
        self.task = asyncio.create_task(self._produce(function, arguments))
        self.task.add_done_callback(lambda _: self._ready.set())

    async def take(self) -> Json:
        """Waits for a piece or the end. A failure is raised after the pieces before it."""
        if not self.task.done():
            await self._ready.wait()
        pieces, self._pieces, self._length = self._pieces, [], 0
        self._ready.clear()
        self._room.set()
        error = self.task.result() if self.task.done() else None
        if error and not pieces:
            raise error
        return {"pieces": pieces, "done": self.task.done() and not error}

    def runs_here(self) -> bool:
        """A thread of the pipe's may have a loop of its own."""
        return not self.task.done() and asyncio.get_running_loop() is self.task.get_loop()

    async def add(self, piece: object) -> None:
        refuse_longer(OUTPUT_LENGTH, piece)
        self._pieces.append(piece)
        self._length += len(str(piece))
        self._ready.set()
        if len(self._pieces) >= AHEAD_PIECES or self._length >= AHEAD_CHARACTERS:
            self._room.clear()
            await self._room.wait()

    async def _produce(self, function: Callable[..., Any], arguments: Json) -> BaseException | None:
        try:
            await self._read(await call_aside(function, arguments), needs_the_loop(function))
        except (Exception, SystemExit) as error:
            return error
        return None

    async def _read(self, result: Any, inline: bool) -> None:
        if hasattr(result, "body_iterator"):
            decode = codecs.getincrementaldecoder("utf-8")("replace").decode
            try:
                async with aclosing(_items(result.body_iterator, inline)) as items:
                    async for item in items:
                        await self.add({"body": item if isinstance(item, str) else decode(item)})
            finally:
                # Pipes close their HTTP sessions in this.
                if result.background:
                    await result.background()
        elif isinstance(getattr(result, "body", None), bytes):
            await self.add({"body": result.body.decode(errors="replace")})
        elif isinstance(result, AsyncIterable | Iterator):
            async with aclosing(_items(result, inline)) as items:
                async for item in items:
                    if item is not None:
                        await self.add(_piece(item))
        elif result is not None:
            await self.add(_piece(result))
