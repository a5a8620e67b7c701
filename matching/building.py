"""The steps of a full run: search, compare, and score with the prior."""

import numpy as np
import polars as pl
from scipy.special import expit

from core.errors import InputError
from core.progress import Progress, portion
from matching import prior
from matching.features.habits import Habits
from matching.index import COMPARE, SEARCH, Index, Spread
from matching.native import on_threads
from matching.search.postings import ROW_BITS
from matching.sources import Source

MOST_RECORDS = (1 << ROW_BITS) - 1
_CHUNK_ROWS = {SEARCH: 10_000, COMPARE: 50_000}
_STRANGERS = 4000


def check(sources: list[Source]) -> None:
    for source in sources:
        if not source.frame.width:
            raise InputError(f"{source.name} has no columns to compare.")
        if not source.frame.height:
            raise InputError(f"{source.name} has no rows.")
    if sum(source.frame.height for source in sources) > MOST_RECORDS:
        raise InputError(f"One run can match {MOST_RECORDS:,} records at most.")


def compare_candidates(
    index: Index, also: pl.DataFrame, progress: Progress, spread: Spread | None = None
) -> pl.DataFrame:
    def step(name: str, work: pl.DataFrame, report: Progress, title: str) -> pl.DataFrame:
        chunks = list(work.iter_slices(_CHUNK_ROWS[name])) or [work]
        report(0, title)
        if spread:
            return pl.concat(spread(index, name, chunks))
        results = []
        for result in on_threads(lambda chunk: index.work(name, chunk), chunks):
            results.append(result)
            report(len(results) / len(chunks), title)
        return pl.concat(results)

    rows = pl.DataFrame({"row": np.arange(len(index.records))})
    neighbours = step(SEARCH, rows, portion(progress, 0, 0.4), "Finding similar records")
    pairs = pl.concat([index.finder.choose(neighbours, rows.height), also.select("left", "right")])
    return step(
        COMPARE, pairs.unique().sort("left", "right"), portion(progress, 0.4, 1), "Comparing them"
    )


def strangers(index: Index) -> pl.DataFrame:
    """Pairs picked at random, compared, to show how often fields agree by chance."""
    left, right = np.random.default_rng(0).integers(
        len(index.records), size=(2, _STRANGERS), dtype=np.int32
    )
    pairs = pl.DataFrame({"left": left, "right": right}).filter(pl.col("left") != pl.col("right"))
    return index.compare_fields(pairs)


def fit_habits(index: Index, pairs: pl.DataFrame, first: np.ndarray) -> Habits:
    words, comparisons = index.records.pieces["main_words"], len(index.encoder.layout.comparisons)
    return Habits.fit(pairs, expit(first), strangers(index), words, comparisons)


def score_with_prior(
    index: Index, pairs: pl.DataFrame, models: prior.Prior
) -> tuple[pl.DataFrame, Habits]:
    pairs = prior.with_rivals(index.records, pairs)
    first = prior.logits(models.first, pairs)
    habits = fit_habits(index, pairs, first)
    return prior.with_logit(
        models, prior.with_table_context(index.records, pairs, first, habits)
    ), habits
