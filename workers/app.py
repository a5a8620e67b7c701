"""The Celery app. Only its pool processes set Django up; their parent just passes messages on."""

import gc
import logging.config
import os
from typing import Any

import django
from billiard import current_process
from celery import signals
from django.conf import settings
from django.db import close_old_connections

from webapp.jobs.broker import RUN_JOB, celery_app

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")

app = celery_app()
app.conf.imports = [__name__]


def worker_name() -> str:
    """A process that replaces a dead one gets the same name."""
    return f"{os.environ['MATCHDESK_WORKER']}/{current_process().index}"


@signals.setup_logging.connect
def use_our_logging(**signal: Any) -> None:
    logging.config.dictConfig(settings.LOGGING)


@signals.worker_process_init.connect
def start_pool_process(**signal: Any) -> None:
    django.setup()
    from webapp import warming
    from webapp.jobs import presence

    presence.start(worker_name())
    queue = worker_name().partition("@")[0]
    if queue == "long":
        warming.warm_matcher()
    elif queue == "gpu":
        warming.warm_mapper()
    # Or a job that reads many rows would spend most of its time on walks through the libraries.
    gc.collect()
    gc.freeze()


@app.task(name=RUN_JOB)
def run_job(job_id: int) -> None:
    from webapp.jobs import runner

    close_old_connections()
    runner.execute(job_id, worker_name())
