"""The one function that this host runs."""

import inspect
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel

from . import valves
from .channel import Json
from .failure import FILENAME
from .loader import HOOKS, create_filter, run_module
from .syntax import parse, uses_request

RESERVED = """
    user metadata model request event_emitter event_call id chat_id message_id session_id oauth_token body
    files messages features task task_body tools state store
"""
_RESERVED = {f"__{name}__" for name in RESERVED.split()}


class Hook:
    def __init__(self, function: Callable[..., Any], takes: str | None) -> None:
        self.function = function
        parameters = inspect.signature(function).parameters
        self.reserved = [name for name in parameters if name in _RESERVED]
        named = [
            name
            for name, one in parameters.items()
            if name not in _RESERVED and one.kind is one.POSITIONAL_OR_KEYWORD
        ]
        #: The parameter for the body or the event, whatever it is called.
        self.first = takes and (takes if takes in parameters or not named else named[0])


class Program:
    name = ""
    instance: Any = None
    build_request: Callable[[Json, int, Json], object] | None = None

    def __init__(self) -> None:
        self.hooks: dict[str, Hook] = {}
        self.valves: dict[str, type[BaseModel] | None] = {}

    def load(self, name: str, source: str) -> None:
        self.name, self._source = name, source
        tree = parse(source, FILENAME)
        if uses_request(tree):
            from .request import build_request

            self.build_request = build_request
        self._module = run_module(name, source, tree)
        self.instance = create_filter(self._module)
        for hook in HOOKS:
            if callable(function := getattr(self.instance, hook, None)):
                self.hooks[hook] = Hook(function, {"stream": "event", "flush": None}.get(hook, "body"))
        for kind, attribute in (("valves", "Valves"), ("userValves", "UserValves")):
            found = getattr(self.instance, attribute, None)
            self.valves[kind] = found if inspect.isclass(found) and issubclass(found, BaseModel) else None

    def describe(self) -> Json:
        from .outlet_analysis import only_reads_or_appends

        instance, outlet = self.instance, self.hooks.get("outlet")
        icon = getattr(instance, "icon_url", None) or getattr(instance, "icon", None)
        in_stream = [
            name for hook in ("stream", "flush") if hook in self.hooks for name in self.hooks[hook].reserved
        ]
        return {
            "hooks": list(self.hooks),
            "toggle": bool(getattr(instance, "toggle", False)),
            **({"icon": icon} if isinstance(icon, str) else {}),
            "fileHandler": any(getattr(place, "file_handler", False) for place in (self._module, instance)),
            "manifest": {},
            **{kind: valves.schema(model) for kind, model in self.valves.items()},
            "streamReadsBody": "__body__" in in_stream or "__messages__" in in_stream,
            "outletOnlyAppends": not outlet
            or only_reads_or_appends(parse(self._source), outlet.function, outlet.first),
        }


program = Program()
