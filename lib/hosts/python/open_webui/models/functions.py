from typing import Any

from sluice_host.records import ReadyDict, ReadyList, Record, Table, every, fetch, one


class FunctionMeta(Record):
    description: str | None = None
    manifest: dict[str, Any] | None = None


class FunctionModel(Record):
    id: str
    name: str
    type: str
    content: str
    meta: FunctionMeta
    is_active: bool
    is_global: bool


class FunctionsTable(Table):
    def get_function_by_id(self, id: str, db: object = None) -> FunctionModel | None:
        return one(FunctionModel, "functions", id=id)

    def get_functions(self, active_only: bool = False, **_: object) -> list[FunctionModel]:
        return ReadyList(
            found for found in every(FunctionModel, "functions") if found.is_active or not active_only
        )

    def get_functions_by_type(
        self, type: str, active_only: bool = False, db: object = None
    ) -> list[FunctionModel]:
        return ReadyList(found for found in self.get_functions(active_only) if found.type == type)

    def get_global_filter_functions(self, db: object = None) -> list[FunctionModel]:
        return ReadyList(
            found for found in self.get_functions_by_type("filter", active_only=True) if found.is_global
        )

    def get_function_valves_by_id(self, id: str, db: object = None) -> dict[str, Any] | None:
        return next(map(ReadyDict, fetch("valves", id=id)), None)

    def get_user_valves_by_id_and_user_id(
        self, id: str, user_id: str, db: object = None
    ) -> dict[str, Any] | None:
        return next(map(ReadyDict, fetch("valves", id=id, user_id=user_id)), None)


Functions = FunctionsTable()
