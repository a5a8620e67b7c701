"""Neither broker brings a lost task back promptly, so this does, from the Job table."""

import logging
import time
from datetime import timedelta
from typing import NoReturn

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection
from django.utils import timezone

from webapp.audit import chain
from webapp.jobs import broker, presence, runner
from webapp.jobs.models import Job, State, Worker

logger = logging.getLogger(__name__)


def run() -> NoReturn:
    watching_since = last_sweep = time.time()
    while True:
        try:
            presence.announce(presence.name_here("sweeper"))
            # While the database was away or the machine asleep, no worker could send heartbeats.
            if time.time() - last_sweep > settings.JOB_PATIENCE / 2:
                watching_since = time.time()
            last_sweep = time.time()
            if last_sweep - watching_since > settings.JOB_PATIENCE / 2:
                recover_lost_jobs()
            resend_queued_jobs()
            tidy()
        except Exception:
            logger.exception("A sweep failed")
            connection.close()
        time.sleep(settings.JOB_PATIENCE / 12)


def recover_lost_jobs() -> None:
    silent = Job.objects.filter(state=State.RUNNING, heartbeat_at__lt=presence.deadline())
    runner.give_back(silent, "The worker stopped answering.")


def resend_queued_jobs() -> None:
    """A job that waits while its queue is empty may have lost its message."""
    queued = Job.objects.filter(state=State.QUEUED).order_by("id")
    for queue in {job.queue for job in queued}:
        if broker.backlog(queue) == 0:
            for job in queued.filter(queue=queue):
                broker.send(job)


def tidy() -> None:
    chain.seal()  # rows whose process died between committing and sealing
    yesterday = timezone.now() - timedelta(days=1)
    Job.objects.filter(state=State.DONE, routine=True, finished_at__lt=yesterday).delete()
    Worker.objects.filter(seen_at__lt=yesterday).delete()
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
