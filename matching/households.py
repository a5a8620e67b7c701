"""Keeps twins, juniors and housemates apart, even in a table too small to show that it has any."""

import numpy as np
import polars as pl

from matching.features.typed import CLOSE

_DOUBTFUL = -0.6  # apart by default, but among the first questions, and within reach of answers
_UNLIKE = 0.52


def capped(pairs: pl.DataFrame, logits: np.ndarray) -> np.ndarray:
    """Those who share a home share all that goes with it, so their own details must not clash."""

    def agrees(name: str) -> np.ndarray:
        return pairs[name].to_numpy() >= CLOSE

    def clashes(name: str) -> np.ndarray:
        return pairs[name].to_numpy() < _UNLIKE

    is_person = ~np.isnan(pairs["family_name"].to_numpy())
    share_a_home = is_person & (agrees("address") | agrees("phone"))
    one_clash = (clashes("given_name") | clashes("date")) & ~agrees("email")
    two_clashes = clashes("given_name") & clashes("date")  # a family may share one email
    housemates = share_a_home & (one_clash | two_clashes) & ~agrees("code")
    apart = housemates | (pairs["same_generation"].to_numpy() == 0)
    return np.where(apart, np.minimum(logits, _DOUBTFUL), logits)
