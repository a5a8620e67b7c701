"""Fixtures for tests against the real server, real workers and a real browser."""

import os
import shutil
import uuid
from contextlib import contextmanager

import pytest
from django.conf import settings

from tests.live.stack import Stack
from webapp.jobs.models import Job, State

# Playwright keeps an event loop in the test's thread, and Django takes that for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

CHROMIUM_OPTIONS = ["--disable-background-networking", "--disable-component-update"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for test in items:
        if "new_stack" in test.fixturenames:
            test.add_marker("live")


@pytest.fixture(scope="session")
def new_stack(tmp_path_factory):
    """Makes installations, on PostgreSQL and Redis when the tests are."""

    def make(**options):
        defaults = {
            "MATCHDESK_LOG_ERROR_TEXT": "1",
            "MATCHDESK_MAPPER_MODEL": "google/flan-t5-small",
            "folder": tmp_path_factory.mktemp("stack") / "data",
            "database_url": os.environ.get("DATABASE_URL", ""),
            "redis_url": os.environ.get("REDIS_URL", ""),
        }
        return Stack(**defaults | options)

    return make


@pytest.fixture(scope="session")
def shared_stack(new_stack):
    with new_stack() as stack:
        stack.start()
        yield stack


@pytest.fixture
def stack(shared_stack, django_db_blocker):
    """The running installation. Models and services in the test act on it. Tests share it."""
    seen = len(shared_stack.log.read_text())
    with django_db_blocker.unblock(), shared_stack.attached():
        yield shared_stack
        Job.objects.active().update(state=State.CANCELLED)
    print(shared_stack.log.read_text()[seen:])  # pytest shows it if the test failed


@pytest.fixture(scope="session")
def running(new_stack, django_db_blocker):
    """Starts a further installation, with no neural workers and little patience for silent ones."""

    @contextmanager
    def start(services=("web", "quick", "sweeper"), **options):
        stack = new_stack(MATCHDESK_JOB_PATIENCE="6", **options)
        with stack:
            stack.start_services(*services)
            with django_db_blocker.unblock(), stack.attached():
                yield stack
        print(stack.log.read_text())

    return start


@pytest.fixture
def bucket(monkeypatch):
    """The name of an empty bucket in an S3 server on loopback, which the environment points at."""
    import boto3
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    monkeypatch.setenv("AWS_ENDPOINT_URL", "http://{}:{}".format(*server.get_host_and_port()))
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "test")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "test")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    name = uuid.uuid4().hex
    boto3.Session().client("s3").create_bucket(Bucket=name)
    yield name
    server.stop()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        if not (path or shutil.which(playwright.chromium.executable_path)):
            pytest.skip("Browser tests need Chromium on PATH, or `playwright install chromium`.")
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_OPTIONS)


@pytest.fixture
def open_page(browser, stack):
    """`open_page(user)` is a browser window of that user's; with no user, a stranger's.

    A script error, a breach of the content security policy or a server error fails the test.
    """
    windows, faults = [], []

    def open_as(user=None, **options):
        window = browser.new_context(base_url=stack.url, **options)
        windows.append(window)
        window.set_default_timeout(60_000)
        if user:
            cookie = {"name": settings.SESSION_COOKIE_NAME, "value": stack.session_of(user)}
            window.add_cookies([cookie | {"url": stack.url}])
        page = window.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("response", lambda reply: reply.status >= 500 and faults.append(reply.url))
        return page

    yield open_as
    for window in windows:
        window.close()
    assert not faults


@pytest.fixture
def page(open_page, stack):
    """A window signed in as the site admin. `page.goto("/")` opens the project list."""
    return open_page(stack.admin)
