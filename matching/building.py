"""The shardable steps of a full run: searching and comparing."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from core.errors import InputError
from core.progress import Progress, portion
from matching.index import COMPARE, SEARCH, Index, Spread
from matching.native import on_threads
from matching.search.postings import ROW_BITS
from matching.sources import Source

MOST_RECORDS = (1 << ROW_BITS) - 1
_CHUNK_ROWS = {SEARCH: 10_000, COMPARE: 50_000}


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
        results = []
        for result in (spread or _here)(index, name, chunks):
            results.append(result)
            report(len(results) / len(chunks), title)
        return pl.concat(results)

    rows = pl.DataFrame({"row": np.arange(len(index.records))})
    neighbours = step(SEARCH, rows, portion(progress, 0, 0.4), "Finding similar records")
    pairs = pl.concat([index.finder.choose(neighbours, rows.height), also.select("left", "right")])
    return step(
        COMPARE, pairs.unique().sort("left", "right"), portion(progress, 0.4, 1), "Comparing them"
    )


def _here(index: Index, step: str, chunks: list[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    return on_threads(partial(index.work, step), chunks)
