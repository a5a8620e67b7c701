"""PostgreSQL and Redis go away. They are this module's own, so no other test notices."""

import os
import re
import subprocess
import tempfile

import pytest
from django.db import connection

from tests.live.scene import Scene
from tests.live.stack import ROOT, until

pytestmark = pytest.mark.skipif(
    not os.environ.get("DATABASE_URL"), reason="Run with `.ci/services run pytest`."
)


@pytest.fixture(scope="module")
def services():
    # PostgreSQL's own user cannot enter pytest's temporary folders.
    with tempfile.TemporaryDirectory() as folder:

        def control(verb, *service):
            command = [ROOT / ".ci" / "services", verb, folder, *service]
            return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

        yield control
        control("stop")


@pytest.fixture(scope="module")
def scene(services, running):
    urls = re.findall(r"export (\w+)=(\S+)", services("start"))
    with running(**{name.lower(): url for name, url in urls}) as stack:
        yield Scene(stack)


def test_redis_restarts_empty(scene, services):
    services("stop", "redis")
    scene.answer()
    job = scene.rerun()
    assert scene.stack.get("/readyz")[0] == 503
    scene.assert_readable()

    services("start", "redis")

    scene.assert_sound()
    scene.assert_done_once(job, attempts=1)
    assert scene.stack.get("/readyz")[0] == 200


def test_postgresql_crashes_in_mid_match(scene, services):
    scene.answer()
    job = scene.rerun_under_way()

    with scene.paused(job):
        services("stop", "postgres")
    until(lambda: "Job crashed" in scene.stack.log.read_text())
    services("start", "postgres")
    connection.close()

    scene.assert_sound()
    scene.assert_done_once(job, attempts=2)
