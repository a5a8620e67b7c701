"""Keeps relatives and namesakes apart, even in a table too small to show that it has any."""

import numpy as np
import polars as pl

from matching.features.typed import CLOSE

_DOUBTFUL = -0.6  # apart by default, but among the first questions, and within reach of answers
_UNLIKE = 0.52


def capped(pairs: pl.DataFrame, logits: np.ndarray) -> np.ndarray:
    given, family = pl.col("given_name"), pl.col("family_name")
    is_person = given.is_not_nan() | family.is_not_nan()
    # Those who share a home share all that goes with it, so their own details must not clash.
    one_clash = (_clashes("given_name") | _clashes("date")) & ~_agrees("email")
    two_clashes = _clashes("given_name") & _clashes("date")  # a family may share one email
    housemates = _agrees("address", "phone") & (one_clash | two_clashes) & ~_agrees("code")
    half_a_name = (given.is_nan() | family.is_nan()) & (pl.col("identical") == 0)
    identified = _agrees("email", "phone", "address", "date", "code") | (pl.col("coincidence") > 2)
    apart = housemates | (half_a_name & ~identified) | (pl.col("same_generation") == 0)
    return np.where(pairs.select(is_person & apart).to_series(), logits.clip(max=_DOUBTFUL), logits)


def _agrees(*kinds: str) -> pl.Expr:
    return pl.any_horizontal(pl.col(kinds).is_between(CLOSE, 1))  # NaN is neither


def _clashes(kind: str) -> pl.Expr:
    return pl.col(kind) < _UNLIKE
