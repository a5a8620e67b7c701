"""Which records are worth asking about (section 4.3)."""

import math

import polars as pl

CONFIDENCE_THRESHOLD = 0.9
MOST_ROUTED = 0.2  # of the records: a model that doubts most of them needs answers, not an LLM


def keys_of(pairs: pl.DataFrame) -> list[int]:
    return [key for pair in pairs.select("left", "right").iter_rows() for key in pair]


def both_ways(scored: pl.DataFrame) -> pl.DataFrame:
    """key, other, probability: each pair once from each of its records."""
    return pl.concat(
        scored.select(key=own, other=other, probability="probability")
        for own, other in (("left", "right"), ("right", "left"))
    )


def doubtful_records(scored: pl.DataFrame, threshold: float, records: int) -> list[int]:
    """Keys of the records under the threshold, least certain first.

    A record is as certain as its least certain pair. Equation 6 takes the most certain one,
    but nearly every record has an easy non-match among its candidates.
    """
    confidence = 0.5 + (pl.col("probability") - 0.5).abs()
    doubtful = both_ways(scored.filter(confidence < threshold))
    by_record = doubtful.group_by("key").agg(confidence=confidence.min())
    return (
        by_record.sort("confidence", "key")["key"].head(math.ceil(MOST_ROUTED * records)).to_list()
    )
