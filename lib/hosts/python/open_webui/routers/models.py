from open_webui.models.models import ModelModel, Models
from sluice_host.records import Record


class ModelListResponse(Record):
    items: list[ModelModel]
    total: int


async def get_models(*_: object, **__: object) -> ModelListResponse:
    """Every custom model, on one page and whoever asks, as with the tables."""
    items = [model for model in Models.get_all_models() if model.base_model_id]
    return ModelListResponse(items=items, total=len(items))
