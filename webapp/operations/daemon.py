"""What the commands that run until they are stopped have in common."""

import logging
import signal
import threading
import time
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from webapp import storage

logger = logging.getLogger(__name__)


class Daemon(BaseCommand):
    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> None:
        for request_to_stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(request_to_stop, signal.default_int_handler)
        threading.Thread(target=_tidy_local_disk, daemon=True).start()
        with suppress(KeyboardInterrupt):
            super().execute(*args, **options)


def _tidy_local_disk() -> None:
    """Each machine does this for itself, as no other can reach its scratch folder and cache."""
    while True:
        time.sleep(settings.JOB_PATIENCE)
        try:
            storage.clear_scratch(older_than=24 * 3600)
            storage.evict_deleted()
        except Exception:
            logger.exception("Tidying the data folder failed")
