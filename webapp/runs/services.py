from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import F

from core.errors import InputError
from webapp import storage
from webapp.accounts.actor import SYSTEM, Actor
from webapp.audit import log as audit
from webapp.jobs.models import Job
from webapp.jobs.services import enqueue
from webapp.projects.models import Project
from webapp.runs import inputs
from webapp.runs.models import Link, Matching, Run

_VALID = {
    "threshold": (lambda value: 0 < value < 1, "The threshold must lie between 0 and 1."),
    "link": (lambda value: value in Link.values, f"The link is one of {', '.join(Link.values)}."),
    "within": (lambda value: isinstance(value, bool | None), "“within” is true, false or null."),
    "second_opinions": (
        lambda value: 0 <= value <= 100,
        "The share of second opinions must lie between 0 and 100 per cent.",
    ),
}


@transaction.atomic
def start_match(actor: Actor, project: Project, *, afresh: bool = False) -> Job:
    """Match the tables as they are now. Unless `afresh`, only changed rows are searched."""
    if not project.sources.imported().filter(row_count__gt=0).exists():
        raise InputError("There is nothing to match yet. Upload a table with rows first.")
    job = enqueue(actor, "runs.match", project, {"afresh": afresh}, merge=True)
    audit.record(actor, "run.started", project=project, subject=job, after=job.arguments)
    return job


@transaction.atomic(savepoint=False)
def request_refit(project: Project) -> None:
    """Bring the result up to date soon. Requests that come before the work starts share it."""
    if Matching.objects.filter(project=project).update(revision=F("revision") + 1):
        enqueue(SYSTEM, "runs.refit", project, merge=True)


@transaction.atomic
def change_settings(actor: Actor, project: Project, **settings: Any) -> None:
    """Set any of `threshold`, `link`, `within` and `second_opinions`. The result follows."""
    for name, value in settings.items():
        is_valid, complaint = _VALID[name]
        if not is_valid(value):
            raise InputError(complaint)
    matching = Matching.lock(project)
    after = {name: value for name, value in settings.items() if value != getattr(matching, name)}
    if not after:
        return
    Matching.objects.filter(project=project).update(**after)
    before = {name: getattr(matching, name) for name in after}
    audit.record(actor, "matching.settings_changed", project=project, before=before, after=after)
    if matching.fit_id and after.keys() & {"within", "link"}:
        tables = inputs.tables(project)
        if inputs.describe(tables, matching) != inputs.describe(tables, Matching.of(project)):
            start_match(actor, project)
    if after.keys() & {"threshold", "link"}:
        request_refit(project)


def forget_records(actor: Actor, project: Project, keys: Sequence[int]) -> None:
    """A run's files hold its records' values, so an erasure deletes them and matches again."""
    Matching.lock(project)
    if project.runs.update(files=Run.Files.DISCARDED):
        transaction.on_commit(lambda: storage.delete(f"{storage.project_folder(project.pk)}/runs"))
        enqueue(actor, "runs.match", project, {"afresh": True}, merge=True)
