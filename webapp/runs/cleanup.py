"""Deleting the files that no result needs any more."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from webapp import storage
from webapp.jobs.models import State
from webapp.projects.models import Project
from webapp.runs.models import Fit, Run

# A page that learned of a fit just before it was replaced may still be about to read it.
GRACE = timedelta(seconds=30)


def delete_old_files(project: Project, current: Fit) -> None:
    fits = Fit.objects.filter(run__project=project, pk__lte=current.pk).exclude(folder="")
    settled = fits.filter(created_at__lt=timezone.now() - GRACE).last()
    for fit in fits.filter(pk__lt=settled.pk if settled else 0):
        storage.delete(fit.folder)
        fits.filter(pk=fit.pk).update(folder="")

    # Readers of a run's files expect that they may go, since an erasure takes them at any time.
    abandoned = Q(pk__gt=current.run_id) & Q(job__state__in=[State.FAILED, State.CANCELLED])
    runs = project.runs.exclude(files=Run.Files.DISCARDED)
    for run in runs.filter(Q(pk__lt=current.run_id) | abandoned):
        storage.delete(run.folder)
        runs.filter(pk=run.pk).update(files=Run.Files.DISCARDED)
