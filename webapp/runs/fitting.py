"""Scoring a run with the answers so far, and making the outcome the project's result.

All the work is done with no lock held. One transaction then writes what changed, so the previous
result stays readable until that moment. If the entities were written meanwhile, by a steward or
by another worker, the work is done again.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import polars as pl
from django.db import transaction

import matching
from core.progress import Progress, portion
from webapp import storage
from webapp.accounts.actor import SYSTEM
from webapp.audit import log as audit
from webapp.entities import lineage, publishing
from webapp.entities.models import Cause
from webapp.jobs.models import State
from webapp.jobs.task import Task
from webapp.projects.models import Project
from webapp.review import queue
from webapp.review.labels import in_order, labels
from webapp.review.reasons import explain
from webapp.runs import cleanup, hooks, results
from webapp.runs.models import Fit, Matching, Run
from webapp.runs.services import request_refit

MOST_CONFLICTS = 200


class Overtaken(Exception):
    """What the draft was worked out from has changed."""


@dataclass(frozen=True)
class Draft:
    fit: Fit
    model: matching.Model
    pairs: pl.DataFrame
    plan: lineage.Plan
    roster: lineage.Roster  # as the plan leaves it
    questions: pl.DataFrame


def first_draft(project: Project, row: Run, run: matching.Run, progress: Progress) -> Draft | None:
    """It does not need the run's files, so it can be made while they are written."""
    state = _committed_state(project)
    with _unless_overtaken(state, row):
        return _draft(project, state, row, run, progress)
    return None


def fit_first(task: Task, row: Run, draft: Draft | None) -> None:
    task.result.update(run=row.pk, records=row.records, incremental=row.incremental)
    if draft:
        _adopt(task, draft)
    while not task.finished:
        state = _committed_state(task.project)
        row.refresh_from_db(fields=["files"])
        if row.files != Run.Files.READY or (state.fit and state.fit.run_id == row.pk):
            return
        _attempt(task, state, row)


def refit(task: Task) -> None:
    while not task.finished:
        state = _committed_state(task.project)
        if state.fit is None or not state.refit_due:
            return
        # Refits of the old run would keep overtaking the first fit of a new one.
        newer = task.project.runs.filter(files=Run.Files.READY, pk__gt=state.fit.run_id)
        row = newer.filter(job__state=State.RUNNING).last() or state.fit.run
        if row.files != Run.Files.READY:
            return
        _attempt(task, state, row)


@transaction.atomic
def _committed_state(project: Project) -> Matching:
    return Matching.lock(project)


def _attempt(task: Task, state: Matching, row: Run) -> None:
    with _unless_overtaken(state, row):
        progress = portion(task.progress, 0.8, 0.95)
        _adopt(task, _draft(task.project, state, row, results.load_run(row), progress))


@contextmanager
def _unless_overtaken(state: Matching, row: Run) -> Iterator[None]:
    """Files go missing when a later fit or an erasure has replaced them, which is no fault."""
    try:
        yield
    except FileNotFoundError:
        if _is_current(Matching.of(row.project), state.edition, row):
            raise


def _is_current(state: Matching, edition: int, row: Run) -> bool:
    kept = Run.objects.exclude(files=Run.Files.DISCARDED)
    return state.edition == edition and kept.filter(pk=row.pk).exists()


def _adopt(task: Task, draft: Draft) -> None:
    task.progress(0.95, "Saving the entities")
    fit = draft.fit
    try:
        results.save_fit(fit, draft.model, draft.pairs, draft.roster)
        with task.finishing():
            _publish(task.project, draft)
    except Overtaken:
        return
    finally:
        if not Fit.objects.filter(run=fit.run, revision=fit.revision, folder=fit.folder).exists():
            storage.delete(fit.folder)
    cleanup.delete_old_files(task.project, fit)


def _draft(
    project: Project, state: Matching, row: Run, run: matching.Run, progress: Progress
) -> Draft:
    progress(0, "Scoring the pairs")
    decisions = labels(project)
    scores = run.score(decisions)
    for revise in hooks.revisers:
        scores = revise(project, scores)

    progress(0.5, "Forming the entities")
    settings = matching.Settings(threshold=state.threshold, link=state.link)
    outcome = run.resolve(scores, decisions, settings)
    unedited = state.fit if state.fit and state.fit.edition == state.edition else None
    roster = results.load_roster(unedited) if unedited else publishing.read_roster(project)
    tables = pl.Series(run.index.encoder.source_names).cast(pl.Int64)
    clusters = outcome.clusters.with_columns(source=tables[run.index.records.ids["source"]])
    plan = publishing.plan(project, roster, clusters)
    pairs = in_order(outcome.pairs).with_columns(pl.col("match").cast(pl.Boolean))
    fit = Fit(
        run=row,
        folder=storage.new_name(project.pk, "fits"),
        revision=state.revision,
        edition=state.edition + 1,
        threshold=state.threshold,
        link=outcome.link,
        answers=decisions["label"].count(),
        candidates=pairs.height,
        matches=int(pairs["match"].sum()),
        entities=outcome.clusters["cluster"].n_unique(),
        flipped=_flipped(state.fit, pairs),
        moved=plan.moved,
        conflicts=[list(map(int, c.chain)) for c in outcome.conflicts[:MOST_CONFLICTS]],
    )
    questions = outcome.questions.with_columns(reasons=explain(run, outcome.questions))
    return Draft(fit, scores.model, pairs, plan, plan.applied_to(roster), in_order(questions))


def _flipped(previous: Fit | None, pairs: pl.DataFrame) -> int:
    if previous is None:
        return 0
    before = results.likely_pairs(previous).filter("match").select("left", "right").collect()
    after = pairs.filter("match").select("left", "right")
    return before.height + after.height - 2 * before.join(after, on=["left", "right"]).height


def _publish(project: Project, draft: Draft) -> None:
    state, fit = Matching.lock(project), draft.fit
    if not _is_current(state, fit.edition - 1, fit.run):
        raise Overtaken
    is_rerun = state.fit is None or state.fit.run_id != fit.run_id
    fit.save()
    publishing.apply(project, draft.plan, Cause.RUN if is_rerun else Cause.REFIT)
    queue.refill(project, draft.questions)
    state.fit, state.edition = fit, fit.edition
    state.save()
    figures = ["answers", "threshold", "link", "matches", "entities", "moved"]
    after = {name: getattr(fit, name) for name in figures}
    audit.record(SYSTEM, "model.fitted", project=project, subject=fit, after=after)
    if is_rerun and state.refit_due:
        request_refit(project)  # a refit asked for meanwhile may have found no run to use
    for hook in hooks.after_fit:
        hook(project, fit)
