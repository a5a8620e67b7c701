import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.timing import cost_of
from tests.live.stack import Stack, until


@contextmanager
def installation(*services: str, **environment: str) -> Iterator[Stack]:
    """With the services of docker-compose.yml that are named, or else `matchdesk serve`."""
    servers = os.environ.get("DATABASE_URL", ""), os.environ.get("REDIS_URL", "")
    with (
        tempfile.TemporaryDirectory() as folder,
        Stack(Path(folder, "data"), *servers, **environment) as stack,
    ):
        stack.start_services(*services) if services else stack.start()
        with stack.attached():
            yield stack


def wait_for_workers(stack: Stack) -> None:
    """Until they have loaded their models, and the installation is idle."""

    def used() -> float:
        return sum(sum(child.cpu_times()[:2]) for child in stack.server.children(recursive=True))

    def idle() -> bool:
        before = used()
        time.sleep(0.5)
        return used() - before < 0.1

    until(idle)


def back_up_and_restore(stack: Stack) -> dict[str, float]:
    """The seconds of each. The restore is into a new data folder."""
    backup, elsewhere = stack.folder.with_name("backup.zip"), Stack(stack.folder.with_name("new"))
    return {
        command.capitalize(): cost_of(command, backup, environment=where.environment).seconds
        for command, where in (("backup", stack), ("restore", elsewhere))
    }
