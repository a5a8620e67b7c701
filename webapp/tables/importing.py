"""Writing a planned import, so that readers see all of it or none.

Rows go in as short batches, which keeps SQLite's one write lock free for stewards. They stay out
of sight until a last transaction marks their upload as imported.
"""

import polars as pl
from django.db import transaction
from django.db.models import Model, OuterRef, Subquery
from django.utils import timezone

from core.errors import InputError
from core.progress import Progress
from webapp import storage
from webapp.accounts.actor import Actor
from webapp.audit import log as audit
from webapp.jobs.task import Task
from webapp.tables import hooks
from webapp.tables.bulk import BATCH_ROWS, insert_frame
from webapp.tables.models import Change, Record, RecordVersion, Upload
from webapp.tables.planning import Plan


def stage(task: Task, upload: Upload, plan: Plan, progress: Progress) -> None:
    added = plan.added.to_frame().with_columns(
        source_id=upload.source_id, added_by_id=upload.pk, upload_id=upload.pk
    )
    tables: dict[type[Model], pl.DataFrame] = {
        Record: added,
        RecordVersion: plan.versions.with_columns(upload_id=upload.pk),
    }
    done, total = 0, added.height + plan.versions.height
    for model, frame in tables.items():
        for batch in frame.iter_slices(BATCH_ROWS):
            progress(done / total, f"Saving rows: {done:,} of {total:,}")
            with task.writing():
                insert_frame(model, batch)
            done += batch.height


def unstage(upload: Upload) -> None:
    """Drop what an unfinished import wrote. Nothing refers to it, so nothing has to cascade."""
    for rows in (upload.versions.all(), upload.added_records.all()):
        rows.filter(upload__imported_at=None)._raw_delete(rows.db)


def publish(actor: Actor, upload: Upload, plan: Plan) -> None:
    source = upload.source.lock()
    if (source.version, source.key_columns) != (upload.source.version, upload.source.key_columns):
        raise InputError(f"“{source}” changed while the file was being imported. Try again.")

    written = upload.versions.exclude(change=Change.REMOVED)
    Record.objects.filter(pk__in=written.values("record")).update(
        cells=Subquery(upload.versions.filter(record=OuterRef("pk")).values("cells")),
        upload=upload,
        removed=False,
    )
    gone = upload.versions.filter(change=Change.REMOVED)
    Record.objects.filter(pk__in=gone.values("record")).update(removed=True)

    before = {"rows": source.row_count}
    source.columns, source.slots = plan.columns, plan.slots
    source.row_count, source.repeated_keys = plan.row_count, plan.repeated_keys
    source.version += 1
    source.save()
    upload.source, upload.imported_at, upload.first_rows = source, timezone.now(), "[]"
    upload.save()

    counts = {name: plan.summary[name] for name in ("added", *Change.values)}
    audit.record(
        actor,
        "table.imported",
        project=source.project,
        subject=source,
        before=before,
        after={"rows": source.row_count, "upload": upload.pk, "mode": upload.mode, **counts},
    )
    transaction.on_commit(lambda: storage.delete(upload.file), robust=True)
    for hook in hooks.after_import:
        hook(actor, source, upload)
