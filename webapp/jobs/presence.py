"""Which workers are alive. They say so in the database, which works with either broker."""

import logging
import os
import socket
import threading
import time
from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.db import Error, connection
from django.db.models import QuerySet
from django.utils import timezone

from webapp.jobs import runner
from webapp.jobs.models import Job, State, Worker

logger = logging.getLogger(__name__)


def deadline() -> datetime:
    """Whatever has been silent since before this counts as lost."""
    return timezone.now() - timedelta(seconds=settings.JOB_PATIENCE)


def alive() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=deadline()).order_by("name")


def name_here(role: str) -> str:
    return f"{role}@{socket.gethostname()}:{os.getpid()}"


def announce(name: str) -> None:
    state = {"queue": name.partition("@")[0], "seen_at": timezone.now()}
    Worker.objects.update_or_create(name=name, defaults=state)


def start(name: str) -> None:
    """Take over from a dead process of the same name, and keep announcing this one."""
    orphans = Job.objects.filter(state=State.RUNNING, worker=name)
    with suppress(Error):  # the sweeper will find them instead
        runner.give_back(orphans, "The worker stopped, perhaps for lack of memory.")
    threading.Thread(target=_keep_announcing, args=[name], daemon=True).start()


def retire(prefix: str) -> None:
    """Workers were stopped on purpose, so their jobs start again with no attempt used up."""
    running = Job.objects.filter(state=State.RUNNING, worker__startswith=prefix)
    running.update(state=State.QUEUED, share=0, step="")
    Worker.objects.filter(name__startswith=prefix).delete()


def _keep_announcing(name: str) -> None:
    while True:
        try:
            announce(name)
        except Error:
            logger.warning("The database cannot be reached")
            connection.close()
        time.sleep(settings.JOB_PATIENCE / 4)
