"""A real installation, in processes of its own, on a database and a data folder of its own."""

import itertools
import os
import re
import subprocess
import sys
import time
import uuid
from contextlib import closing, contextmanager
from functools import cached_property
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url
import psutil
import psycopg
import yaml
from django.conf import settings
from django.db import connections
from django.test import Client, override_settings

from webapp.accounts.actor import Actor, Interface
from webapp.accounts.models import User
from webapp.jobs import broker
from webapp.jobs.models import Job, State
from webapp.projects.services import create_project

ROOT = Path(__file__).parents[2]
_redis_databases = itertools.cycle(range(1, 16))


def until(condition, timeout=180, pause=0.02):
    """The condition's first true value. The timeout only keeps a failure from hanging."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "This did not happen in time."
        time.sleep(pause)
    return value


class Stack:
    def __init__(self, folder, database_url="", redis_url="", **environment):
        self.folder = folder
        self.log = folder.with_suffix(".log")
        self.server_url = database_url
        self.database_url = database_url and _with_path(database_url, f"md_{uuid.uuid4().hex}")
        self.redis_url = redis_url and _with_path(redis_url, next(_redis_databases))
        self.environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "webapp.settings",
            "MATCHDESK_DATA_DIR": str(folder),
            "MATCHDESK_SECRET_KEY": settings.SECRET_KEY,
            "DATABASE_URL": self.database_url,
            "REDIS_URL": self.redis_url,
            "PYTHONPATH": str(ROOT),
            **environment,
        }
        self.processes = []
        self.url = ""

    def __enter__(self):
        self._administer("CREATE DATABASE {}")
        return self

    def __exit__(self, *error):
        self.stop()
        self._administer("DROP DATABASE {} WITH (FORCE)")

    def _administer(self, statement):
        if self.database_url:
            with psycopg.connect(self.server_url, autocommit=True) as server:
                server.execute(statement.format(urlsplit(self.database_url).path[1:]))

    # Processes

    def command(self, *arguments):
        """Run `matchdesk` on this installation, to its end."""
        command = [sys.executable, "-m", "webapp", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True)

    def spawn(self, *arguments, **variables):
        with self.log.open("a") as log:
            command = [sys.executable, "-m", "webapp", *map(str, arguments)]
            self.processes.append(
                psutil.Popen(command, env=self.environment | variables, stdout=log, stderr=log)
            )
        return self.processes[-1]

    def start(self, command="serve", *options):
        """Start `serve` or `web`, on the same port as before, and wait until it listens."""
        self.log.touch()
        seen = len(self.log.read_text())
        port = urlsplit(self.url).port or 0
        self.server = self.spawn(command, *options, "--host", "127.0.0.1", "--port", port)

        def address():
            assert self.server.poll() is None, self.log.read_text()
            return re.search(r"running at (\S+)/ ", self.log.read_text()[seen:])

        self.url = until(address)[1]

    def start_services(self, *names):
        """Run services of docker-compose.yml as local processes, by their own commands."""
        services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
        for name in names:
            _, command, *options = services[name]["command"]
            if command == "web":
                self.start(command, *options)
            else:
                self.spawn(command, *options)

    def stop(self):
        while self.processes:
            process = self.processes.pop()
            if process.poll() is None:
                process.terminate()
                process.wait()

    # The test's own view of it

    @contextmanager
    def attached(self):
        """Point this process's models, storage and broker at the installation."""
        database = connections.settings["default"]
        original = database.copy()
        _forget_connection()
        if self.database_url:
            database.update(dj_database_url.parse(self.database_url), OPTIONS={})
        else:
            database.update(settings.SQLITE, NAME=self.folder / "matchdesk.sqlite3")
        files = {**settings.STORAGES["default"], "OPTIONS": {"location": self.folder / "files"}}
        if bucket := self.environment.get("MATCHDESK_S3_BUCKET"):
            files = {
                "BACKEND": "storages.backends.s3.S3Storage",
                "OPTIONS": {"bucket_name": bucket},
            }
        broker.celery_app.cache_clear()
        try:
            with override_settings(
                DATA_DIR=self.folder,
                SCRATCH_DIR=self.folder / "scratch",
                STORAGES=settings.STORAGES | {"default": files},
                REDIS_URL=self.redis_url,
            ):
                yield self
        finally:
            _forget_connection()
            database.update(original)
            broker.celery_app.cache_clear()

    @property
    def admin(self):
        return User.objects.get_or_create(username="admin", is_admin=True)[0]

    @property
    def actor(self):
        return Actor(self.admin, Interface.BROWSER)

    def new_project(self, name="Customers"):
        return create_project(self.actor, name)

    def new_member(self, project, username, role):
        user = User.objects.get_or_create(username=username)[0]
        project.memberships.create(user=user, role=role)
        return user

    def session_of(self, user):
        client = Client()
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        return client.cookies[settings.SESSION_COOKIE_NAME].value

    @cached_property
    def cookie(self):
        return f"{settings.SESSION_COOKIE_NAME}={self.session_of(self.admin)}"

    def get(self, path):
        """The status and the text of a page, as the admin gets it."""
        with closing(HTTPConnection(urlsplit(self.url).netloc)) as server:
            server.request("GET", path, headers={"Cookie": self.cookie})
            response = server.getresponse()
            return response.status, response.read().decode()

    def settle(self, project, ignoring=("training",)):
        """Wait for the project's jobs, but for those on some queues, and check that none failed."""
        jobs = Job.objects.filter(project=project)
        until(lambda: not jobs.active().exclude(queue__in=ignoring).exists())
        failures = list(jobs.filter(state=State.FAILED).values_list("kind", "error"))
        assert not failures, failures


def _forget_connection():
    connections["default"].close()
    del connections["default"]


def _with_path(url, path):
    return urlsplit(url)._replace(path=f"/{path}").geturl()
