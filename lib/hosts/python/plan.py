"""Reads a function's source and requirements as JSON, and prints the packages that it needs.

This runs before there is an environment, on nothing but the standard library.
"""

import importlib
import importlib.metadata
import importlib.util
import json
import re
import sys
from typing import Any

from sluice_host.packages import SHIPPED
from sluice_host.syntax import imports_in, parse, uses_request

HOST_NEEDS = "pydantic>=2.5,<3"


def is_installed(requirement: str) -> bool:
    name = re.split(r"[^\w.-]", requirement, maxsplit=1)[0]
    try:
        version = importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        return False
    if name == requirement:
        return True
    for module in ("packaging.requirements", "pip._vendor.packaging.requirements"):
        try:
            parsed: Any = importlib.import_module(module).Requirement(requirement)
        except (ImportError, ValueError):
            continue
        # What extras and addresses stand for is left to the installer.
        return not parsed.extras and not parsed.url and parsed.specifier.contains(version, prereleases=True)
    return requirement == HOST_NEEDS and version.startswith("2.")


def is_importable(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except (ImportError, ValueError):
        return False


def plan(source: str, declared: list[str]) -> dict[str, object]:
    try:
        tree = parse(source)
    except SyntaxError as error:
        return {"error": error.msg, "line": error.lineno}

    # Authors often list parts of the standard library, whose namesakes on PyPI are someone else's.
    provided = {*sys.stdlib_module_names, "open_webui"}
    required = [
        HOST_NEEDS,
        *(one for one in declared if re.split(r"[^\w.]", one.replace("-", "_"))[0] not in provided),
    ]
    missing = [one for one in required if not is_installed(one)]

    wanted = [(path, found.optional) for found in imports_in(tree) for path in found.paths]
    if uses_request(tree):
        wanted.append(("starlette", False))
    optional: list[str] = []
    for path, is_optional in wanted:
        module = next((known for known in SHIPPED if f"{path}.".startswith(f"{known}.")), None)
        if module and not is_importable(module):
            (optional if is_optional else missing).append(SHIPPED[module])
    return {
        "required": sorted({*required, *missing}),
        "missing": sorted(set(missing)),
        "optional": sorted(set(optional) - set(missing)),
    }


if __name__ == "__main__":
    print(json.dumps(plan(**json.load(sys.stdin))))
