"""Files are only ever opened in a worker, so the web process stays small whatever is uploaded."""

import json
from contextlib import suppress
from dataclasses import asdict

from django.db import Error

from core.errors import InputError
from core.progress import portion
from core.tables import ReadOptions, Table
from webapp import erasure
from webapp.jobs.registry import handler
from webapp.jobs.task import Task
from webapp.tables import importing
from webapp.tables.erasure import delete_stray_files
from webapp.tables.models import Source, Upload
from webapp.tables.planning import Plan, plan_import
from webapp.tables.receiving import read_stored

PREVIEW_ROWS = 8
PREVIEW_CELL_LENGTH = 200
_UNDERSTANDING = ["layout", "columns", "first_rows", "summary"]


@handler("tables.preview", title="Reading the file")
def preview(task: Task, upload_id: int) -> None:
    upload = _pending(task, upload_id)
    _plan(task, upload)
    with task.finishing():
        upload.save(update_fields=_UNDERSTANDING)


@handler("tables.import", title="Importing", lock="import")
def import_upload(task: Task, upload_id: int) -> None:
    upload = _pending(task, upload_id)
    plan = _plan(task, upload)
    task.result = {"table": upload.source_id, "upload": upload.pk}
    with task.writing():
        importing.unstage(upload)
    try:
        importing.stage(task, upload, plan, portion(task.progress, 0.3, 0.95))
        with task.finishing():
            importing.publish(task.actor, upload, plan)
    except Exception:
        with suppress(Error), task.writing():
            importing.unstage(upload)
        raise


@handler("tables.delete", title="Deleting a table", queue="long", lock="delete", cancellable=False)
def delete_source(task: Task, source_id: int) -> None:
    erasure.purge(task, Source.objects.filter(pk=source_id))
    scrub(task)


@handler(
    "tables.scrub", title="Clearing erased values from the disk", queue="long", cancellable=False
)
def scrub(task: Task) -> None:
    delete_stray_files(task.project)
    erasure.scrub()


def _pending(task: Task, upload_id: int) -> Upload:
    uploads = Upload.objects.pending().select_related("source")
    upload = uploads.filter(pk=upload_id, job=task.job).first()
    if upload is None:
        raise InputError("The file has since been discarded, or read in another way.")
    return upload


def _plan(task: Task, upload: Upload) -> Plan:
    task.progress(0.05, f"Reading {upload.name}")
    table = read_stored(upload.file, upload.name, ReadOptions(**upload.options))
    _describe(upload, table)
    with task.writing():  # a file that does not fit its source is easier to mend once seen
        upload.save(update_fields=_UNDERSTANDING)
    task.progress(0.2, "Comparing with the stored records")
    plan = plan_import(upload.source, table.frame, upload.mode)
    upload.summary = plan.summary
    return plan


def _describe(upload: Upload, table: Table) -> None:
    rows = table.frame.head(PREVIEW_ROWS).rows()
    upload.layout, upload.columns = asdict(table.layout), table.frame.columns
    upload.first_rows = json.dumps([[cell[:PREVIEW_CELL_LENGTH] for cell in row] for row in rows])
