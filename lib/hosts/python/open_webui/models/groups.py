from sluice_host.records import Record, Table, every, one


class GroupModel(Record):
    id: str
    name: str
    description: str = ""
    user_ids: list[str]


class GroupTable(Table):
    def get_groups(self, *_: object, **__: object) -> list[GroupModel]:
        return every(GroupModel, "groups")

    def get_groups_by_member_id(self, user_id: str, db: object = None) -> list[GroupModel]:
        return every(GroupModel, "groups", user_id=user_id or "")

    def get_group_by_id(self, id: str, db: object = None) -> GroupModel | None:
        return one(GroupModel, "groups", id=id)


Groups = GroupTable()
