"""`__request__`: a Starlette request like the one that began the turn."""

from types import SimpleNamespace
from urllib.parse import urlsplit

from starlette.datastructures import State
from starlette.requests import Request

from . import channel
from .channel import Json


class AppState(State):
    @property
    def MODELS(self) -> Json:  # noqa: N802 - Open WebUI's name
        return {model["id"]: model for model in channel.request_now("records", {"kind": "listed_models"})}


#: One for all turns of this function.
app = SimpleNamespace(state=AppState())


def build_request(info: Json, turn: int, metadata: Json) -> Request:
    url = urlsplit(info["url"])
    token = info["headers"]["authorization"].removeprefix("Bearer ")
    headers = {**info["headers"], "host": url.netloc, "cookie": f"token={token}"}
    return Request(
        {
            "type": "http",
            "app": app,
            "method": info["method"],
            "scheme": url.scheme,
            "path": url.path,
            "query_string": url.query.encode(),
            "headers": [(name.encode(), value.encode("latin-1")) for name, value in headers.items()],
            "client": (info["address"], 0),
            "state": {"token": SimpleNamespace(scheme="Bearer", credentials=token), "metadata": metadata},
            "sluice_turn": turn,
        }
    )
