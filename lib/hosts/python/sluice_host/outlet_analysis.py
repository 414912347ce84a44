"""Decides `reply: auto`.

A wrong "yes" would stream text that the outlet meant to remove, so whatever is not recognised as harmless
counts as a change. Values are followed by name, without regard to scope or order.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

from .channel import REPLACING_EVENTS
from .failure import FILENAME

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

#: Keys of the body whose values are strings or numbers, through which nothing can be changed.
PLAIN_KEYS = {"content", "role", "id", "model", "chat_id", "session_id", "timestamp"}
REPLY_KEYS = {"content", "messages", "role", "id"}

#: Calls that leave their arguments alone, and return nothing that is part of them.
COPYING = re.compile(
    r"print|len|str|repr|int|float|bool|isinstance|hasattr|type|any|all|range|(copy\.)?deepcopy|pp(rint)?"
    r"|__event_(emitter|call)__|__store__\.\w+|get_(last_\w+_message|messages_content|content_from_message)"
    r"|.*\.(dumps?|pformat|pprint|format|join|write|debug|info|warning|error|exception|log|post|put)"
)
#: Calls that leave their arguments alone, but may return part of them.
READING = re.compile(
    r"list|dict|tuple|set|sum|min|max|next|iter|zip|enumerate|reversed|sorted|filter|cast|copy(\.copy)?"
    r"|get_\w+_message(_item)?|(asyncio|threading)\.\w+|Thread|.*\.(create_task|run_in_executor|submit|start)"
)
READING_METHODS = re.compile(
    r"get|items|keys|values|copy|index|count|r?find|r?split|splitlines|[lr]?strip|lower|upper|encode|replace"
    r"|(starts|ends)with|is[a-z]+"
)
ADDING_METHODS = {"append", "extend", "insert", "add"}


def only_reads_or_appends(tree: ast.Module, outlet: object, body_name: str | None) -> bool:
    code = getattr(outlet, "__code__", None)
    if not code or code.co_filename != FILENAME or not body_name:
        return False
    analysis = _Analysis(tree, body_name)
    found = [one for one in analysis.functions[code.co_name] if one.lineno == code.co_firstlineno]
    return len(found) == 1 and analysis.accepts(found[0])


class _Analysis:
    def __init__(self, tree: ast.Module, body_name: str) -> None:
        self.body_name = body_name
        self.functions: dict[str, list[Function]] = defaultdict(list)
        #: Names and attributes that may lead to a part of the body that can be changed.
        self.shared = {body_name}
        self.reached: list[Function] = []
        self.doubt = False
        codec_options: set[ast.AST] = set()
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                self.functions[node.name].append(node)
            elif isinstance(node, ast.Call) and _name(node.func) in ("encode", "decode", "open"):
                codec_options.update(ast.walk(node))
            elif (
                isinstance(node, ast.Constant)
                and node.value in REPLACING_EVENTS
                and node not in codec_options
            ):
                self.doubt = True

    def accepts(self, outlet: Function) -> bool:
        self.reached.append(outlet)
        known = 0
        while known != len(self.shared) + len(self.reached):
            known = len(self.shared) + len(self.reached)
            for function in list(self.reached):
                self.scope = function
                for node in ast.walk(function):
                    self.check(node)
                decorators = getattr(function, "decorator_list", [])
                self.doubt |= any(_name(one) not in ("staticmethod", "classmethod") for one in decorators)
        rebinds = bool(list(_bindings(outlet, self.body_name)))
        # Some outlets ask for a `response` and hand it back. None is ever passed, so they fail without
        # having meant any change, and holding the reply for them would lose it.
        idle = [name for name in _required(outlet) if not list(_bindings(outlet, name))]
        harmless = (self.body_name, "None", *idle)
        return (
            not self.doubt and not rebinds and all(ast.unparse(one) in harmless for one in _returned(outlet))
        )

    def check(self, node: ast.AST) -> None:
        match node:
            case ast.Assign(targets=targets, value=value):
                for target in targets:
                    self.assign(target, value)
            case (
                ast.AnnAssign(target=target, value=ast.expr() as value)
                | ast.NamedExpr(target=target, value=value)
            ):
                self.assign(target, value)
            case (
                ast.For(target=target, iter=value)
                | ast.AsyncFor(target=target, iter=value)
                | ast.comprehension(target=target, iter=value)
                | ast.withitem(optional_vars=ast.expr() as target, context_expr=value)
            ):
                self.assign(target, value)
            case ast.AugAssign(target=target, op=operator, value=value):
                if not isinstance(operator, ast.Add):
                    self.doubt |= self.shares(target) or self.endangers(target)
                elif self.shares(value):
                    self.share(target)
            case ast.Delete(targets=targets):
                self.doubt |= any(map(self.endangers, targets))
            case ast.Call():
                self.check_call(node)
            case (
                ast.Name(id="eval" | "exec" | "locals" | "vars" | "setattr")
                | ast.Match()
                | ast.Yield()
                | ast.YieldFrom()
            ):
                self.doubt = True
            # An outlet that raises means to withhold the reply. One that only passes an error on does not.
            case ast.Assert() | ast.Raise(exc=ast.Call()):
                self.doubt = True
            case ast.Raise(exc=ast.expr() as raised):
                self.doubt |= not any(
                    getattr(one, "name", None) == _name(raised) for one in ast.walk(self.scope)
                )

    def assign(self, target: ast.expr, value: ast.expr) -> None:
        parts = [one for one in ast.walk(target) if isinstance(getattr(one, "ctx", None), ast.Store)]
        self.doubt |= any(map(self.endangers, parts)) and not self.appends(target, value)
        if self.shares(value):
            for part in parts:
                self.share(part)

    def endangers(self, target: ast.AST) -> bool:
        """Whether writing to or deleting `target` might change the reply."""
        return (
            isinstance(target, ast.Subscript)
            and self.shares(target.value)
            and _key(target) in (None, *REPLY_KEYS)
        )

    def appends(self, target: ast.expr, value: ast.expr) -> bool:
        """Whether `value` is the content that `target` has, with more after it."""
        match value:
            case (
                ast.BinOp(op=ast.Add(), left=first)
                | ast.JoinedStr(values=[ast.FormattedValue(value=first, conversion=-1, format_spec=None), *_])
            ):
                return self.appends(target, first)
            case ast.Name(id=name):
                bound = list(_bindings(self.scope, name))
                source = next(
                    (
                        one.value
                        for one in ast.walk(self.scope)
                        if isinstance(one, ast.Assign) and one.targets == bound
                    ),
                    None,
                )
                return (
                    source is not None
                    and name not in map(_name, ast.walk(source))
                    and self.appends(target, source)
                )
            case ast.Subscript(value=holder) | ast.Call(func=ast.Attribute(value=holder, attr="get")):
                same = isinstance(target, ast.Subscript) and ast.unparse(holder) == ast.unparse(target.value)
                return same and _key(value) == _key(target) == "content"
        return False

    def check_call(self, call: ast.Call) -> None:
        arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
        given = any(map(self.shares, arguments))
        receiver = call.func.value if isinstance(call.func, ast.Attribute) else None
        name, path = _name(call.func), ast.unparse(call.func)

        # A function that is handed to another may be called with anything that came along.
        for argument in arguments:
            for callback in [argument] if isinstance(argument, ast.Lambda) else self.helpers(argument):
                self.reach(callback, _parameters(callback) if given else [])
        for helper in self.helpers(call.func):
            self.reach(helper, self.shared_parameters(helper, call))
        if self.helpers(call.func) and not self.shares(receiver):
            return

        if receiver and name in ADDING_METHODS:
            if given:
                self.share(receiver)
        elif self.shares(receiver):
            harmless = name in ("pop", "setdefault") and _key(call) not in (None, *REPLY_KEYS)
            self.doubt |= not harmless and not READING_METHODS.fullmatch(name) and not READING.fullmatch(path)
        elif given or self.shares(call.func):
            self.doubt |= not COPYING.fullmatch(path) and not READING.fullmatch(path)

    def helpers(self, node: ast.expr) -> list[Function]:
        return self.functions.get(_name(node), [])

    def reach(self, function: Function, shared: list[str]) -> None:
        self.shared.update(name for name in shared if name not in ("self", "cls"))
        if function not in self.reached:
            self.reached.append(function)

    def shared_parameters(self, function: Function, call: ast.Call) -> list[str]:
        positional = [name for name in _parameters(function) if name not in ("self", "cls")]
        pairs = [
            *zip(positional, call.args, strict=False),
            *((str(one.arg), one.value) for one in call.keywords),
        ]
        plain = not function.args.vararg and not function.args.kwarg and len(call.args) <= len(positional)
        if plain and all(name in positional and not isinstance(value, ast.Starred) for name, value in pairs):
            return [name for name, value in pairs if self.shares(value)]
        return positional if any(self.shares(one) for one in (*call.args, *call.keywords)) else []

    def share(self, target: ast.AST) -> None:
        while isinstance(target, ast.Subscript | ast.Starred):
            target = target.value
        if isinstance(target, ast.Call):
            self.share(target.func.value if isinstance(target.func, ast.Attribute) else target.func)
        elif _name(target):
            self.shared.add(_name(target) if isinstance(target, ast.Name) else f".{_name(target)}")

    def shares(self, node: ast.AST | None, inside: tuple[Function, ...] = ()) -> bool:
        match node:
            case None | ast.Constant() | ast.JoinedStr() | ast.Compare() | ast.UnaryOp():
                return False
            case ast.Name(id=name):
                return name in self.shared
            case ast.Attribute(attr=name, value=holder):
                return f".{name}" in self.shared or self.shares(holder, inside)
            case ast.Subscript(value=holder):
                return _key(node) not in PLAIN_KEYS and self.shares(holder, inside)
            case (
                ast.ListComp(elt=item)
                | ast.SetComp(elt=item)
                | ast.GeneratorExp(elt=item)
                | ast.DictComp(value=item)
            ):
                return self.shares(item, inside)
            case ast.IfExp(body=first, orelse=second):
                return self.shares(first, inside) or self.shares(second, inside)
            case ast.Call(func=callee):
                helpers = [one for one in self.helpers(callee) if one not in inside]
                if any(self.shares(value, (*inside, one)) for one in helpers for value in _returned(one)):
                    return True
                on_body = isinstance(callee, ast.Attribute) and self.shares(callee.value, inside)
                if on_body and _name(callee) == "get" and _key(node) in PLAIN_KEYS:
                    return False
                if not on_body and (self.helpers(callee) or COPYING.fullmatch(ast.unparse(callee))):
                    return False
        return any(self.shares(child, inside) for child in ast.iter_child_nodes(node))


def _name(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _key(node: ast.AST) -> str | None:
    """The text in `a["text"]` or `a.method("text")`."""
    match node:
        case (
            ast.Subscript(slice=ast.Constant(value=str(key)))
            | ast.Call(args=[ast.Constant(value=str(key)), *_])
        ):
            return key
    return None


def _parameters(function: Function) -> list[str]:
    return [one.arg for one in ast.walk(function.args) if isinstance(one, ast.arg)]


def _required(function: Function) -> list[str]:
    """The parameters that have no default and are not reserved."""
    given = function.args.args[: len(function.args.args) - len(function.args.defaults)]
    return [one.arg for one in given if one.arg != "self" and not one.arg.startswith("__")]


def _bindings(function: Function, name: str) -> Iterator[ast.Name]:
    return (
        one
        for one in ast.walk(function)
        if isinstance(one, ast.Name) and one.id == name and isinstance(one.ctx, ast.Store)
    )


def _returned(node: ast.AST, top: bool = True) -> Iterator[ast.expr]:
    """The values that a function returns itself, those of functions inside it aside."""
    if isinstance(node, ast.Return) and node.value:
        yield node.value
    elif top and isinstance(node, ast.Lambda):
        yield node.body
    elif top or not isinstance(node, Function):
        for child in ast.iter_child_nodes(node):
            yield from _returned(child, top=False)
