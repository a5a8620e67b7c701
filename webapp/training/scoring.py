"""The scoring job: the version in use looks at the uncertain band, and a refit follows."""

from dataclasses import asdict
from functools import cache

import polars as pl

from core.progress import portion
from matching.pairs import PAIR
from matching.softtoken.blend import Say
from matching.softtoken.matcher import PAIRS_AT_ONCE
from matching.softtoken.records import Records
from webapp import storage
from webapp.jobs import sharing
from webapp.jobs.task import Task
from webapp.review.labels import in_order
from webapp.runs.models import Run
from webapp.training import workspace
from webapp.training.models import Attention, Training, Version
from webapp.training.selectors import current_run
from webapp.training.services import replace_opinions

PAIRS_WITH_WORDS = 1000  # the most doubtful, which are those that stewards are asked


def score(task: Task) -> None:
    project = task.project
    version, run = Training.of(project).version, current_run(project)
    if version is None or run is None:
        return
    cascade, matcher = workspace.open_cascade(task, run), workspace.load_matcher(version)
    band = cascade.band(matcher)
    opinions = _score_band(task, version, run, cascade.records, band)
    # The fast model has learned since the version was trained, so its say is learned afresh.
    say = Say.learn(cascade.examine(matcher), opinions)
    opinions = cascade.reconsider(matcher, say, opinions, portion(task.progress, 0.6, 0.85))
    task.progress(0.85, "Finding the words that the matcher attended to")
    doubtful = band.select(PAIR).head(PAIRS_WITH_WORDS)
    words = pl.Series(matcher.attended(cascade.records, doubtful), dtype=pl.List(pl.String))
    attended = in_order(doubtful).with_columns(words=words)

    name = storage.new_name(project.pk, "opinions")
    with storage.writing(name) as path:
        opinions.write_parquet(path)
    try:
        with workspace.finishing(task, cascade):
            training = Training.lock(project)
            if training.version_id != version.pk:
                return
            project.attentions.all().delete()
            Attention.objects.bulk_create(
                Attention(project=project, **row) for row in attended.iter_rows(named=True)
            )
            training.say = asdict(say)
            training.scored_run, training.scored_on = run.pk, cascade.answers.height
            replace_opinions(training, name)
    finally:
        if Training.of(project).opinions != name:
            storage.delete(name)


def _score_band(
    task: Task, version: Version, run: Run, records: Records, band: pl.DataFrame
) -> pl.DataFrame:
    # Without additions, which other workers lack, the result is the same wherever it is made.
    bare, matcher = Records(records.sources), workspace.load_matcher(version)
    progress = portion(task.progress, 0.05, 0.6)
    if band.height <= PAIRS_AT_ONCE or not sharing.other_workers(task):
        return matcher.score(bare, band, progress)

    def work(some: list[pl.DataFrame]) -> list[pl.DataFrame]:
        return [matcher.score(bare, chunk) for chunk in some]

    chunks, results = list(band.iter_slices(PAIRS_AT_ONCE)), []
    arguments = {"version": version.pk, "run": run.pk}
    for result in sharing.share(task, chunks, work, "training.help", arguments):
        results.append(result)
        progress(len(results) / len(chunks), "Scoring doubtful pairs")
    return pl.concat(results)


def help_with(task: Task, shared: int, version: int, run: int) -> None:
    records = cache(lambda: workspace.load_records(Run.objects.get(pk=run)))

    def work(chunks: list[pl.DataFrame]) -> list[pl.DataFrame]:
        matcher = workspace.load_matcher(Version.objects.get(pk=version))
        return [matcher.score(records(), chunk) for chunk in chunks]

    sharing.help_with(task, shared, work)
