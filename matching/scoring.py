"""Applies the prior to compared pairs, a step at a time."""

import numpy as np
import polars as pl
from scipy.special import expit

from core.progress import Progress
from matching import households
from matching.encoding.records import Records
from matching.features import as_frame
from matching.features.context import friend_features, rivalry_features
from matching.features.habits import Habits
from matching.index import Index
from matching.pairs import PAIR
from matching.prior import predict

_STRANGERS = 4000


def score_all(
    index: Index, pairs: pl.DataFrame, progress: Progress
) -> tuple[pl.DataFrame, list[Habits]]:
    """Adds the context features, each further step's logit_N, and the last step's `logit`."""
    records, logits, learned = index.records, pairs["logit_0"].to_numpy(), []
    pairs, chance_pairs = with_rivals(records, pairs), strangers(index)
    models = index.prior.in_context(index.finder.within)
    for step, model in enumerate(models):
        progress(step / len(models), "Scoring the pairs")
        learned.append(fit_habits(records, pairs, logits, chance_pairs))
        pairs = with_context(records, pairs, logits, learned[-1])
        pairs = pairs.with_columns(pl.Series(f"logit_{step}", logits))
        logits = predict(model, pairs, logits)
    return pairs.with_columns(logit=households.capped(pairs, logits)), learned


def score_new(
    index: Index,
    records: Records,
    pairs: pl.DataFrame,
    known: pl.DataFrame,
    learned: list[Habits],
) -> pl.DataFrame:
    """The same for pairs that join a finished run. `known` holds the scored pairs around them."""
    logits, together = pairs["logit_0"].to_numpy(), pl.concat([pairs, known.select(pairs.columns)])
    pairs = with_rivals(records, together).head(pairs.height)
    for step, (model, habits) in enumerate(
        zip(index.prior.in_context(index.finder.within), learned, strict=True)
    ):
        all_logits = np.concatenate([logits, known[f"logit_{step}"].to_numpy()])
        friends = as_frame(friend_features(records.ids, together.select(PAIR), all_logits))
        # The habits were fitted without these pairs, so none has a share in them to take back.
        habitual = habits.features(pairs, np.zeros_like(logits), records.pieces["main_words"])
        pairs = pairs.with_columns(*friends.head(pairs.height), *as_frame(habitual))
        pairs = pairs.with_columns(pl.Series(f"logit_{step}", logits))
        logits = predict(model, pairs, logits)
    return pairs.with_columns(logit=households.capped(pairs, logits))


def with_rivals(records: Records, pairs: pl.DataFrame) -> pl.DataFrame:
    return pairs.with_columns(as_frame(rivalry_features(records.ids, pairs)))


def with_context(
    records: Records, pairs: pl.DataFrame, logits: np.ndarray, habits: Habits
) -> pl.DataFrame:
    features = friend_features(records.ids, pairs, logits)
    features |= habits.features(pairs, expit(logits), records.pieces["main_words"])
    return pairs.with_columns(as_frame(features))


def fit_habits(
    records: Records, pairs: pl.DataFrame, logits: np.ndarray, chance_pairs: pl.DataFrame
) -> Habits:
    return Habits.fit(records, pairs, expit(logits), chance_pairs)


def strangers(index: Index) -> pl.DataFrame:
    """Pairs picked at random, compared, to show how often fields agree by chance."""
    rows = np.random.default_rng(0).integers(
        len(index.records), size=(_STRANGERS, 2), dtype=np.int32
    )
    return index.compare_fields(pl.DataFrame(rows[rows[:, 0] != rows[:, 1]], PAIR, orient="row"))
