"""What the `open_webui` package's tables are made of."""

from collections.abc import Generator
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict

from . import channel


class Ready:
    """A result that can be used at once, as before Open WebUI 0.9, or awaited, as since."""

    def __await__(self) -> Generator[None, None, Any]:
        yield from ()
        return self


class Record(Ready, BaseModel):
    model_config = ConfigDict(extra="allow", protected_namespaces=())


class ReadyList(Ready, list[Any]):
    pass


class ReadyDict(Ready, dict[str, Any]):
    pass


class ReadyText(Ready, str):
    pass


R = TypeVar("R", bound=Record)


def fetch(kind: str, **where: object) -> list[Any]:
    rows: list[Any] = channel.request_now("records", {"kind": kind, **where})
    return rows


def every(record: type[R], kind: str, **where: object) -> list[R]:
    return ReadyList(record(**row) for row in fetch(kind, **where))


def one(record: type[R], kind: str, **where: object) -> R | None:
    # Without a condition, this would be anybody's record.
    return next(iter(every(record, kind, **where)), None) if all(where.values()) else None


class Table:
    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"Sluice does not support {type(self).__name__.removesuffix('Table')}.{name}.")
