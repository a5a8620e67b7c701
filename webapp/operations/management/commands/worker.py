import threading
from argparse import ArgumentParser
from typing import Any

from webapp.jobs.models import Queue
from webapp.operations import supervisor
from webapp.operations.daemon import Daemon


class Command(Daemon):
    help = "Start a Celery worker for each of the queues named."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queues", nargs="+", choices=Queue.values)

    def handle(self, *, queues: list[str], **options: Any) -> None:
        with supervisor.workers(sorted(set(queues))):
            threading.Event().wait()
