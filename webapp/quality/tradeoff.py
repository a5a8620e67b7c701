"""What another threshold would do to a result, by the model's own probabilities."""

from dataclasses import dataclass

import polars as pl

EXAMPLES = 5


@dataclass(frozen=True)
class Effect:
    threshold: float
    gained: int
    lost: int
    likely_right: float  # of the pairs gained or lost
    precision: float
    recall: float
    examples: list[tuple[int, int, float]]  # from the whole range of the pairs that change


def effect(pairs: pl.DataFrame, decisions: pl.DataFrame, now: float, threshold: float) -> Effect:
    """Pair by pair. Clustering may hold back a pair that would join, or keep one that would go."""
    known = pairs.join(decisions, on=["left", "right"], how="left")
    probability, undecided = pl.col("probability"), pl.col("label").is_null()
    between = probability.is_between(min(now, threshold), max(now, threshold), closed="left")
    changes = undecided & between & (pl.col("match") == (threshold > now))
    # Where clustering overruled a pair's probability, the truth is taken to be nearer to even.
    chance = pl.when("match").then(probability.clip(0.5)).otherwise(probability.clip(None, 0.5))
    known = known.with_columns(changes=changes, chance=pl.coalesce("label", chance))
    matches = known.filter(pl.col("match") ^ pl.col("changes"))
    changed = known.filter("changes").sort("probability", "left", "right")
    right, real = float(matches["chance"].sum()), float(known["chance"].sum())
    examples = changed.gather_every(changed.height // EXAMPLES + 1)
    return Effect(
        threshold,
        gained=changed.height if threshold < now else 0,
        lost=changed.height if threshold > now else 0,
        likely_right=float(changed["chance"].sum()),
        precision=right / matches.height if matches.height else 1,
        recall=right / real if real else 1,
        examples=examples.select("left", "right", "probability").rows(),
    )
