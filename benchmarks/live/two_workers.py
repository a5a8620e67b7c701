"""A full run on one single-core worker, and on two. Needs Linux, Redis and two cores.

.ci/services run python -m benchmarks.live.two_workers records.csv
"""

import argparse
import os
import time
from collections import Counter
from pathlib import Path

from benchmarks.live.installation import installation
from tests.live.scene import NEURAL, people_csv, upload
from tests.live.stack import Stack, until
from webapp.jobs import presence
from webapp.projects.models import Project
from webapp.runs import results, sharding
from webapp.runs.services import start_match


def main(table: Path) -> None:
    with installation("web", "sweeper", POLARS_MAX_THREADS="1", OMP_NUM_THREADS="1") as stack:
        stack.spawn("worker", "quick")
        large, small = stack.new_project(), stack.new_project()
        upload(stack.actor, large, table.read_bytes())
        upload(stack.actor, small, people_csv(sharding.FEWEST_RECORDS))
        timings, pairs = [], []
        cores = sorted(os.sched_getaffinity(0))
        for count, core in enumerate(cores[:2], 1):
            os.sched_setaffinity(0, [core])  # the worker inherits it
            stack.spawn("worker", "long")
            os.sched_setaffinity(0, cores)
            until(lambda count=count: presence.alive().filter(queue="long").count() == count)
            for project in (large, small):
                stack.settle(project, ignoring=NEURAL)
            _match(stack, small)  # so that every worker has started up
            timings.append(_match(stack, large))
            pairs.append(results.scored_pairs(results.current_fit(large)).collect())

    one, two = timings
    print(f"{'Seconds':36}{'1 worker':>10}{'2 workers':>10}{'Ratio':>7}")
    for step in [step for step in one if one[step] > 0.02 * one["Whole run"] and two[step]]:
        print(f"{step:36}{one[step]:10.1f}{two[step]:10.1f}{one[step] / two[step]:7.2f}")
    print("The results are", "the same." if pairs[0].equals(pairs[1]) else "DIFFERENT.")


def _match(stack: Stack, project: Project) -> Counter[str]:
    """Seconds by step, as the progress bar shows them."""
    job, seconds = start_match(stack.actor, project, afresh=True), Counter[str]()
    while job.active:
        before = time.monotonic()
        time.sleep(0.2)
        job.refresh_from_db()
        seconds[job.step or "Starting"] += time.monotonic() - before
    stack.settle(project, ignoring=NEURAL)
    seconds["Whole run"] = job.seconds
    return seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    main(parser.parse_args().table)
