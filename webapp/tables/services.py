import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import IO

from django.db import transaction

from core.errors import InputError
from core.tables import ReadOptions, find_column
from webapp import storage
from webapp.accounts.actor import Actor
from webapp.audit import log as audit
from webapp.jobs.models import Job, Queue
from webapp.jobs.services import cancel, enqueue
from webapp.projects.models import Project
from webapp.tables import importing, records
from webapp.tables.auditing import masked
from webapp.tables.models import Mode, Source, Upload
from webapp.tables.pairing import count_repeated_keys
from webapp.tables.receiving import stored_file

LARGE_FILE_BYTES = 20 * 1024**2
LARGE_TABLE_ROWS = 200_000


def add_upload(
    actor: Actor,
    project: Project,
    content: IO[bytes],
    name: str,
    *,
    source: Source | None = None,
    mode: str = Mode.REPLACE,
    options: ReadOptions | None = None,
    preview: bool = True,
    match_at_once: bool = False,
) -> Upload:
    """Store a file for a new table, or for `source`, and start to preview or to import it."""
    with stored_file(project, "uploads", content, name) as file:
        upload = Upload.objects.create(
            source=source or project.sources.create(name=_table_name(project, file.name)),
            user=actor.user,
            name=file.name,
            file=file.stored,
            size=file.size,
            mode=mode,
            options=asdict(options or ReadOptions()),
            match_at_once=match_at_once,
        )
        _audit(actor, "upload.received", upload, after={"name": file.name, "bytes": file.size})
        _start(actor, upload, "tables.preview" if preview else "tables.import")
    return upload


@transaction.atomic
def read_again(actor: Actor, upload: Upload, options: ReadOptions, mode: str) -> Job:
    _lock_pending(upload)
    before = upload.options | {"mode": upload.mode}
    upload.options, upload.mode = asdict(options), mode
    upload.columns, upload.first_rows, upload.summary = [], "[]", {}
    _audit(actor, "upload.changed", upload, before=before, after=upload.options | {"mode": mode})
    return _start(actor, upload, "tables.preview")


@transaction.atomic
def start_import(actor: Actor, upload: Upload) -> Job:
    _lock_pending(upload)
    if upload.job and upload.status == "importing":
        return upload.job
    return _start(actor, upload, "tables.import")


@transaction.atomic
def discard_upload(actor: Actor, upload: Upload) -> None:
    """A table that has never had another file goes too."""
    _lock_pending(upload)
    if upload.job:
        cancel(actor, upload.job)
    _audit(actor, "upload.discarded", upload, before={"name": upload.name})
    importing.unstage(upload)
    source, file = upload.source, upload.file
    upload.delete()
    if not source.uploads.exists():
        source.delete()
    transaction.on_commit(lambda: storage.delete(file))


@transaction.atomic
def rename_source(actor: Actor, source: Source, name: str) -> None:
    if source.project.sources.exclude(pk=source.pk).filter(name=name).exists():
        raise InputError(f"The project already has a table named “{name}”.")
    before, source.name = {"name": source.name}, name
    source.save(update_fields=["name"])
    _audit(actor, "table.renamed", source, before=before, after={"name": name})


def set_key(actor: Actor, source: Source, columns: Sequence[str]) -> None:
    """Name the columns that identify a row in later uploads. With none, its content does."""
    key = list(dict.fromkeys(find_column(source.columns, name) or name for name in columns))
    if unknown := [name for name in key if name not in source.columns]:
        raise InputError(f"“{source}” has no column “{unknown[0]}”.")
    if key == source.key_columns:
        return
    repeated = count_repeated_keys(records.load(source, key)[1], key) if key else 0
    with transaction.atomic():
        before = {"key": masked(source.key_columns, source)}
        source.key_columns, source.repeated_keys = key, repeated
        source.save(update_fields=["key_columns", "repeated_keys"])
        _audit(actor, "table.key_set", source, before=before, after={"key": masked(key, source)})


def _lock_pending(upload: Upload) -> None:
    upload.source.lock()
    if not Upload.objects.pending().filter(pk=upload.pk).exists():
        raise InputError(f"{upload} has already been imported or discarded.")
    upload.refresh_from_db()


def _start(actor: Actor, upload: Upload, kind: str) -> Job:
    if upload.job:
        cancel(actor, upload.job)
    source = upload.source
    large = upload.size > LARGE_FILE_BYTES or source.row_count > LARGE_TABLE_ROWS
    queue = Queue.LONG if large else Queue.QUICK
    upload.job = enqueue(actor, kind, source.project, {"upload_id": upload.pk}, queue=queue)
    upload.save()
    return upload.job


def _table_name(project: Project, file_name: str) -> str:
    stem = name = re.sub(r"(?i)(?<=.)\.\w{1,7}(\.gz|\.zip)?$", "", file_name)[:110]
    taken, copy = set(project.sources.values_list("name", flat=True)), 1
    while name in taken:
        copy += 1
        name = f"{stem} {copy}"
    return name


def _audit(actor: Actor, action: str, subject: Source | Upload, **details: dict) -> None:
    source = subject.source if isinstance(subject, Upload) else subject
    audit.record(actor, action, project=source.project, subject=subject, **details)
