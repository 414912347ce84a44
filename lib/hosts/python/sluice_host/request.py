"""`__request__`: a Starlette request like the one that began the turn."""

import json
from types import SimpleNamespace
from typing import cast
from urllib.parse import urlsplit

from starlette.datastructures import State
from starlette.requests import Request

from open_webui.models.users import UserModel

from . import channel
from .channel import Json
from .turn import current_turn


class AppState(State):
    @property
    def MODELS(self) -> Json:  # noqa: N802 - Open WebUI's name
        return {model["id"]: model for model in channel.request_now("records", {"kind": "listed_models"})}


#: What filters read in order to pass it on to `get_sources_from_items`.
_RETRIEVAL = SimpleNamespace(
    TOP_K=5,
    TOP_K_RERANKER=5,
    RELEVANCE_THRESHOLD=0.0,
    HYBRID_BM25_WEIGHT=0.5,
    ENABLE_RAG_HYBRID_SEARCH=True,
    RAG_FULL_CONTEXT=False,
)
#: One for all turns of this function.
app = SimpleNamespace(
    state=AppState({"EMBEDDING_FUNCTION": None, "RERANKING_FUNCTION": None, "config": _RETRIEVAL})
)


async def _receive() -> Json:
    """What the caller sent is not kept, so `await request.json()` reads the body that the hook was given."""
    turn = current_turn.get()
    body = {key: value for key, value in (turn.body if turn else {}).items() if key != "metadata"}
    return {"type": "http.request", "body": json.dumps(body, default=str).encode()}


def build_request(info: Json, turn: int, metadata: Json) -> Request:
    url = urlsplit(info["url"])
    token = info["headers"]["authorization"].removeprefix("Bearer ")
    headers = {**info["headers"], "host": url.netloc, "cookie": f"token={token}"}
    state: Json = {"token": SimpleNamespace(scheme="Bearer", credentials=token), "metadata": metadata}
    if running := current_turn.get():
        user = cast(Json, running.argument("__user__"))
        state["user"] = UserModel(**{key: user[key] for key in user if key != "valves"})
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
            "state": state,
            "sluice_turn": turn,
        },
        _receive,
    )
