"""Rows of unequal length in two flat arrays, which compiled loops can read."""

from typing import NamedTuple

import numpy as np
import polars as pl

from matching.native import compiled


class Ragged(NamedTuple):
    items: np.ndarray
    starts: np.ndarray  # row i is items[starts[i]:starts[i + 1]]


def as_bytes(texts: pl.Series) -> Ragged:
    texts = texts.fill_null("")
    joined = bytearray(texts.str.join("").cast(pl.Binary).item())
    return Ragged(np.frombuffer(joined, np.uint8), _starts(texts.str.len_bytes().to_numpy()))


def take(ragged: Ragged, rows: np.ndarray) -> Ragged:
    starts = _starts(ragged.starts[rows + 1] - ragged.starts[rows])
    taken = Ragged(np.empty(starts[-1], ragged.items.dtype), starts)
    _copy_rows(ragged, rows, taken)
    return taken


def concat(first: Ragged, second: Ragged) -> Ragged:
    return Ragged(
        np.concatenate([first.items, second.items]),
        np.concatenate([first.starts, second.starts[1:] + first.starts[-1]]),
    )


def _starts(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


@compiled
def _copy_rows(source: Ragged, rows: np.ndarray, target: Ragged) -> None:
    for place, row in enumerate(rows):
        for step in range(source.starts[row + 1] - source.starts[row]):
            target.items[target.starts[place] + step] = source.items[source.starts[row] + step]
