"""`python -m workers QUEUE NAME` is one Celery worker, as `matchdesk worker` starts it."""

import os
import signal
import sys
import threading
import warnings
from contextlib import suppress

from billiard import semaphore_tracker
from celery.exceptions import SecurityWarning

from workers.app import app

# Two quick jobs at once, so that one project's import does not delay another's refit.
CONCURRENCY = {"quick": 2}
# On one machine, the pages come first, then what someone is waiting for.
NICENESS = {"quick": 10, "gpu": 10, "long": 12, "training": 19}


def give_way(queue: str) -> None:
    os.nice(NICENESS[queue])
    if queue == "training" and sys.platform == "linux":
        # However nice it is, it would finish its turn on a core before a page got one.
        with suppress(OSError):  # some sandboxes lack this policy
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def end_with_parent() -> None:
    """The parent holds our standard input open for as long as it lives."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    queue, name = sys.argv[1:]
    os.environ["MATCHDESK_WORKER"] = name
    warnings.simplefilter("ignore", SecurityWarning)  # for root; our messages are never pickles
    # The worker and its pool are killed as one group. The tracker must stay out of it, to free
    # their semaphores afterwards.
    semaphore_tracker.ensure_running()
    os.setpgid(0, 0)
    give_way(queue)
    threading.Thread(target=end_with_parent, daemon=True).start()
    app.Worker(
        queues=[queue],
        hostname=name,
        concurrency=CONCURRENCY.get(queue, 1),
        quiet=True,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()
