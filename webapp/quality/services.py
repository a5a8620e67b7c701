from django.db import transaction

from core.errors import InputError
from webapp.accounts.actor import Actor
from webapp.audit import log as audit
from webapp.jobs.models import Job
from webapp.jobs.services import enqueue
from webapp.projects.models import Project
from webapp.runs.results import current_fit

SIZES = (200, 100, 400)  # the first is the default


@transaction.atomic
def start_check(actor: Actor, project: Project, size: int = SIZES[0]) -> Job:
    """Draw a new sample. The unanswered pairs of earlier checks leave the queue."""
    if size not in SIZES:
        raise InputError(f"A check has {', '.join(map(str, sorted(SIZES)))} pairs.")
    if current_fit(project) is None:
        raise InputError("There is no result to check yet. Match the tables first.")
    job = enqueue(actor, "quality.draw", project, {"size": size}, merge=True)
    audit.record(actor, "quality.check_started", project=project, subject=job, after={"size": size})
    return job
