"""Describes a method of `Tools` to a model, from its type hints and its docstring."""

import inspect
import json
import re
import typing
from collections.abc import Callable
from typing import Any

from pydantic import ConfigDict, create_model
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from .channel import Json
from .valves import LenientSchema

#: Where the prose ends in reST's style.
FIELDS = re.compile(r"^\s*:(?:param|returns?|raises)", re.M)
#: In Google's style more prose may follow the arguments, such as examples.
ARGUMENTS = re.compile(r"^( *)(?:Args|Arguments|Parameters): *(?:\n+\1 +\S.*)+\n*", re.M)


def inputs_of(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    return {
        name: one
        for name, one in inspect.signature(function).parameters.items()
        if not name.startswith("__") and one.kind not in (one.VAR_KEYWORD, one.VAR_POSITIONAL)
    }


def field_defaults(function: Callable[..., Any]) -> Json:
    """Python would pass a `Field(...)` itself for an argument that the model left out."""
    fields = {
        name: one.default for name, one in inputs_of(function).items() if isinstance(one.default, FieldInfo)
    }
    return {
        name: field.get_default(call_default_factory=True)
        for name, field in fields.items()
        if not field.is_required()
    }


def spec_of(name: str, function: Callable[..., Any]) -> Json:
    docstring = inspect.getdoc(function) or ""
    inputs = inputs_of(function)
    # Numbered, because a parameter may have a name that pydantic keeps for itself.
    names = {f"field_{index}": key for index, key in enumerate(inputs)}
    fields: Json = {
        field: (
            _hint(function, inputs[key]),
            ... if inputs[key].default is inspect.Parameter.empty else inputs[key].default,
        )
        for field, key in names.items()
    }
    model = create_model("Inputs", __config__=ConfigDict(arbitrary_types_allowed=True), **fields)
    schema = model.model_json_schema(by_alias=False, schema_generator=LenientSchema)
    required = schema.get("required", [])
    parameters = {
        "type": "object",
        "properties": {
            key: _tidy(schema["properties"].get(field, {}), _described(docstring, key), field in required)
            for field, key in names.items()
        },
        "required": [names[field] for field in required],
        **({"$defs": schema["$defs"]} if "$defs" in schema else {}),
    }
    return {
        "name": name,
        "description": ARGUMENTS.sub("", FIELDS.split(docstring)[0]).strip() or name,
        "parameters": json.loads(
            json.dumps(to_jsonable_python(parameters, fallback=str)), parse_constant=lambda _: None
        ),
        "needsApproval": False,
    }


def _hint(function: Callable[..., Any], parameter: inspect.Parameter) -> object:
    if parameter.annotation is parameter.empty:
        plain = type(parameter.default) in (bool, int, float, list, dict)
        return type(parameter.default) if plain else str
    # One at a time: a hint that cannot be resolved must not cost the others theirs.
    holder = type("Holder", (), {"__annotations__": {"hint": parameter.annotation}})
    try:
        return typing.get_type_hints(
            holder, {}, getattr(inspect.unwrap(function), "__globals__", {}), include_extras=True
        )["hint"]
    except (NameError, TypeError):
        return Any


def _described(docstring: str, name: str) -> str:
    """The text after `:param name:` or `name (type):`, with the lines that are indented under it."""
    found = re.search(
        rf"^( *)(?::param (?:\S+ )?{name}|{name}(?: *\(.*?\))?) *:(.*(?:\n\1 +\S.*)*)", docstring, re.M
    )
    return " ".join(found[2].split()) if found else ""


def _tidy(schema: Json, description: str, required: bool) -> Json:
    options = [one for one in schema.get("anyOf", []) if one != {"type": "null"}]
    # An argument that cannot be left out has no way but null to say "none".
    if len(options) == 1 and not required:
        schema = {**options[0], **{key: value for key, value in schema.items() if key != "anyOf"}}
    tidy = {key: value for key, value in schema.items() if key != "title" and value is not None}
    return {**tidy, "description": description} if description else tidy
