"""The Celery app as a sender sees it. `workers` adds the tasks."""

import logging
import os
import ssl
from functools import cache
from typing import TYPE_CHECKING, Any

from celery import Celery
from django.conf import settings

if TYPE_CHECKING:
    from webapp.jobs.models import Job

logger = logging.getLogger(__name__)

RUN_JOB = "matchdesk.run_job"


@cache
def celery_app() -> Celery:
    # These would override our settings, and send our jobs to another application's broker.
    for name in ("CELERY_BROKER_URL", "CELERY_BROKER_READ_URL", "CELERY_BROKER_WRITE_URL"):
        os.environ.pop(name, None)
    app = Celery("matchdesk", fixups=[], set_as_current=False)
    app.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,  # the sweeper retries; a request should not wait for that
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        worker_enable_remote_control=False,
        worker_pool_start_method="spawn",  # CUDA and thread pools do not survive a fork
        worker_proc_alive_timeout=300,
        **(_redis() if settings.REDIS_URL else _filesystem()),
    )
    return app


def send(job: "Job") -> None:
    send_message(RUN_JOB, job.queue, job.pk)


def send_message(task: str, queue: str, *arguments: Any) -> None:
    try:
        celery_app().send_task(task, arguments, queue=queue)
    except Exception:
        logger.exception("The broker did not take a message")


def backlog(queue: str) -> int:
    """How many messages wait in the broker."""
    with celery_app().connection_for_write() as connection:
        return connection.default_channel.queue_declare(queue).message_count


def _redis() -> dict[str, Any]:
    return {
        "broker_url": settings.REDIS_URL,
        "broker_use_ssl": _tls(settings.REDIS_URL),
        "broker_transport_options": {
            "socket_connect_timeout": 2,
            "socket_timeout": 5,
            "max_retries": 0,
        },
        # A busy worker must not hold a message that an idle one could take.
        "worker_prefetch_multiplier": 1,
        "worker_disable_prefetch": True,
    }


def _tls(url: str) -> dict[str, Any] | None:
    """Left to itself, kombu takes any certificate. Options in the URL come before these."""
    return {"ssl_cert_reqs": ssl.CERT_REQUIRED} if url.startswith("rediss:") else None


def _filesystem() -> dict[str, Any]:
    folder = str(settings.DATA_DIR / "broker")
    return {
        "broker_url": "filesystem://localhost",
        "broker_transport": "webapp.jobs.folder_transport:Transport",
        "broker_transport_options": {
            "data_folder_in": folder,
            "data_folder_out": folder,
            "control_folder": folder,
            "polling_interval": 0.1,
        },
        # Each queue has one worker here, and with a limit it would idle 2 s between messages.
        "worker_prefetch_multiplier": 0,
    }
