"""What a handler is given: one attempt at a job."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import Error, connection, transaction
from django.utils import timezone

from webapp.accounts.actor import Actor, Interface
from webapp.jobs.models import Job, JobQuerySet, State
from webapp.projects.models import Project

logger = logging.getLogger(__name__)

_REPORT_EVERY = 0.4  # seconds


class Interrupted(BaseException):
    """The job was cancelled, or given to another worker. `except Exception` lets this pass."""


class Task:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.actor = Actor(job.user, Interface(job.interface))
        self.result: dict[str, Any] = {}
        self.finished = False
        self._report = (0.0, "")
        self._interrupted = False

    @property
    def project(self) -> Project:
        assert self.job.project is not None
        return self.job.project

    def progress(self, share: float, step: str) -> None:
        """Cheap, and safe from any thread: the heartbeat does the writing."""
        if self._interrupted and not self.finished:
            raise Interrupted
        self._report = (min(max(float(share), 0.0), 1.0), step[:200])

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that commits only if this attempt still holds the job."""
        with transaction.atomic():
            yield
            if not self.row().update(heartbeat_at=timezone.now()):
                raise Interrupted

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """The last transaction. It also marks the job done, so it commits exactly once."""
        with transaction.atomic():
            yield
            if not self.row().update(
                state=State.DONE, share=1, step="", result=self.result, finished_at=timezone.now()
            ):
                raise Interrupted
        self.finished = True

    def row(self) -> JobQuerySet:
        """The job's row, for as long as this attempt holds it."""
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=State.RUNNING)

    @contextmanager
    def heartbeat(self) -> Iterator[None]:
        stop = threading.Event()
        thread = threading.Thread(target=self._beat, args=[stop], daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    def _beat(self, stop: threading.Event) -> None:
        written, written_at = self._report, time.monotonic()
        while not self._interrupted and not stop.wait(_REPORT_EVERY):
            share, step = report = self._report
            if report == written and time.monotonic() - written_at < settings.JOB_PATIENCE / 20:
                continue
            try:
                held = self.row().update(share=share, step=step, heartbeat_at=timezone.now())
            except Error:
                logger.warning("A heartbeat failed", extra={"fields": {"job": self.job.pk}})
                connection.close()  # the next one reconnects
            else:
                self._interrupted = not held
                written, written_at = report, time.monotonic()
        connection.close()
