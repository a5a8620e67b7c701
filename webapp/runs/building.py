"""The match job: from the tables to a saved run, and on to its first fit."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict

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
from webapp.runs.sources import load_changes, load_sources
from webapp.tables import records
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
    task.progress(0, "Reading the records")
    run = None if afresh or not state.fit else _updated(row, tables, state.fit.run)
    row.incremental = run is not None
    run = run or _built(task, row, tables)
    row.records = len(run.index.records)
    with _saving(task, row, run):
        draft = fitting.first_draft(project, row, run, portion(task.progress, 0.8, 0.95))
    del run  # a large one need not be held while its entities are written
    fitting.fit_first(task, row, draft)


def _built(task: Task, row: Run, tables: list[Source]) -> matching.Run:
    shape = row.inputs["shape"]
    sources = load_sources(tables, shape)
    decided = labels(task.project).select("left", "right")
    progress = portion(task.progress, 0.05, 0.8)
    with sharding.across_workers(task, sum(s.frame.height for s in sources)) as spread:
        run = matching.Run.build(
            sources, shape["within"], decided, progress=progress, spread=spread
        )
    row.fields = [asdict(field) for field in lay_out(run, sources, tables)]
    return run


def _updated(row: Run, tables: list[Source], last: Run) -> matching.Run | None:
    """The last run with what was uploaded since, or None where only a full run will do."""
    if last.files != Run.Files.READY or last.inputs["shape"] != row.inputs["shape"]:
        return None
    try:
        run = results.load_run(last)
    except (FileNotFoundError, InputError):
        return None
    uploads = set(row.inputs["uploads"]).difference(last.inputs["uploads"])
    changed = load_changes(tables, row.inputs["shape"], uploads)
    removed = records.removed_by(uploads)
    if not run.is_worth_updating(len(removed) + sum(source.frame.height for source in changed)):
        return None
    row.fields = last.fields
    return run.update(changed, removed)


@contextmanager
def _saving(task: Task, row: Run, run: matching.Run) -> Iterator[None]:
    """Store the run while the block works with it. If either fails, nothing stays stored."""
    ready = False
    try:
        with ThreadPoolExecutor(1) as pool:
            saved = pool.submit(results.save_run, row, run)
            yield
            saved.result()
        ready = _mark_ready(task, row)
    finally:
        if not ready:
            storage.delete(row.folder)


def _mark_ready(task: Task, row: Run) -> bool:
    with task.writing():
        Matching.lock(task.project)
        if not Run.objects.filter(pk=row.pk, files=Run.Files.BUILDING).exists():
            return False  # an erasure has discarded it, and asked for another run
        row.files = Run.Files.READY
        row.save()
        after = {"records": row.records, "incremental": row.incremental}
        audit.record(task.actor, "run.built", project=task.project, subject=row, after=after)
    return True


def _clear(task: Task) -> None:
    """The last table has gone."""
    with task.finishing():
        state = Matching.lock(task.project)
        publishing.end_all(task.project)
        state.fit, state.edition = None, state.edition + 1
        state.save()
