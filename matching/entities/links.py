"""Whether an entity can hold more than one record of a source."""

import numpy as np
import polars as pl

AUTO = "auto"
LINKS = (AUTO, "one-to-one", "many-to-one", "one-to-many", "many-to-many")
_RARE = 0.05
_ENOUGH_TO_TELL = 50  # matched records


def single_sources(link: str, pairs: pl.DataFrame, source: np.ndarray, sources: int) -> np.ndarray:
    """Per source: whether an entity holds at most one of its records."""
    if link != AUTO:
        first, rest = link.split("-to-")
        return np.array([first == "one", *[rest == "one"] * (sources - 1)])
    # Lookalikes give a record several likely partners even in a one-to-one link. What tells is
    # how often it is the first choice of several.
    likely = pairs.filter(pl.col("probability") > 0.5)
    both_ways = pl.concat(
        [likely, likely.rename({"left": "right", "right": "left"})], how="diagonal"
    )
    choices = both_ways.sort("probability", "right").unique("left", keep="last")
    single = np.zeros(sources, bool)
    for number in range(sources):
        suitors = choices.filter(source[choices["left"]] == number)["right"].unique_counts()
        single[number] = len(suitors) >= _ENOUGH_TO_TELL and (suitors > 1).sum() < _RARE * len(
            suitors
        )
    return single


def link_name(single: np.ndarray) -> str:
    first, rest = single[0], len(single) > 1 and single[1:].all()
    return f"{'one' if first else 'many'}-to-{'one' if rest else 'many'}"
