"""Runs a function's source as a module, and finds the filter in it."""

import ast
import inspect
import linecache
import sys
from pathlib import Path
from types import ModuleType
from typing import Any, Optional

from pydantic import BaseModel, Field

from .failure import FILENAME, SourceError
from .syntax import imports_in

HOOKS = ("inlet", "request", "stream", "flush", "outlet")
#: The first of these that a source has decides its type.
CLASSES = {"Pipe": "pipe", "Filter": "filter", "Tools": "tool", "Action": "action"}


def run_module(name: str, source: str, tree: ast.Module) -> ModuleType:
    module = sys.modules[f"function_{name}"] = ModuleType(f"function_{name}")
    file = Path(f"function_{name}.py").resolve()
    file.write_text(source, errors="replace")
    linecache.cache[FILENAME] = (len(source), None, [f"{line}\n" for line in source.split("\n")], FILENAME)
    # Short examples use the last three without importing them.
    vars(module).update(__file__=str(file), Optional=Optional, BaseModel=BaseModel, Field=Field)
    if _check_open_webui_imports(tree):
        vars(module)["__awaitable__"] = _awaitable
        tree = ast.fix_missing_locations(_AwaitNone().visit(tree))
    exec(compile(tree, FILENAME, "exec", dont_inherit=True), vars(module))
    return module


def _check_open_webui_imports(tree: ast.Module) -> bool:
    """Refuses one that is not supported, even inside a hook. Tells whether there are any."""
    found = [one for one in imports_in(tree) if any(path.split(".")[0] == "open_webui" for path in one.paths)]
    for one in found:
        try:
            exec(compile(ast.Module([one.node], []), "<import>", "exec"), {})
        except ImportError:
            if not one.optional:
                message = f"Sluice does not support this import: {ast.unparse(one.node)}"
                raise SourceError(message, one.node.lineno) from None
    return bool(found)


class _AwaitNone(ast.NodeTransformer):
    """Filters call Open WebUI's tables with and without `await`. Every result suits both, but for None."""

    def visit_Await(self, node: ast.Await) -> ast.Await:
        self.generic_visit(node)
        node.value = ast.copy_location(
            ast.Call(ast.Name("__awaitable__", ast.Load()), [node.value], []), node
        )
        return node


def _awaitable(value: object) -> object:
    async def nothing() -> None:
        return None

    return nothing() if value is None else value


def create_instance(module: ModuleType) -> tuple[str, Any]:
    """The function's type, and the object that has its hooks or tools."""
    for name, kind in CLASSES.items():
        if inspect.isclass(found := vars(module).get(name)):
            instance = found()
            if kind in ("pipe", "action") and not callable(getattr(instance, kind, None)):
                raise SourceError(f"The class {name} has no method {kind}.")
            return kind, instance
    if inspect.isclass(vars(module).get("Event")):
        raise SourceError("This has a class Event. Sluice runs filters, pipes, actions and tools.")
    return "filter", _unnamed_filter(module)


def _unnamed_filter(module: ModuleType) -> Any:
    members = vars(module)
    own = {
        name: value
        for name, value in members.items()
        if getattr(value, "__module__", None) == module.__name__
    }
    classes = [
        value
        for value in own.values()
        if inspect.isclass(value) and any(hasattr(value, hook) for hook in HOOKS)
    ]
    leaves = [
        one for one in classes if not any(other is not one and issubclass(other, one) for other in classes)
    ]
    if len(leaves) == 1:
        return leaves[0]()
    if leaves:
        names = ", ".join(one.__name__ for one in leaves)
        raise SourceError(f"Several classes have hooks ({names}). Name the one that should run Filter.")

    methods = {
        name: value
        for name, value in own.items()
        if inspect.isfunction(value) and next(iter(inspect.signature(value).parameters), None) == "self"
    }
    if not any(hook in methods for hook in HOOKS):
        raise SourceError(
            "No function was found. Python needs a class Filter, Pipe, Action or Tools, "
            "and TypeScript a default export."
        )
    return type(
        "Filter", (), methods | {name: own[name] for name in ("Valves", "UserValves") if name in own}
    )()
