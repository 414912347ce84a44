from typing import Any

from sluice_host.records import Record, Table, every, one

from .functions import Functions


class ToolModel(Record):
    id: str
    name: str
    content: str
    specs: list[dict[str, Any]]


ToolUserModel = ToolModel


class ToolsTable(Table):
    def get_tools(self, *_: object, **__: object) -> list[ToolModel]:
        return every(ToolModel, "tools")

    def get_tool_by_id(self, id: str, db: object = None) -> ToolModel | None:
        return one(ToolModel, "tools", id=id)

    get_tool_valves_by_id = Functions.get_function_valves_by_id
    get_user_valves_by_id_and_user_id = Functions.get_user_valves_by_id_and_user_id


Tools = ToolsTable()
