"""The web server, and what has to happen before it takes requests."""

import fcntl
import gc
import socket
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import polars as pl
import waitress
from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from core.errors import InputError
from core.tables import limits
from webapp.accounts.services import first_admin_link
from webapp.command import table_names

THREADS = 16
MAX_REQUEST_BYTES = limits.BYTES + 2**20  # the largest file, and the form around it


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, help="default: 8000")
    parser.add_argument("--host", default="127.0.0.1", help="default: this machine only")


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {host} port {port} ({error}). Choose another with --port."
        ) from error


@contextmanager
def sole_use_of_data_folder() -> Iterator[None]:
    with (settings.DATA_DIR / "serve.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"Matchdesk is already running on {settings.DATA_DIR}.") from None
        yield


def migrate() -> None:
    table_names()  # explains a database that cannot be opened
    call_command("migrate", verbosity=0, skip_checks=True)


def load_views() -> None:
    """So that the first page is quick."""
    gc.disable()  # nearly all that is loaded is there to stay
    get_resolver().url_patterns  # noqa: B018
    gc.freeze()  # or the collector would pause requests to walk through it
    gc.enable()


def run(listener: socket.socket) -> None:
    """Serve until interrupted."""
    tempfile.tempdir = str(settings.SCRATCH_DIR)  # where waitress buffers large uploads
    # The streaming engine hands a page's small queries between threads hundreds of times, and
    # while workers keep the cores busy, each hand-over waits for one.
    pl.Config.set_engine_affinity(pl.InMemoryEngine())
    server = waitress.create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=THREADS,
        connection_limit=1000,
        asyncore_use_poll=True,
        max_request_body_size=MAX_REQUEST_BYTES,
        ident="Matchdesk",
        **_proxy_options(),
    )
    load_views()
    address = settings.PUBLIC_URL or _local_address(listener)
    greeting = f"Matchdesk is running at {address}/ with its data in {settings.DATA_DIR}"
    if link := first_admin_link():
        greeting += f"\nCreate the first admin with this one-time link:\n\n    {address}{link}\n"
    print(greeting, flush=True)
    server.run()


def _local_address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{host if host == '127.0.0.1' else 'localhost'}:{port}"


def _proxy_options() -> dict[str, Any]:
    if not settings.BEHIND_TLS_PROXY:
        return {}
    return {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
