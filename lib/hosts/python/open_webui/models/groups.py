"""Sluice has no groups, so nobody is in one."""

from sluice_host.records import ReadyList, Record, Table


class GroupModel(Record):
    id: str
    name: str


class GroupTable(Table):
    def get_groups(self, *_: object, **__: object) -> list[GroupModel]:
        return ReadyList()

    get_groups_by_member_id = get_groups

    def get_group_by_id(self, id: str, db: object = None) -> GroupModel | None:
        return None


Groups = GroupTable()
