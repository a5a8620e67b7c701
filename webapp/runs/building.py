"""The match job: from the tables to a saved run, and on to its first fit."""

from contextlib import suppress
from dataclasses import asdict

import polars as pl

import matching
from core.errors import InputError
from core.progress import portion
from webapp import storage
from webapp.audit import log as audit
from webapp.entities import publishing
from webapp.jobs.task import Task
from webapp.review.labels import labels
from webapp.runs import fitting, inputs, results, sharding
from webapp.runs.fields import lay_out
from webapp.runs.models import Matching, Run
from webapp.runs.sources import load_sources
from webapp.tables.models import Source


def match(task: Task, afresh: bool) -> None:
    project = task.project
    # The row comes first: an erasure from here on finds it, and marks it as discarded.
    with task.writing():
        state = Matching.lock(project)
        row = project.runs.create(job=task.job, folder=storage.new_name(project.pk, "runs"))
    tables = inputs.tables(project)
    if not tables:
        _clear(task)
        return
    row.inputs = inputs.describe(tables, state)
    _build(task, row, tables, state.fit.run if state.fit and not afresh else None)
    if _mark_ready(task, row):
        fitting.fit_first(task, row, portion(task.progress, 0.78, 1))


def _build(task: Task, row: Run, tables: list[Source], last: Run | None) -> None:
    task.progress(0, "Reading the records")
    sources = load_sources(tables, row.inputs["shape"]["fields"])
    records = pl.concat(
        pl.DataFrame({"key": source.keys}).with_columns(source=pl.lit(int(source.name), pl.Int64))
        for source in sources
    )
    progress = portion(task.progress, 0.05, 0.75)
    if last and (previous := _updatable(last, row)):
        row.incremental = True
        run = previous.update(sources, progress=progress)
    else:
        decided = labels(task.project).select("left", "right")
        within = row.inputs["shape"]["within"]
        with sharding.across_workers(task, records.height) as spread:
            run = matching.Run.build(sources, within, decided, progress=progress, spread=spread)

    task.progress(0.75, "Saving the candidates")
    row.records = records.height
    row.fields = [asdict(field) for field in lay_out(run, sources, tables)]
    results.save_run(row, run, records)


def _updatable(previous: Run, row: Run) -> matching.Run | None:
    if previous.files == Run.Files.READY and previous.inputs["shape"] == row.inputs["shape"]:
        with suppress(FileNotFoundError, InputError):
            return results.load_run(previous)
    return None


def _mark_ready(task: Task, row: Run) -> bool:
    ready = False
    try:
        with task.writing():
            Matching.lock(task.project)
            if not Run.objects.filter(pk=row.pk, files=Run.Files.BUILDING).exists():
                return False  # the erasure has asked for another run
            row.files = Run.Files.READY
            row.save()
            audit.record(
                task.actor,
                "run.built",
                project=task.project,
                subject=row,
                after={"records": row.records, "incremental": row.incremental},
            )
        ready = True
    finally:
        if not ready:
            storage.delete(row.folder)
    return True


def _clear(task: Task) -> None:
    """The last table has gone."""
    with task.finishing():
        state = Matching.lock(task.project)
        publishing.end_all(task.project)
        state.fit, state.edition = None, state.edition + 1
        state.save()
