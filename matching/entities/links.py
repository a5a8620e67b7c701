"""Whether an entity can hold more than one record of a source."""

import numpy as np
import polars as pl

AUTO = "auto"
LINKS = (AUTO, "one-to-one", "many-to-one", "one-to-many", "many-to-many")
_RARE = 0.03
_ENOUGH_TO_TELL = 50  # matched records


def single_sources(link: str, pairs: pl.DataFrame, source: np.ndarray, sources: int) -> np.ndarray:
    """Per source: whether an entity holds at most one of its records."""
    if link != AUTO:
        first, rest = link.split("-to-")
        return np.array([first == "one", *[rest == "one"] * (sources - 1)])
    left, right = pairs.filter(pl.col("probability") > 0.5).select("left", "right").to_numpy().T
    selves, others = np.concatenate([left, right]), np.concatenate([right, left])
    single = np.zeros(sources, bool)
    for number in range(sources):
        partners = np.unique(selves[source[others] == number], return_counts=True)[1]
        single[number] = len(partners) >= _ENOUGH_TO_TELL and (partners > 1).mean() < _RARE
    return single


def link_name(single: np.ndarray) -> str:
    first, rest = single[0], len(single) > 1 and single[1:].all()
    return f"{'one' if first else 'many'}-to-{'one' if rest else 'many'}"
