"""Scores new pairs against a finished run, reading only their neighbourhood."""

import numpy as np
import polars as pl

from matching import prior
from matching.encoding.records import Records
from matching.features import as_frame
from matching.features.context import friend_features, rivalry_features
from matching.features.habits import Habits
from matching.index import Index
from matching.search.candidates import ordered


def score_new_pairs(
    index: Index,
    records: Records,
    new: pl.DataFrame,
    known: pl.DataFrame,
    models: prior.Prior,
    habits: Habits,
) -> pl.DataFrame:
    """`known` holds the scored pairs that touch the new ones. Their own scores stay as they are."""
    compared = index.compare(records, new)
    together = pl.concat([compared, known.select(compared.columns)])
    compared = compared.hstack(as_frame(rivalry_features(records.ids, together)).head(new.height))
    first = prior.logits(models.first, compared)
    all_first = np.concatenate([first, known["first_logit"].to_numpy()])
    friends = as_frame(friend_features(records.ids, together, all_first)).head(new.height)
    # The habits were fitted without these pairs, so none has a share in them to take back.
    habitual = habits.features(compared, np.zeros_like(first), records.pieces["main_words"])
    return prior.with_logit(models, compared.hstack(friends).hstack(as_frame(habitual)))


def touching(pairs: pl.DataFrame, rows: np.ndarray, records: int) -> pl.DataFrame:
    wanted = np.zeros(records, bool)
    wanted[rows] = True
    return pairs[
        np.flatnonzero(wanted[pairs["left"].to_numpy()] | wanted[pairs["right"].to_numpy()])
    ]


def renumbered(pairs: pl.DataFrame, rows: np.ndarray) -> pl.DataFrame:
    """For records that were cut down to `rows`, which are sorted. Other pairs are dropped."""
    places = np.full(max(rows.max(initial=0), pairs["right"].max() or 0) + 1, -1, np.int32)
    places[rows] = np.arange(len(rows))
    moved = pairs.with_columns(
        left=places[pairs["left"].to_numpy()], right=places[pairs["right"].to_numpy()]
    )
    return moved.filter(pl.col("left") >= 0, pl.col("right") >= 0).with_columns(ordered())
