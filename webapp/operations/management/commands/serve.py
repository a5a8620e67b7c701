import threading
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from webapp import storage
from webapp.accounts.actor import OPERATOR
from webapp.demo.services import NAME as DEMO_NAME
from webapp.demo.services import create_demo
from webapp.jobs import presence, sweeper
from webapp.jobs.models import Queue
from webapp.operations import server, supervisor
from webapp.operations.daemon import Daemon
from webapp.projects.models import Project


class Command(Daemon):
    help = "Start the web server, the workers and the sweeper. Ctrl-C stops them all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        server.add_arguments(parser)
        parser.add_argument("--demo", action="store_true", help="add a project with made-up data")

    def handle(self, *, host: str, port: int, demo: bool, **options: Any) -> None:
        with server.sole_use_of_data_folder(), server.listen(host, port) as listener:
            server.migrate()
            if not settings.REDIS_URL:
                # Nothing else works on this folder, so whatever looks busy was cut off by a crash.
                presence.retire("")
                storage.clear_scratch(older_than=0)
            if demo and not Project.objects.filter(name=DEMO_NAME).exists():
                create_demo(OPERATOR)
            server.load_views()  # before the workers' own loading takes the processor
            with supervisor.workers(Queue.values):
                threading.Thread(target=sweeper.run, daemon=True).start()
                server.run(listener)
