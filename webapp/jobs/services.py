from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from core.errors import InputError
from webapp.accounts.actor import Actor
from webapp.audit import log as audit
from webapp.jobs import broker, registry
from webapp.jobs.models import Job, Queue, State
from webapp.projects.models import Project


@transaction.atomic(savepoint=False)
def enqueue(
    actor: Actor,
    kind: str,
    project: Project | None,
    arguments: Mapping[str, Any] | None = None,
    *,
    merge: bool = False,
    queue: str | None = None,
) -> Job:
    """Run a job once the caller's transaction commits.

    With `merge`, an identical job that has not started yet stands in for this one.
    """
    handler = registry.find(kind)
    request = {"kind": kind, "project": project, "arguments": dict(arguments or {})}
    if merge:
        # The row lock keeps it from starting before the caller's changes are there to be read.
        waiting = Job.objects.select_for_update().filter(state=State.QUEUED, **request).first()
        if waiting:
            return waiting
    job = Job.objects.create(
        **request,
        title=handler.title,
        routine=handler.routine,
        cancellable=handler.cancellable,
        user=actor.user,
        interface=actor.interface,
        queue=Queue(queue or handler.queue),
        lock=_in_project(handler.lock, project),
        after=_in_project(handler.after, project),
    )
    transaction.on_commit(lambda: broker.send(job))
    return job


@transaction.atomic
def cancel(actor: Actor, job: Job) -> None:
    """From here on the job can write nothing. Its worker stops at its next progress report."""
    if not job.cancellable:
        raise InputError(f"“{job}” cannot be cancelled.")
    jobs = Job.objects.filter(pk=job.pk).active()
    if jobs.update(state=State.CANCELLED, finished_at=timezone.now()):
        audit.record(
            actor, "job.cancelled", project=job.project, subject=job, after={"kind": job.kind}
        )
        transaction.on_commit(lambda: wake_next(job))
    job.refresh_from_db()


@transaction.atomic
def retry(actor: Actor, job: Job) -> None:
    ended = Job.objects.filter(pk=job.pk, state__in=[State.FAILED, State.CANCELLED])
    if not ended.update(state=State.QUEUED, losses=0, share=0, step="", error="", finished_at=None):
        raise InputError("Only a failed or cancelled job can be tried again.")
    audit.record(actor, "job.retried", project=job.project, subject=job, after={"kind": job.kind})
    job.refresh_from_db()
    transaction.on_commit(lambda: broker.send(job))


def wake_next(job: Job) -> None:
    """Send the jobs that may have been waiting for this one to end."""
    if job.lock:
        waiting = Job.objects.filter(state=State.QUEUED).order_by("id")
        for successor in [*waiting.filter(after=job.lock), *waiting.filter(lock=job.lock)[:1]]:
            broker.send(successor)


def _in_project(lock: str, project: Project | None) -> str:
    return lock and f"{lock}:{project.pk if project else ''}"
