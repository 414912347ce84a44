import dis
import traceback

from .channel import Json

#: What the function's source is called in tracebacks.
FILENAME = "function.py"


class SourceError(Exception):
    """The source cannot serve as a function."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


def explain(error: BaseException) -> Json:
    """Describes an exception, with the lines of the source as it was typed."""
    if isinstance(error, SourceError):
        return {"kind": "SourceError", "message": str(error), "line": error.line}
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        return {"kind": "SyntaxError", "message": error.msg, "line": error.lineno}

    first, last = None, error.__traceback__
    line = None
    step = error.__traceback__
    while step:
        if step.tb_frame.f_code.co_filename == FILENAME:
            first, line = first or step, step.tb_lineno
        last, step = step, step.tb_next

    code = last and last.tb_frame.f_code
    raised = bool(
        last
        and code
        and code.co_filename == FILENAME
        and dis.opname[code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
    )
    # FastAPI's HTTPException puts its status before the message.
    detail = getattr(error, "detail", None)
    message = detail if isinstance(detail, str) else str(error)
    if isinstance(error, ModuleNotFoundError):
        message += ". Name its package in the frontmatter, under `requirements:`."
    return {
        "kind": type(error).__name__,
        "message": message,
        "deliberate": raised,
        "line": line,
        "trace": "".join(traceback.format_exception(type(error), error, first)).rstrip(),
    }
