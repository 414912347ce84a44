import json
from typing import Any

from sluice_host import channel
from sluice_host.channel import Json


async def generate_chat_completion(
    request: Any, form_data: Json, user: object = None, *_: object, **__: object
) -> Any:
    """Calls a model as the turn's user, through the other filters' `request` hooks, always."""
    completion = await channel.request(
        channel.turn_of(request), "complete", {key: form_data[key] for key in form_data if key != "metadata"}
    )
    if not form_data.get("stream"):
        return completion

    from starlette.responses import StreamingResponse

    for choice in completion["choices"]:
        choice["delta"] = choice.pop("message")
    chunk = json.dumps({**completion, "object": "chat.completion.chunk"})
    return StreamingResponse(
        [f"data: {chunk}\n\n".encode(), b"data: [DONE]\n\n"], media_type="text/event-stream"
    )
