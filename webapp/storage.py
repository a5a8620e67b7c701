"""Stored files and folders as local paths, whether they are in the data folder or in S3.

A name is written once and never changed, so a local copy of it is never out of date.
"""

import errno
import os
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.files.storage import FileSystemStorage, default_storage

DISK_FULL = "The server's disk is full. Free some space, then try again."


def project_folder(project_id: int) -> str:
    return f"projects/{project_id}"


def new_name(project_id: int, kind: str) -> str:
    return f"{project_folder(project_id)}/{kind}/{uuid.uuid4().hex}"


@contextmanager
def scratch() -> Iterator[Path]:
    """An empty folder on the data folder's disk, which is removed afterwards."""
    with tempfile.TemporaryDirectory(dir=settings.SCRATCH_DIR) as folder:
        yield Path(folder)


@contextmanager
def writing(name: str, lasting: bool = True) -> Iterator[Path]:
    """Create a file or a folder at the path given. It is stored if the block succeeds.

    What only a running job reads need not be `lasting`, which spares the wait for the disk.
    """
    with scratch() as folder:
        draft = folder / Path(name).name
        yield draft
        for file in _files_under(draft):
            with file.open("rb") as content:
                if _is_remote():
                    default_storage.save((name / file.relative_to(draft)).as_posix(), content)
                elif lasting:
                    os.fsync(content)  # or after a power cut a row could name an empty file
        _move(draft, _local_path(name))


def local(name: str) -> Path:
    """The stored file or folder, for reading."""
    path = _local_path(name)
    if not path.exists() and _is_remote():
        with scratch() as folder:
            for member in names_under(name):
                copy = folder / member
                copy.parent.mkdir(parents=True, exist_ok=True)
                with default_storage.open(member) as source, copy.open("wb") as destination:
                    shutil.copyfileobj(source, destination)
            with suppress(OSError):  # another process fetched it first
                _move(folder / name, path)
    if not path.exists():
        raise FileNotFoundError(name)
    return path


def delete(name: str) -> None:
    if not name:
        raise ValueError("An empty name stands for everything in storage.")
    if _is_remote():
        for member in names_under(name):
            default_storage.delete(member)
    _remove(_local_path(name))


def probe() -> None:
    """Raise unless storage can be reached and the data folder written to."""
    default_storage.exists("projects")
    with scratch() as folder:
        (folder / "probe").write_bytes(b"probe")


def clear_scratch(older_than: float) -> None:
    """Remove what killed processes left behind."""
    for path in settings.SCRATCH_DIR.iterdir():
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime >= older_than:
                _remove(path)


def evict_deleted() -> None:
    """Drop this machine's copies of what another machine has deleted from S3."""
    cache = settings.DATA_DIR / "cache"
    for path in cache.glob("projects/*/*/*"):
        if not any(names_under(path.relative_to(cache).as_posix())):
            _remove(path)


def names_under(name: str) -> Iterator[str]:
    """The name of every stored file at or below `name`."""
    try:
        folders, files = default_storage.listdir(name)
    except (FileNotFoundError, NotADirectoryError):
        folders, files = [], []
    if not folders and not files and _is_file(name):
        yield name
    for file in files:
        yield Path(name, file).as_posix()
    for folder in folders:
        yield from names_under(Path(name, folder).as_posix())


def is_disk_full(error: BaseException) -> bool:
    # SQLite, PostgreSQL and polars say so only in words.
    phrases = ("disk is full", os.strerror(errno.ENOSPC), os.strerror(errno.EDQUOT))
    return any(phrase in str(error) for phrase in phrases)


def _is_remote() -> bool:
    return not isinstance(default_storage, FileSystemStorage)


def _is_file(name: str) -> bool:
    if _is_remote():
        return bool(name) and default_storage.exists(name)
    return _local_path(name).is_file()


def _local_path(name: str) -> Path:
    root = FileSystemStorage(settings.DATA_DIR / "cache") if _is_remote() else default_storage
    return Path(root.path(name))


def _files_under(path: Path) -> list[Path]:
    return [path] if path.is_file() else [file for file in path.rglob("*") if file.is_file()]


def _remove(path: Path) -> None:
    with suppress(FileNotFoundError):
        if path.is_dir():
            # Moved away first, as another process may be adding to it, or deleting a part of it.
            shutil.rmtree(path.rename(settings.SCRATCH_DIR / f"deleted-{uuid.uuid4().hex}"))
        else:
            path.unlink()


def _move(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    source.rename(destination)
