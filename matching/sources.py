from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl


@dataclass(frozen=True)
class Source:
    """One table to match. Every cell is text, and a blank is ""."""

    name: str
    frame: pl.DataFrame
    keys: Sequence[int] | np.ndarray | pl.Series  # one per row, unique across all sources
    fields: Mapping[str, str] = field(default_factory=dict)  # column: its confirmed target
    guessed: Collection[str] = ()  # columns whose target gives way to their header and values
