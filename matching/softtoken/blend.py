"""How much say the soft-token matcher gets beside the fast model. No torch is needed here.

The matcher only reorders the uncertain band, which leaves one number for a few labels to settle.
"""

from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl
from scipy.special import expit, logit, softmax

from matching.learning.trend import Trend
from matching.pairs import PAIR
from matching.softtoken.calibration import f1, log_loss

SURE = 0.98  # the fast model's word stands above this probability, and below 1 minus it
IN_BAND = pl.col("probability").is_between(1 - SURE, SURE)
FEWEST_IN_BAND = 10
WEIGHTS = np.linspace(0, 4, 81)
USUAL_WEIGHT = 0.25


@dataclass(frozen=True)
class Say:
    """Its frames have the fast model's `probability` and the matcher's `logit`."""

    weight: float = 0  # the log odds that a pair gains by being one deviation above the line
    trend: Trend = field(default_factory=Trend)

    @classmethod
    def learn(cls, held_out: pl.DataFrame, opinions: pl.DataFrame | None = None) -> "Say":
        """The weight comes from labels that neither model had; the line, from any pairs."""
        frames = [held_out] if opinions is None else [held_out, opinions]
        columns = pl.col("probability", "logit").cast(pl.Float64)
        band = pl.concat(frame.select(columns) for frame in frames).filter(IN_BAND)
        if band.height < FEWEST_IN_BAND:
            return cls()
        mute = cls(0, Trend.fit(_log_odds(band), band["logit"].to_numpy()))

        losses = np.array([replace(mute, weight=weight).loss(held_out) for weight in WEIGHTS])
        # The posterior mean, since the best weight on a few labels swings widely.
        weight = softmax(-losses * held_out.height - WEIGHTS / USUAL_WEIGHT) @ WEIGHTS
        say = replace(mute, weight=round(float(weight), 2))
        return say if say.loss(held_out) < mute.loss(held_out) else mute

    def log_odds(self, pairs: pl.DataFrame) -> np.ndarray:
        fast = _log_odds(pairs)
        surprise = self.trend.surprise(fast, pairs["logit"].to_numpy())
        return fast + self.weight * surprise * pairs.select(IN_BAND).to_series().to_numpy()

    def loss(self, labelled: pl.DataFrame) -> float:
        return float(log_loss(self.log_odds(labelled), labelled["label"].to_numpy()).mean())

    def f1(self, labelled: pl.DataFrame) -> float:
        return f1(self.log_odds(labelled), labelled["label"].to_numpy())

    def revise(self, scored: pl.DataFrame, opinions: pl.DataFrame) -> pl.DataFrame:
        """`scored`, with new probabilities for the pairs that `opinions` has a logit for."""
        if not self.weight:
            return scored
        heard = scored.filter(IN_BAND).join(opinions.select(*PAIR, "logit"), on=PAIR)
        revised = pl.Series(expit(self.log_odds(heard))).cast(scored["probability"].dtype)
        return scored.update(heard.select(*PAIR, probability=revised), on=PAIR)


def uncertain_band(scored: pl.DataFrame, most: int) -> pl.DataFrame:
    """The pairs that the fast model is unsure of, least sure first."""
    return scored.filter(IN_BAND).sort((pl.col("probability") - 0.5).abs(), *PAIR).head(most)


def _log_odds(pairs: pl.DataFrame) -> np.ndarray:
    return logit(pairs["probability"].cast(pl.Float64).to_numpy().clip(1e-6, 1 - 1e-6))
