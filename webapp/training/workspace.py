"""A project's current run and answers, set up for the neural stages."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from matching.augment.augmenter import Augmenter
from matching.softtoken.cascade import Cascade
from matching.softtoken.matcher import Matcher
from matching.softtoken.records import Records
from webapp import storage
from webapp.jobs.task import Task
from webapp.review.labels import labels
from webapp.runs import inputs, results
from webapp.runs.models import Run
from webapp.runs.sources import load_sources
from webapp.training import consent
from webapp.training.ledger import ProjectLedger
from webapp.training.models import Addition, Version


def open_cascade(task: Task, row: Run) -> Cascade:
    project = task.project
    task.progress(0, "Reading the records")
    run, decisions = results.load_run(row), labels(project)
    augmenter = None
    if server := consent.approved_server(project):
        augmenter = Augmenter(server, ProjectLedger(task, server), consent.saved_policy(project))
    return Cascade(run, load_records(row), run.score(decisions).pairs, decisions, augmenter)


@contextmanager
def finishing(task: Task, cascade: Cascade) -> Iterator[None]:
    """The job's last transaction, which also keeps the LLM's additions and closes its batch."""
    augmenter = cascade.augmenter
    if augmenter is None:
        with task.finishing():
            yield
        return
    assert isinstance(augmenter.ledger, ProjectLedger)
    every_pair = augmenter.policy.forecast_every_pair(cascade.records.fetch, cascade.scored)
    additions = [
        Addition(project=task.project, record_id=key, values={n: v for n, v in added.items() if v})
        for key, added in cascade.records.additions.items()
    ]
    with task.finishing():
        yield
        augmenter.ledger.close(augmenter.shortfalls(), every_pair)
        Addition.objects.bulk_create(
            additions, update_conflicts=True, unique_fields=["record"], update_fields=["values"]
        )


def load_records(row: Run) -> Records:
    return Records(load_sources(inputs.tables(row.project), row.inputs["shape"]))


def load_matcher(version: Version) -> Matcher:
    return _loaded(storage.local(version.folder))


@lru_cache(maxsize=1)
def _loaded(folder: Path) -> Matcher:
    return Matcher.load(folder)
