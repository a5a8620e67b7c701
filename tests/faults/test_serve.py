"""`matchdesk serve` is stopped, killed and started again."""

import re
import signal
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
from django.urls import reverse

from tests.live.scene import Scene
from tests.live.stack import until
from webapp import storage


@pytest.fixture(scope="module")
def scene(new_stack, django_db_blocker):
    with new_stack(MATCHDESK_JOB_PATIENCE="6") as stack:
        stack.start()
        with django_db_blocker.unblock(), stack.attached():
            yield Scene(stack)


def end(stack, how):
    """Signal the server alone, and see that everything it started ends too."""
    family = stack.server.children(recursive=True)
    stack.server.send_signal(how)
    code = stack.server.wait()
    until(lambda: not any(map(is_running, family)))
    return code


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_admin_link_is_printed_on_the_first_start(scene):
    assert re.search(r"http://127\.0\.0\.1:\d+/welcome/\S+/", scene.stack.log.read_text())


def test_a_second_server_on_the_same_folder_is_refused(scene):
    second = scene.stack.command("serve", "--port", 0)

    assert (second.returncode, "already running" in second.stderr) == (1, True)


def test_ctrl_c_in_mid_match(scene):
    job = scene.rerun_under_way()

    assert end(scene.stack, signal.SIGINT) == 0
    scene.stack.start()

    scene.assert_sound()
    scene.assert_done_once(job, attempts=2)
    assert job.losses == 0
    assert scene.stack.log.read_text().count("/welcome/") == 1
    assert "Traceback" not in scene.stack.log.read_text()


def test_the_web_process_killed_in_mid_upload(scene):
    stack, uploads = scene.stack, f"{storage.project_folder(scene.project.pk)}/uploads"
    scene.answer()
    browser = HTTPConnection(urlsplit(stack.url).netloc)
    headers = {
        "Cookie": stack.cookie,
        "Content-Type": "multipart/form-data; boundary=edge",
        "Content-Length": str(40_000_000),
    }
    start = b'--edge\r\nContent-Disposition: form-data; name="files"; filename="more.csv"\r\n\r\n'
    url = reverse("tables:add", args=[scene.project.pk])
    browser.request("POST", url, start + b"Ada,London\n" * 2_000_000, headers)

    end(stack, signal.SIGKILL)
    browser.close()
    stack.start()

    scene.assert_sound()
    assert scene.project.sources.count() == 1
    assert not list(storage.names_under(uploads))
