"""Valves are pydantic models here."""

import inspect
import json
import logging
from functools import cache
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import to_jsonable_python

from .channel import Json

Valves = type[BaseModel] | None


class LenientSchema(GenerateJsonSchema):
    """A valve of a type that JSON Schema lacks must not keep the others from having a form."""

    def handle_invalid_for_json_schema(self, schema: object, error_info: str) -> Json:
        return {}


@cache
def schema(model: Valves) -> Json | None:
    if not model:
        return None
    result = model.model_json_schema(schema_generator=LenientSchema)
    for name, field in model.model_fields.items():
        if field.default_factory and name in result.get("properties", {}):
            result["properties"][name]["default"] = field.get_default(call_default_factory=True)
    plain: Json = json.loads(
        json.dumps(to_jsonable_python(result, fallback=str)), parse_constant=lambda _: None
    )
    return plain


def build(model: Valves, values: Json) -> BaseModel | None:
    declared = (schema(model) or {}).get("properties", {})
    return model(**{name: value for name, value in values.items() if name in declared}) if model else None


def validate(model: Valves, values: Json) -> Json:
    try:
        built = build(model, values)
    except ValidationError as error:
        issues = reversed(error.errors())
        errors = {
            str(one["loc"][0]) if one["loc"] else "": one["msg"].removeprefix("Value error, ")
            for one in issues
        }
        return {"values": values, "errors": errors}
    # Only numbers and switches that came as text are converted: validators run again on what is stored.
    converted = {
        name: parsed
        for name, value in values.items()
        if isinstance(value, str) and type(parsed := getattr(built, name, None)) in (bool, int, float)
    }
    return {"values": values | converted, "errors": {}}


async def options(model: Valves, user: Json) -> dict[str, list[Any]]:
    """The choices of each valve whose `options` names a method."""
    found = {}
    for name, one in (schema(model) or {}).get("properties", {}).items():
        source = one["input"].get("options") if isinstance(one.get("input"), dict) else None
        if not isinstance(source, str):
            continue
        try:
            method = getattr(model, source)
            result = method(
                **{key: user for key in ("__user__", "user") if key in inspect.signature(method).parameters}
            )
            found[name] = list(await result if inspect.isawaitable(result) else result)
        except Exception:
            logging.exception("The options of %s could not be had.", name)
    return found
