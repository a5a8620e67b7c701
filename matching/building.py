"""The shardable steps of a full run: searching and comparing."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from core.errors import InputError
from core.progress import Progress, silent
from matching.index import COMPARE, SEARCH, Index, Spread
from matching.native import on_threads
from matching.pairs import codes, from_codes, lacking
from matching.search.postings import ROW_BITS
from matching.sources import Source

MOST_RECORDS = (1 << ROW_BITS) - 1
_CHUNK_ROWS = {SEARCH: 5_000, COMPARE: 25_000}
_FEWEST_ROWS = 100
_TITLES = {SEARCH: "Finding similar records", COMPARE: "Comparing them"}


def check(sources: list[Source]) -> None:
    for source in sources:
        if not source.frame.width:
            raise InputError(f"{source.name} has no columns to compare.")
        if not source.frame.height:
            raise InputError(f"{source.name} has no rows.")
    if sum(source.frame.height for source in sources) > MOST_RECORDS:
        raise InputError(f"One run can match {MOST_RECORDS:,} records at most.")


def find_candidates(
    index: Index, rows: np.ndarray, progress: Progress = silent, spread: Spread | None = None
) -> pl.DataFrame:
    """The sorted pairs of these rows with their nearest."""
    searched = _step(index, SEARCH, pl.DataFrame({"row": rows}), progress, spread)
    return index.finder.choose(pl.concat(searched), len(rows))


def including(found: pl.DataFrame, also: pl.DataFrame) -> pl.DataFrame:
    """Both, sorted. Those of `also` are `wanted`, and so are kept however hopeless."""
    every = codes(found).append(codes(lacking(found, also))).sort()
    return from_codes(every).with_columns(wanted=every.is_in(codes(also).implode()))


def compare_candidates(
    index: Index, pairs: pl.DataFrame, progress: Progress = silent, spread: Spread | None = None
) -> pl.DataFrame:
    # Filled in place, as joining the parts afterwards would hold the largest table twice.
    columns: dict[str, np.ndarray] = {}
    filled = 0
    for part in _step(index, COMPARE, pairs, progress, spread):
        columns = columns or {c.name: np.empty(pairs.height, c.to_numpy().dtype) for c in part}
        for column in part:
            columns[column.name][filled : filled + part.height] = column.to_numpy()
        filled += part.height
    return pl.DataFrame({name: column[:filled] for name, column in columns.items()})


def _step(
    index: Index, step: str, work: pl.DataFrame, progress: Progress, spread: Spread | None
) -> Iterator[pl.DataFrame]:
    for_each_thread = _FEWEST_ROWS + work.height // pl.thread_pool_size()
    chunks = list(work.iter_slices(min(_CHUNK_ROWS[step], for_each_thread))) or [work]
    progress(0, _TITLES[step])
    results = (
        spread(index, step, chunks) if spread else on_threads(partial(index.work, step), chunks)
    )
    for done, result in enumerate(results, 1):
        progress(done / len(chunks), _TITLES[step])
        yield result
