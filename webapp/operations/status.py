"""What the status page and the metrics report."""

import shutil
from dataclasses import dataclass
from datetime import datetime

from django.conf import settings

from webapp.jobs import presence
from webapp.jobs.models import Job, Queue, State


@dataclass(frozen=True)
class QueueStatus:
    name: str
    workers: list[str]
    running: int
    queued: int
    waiting_since: datetime | None


def queues() -> list[QueueStatus]:
    workers, statuses = list(presence.alive()), []
    for name in Queue.values:
        queued = Job.objects.filter(queue=name, state=State.QUEUED)
        statuses.append(
            QueueStatus(
                name,
                workers=[worker.name for worker in workers if worker.queue == name],
                running=Job.objects.filter(queue=name, state=State.RUNNING).count(),
                queued=queued.count(),
                waiting_since=queued.order_by("id").values_list("created_at", flat=True).first(),
            )
        )
    return statuses


def sweeper_alive() -> bool:
    return presence.alive().filter(queue="sweeper").exists()


def free_bytes() -> int:
    return shutil.disk_usage(settings.DATA_DIR).free
