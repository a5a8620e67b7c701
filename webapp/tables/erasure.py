"""Removing values for good, from records, their history, and files that wait to be imported."""

from collections.abc import Sequence

from django.db import transaction

from core.errors import InputError
from webapp import storage
from webapp.accounts.actor import Actor
from webapp.audit import log as audit
from webapp.jobs.models import Job
from webapp.jobs.services import enqueue
from webapp.projects.models import Project
from webapp.tables import hooks
from webapp.tables.models import RecordVersion, Source, Upload
from webapp.tables.services import discard_upload


@transaction.atomic
def erase_records(actor: Actor, source: Source, keys: Sequence[int]) -> Job:
    """The records stay as empty shells, so that decisions and audit rows still refer to them."""
    source = source.lock()
    doomed = source.records.imported().filter(pk__in=keys)
    erased = list(doomed.values_list("pk", flat=True))
    if len(erased) != len(set(keys)):
        raise InputError(f"Not all of those records are in “{source}”.")
    _discard_waiting(actor, source)
    RecordVersion.objects.filter(record__in=erased).delete()
    source.row_count -= doomed.filter(removed=False).count()
    doomed.update(cells="[]", removed=True, erased=True)
    source.version += 1
    source.save(update_fields=["row_count", "version"])
    about = [f"record:{key}" for key in erased]
    audit.record(actor, "record.erased", project=source.project, subject=source, about=about)
    for hook in hooks.after_erasure:
        hook(actor, source.project, erased)
    return enqueue(actor, "tables.scrub", source.project, merge=True)


@transaction.atomic
def delete_source(actor: Actor, source: Source) -> Job:
    """The table leaves the project at once, and a job deletes its rows."""
    source = source.lock()
    _discard_waiting(actor, source)
    keys = list(source.records.values_list("pk", flat=True))
    before = {"name": source.name, "rows": source.row_count}
    source.version = source.row_count = 0
    source.save(update_fields=["row_count", "version"])
    audit.record(actor, "table.deleted", project=source.project, subject=source, before=before)
    for hook in hooks.after_erasure:
        hook(actor, source.project, keys)
    return enqueue(actor, "tables.delete", source.project, {"source_id": source.pk})


def delete_stray_files(project: Project) -> None:
    """A crash just before an upload is recorded, or just after its import, leaves its file."""
    stored = set(storage.names_under(f"{storage.project_folder(project.pk)}/uploads"))
    waiting = Upload.objects.of(project).pending().values_list("file", flat=True)
    for file in stored.difference(waiting):
        storage.delete(file)


def _discard_waiting(actor: Actor, source: Source) -> None:
    for upload in source.uploads.pending():
        discard_upload(actor, upload)
