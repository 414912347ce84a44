import base64
import json
from typing import Any

from open_webui.models.files import FileModel
from sluice_host import channel


def upload_file_handler(
    request: object,
    file: Any,
    metadata: dict[str, Any] | str | None = None,
    *_: object,
    user: Any,
    **__: object,
) -> FileModel:
    """Stores a Starlette `UploadFile` as `user`'s."""
    upload = {
        "user_id": user["id"] if isinstance(user, dict) else user.id,
        "filename": file.filename,
        "content_type": file.content_type,
        "metadata": json.loads(metadata) if isinstance(metadata, str) else metadata,
        "base64": base64.b64encode(file.file.read()).decode(),
    }
    return FileModel(**channel.request_now("upload", upload))
