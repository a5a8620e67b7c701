"""Deciding a list of pairs, each by itself, with no entities formed."""

import numpy as np
import polars as pl

from matching.entities.decisions import Decisions
from matching.features import ends
from matching.pairs import PAIR, ordered
from matching.run import Run, Scores

_LOWEST = 0.36  # above all that `households` keeps apart
_ASSUMED_MATCHES = 20  # so that a short list is cut at about a half


def decide_listed(
    run: Run,
    scores: Scores,
    decisions: pl.DataFrame,
    listed: pl.DataFrame,
    threshold: float | None = None,
) -> pl.DataFrame:
    """`listed`, with `probability` and `match`. The run's keys must be its row numbers."""
    found = listed.select(ordered()).join(scores.pairs, PAIR, "left", maintain_order="left")
    probability = found["probability"].fill_null(1).to_numpy()  # of a record with itself
    settled = Decisions(run.index.rows_of(decisions), len(run.index.records)).implied(*ends(found))
    weighed = np.where(np.isnan(settled), probability, settled)
    is_match = weighed >= (threshold or best_for_f1(weighed))
    return listed.with_columns(probability=probability, match=is_match)


def best_for_f1(probabilities: np.ndarray) -> float:
    """The cut with the highest expected F1, which is half of that F1. It needs no labels.

    See Lipton, Elkan and Narayanaswamy, "Thresholding Classifiers to Maximize F1 Score".
    """
    ranked = np.append(np.ones(_ASSUMED_MATCHES), np.sort(probabilities)[::-1])
    expected = 2 * ranked.cumsum() / (np.arange(1, len(ranked) + 1) + ranked.sum())
    return max(_LOWEST, float(expected.max()) / 2)
