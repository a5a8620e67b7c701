"""Scores pairs with no labels, from what duplicates look like in other tables.

The first model sees a pair and its rivals. The second also sees what the first one's estimates
reveal of this table: its habits, and each record's other likely matches.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
import polars as pl
from scipy.special import expit

from core.errors import InputError
from matching.encoding.records import Records
from matching.features import as_frame
from matching.features.context import friend_features, rivalry_features
from matching.features.habits import Habits

if TYPE_CHECKING:
    from lightgbm import Booster

SHIPPED = Path(__file__).with_name("prior.json")
HOPELESS = -7.0  # a first logit below this is final
_FORMAT = 1
_ROWS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Prior:
    first: "Booster"
    second: "Booster"

    @classmethod
    def from_text(cls, text: str) -> Self:
        import lightgbm  # slow to load, and most users of a saved run never need it

        try:
            saved = json.loads(text)
            if saved["format"] != _FORMAT:
                raise InputError("This prior was built for another version of Matchdesk.")
            return cls(*(lightgbm.Booster(model_str=saved[name]) for name in ("first", "second")))
        except (ValueError, KeyError, TypeError, lightgbm.basic.LightGBMError) as error:
            raise InputError("This file is not a Matchdesk prior.") from error

    def to_text(self) -> str:
        first, second = self.first.model_to_string(), self.second.model_to_string()
        return json.dumps({"format": _FORMAT, "first": first, "second": second})


parsed = cache(Prior.from_text)


def logits(model: "Booster", pairs: pl.DataFrame) -> np.ndarray:
    parts = [
        model.predict(chunk.to_numpy(order="c"), raw_score=True)
        for chunk in pairs.select(model.feature_name()).iter_slices(_ROWS_AT_ONCE)
    ]
    return np.concatenate([np.empty(0), *parts]).astype(np.float32)


def with_rivals(records: Records, pairs: pl.DataFrame) -> pl.DataFrame:
    return pairs.with_columns(as_frame(rivalry_features(records.ids, pairs)))


def with_table_context(
    records: Records, pairs: pl.DataFrame, first: np.ndarray, habits: Habits
) -> pl.DataFrame:
    features = friend_features(records.ids, pairs, first)
    features |= habits.features(pairs, expit(first), records.pieces["main_words"])
    return pairs.with_columns(as_frame(features))


def with_logit(prior: Prior, pairs: pl.DataFrame) -> pl.DataFrame:
    final = pairs["first_logit"].to_numpy(writable=True)
    hopeful = final > HOPELESS
    final[hopeful] = logits(prior.second, pairs.select(prior.second.feature_name()).filter(hopeful))
    return pairs.with_columns(logit=final)
