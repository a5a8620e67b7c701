"""The one place that takes a job from queued to its end."""

import logging
import time

from django.db import IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.db.models import F
from django.utils import timezone

from core.errors import InputError
from webapp import storage
from webapp.jobs import broker, registry
from webapp.jobs.models import Job, JobQuerySet, State
from webapp.jobs.services import wake_next
from webapp.jobs.task import Interrupted, Task
from webapp.projects.models import Project

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3


def execute(job_id: int, worker: str) -> None:
    """Act on a message. One that comes twice, early or late does nothing."""
    task = claim(job_id, worker)
    if task is None:
        return
    fields = {"job": job_id, "kind": task.job.kind, "attempt": task.job.attempt}
    started = time.monotonic()
    try:
        with task.heartbeat():
            perform(task)
    except Exception as error:
        logger.exception("Job crashed", extra={"fields": fields})
        if not connection.is_usable():
            connection.close()  # the next query reconnects
        if isinstance(error, OperationalError | InterfaceError) and not storage.is_disk_full(error):
            give_back(task.row(), "The database could not be reached.")
        else:
            fail(task.row(), _reason(error))
    fields |= {"done": task.finished, "seconds": round(time.monotonic() - started, 2)}
    logger.info("Job ended", extra={"fields": fields})
    wake_next(task.job)
    project_id = task.job.project_id
    if project_id and not Project.objects.filter(pk=project_id, erasing=False).exists():
        # The project was erased under this job, which may have stored files since.
        storage.delete(storage.project_folder(project_id))


def claim(job_id: int, worker: str = "") -> Task | None:
    job = Job.objects.filter(pk=job_id, state=State.QUEUED).first()
    if job is None or Job.objects.ahead_of(job).exists():
        return None
    try:
        with transaction.atomic():
            claimed = Job.objects.filter(pk=job_id, state=State.QUEUED).update(
                state=State.RUNNING,
                attempt=F("attempt") + 1,
                worker=worker,
                started_at=timezone.now(),
                heartbeat_at=timezone.now(),
            )
            job.refresh_from_db()
    except IntegrityError:
        return None  # a later job took the lock before this one was retried, and will wake it
    return Task(job) if claimed else None


def perform(task: Task) -> None:
    try:
        registry.find(task.job.kind).function(task, **task.job.arguments)
        if not task.finished:
            with task.finishing():
                pass
    except Interrupted:
        pass
    except InputError as error:
        fail(task.row(), str(error))


def fail(jobs: JobQuerySet, reason: str) -> None:
    jobs.update(state=State.FAILED, error=reason, finished_at=timezone.now())


def give_back(running: JobQuerySet, cause: str) -> None:
    """Queue jobs again whose attempt was lost, unless that has happened too often."""
    for job in running:
        row = running.filter(pk=job.pk, attempt=job.attempt)
        if job.losses + 1 >= MAX_ATTEMPTS:
            fail(row, f"{cause} The job was tried {MAX_ATTEMPTS} times.")
            wake_next(job)
        elif row.update(state=State.QUEUED, losses=job.losses + 1, share=0, step="Starting again"):
            logger.warning(cause, extra={"fields": {"job": job.pk}})
            broker.send(job)


def _reason(error: Exception) -> str:
    if storage.is_disk_full(error):
        return storage.DISK_FULL
    if isinstance(error, MemoryError):
        return "The worker ran out of memory."
    return f"Matchdesk met an unexpected error ({type(error).__name__}). The log shows where."
