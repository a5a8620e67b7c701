"""Taking in a user's file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

from django.core.files.move import file_move_safe
from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from django.db import transaction
from django.http import HttpRequest

from core.errors import InputError
from core.tables import ReadOptions, Table, limits, read_table
from webapp import storage
from webapp.projects.models import Project


@dataclass(frozen=True)
class ReceivedFile:
    name: str  # the user's name for it
    stored: str
    size: int


def uploaded_files(request: HttpRequest) -> list[UploadedFile]:
    if files := request.FILES.getlist("file"):
        return files
    raise InputError("Choose a file to upload.")


@contextmanager
def stored_file(
    project: Project, kind: str, content: IO[bytes], name: str
) -> Iterator[ReceivedFile]:
    """Store the file, then open a transaction. The file is deleted if that fails."""
    stored = storage.new_name(project.pk, kind)
    with storage.writing(stored) as path:
        if isinstance(content, TemporaryUploadedFile):
            file_move_safe(content.temporary_file_path(), str(path))
        else:
            path.write_bytes(content.read())
        size = path.stat().st_size
        limits.check_bytes(size)
    with transaction.atomic():
        try:
            yield ReceivedFile(
                "".join(filter(str.isprintable, name))[-255:] or "upload", stored, size
            )
        except BaseException:
            storage.delete(stored)
            raise


def read_stored(stored: str, name: str, options: ReadOptions) -> Table:
    try:
        return read_table(storage.local(stored), options, name)
    except FileNotFoundError:  # an erasure takes files that may hold the erased values
        raise InputError(f"{name} is no longer here. Upload it again.") from None
