"""Helpers for lists of messages."""

from sluice_host.channel import Json


def _with_role(role: str, messages: list[Json]) -> list[Json]:
    return [message for message in messages if message.get("role") == role]


def _text_parts(content: list[Json]) -> list[Json]:
    return [part for part in content if part.get("type") == "text"]


def get_content_from_message(message: Json) -> str | None:
    """Of content in parts, the first text."""
    content = message.get("content")
    return (
        next((part.get("text") for part in _text_parts(content)), None)
        if isinstance(content, list)
        else content
    )


def get_last_user_message_item(messages: list[Json]) -> Json | None:
    return next(reversed(_with_role("user", messages)), None)


def get_last_assistant_message_item(messages: list[Json]) -> Json | None:
    return next(reversed(_with_role("assistant", messages)), None)


def get_system_message(messages: list[Json]) -> Json | None:
    return next(iter(_with_role("system", messages)), None)


def get_last_user_message(messages: list[Json]) -> str | None:
    return get_content_from_message(get_last_user_message_item(messages) or {})


def get_last_assistant_message(messages: list[Json]) -> str | None:
    return get_content_from_message(get_last_assistant_message_item(messages) or {})


def get_messages_content(messages: list[Json]) -> str:
    return "\n".join(f"{one['role'].upper()}: {get_content_from_message(one)}" for one in messages)


def remove_system_message(messages: list[Json]) -> list[Json]:
    return list(filter(lambda one: one.get("role") != "system", messages))


def pop_system_message(messages: list[Json]) -> tuple[Json | None, list[Json]]:
    return get_system_message(messages), remove_system_message(messages)


def get_message_list(messages_map: dict[str, Json] | None, message_id: str | None) -> list[Json]:
    """The branch of a chat's history that ends at `message_id`."""
    unvisited = dict(messages_map or {})
    branch = []
    while message_id in unvisited:
        branch.append(unvisited.pop(message_id))
        message_id = branch[-1].get("parentId")
    return branch[::-1]


def update_message_content(message: Json, content: str, append: bool = True) -> Json:
    in_parts = isinstance(message["content"], list)
    key = "text" if in_parts else "content"
    for holder in _text_parts(message["content"]) if in_parts else [message]:
        holder[key] = "\n".join((holder[key], content) if append else (content, holder[key]))
    return message


def _add_or_update(role: str, at: int, content: str, messages: list[Json], append: bool) -> list[Json]:
    if messages and messages[at].get("role") == role:
        update_message_content(messages[at], content, append)
    else:
        messages.insert(len(messages) if at else 0, {"role": role, "content": content})
    return messages


def add_or_update_system_message(content: str, messages: list[Json], append: bool = False) -> list[Json]:
    return _add_or_update("system", 0, content, messages, append)


def add_or_update_user_message(content: str, messages: list[Json], append: bool = True) -> list[Json]:
    return _add_or_update("user", -1, content, messages, append)


def append_or_update_assistant_message(content: str, messages: list[Json]) -> list[Json]:
    return _add_or_update("assistant", -1, content, messages, append=True)


def prepend_to_first_user_message_content(content: str, messages: list[Json]) -> list[Json]:
    for first in _with_role("user", messages)[:1]:
        update_message_content(first, content, append=False)
    return messages
