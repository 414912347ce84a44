from typing import Any

from sluice_host.records import Record, Table, every, one


class ModelParams(Record):
    pass


class ModelMeta(Record):
    description: str | None = None
    profile_image_url: str | None = None
    capabilities: dict[str, Any] | None = None


class ModelModel(Record):
    id: str
    name: str
    base_model_id: str | None = None
    params: ModelParams
    meta: ModelMeta


ModelUserResponse = ModelResponse = ModelModel


class ModelsTable(Table):
    def get_model_by_id(self, id: str, db: object = None) -> ModelModel | None:
        return one(ModelModel, "models", id=id)

    def get_all_models(self, db: object = None) -> list[ModelModel]:
        return every(ModelModel, "models")


Models = ModelsTable()
