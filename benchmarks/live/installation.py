import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.live.stack import Stack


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
