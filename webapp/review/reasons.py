"""Why the model scores a pair as it does."""

import json
from typing import TYPE_CHECKING

import polars as pl

if TYPE_CHECKING:
    import matching


def explain(run: "matching.Run", pairs: pl.DataFrame) -> pl.Series:
    """For each pair, a JSON list of `field`, `text` and `weight`. It holds no cell values."""
    reasons = run.explain(pairs.select("left", "right")) if pairs.height else []
    return pl.Series(
        [
            json.dumps([{"field": r.field, "text": r.text, "weight": float(r.weight)} for r in own])
            for own in reasons
        ],
        dtype=pl.String,
    )
