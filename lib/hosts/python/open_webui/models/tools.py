"""Sluice stores no toolkits, so there is none to get."""

from sluice_host.records import ReadyList, Record, Table


class ToolModel(Record):
    id: str
    name: str


ToolUserModel = ToolModel


class ToolsTable(Table):
    def get_tools(self, *_: object, **__: object) -> list[ToolModel]:
        return ReadyList()

    def get_tool_by_id(self, id: str, db: object = None) -> ToolModel | None:
        return None


Tools = ToolsTable()
