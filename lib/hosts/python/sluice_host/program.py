"""The one function that this host runs."""

import inspect
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel

from . import valves
from .channel import Json
from .failure import FILENAME
from .loader import HOOKS, create_instance, run_module
from .syntax import parse, uses_request
from .tool_specs import spec_of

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


def _buttons(actions: list[Json]) -> list[Json]:
    keys = {"id": "id", "name": "name", "icon": "icon_url"}
    return [{key: str(one[given]) for key, given in keys.items() if one.get(given)} for one in actions]


class Program:
    name = ""
    instance: Any = None
    build_request: Callable[[Json, int, Json], object] | None = None

    def __init__(self) -> None:
        self.hooks: dict[str, Hook] = {}
        self.tools: dict[str, Hook] = {}
        self.valves: dict[str, type[BaseModel] | None] = {}

    def load(self, name: str, source: str) -> None:
        self.name, self._source = name, source
        tree = parse(source, FILENAME)
        if uses_request(tree):
            from .request import build_request

            self.build_request = build_request
        self._module = run_module(name, source, tree)
        self.type, self.instance = create_instance(self._module)
        for member in dir(type(self.instance)) if self.type == "tool" else ():
            if not member.startswith("_") and inspect.isroutine(
                inspect.getattr_static(self.instance, member)
            ):
                self.tools[member] = Hook(getattr(self.instance, member), None)
        for hook in {"filter": HOOKS, "tool": ()}.get(self.type, (self.type,)):
            if callable(function := getattr(self.instance, hook, None)):
                self.hooks[hook] = Hook(function, {"stream": "event", "flush": None}.get(hook, "body"))
        for kind, attribute in (("valves", "Valves"), ("userValves", "UserValves")):
            found = getattr(self.instance, attribute, None)
            self.valves[kind] = found if inspect.isclass(found) and issubclass(found, BaseModel) else None

    def describe(self) -> Json:
        from .outlet_analysis import only_reads_or_appends

        instance, outlet = self.instance, self.hooks.get("outlet")
        icon = getattr(instance, "icon_url", None) or getattr(instance, "icon", None)
        later = [
            *self.tools.values(),
            *(hook for name, hook in self.hooks.items() if name in ("stream", "flush")),
        ]
        return {
            "type": self.type,
            "tools": [spec_of(name, tool.function) for name, tool in self.tools.items()],
            "hooks": [name for name in self.hooks if name in HOOKS],
            "manifold": self.type == "pipe" and hasattr(instance, "pipes"),
            **(
                {"actions": _buttons(instance.actions)}
                if self.type == "action" and hasattr(instance, "actions")
                else {}
            ),
            "toggle": bool(getattr(instance, "toggle", False)),
            **({"icon": icon} if isinstance(icon, str) else {}),
            "fileHandler": any(getattr(place, "file_handler", False) for place in (self._module, instance)),
            "manifest": {},
            **{kind: valves.schema(model) for kind, model in self.valves.items()},
            "readsBody": any(name in ("__body__", "__messages__") for one in later for name in one.reserved),
            "outletOnlyAppends": not outlet
            or only_reads_or_appends(parse(self._source), outlet.function, outlet.first),
        }


program = Program()
