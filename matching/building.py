"""The shardable steps of a full run: searching and comparing."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from core.errors import InputError
from core.progress import Progress
from matching.index import COMPARE, SEARCH, Index, Spread
from matching.native import on_threads
from matching.pairs import codes, from_codes, lacking
from matching.search.postings import ROW_BITS
from matching.sources import Source

MOST_RECORDS = (1 << ROW_BITS) - 1
_CHUNK_ROWS = {SEARCH: 5_000, COMPARE: 25_000}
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
    index: Index, also: pl.DataFrame, progress: Progress, spread: Spread | None = None
) -> pl.DataFrame:
    """Sorted pairs. Those of `also` are marked as `wanted`."""
    rows = pl.DataFrame({"row": np.arange(len(index.records))})
    found = index.finder.choose(
        pl.concat(_step(index, SEARCH, rows, progress, spread)), rows.height
    )
    every = codes(found).append(codes(lacking(found, also))).sort()
    return from_codes(every).with_columns(wanted=every.is_in(codes(also).implode()))


def compare_candidates(
    index: Index, pairs: pl.DataFrame, progress: Progress, spread: Spread | None = None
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
    chunks = list(work.iter_slices(_CHUNK_ROWS[step])) or [work]
    progress(0, _TITLES[step])
    results = (
        spread(index, step, chunks) if spread else on_threads(partial(index.work, step), chunks)
    )
    for done, result in enumerate(results, 1):
        progress(done / len(chunks), _TITLES[step])
        yield result
