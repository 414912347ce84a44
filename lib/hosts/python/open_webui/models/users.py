from typing import Any

from sluice_host.records import Record, Table, one


class UserSettings(Record):
    ui: dict[str, Any] | None = {}  # noqa: RUF012 - pydantic copies it


class UserModel(Record):
    id: str
    email: str = ""
    name: str = ""
    role: str = "pending"
    profile_image_url: str | None = None
    settings: UserSettings | None = UserSettings()
    info: dict[str, Any] | None = None
    last_active_at: int = 0
    created_at: int = 0
    updated_at: int = 0


#: In Open WebUI this is the table's row, which filters import for their type hints.
User = UserModel


class UsersTable(Table):
    def get_user_by_id(self, id: str, db: object = None) -> UserModel | None:
        return one(UserModel, "users", id=id)

    def get_user_by_email(self, email: str, db: object = None) -> UserModel | None:
        return one(UserModel, "users", email=email)


Users = UsersTable()
