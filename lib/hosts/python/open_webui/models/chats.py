from typing import Any

from sluice_host.records import ReadyDict, ReadyText, Record, Table, one


class ChatModel(Record):
    id: str
    user_id: str
    title: str
    chat: dict[str, Any]
    meta: dict[str, Any]


class ChatTable(Table):
    def get_chat_by_id(self, id: str, db: object = None) -> ChatModel | None:
        return one(ChatModel, "chats", id=id)

    def get_chat_by_id_and_user_id(self, id: str, user_id: str, db: object = None) -> ChatModel | None:
        chat = self.get_chat_by_id(id)
        return chat if chat and chat.user_id == user_id else None

    def get_chat_title_by_id(self, id: str) -> str | None:
        chat = self.get_chat_by_id(id)
        return ReadyText(chat.title) if chat else None

    def get_messages_map_by_chat_id(self, id: str) -> dict[str, Any] | None:
        chat = self.get_chat_by_id(id)
        return ReadyDict(chat.chat["history"]["messages"]) if chat else None

    def get_message_by_id_and_message_id(self, id: str, message_id: str) -> dict[str, Any] | None:
        messages = self.get_messages_map_by_chat_id(id)
        return None if messages is None else ReadyDict(messages.get(message_id, {}))


Chats = ChatTable()
