import base64
import tempfile
import weakref
from functools import cached_property
from pathlib import Path
from typing import Any

from sluice_host.records import ReadyList, Record, Table, fetch, one


class FileModel(Record):
    id: str
    user_id: str
    filename: str
    meta: dict[str, Any]
    data: dict[str, Any]

    @cached_property
    def path(self) -> str:
        """Files live in the database. This is a copy, which lasts as long as this record does."""
        descriptor, name = tempfile.mkstemp(suffix=Path(self.filename).suffix[:20])
        with open(descriptor, "wb") as copy:
            copy.write(base64.b64decode(fetch("file_bytes", id=self.id)[0]))
        weakref.finalize(self, Path(name).unlink, missing_ok=True)
        return name


FileMetadataResponse = FileModelResponse = FileModel


class FilesTable(Table):
    def get_file_by_id(self, id: str, db: object = None) -> FileModel | None:
        return one(FileModel, "files", id=id)

    get_file_metadata_by_id = get_file_by_id

    def get_file_by_id_and_user_id(self, id: str, user_id: str, db: object = None) -> FileModel | None:
        file = self.get_file_by_id(id)
        return file if file and file.user_id == user_id else None

    def get_files_by_ids(self, ids: list[str], db: object = None) -> list[FileModel]:
        return ReadyList(filter(None, map(self.get_file_by_id, ids)))


Files = FilesTable()
