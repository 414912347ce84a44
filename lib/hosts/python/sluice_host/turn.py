"""What this host keeps for one turn, and the reserved arguments that are made from it."""

import asyncio
import json
from contextvars import ContextVar
from functools import cached_property
from typing import Any

from . import channel, valves
from .channel import Json
from .metadata import LiveMetadata
from .pipes import RunningPipe
from .program import Hook, program


class Store:
    """Values that outlive a turn, private to one function. `ttl` is in seconds."""

    async def get(self, key: str, default: object = None) -> Any:
        value = await self._request("get", key)
        return default if value is None else value

    async def set(self, key: str, value: object, ttl: float | None = None) -> None:
        await self._request("set", key, value=value, ttl=ttl)

    async def increment(self, key: str, ttl: float | None = None, by: float = 1) -> Any:
        return await self._request("increment", key, ttl=ttl, by=by)

    async def delete(self, key: str) -> None:
        await self._request("delete", key)

    async def _request(self, action: str, key: str, **options: object) -> Any:
        given = {name: value for name, value in options.items() if value is not None}
        return await channel.request(0, "store", {"action": action, "key": key, **given})


_STORE = Store()
_NO_PROFILE = dict.fromkeys(("info", "username", "bio", "gender", "date_of_birth", "timezone", "oauth"))


class Turn:
    def __init__(self, number: int, context: Json, caller: str) -> None:
        self.number = number
        self.metadata = LiveMetadata()
        self.valves = valves.build(program.valves["valves"], context["valves"])
        #: The body that a hook was last given, or while chunks arrive the request that they answer.
        self.body: Json = {}
        #: By the call's id, and a pipe by the negative of the one that started it.
        self.running: dict[int, asyncio.Task[Any] | None] = {}
        self.pipe: RunningPipe | None = None
        self._context = context
        #: These two stay JSON until a hook asks for something in them.
        self._caller_json, self._model_json = caller, ""
        self._arguments: Json = {
            "__event_emitter__": self._emit,
            "__event_call__": self._ask,
            "__id__": program.name,
            "__oauth_token__": None,
            "__tools__": {},
            "__state__": {},
            "__store__": _STORE,
        }

    def update(self, call: Json) -> None:
        _, metadata, model, _ = call["parts"]
        if model:
            self._model_json = model
            self._arguments.pop("__model__", None)
        if metadata:
            self.metadata.receive(metadata)
        self.body = call.get("body", self.body)
        self._arguments["__task__"] = call.get("task")

    def arguments_for(self, hook: Hook) -> Json:
        """The reserved arguments that `hook` names. This also puts the turn's valves in place."""
        if self.valves is not None:
            program.instance.valves = self.valves
        return {name: self.argument(name) for name in hook.reserved}

    def argument(self, name: str) -> object:
        if name in self._arguments:
            return self._arguments[name]
        match name:
            case "__user__":
                return self._user
            case "__model__":
                return self._arguments.setdefault(name, json.loads(self._model_json))
            case "__metadata__":
                return self.metadata.values
            case "__chat_id__":
                return self._caller["chatId"]
            case "__message_id__":
                return self._caller["messageId"]
            case "__request__":
                return self._request
            case "__body__":
                return self.body
            case "__messages__":
                return self.body.get("messages", [])
            case "__task_body__":
                return self.body if self._arguments["__task__"] else None
        return self.metadata.values.get(name.strip("_"))

    @cached_property
    def _caller(self) -> Json:
        caller: Json = json.loads(self._caller_json)
        caller["request"]["headers"]["authorization"] = f"Bearer {self._context['token']}"
        return caller

    @cached_property
    def _user(self) -> Json:
        given = self._caller["user"]
        user = {"settings": {"ui": {}}, **_NO_PROFILE, "last_active_at": given["updated_at"], **given}
        if program.valves["userValves"]:
            user["valves"] = valves.build(program.valves["userValves"], self._context["userValves"])
        return user

    @cached_property
    def _request(self) -> object:
        build = program.build_request
        return build and build(self._caller["request"], self.number, self.metadata.values)

    async def _emit(self, event: Json) -> None:
        kind = event.get("type") if isinstance(event, dict) else None
        replaces = kind in channel.REPLACING_EVENTS
        # A pipe's text keeps its order and its pace, whichever way it comes.
        if self.pipe and (replaces or kind in channel.APPENDING_EVENTS) and self.pipe.runs_here():
            await self.pipe.add({"event": json.loads(channel.encode(event))})
        elif replaces or self._context["watched"]:
            channel.tell(self.number, "emit", event)

    async def _ask(self, event: Json) -> object:
        return self._context["watched"] and await channel.request(self.number, "ask", event)


current_turn: ContextVar[Turn | None] = ContextVar("current_turn", default=None)
