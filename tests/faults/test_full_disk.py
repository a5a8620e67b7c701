import os
import subprocess

import pytest

from tests.live.scene import Scene
from tests.live.stack import until
from webapp.jobs.models import State
from webapp.jobs.services import retry

DISK_BYTES = 100 * 2**20


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", f"size={DISK_BYTES}", "tmpfs", disk]
    if os.geteuid() != 0 or subprocess.run(mount).returncode:
        pytest.skip("Mounting a small disk takes root.")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_the_data_folder_fills_up_in_mid_match(small_disk, running):
    with running(folder=small_disk) as stack:
        scene = Scene(stack)
        expected = scene.entities()
        job = scene.rerun_under_way()

        filler = small_disk / "filler"
        with scene.paused(job), pytest.raises(OSError, match="No space"):
            filler.write_bytes(bytes(DISK_BYTES))
        until(lambda: "Job crashed" in stack.log.read_text())
        assert scene.entities() == expected
        scene.assert_readable()
        filler.unlink()

        # If there was no room even to record the failure, the sweeper runs the job again.
        until(lambda: job.refresh_from_db() or not job.active)
        if job.state == State.FAILED:
            assert "disk is full" in job.error
            retry(stack.actor, job)
        scene.assert_sound()
        scene.assert_done_once(job, attempts=2)
