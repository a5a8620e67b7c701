"""Starts a worker for each queue, starts it again if it dies, and stops them all at the end."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from django.db import Error

from webapp.jobs import presence

logger = logging.getLogger(__name__)

# -P keeps a folder called "core" or "workers" in the current directory from being imported.
PYTHON = [sys.executable, "-P", "-W", "ignore:semaphore_tracker"]


class WorkerProcess:
    def __init__(self, queue: str) -> None:
        self.queue = queue
        self.name = presence.name_here(queue)
        self.start()

    def start(self) -> None:
        command = [*PYTHON, "-m", "workers", self.queue, self.name]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE)

    def kill(self) -> None:
        """Jobs are built to survive this, and waiting for one could take minutes."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()


@contextmanager
def workers(queues: Sequence[str]) -> Iterator[None]:
    running = [WorkerProcess(queue) for queue in queues]
    stop = threading.Event()
    watcher = threading.Thread(target=_revive, args=[running, stop], daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stop.set()
        watcher.join()
        for worker in running:
            worker.kill()
        with suppress(Error):  # the sweeper will find their jobs instead
            for worker in running:
                presence.retire(f"{worker.name}/")


def _revive(running: list[WorkerProcess], stop: threading.Event) -> None:
    while not stop.wait(1):
        for worker in running:
            if worker.process.poll() is not None:
                logger.warning("A worker died", extra={"fields": {"worker": worker.name}})
                worker.kill()
                worker.start()
