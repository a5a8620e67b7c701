from collections.abc import Sequence
from functools import partial
from typing import IO

from django.db import transaction
from django.http import FileResponse

from core.errors import InputError
from core.tables import MEDIA_TYPES
from webapp import storage
from webapp.accounts.actor import Actor
from webapp.audit import log as audit
from webapp.exports.models import Export, Kind
from webapp.jobs.models import Job, Queue
from webapp.jobs.services import cancel, enqueue
from webapp.mappings.selectors import unconfirmed_sources
from webapp.projects.models import Project
from webapp.runs.results import current_fit
from webapp.tables.models import Source
from webapp.tables.receiving import stored_file
from webapp.tables.services import LARGE_TABLE_ROWS

KEPT = 20  # the newest exports of each project
NEED_A_RUN = (Kind.GOLDEN, Kind.ENTITIES, Kind.CROSSWALK, Kind.FORMER_IDS)


@transaction.atomic
def start_export(
    actor: Actor, project: Project, kind: str, format: str, source: Source | None = None
) -> Export:
    """Only a mapped table takes a `source`."""
    sources = list(project.sources.imported())
    if not sources:
        raise InputError("There is nothing to export yet. Import a table first.")
    if kind in NEED_A_RUN and not current_fit(project):
        raise InputError("There are no entities yet. Match the tables first.")
    if kind != Kind.MAPPED_TABLE:
        source = None
    elif source not in sources:
        raise InputError("Name the table to export.")
    elif source in unconfirmed_sources(project):
        raise InputError(f"Confirm the columns of “{source}” first.")
    export = project.exports.create(user=actor.user, kind=kind, format=format, source=source)
    large = sum(each.row_count for each in sources) > LARGE_TABLE_ROWS
    queue = Queue.LONG if large else Queue.QUICK
    export.job = enqueue(actor, "exports.write", project, {"export_id": export.pk}, queue=queue)
    export.save(update_fields=["job"])
    _audit(actor, "export.started", export)
    for old in project.exports.exclude(job__in=project.jobs.active())[KEPT:]:
        old.delete()
        if old.file:
            transaction.on_commit(partial(storage.delete, old.file))
    return export


def download(actor: Actor, export: Export) -> FileResponse:
    if not export.file:
        raise InputError("The export is not ready.")
    content = storage.local(export.file).open("rb")
    _audit(actor, "export.downloaded", export)
    return FileResponse(
        content,
        as_attachment=True,
        filename=str(export),
        content_type=MEDIA_TYPES[export.format],
        headers={"Cache-Control": "private, no-store"},
    )


def import_decisions(actor: Actor, project: Project, content: IO[bytes], name: str) -> Job:
    with stored_file(project, "exports", content, name) as file:
        arguments = {"file": file.stored, "name": file.name}
        job = enqueue(actor, "exports.import_decisions", project, arguments)
        after = {"name": file.name, "bytes": file.size}
        audit.record(actor, "decisions.received", project=project, subject=job, after=after)
    return job


def forget_exports(actor: Actor, project: Project, keys: Sequence[int]) -> None:
    """Any of a project's exports may hold an erased record's values."""
    for job in project.jobs.active().filter(kind__startswith="exports."):
        cancel(actor, job)
    project.exports.all().delete()
    transaction.on_commit(lambda: storage.delete(f"{storage.project_folder(project.pk)}/exports"))


def _audit(actor: Actor, action: str, export: Export) -> None:
    details = {"kind": export.kind, "format": export.format, "rows": export.rows}
    after = {name: value for name, value in details.items() if value is not None}
    audit.record(actor, action, project=export.project, subject=export, after=after)
