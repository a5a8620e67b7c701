"""Spreading a large run's search and comparison over the workers."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial

import polars as pl

from matching import Index
from matching.index import Spread
from matching.native import on_threads
from webapp import storage
from webapp.jobs import sharing
from webapp.jobs.task import Task

FEWEST_RECORDS = 20_000  # below this, a helper would still be loading when the run ends


@contextmanager
def across_workers(task: Task, records: int) -> Iterator[Spread | None]:
    """The `spread` for `Run.build`, or None where this worker is better off alone."""
    if records < FEWEST_RECORDS or not sharing.other_workers(task):
        yield None
        return
    # The index holds cell values, so it lies among the runs, where an erasure finds it.
    prefix = f"{storage.project_folder(task.project.pk)}/runs/index-{task.job.pk}"
    name, saved = f"{prefix}-{task.job.attempt}", False

    def spread(index: Index, step: str, chunks: list[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        nonlocal saved
        if not saved:
            with storage.writing(name, lasting=False) as folder:
                index.save(folder)
            saved = True
        arguments = {"index": name, "step": step}
        return sharing.share(task, chunks, partial(_work, index, step), "runs.shard", arguments)

    try:
        yield spread
    finally:
        for attempt in range(1, task.job.attempt + 1):
            storage.delete(f"{prefix}-{attempt}")


def help_with(task: Task, shared: int, index: str, step: str) -> None:
    load = cache(lambda: Index.load(storage.local(index)))
    sharing.help_with(task, shared, lambda chunks: _work(load(), step, chunks))


def _work(index: Index, step: str, chunks: list[pl.DataFrame]) -> list[pl.DataFrame]:
    return list(on_threads(partial(index.work, step), chunks))
