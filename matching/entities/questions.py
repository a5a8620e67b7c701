"""The pairs whose answers would put most right, and teach most."""

import numpy as np
import polars as pl

from matching.entities.clustering import Clustering
from matching.entities.decisions import Decisions
from matching.features import ends

MOST_QUESTIONS = 200
# A pair that has lost to a rival is seldom right, whatever its score. To ask about such pairs first
# would waste answers, and teach the model that its high scores are wrong.
_OUTRIVALLED = 0.25


def open_merges(clustering: Clustering, decisions: Decisions) -> pl.DataFrame:
    """Merges, made or refused, that no decision settles, with the `risk` that each is wrong."""
    left, right = ends(clustering.merges)
    one, other = clustering.labels[left], clustering.labels[right]
    chance, merged = pl.col("chance"), pl.col("merged")
    missed = pl.when("crowded").then(_OUTRIVALLED * chance).otherwise(chance)
    return (
        clustering.merges.with_columns(
            one=np.minimum(one, other),
            other=np.maximum(one, other),
            risk=pl.when(merged).then(1 - chance).otherwise(missed).clip(0, 0.5),
        )
        .filter(np.isnan(decisions.implied(left, right)))
        .filter(merged | (pl.col("one") != pl.col("other")))
    )


def choose_questions(merges: pl.DataFrame, decisions: Decisions) -> pl.DataFrame:
    ranked = (
        merges.join(decisions.answers, on=["left", "right"], how="anti", maintain_order="left")
        .with_columns(worth=pl.col("risk") * pl.col("stake") ** 0.75)
        .top_k(20 * MOST_QUESTIONS, by=["worth", "left", "right"])
        .sort("worth", "left", "right", descending=True)
    )
    # One answer often settles a cluster's other questions, so those move down the queue.
    asked: dict[int, int] = {}
    discounts = []
    for clusters in ranked.select("one", "other").iter_rows():
        discounts.append(0.3 ** max(asked.get(cluster, 0) for cluster in clusters))
        asked.update({cluster: asked.get(cluster, 0) + 1 for cluster in clusters})
    spread = ranked.with_columns(pl.col("worth") * pl.Series(discounts, dtype=pl.Float64))
    return spread.sort("worth", descending=True, maintain_order=True).head(MOST_QUESTIONS)


def doubts(merges: pl.DataFrame, records: int) -> np.ndarray:
    """Per cluster label, from 0 to 1: its riskiest merge, made or refused."""
    doubt = np.zeros(records, np.float32)
    for end in ("one", "other"):
        np.maximum.at(
            doubt, merges[end].to_numpy(), 2 * merges["risk"].to_numpy().astype(np.float32)
        )
    return doubt
