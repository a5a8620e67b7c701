"""Dividing one job's work among the workers of its queue, through storage.

The job takes chunks like any helper, and never waits for one: when none is left to take, it does
those whose results are still missing. So a helper that is busy, lost or frozen does no harm.
"""

import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import polars as pl
from django.core.files.storage import default_storage
from django.db import transaction

from webapp import storage
from webapp.accounts.actor import SYSTEM
from webapp.jobs import presence
from webapp.jobs.models import Job, SharedWork, State
from webapp.jobs.services import enqueue
from webapp.jobs.task import Task

# Given a few chunks, their results in order.
Work = Callable[[list[pl.DataFrame]], list[pl.DataFrame]]


def other_workers(task: Task) -> int:
    return presence.alive().filter(queue=task.job.queue).exclude(name=task.job.worker).count()


def share(
    task: Task, chunks: list[pl.DataFrame], work: Work, helper: str, arguments: Mapping[str, Any]
) -> Iterator[pl.DataFrame]:
    """The chunks' results, in order. Jobs of the kind `helper` are to call `help_with`."""
    shared = _offer(task, chunks, helper, arguments)
    results: dict[int, pl.DataFrame] = {}
    try:
        for number in range(len(chunks)):
            while number not in results:
                if (result := _read(shared, f"result-{number}")) is not None:
                    results[number] = result
                else:
                    numbers = _take(shared.pk) or range(number, number + 1)
                    results |= zip(numbers, work([chunks[n] for n in numbers]), strict=True)
            yield results.pop(number)
    finally:
        Job.objects.filter(state=State.QUEUED, kind=helper, arguments__shared=shared.pk).delete()
        _withdraw(shared)


def help_with(task: Task, shared_id: int, work: Work) -> None:
    shared = SharedWork.objects.filter(pk=shared_id).first()
    if shared is None:
        return
    done = 0
    try:
        with suppress(FileNotFoundError):  # the job has ended, and taken its files away
            while numbers := _take(shared.pk):
                task.progress(numbers.start / shared.chunks, "Working on another job's chunks")
                chunks = [pl.read_ipc(_open(shared, f"chunk-{n}")) for n in numbers]
                for number, result in zip(numbers, work(chunks), strict=True):
                    _write(shared, f"result-{number}", result)
                done += len(numbers)
    finally:
        if not SharedWork.objects.filter(pk=shared_id).exists():
            storage.delete(shared.folder)
    task.result["chunks"] = done


def _offer(
    task: Task, chunks: list[pl.DataFrame], helper: str, arguments: Mapping[str, Any]
) -> SharedWork:
    for left_by_a_lost_attempt in SharedWork.objects.filter(job=task.job):
        _withdraw(left_by_a_lost_attempt)
    folder = storage.new_name(task.project.pk, "shared")
    with task.writing():
        shared = SharedWork.objects.create(job=task.job, folder=folder, chunks=len(chunks))
    for number, chunk in enumerate(chunks):
        _write(shared, f"chunk-{number}", chunk)
    with task.writing():
        for _ in range(min(other_workers(task), len(chunks) - 1)):
            enqueue(SYSTEM, helper, None, {"shared": shared.pk, **arguments}, queue=task.job.queue)
    return shared


def _withdraw(shared: SharedWork) -> None:
    SharedWork.objects.filter(pk=shared.pk).delete()
    storage.delete(shared.folder)


@transaction.atomic
def _take(shared_id: int) -> range:
    """The next chunks, one for each of this process's threads."""
    rows = SharedWork.objects.filter(pk=shared_id)
    shared = rows.select_for_update().first()
    if shared is None:
        return range(0)
    numbers = range(shared.taken, min(shared.taken + pl.thread_pool_size(), shared.chunks))
    rows.update(taken=numbers.stop)
    return numbers


def _write(shared: SharedWork, name: str, frame: pl.DataFrame) -> None:
    with storage.writing(f"{shared.folder}/{name}", lasting=False) as path:
        frame.write_ipc(path)


def _open(shared: SharedWork, name: str) -> io.BytesIO:
    with default_storage.open(f"{shared.folder}/{name}") as file:
        return io.BytesIO(file.read())


def _read(shared: SharedWork, name: str) -> pl.DataFrame | None:
    try:
        return pl.read_ipc(_open(shared, name))
    except FileNotFoundError:
        return None
