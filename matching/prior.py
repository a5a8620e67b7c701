"""Scores pairs with no labels, from what duplicates look like in other tables.

The first model sees each pair alone. Each later one also sees what the estimates before it reveal
of this table: its habits, and each record's other likely matches.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
import polars as pl

from core.errors import InputError
from matching.native import on_threads

if TYPE_CHECKING:
    from lightgbm import Booster

SHIPPED = Path(__file__).with_name("prior.json")
HOPELESS = -8.0  # a logit below this is final
_FORMAT = 1
_PARTS = ("alone", "within", "linking")
_ROWS_AT_ONCE = 25_000


@dataclass(frozen=True)
class Prior:
    alone: "Booster"
    # Other likely matches are support within a table, but rivals in a link.
    within: list["Booster"]
    linking: list["Booster"]

    @classmethod
    @cache
    def from_text(cls, text: str) -> Self:
        import lightgbm  # slow to load, and most users of a saved run never need it

        try:
            saved = json.loads(text)
            if saved["format"] != _FORMAT:
                raise InputError("This prior was built for another version of Matchdesk.")
            models = {
                name: [lightgbm.Booster(model_str=model) for model in saved[name]]
                for name in _PARTS
            }
            return cls(models["alone"][0], models["within"], models["linking"])
        except (ValueError, KeyError, TypeError, lightgbm.basic.LightGBMError) as error:
            raise InputError("This file is not a Matchdesk prior.") from error

    def to_text(self) -> str:
        parts = zip(_PARTS, ([self.alone], self.within, self.linking), strict=True)
        saved = {name: [model.model_to_string() for model in models] for name, models in parts}
        return json.dumps({"format": _FORMAT, **saved})

    def in_context(self, within: bool) -> list["Booster"]:
        return self.within if within else self.linking


def predict(model: "Booster", pairs: pl.DataFrame, before: np.ndarray | None = None) -> np.ndarray:
    """Logits. Given those of the model before, only the pairs with some hope are read."""
    logits = np.zeros(pairs.height, np.float32) if before is None else before.copy()
    hopeful, features = np.flatnonzero(logits > HOPELESS), pairs.select(model.feature_name())

    def fill(start: int) -> None:
        rows = hopeful[start : start + _ROWS_AT_ONCE]
        matrix = features[rows].to_numpy(order="c")
        logits[rows] = model.predict(matrix, raw_score=True, num_threads=1)

    list(on_threads(fill, range(0, len(hopeful), _ROWS_AT_ONCE)))
    return logits
