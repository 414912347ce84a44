"""What is read from a function's source before it runs."""

import ast
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

#: Open WebUI lets these stand for its own modules.
SHORT_NAMES = {"utils", "apps", "main", "config"}


def parse(source: str, filename: str = "<function>") -> ast.Module:
    try:
        tree = ast.parse(source, filename)
    except IndentationError:
        # Hooks that were copied out of a class come with its indentation.
        tree = ast.parse(textwrap.dedent(source), filename)
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.ImportFrom)
            and not node.level
            and str(node.module).split(".")[0] in SHORT_NAMES
        ):
            node.module = f"open_webui.{node.module}"
    return tree


@dataclass
class Import:
    node: ast.Import | ast.ImportFrom
    #: The code has a way to go on without it.
    optional: bool

    @property
    def paths(self) -> list[str]:
        prefix = f"{self.node.module}." if isinstance(self.node, ast.ImportFrom) else ""
        return [prefix + alias.name for alias in self.node.names]


def imports_in(node: ast.AST, optional: bool = False) -> Iterator[Import]:
    """Every import that can run, those inside functions too."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield Import(node, optional)
    for child in ast.iter_child_nodes(node):
        if (
            isinstance(node, ast.If)
            and child in node.body
            and ast.unparse(node.test).endswith("TYPE_CHECKING")
        ):
            continue
        guarded = isinstance(node, ast.Try) and child in node.body and _expects_failure(node)
        yield from imports_in(child, optional or guarded)


def _expects_failure(attempt: ast.Try) -> bool:
    """A catch-all around a whole hook does not count: it would switch the filter off unnoticed."""
    caught = " ".join(ast.unparse(handler.type) for handler in attempt.handlers if handler.type)
    if "ImportError" in caught or "ModuleNotFoundError" in caught:
        return True
    return bool(attempt.handlers) and all(
        isinstance(line, ast.Import | ast.ImportFrom)
        or isinstance(getattr(line, "value", None), ast.Constant)
        for line in attempt.body
    )


def uses_request(tree: ast.Module) -> bool:
    """`__request__` takes Starlette, which many filters that merely declare it can do without."""
    return any(isinstance(node, ast.Name) and node.id in ("__request__", "locals") for node in ast.walk(tree))
