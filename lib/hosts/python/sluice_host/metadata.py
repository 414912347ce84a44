import json
import math
from typing import Any

from .channel import Json

MAX_DEPTH = 100
#: Stands for a value that JSON cannot hold, and for a key that is not there.
ABSENT: Any = object()


class LiveMetadata:
    """This host's view of a turn's metadata. JSON values are shared; anything else stays here."""

    def __init__(self) -> None:
        self._values: Json = {}
        #: The JSON that the server holds.
        self._shared: Json = {}
        #: Patches wait here as JSON, until a hook first asks for the values.
        self._unread: list[str] | None = []

    @property
    def values(self) -> Json:
        unread, self._unread = self._unread, None
        for patch in unread or ():
            self.receive(patch)
        return self._values

    def receive(self, text: str) -> None:
        if self._unread is not None:
            self._unread.append(text)
            return
        # Reading it twice is quicker than copying it.
        for target in (self._values, self._shared):
            patch = json.loads(text)
            target.update(patch["set"])
            for key in patch["unset"]:
                target.pop(key, None)

    def changes(self) -> Json | None:
        """What hooks have changed since the last call to this method."""
        if _equal(self._values, self._shared):
            return None
        changed, unset = {}, []
        for key in self.values.keys() | self._shared.keys():
            value, known = self.values.get(key, ABSENT), self._shared.get(key, ABSENT)
            if not isinstance(key, str) or _equal(value, known) or (part := _json_part(value)) == known:
                continue
            if part is ABSENT:
                unset.append(key)
                del self._shared[key]
            else:
                changed[key] = self._shared[key] = part
        return {"set": changed, "unset": unset} if changed or unset else None


def _equal(value: object, known: object) -> bool:
    try:
        return bool(value == known)
    except Exception:
        return False


def _json_part(value: object, parents: tuple[int, ...] = ()) -> Any:
    """A copy without what JSON cannot hold, such as dates, sets, objects and cycles."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else ABSENT
    if id(value) in parents or len(parents) > MAX_DEPTH:
        return ABSENT
    path = (*parents, id(value))
    if isinstance(value, list | tuple):
        return [None if (part := _json_part(item, path)) is ABSENT else part for item in value]
    if isinstance(value, dict):
        return {
            key: part
            for key, item in value.items()
            if isinstance(key, str) and (part := _json_part(item, path)) is not ABSENT
        }
    return ABSENT
