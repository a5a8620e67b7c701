import re
from collections.abc import Sequence

import lightgbm
import numpy as np
import polars as pl

from benchmarks.prior.lessons import Lesson
from matching import building, prior

_PER_LESSON = 6000  # pairs for each unit of a lesson's weight
_PARAMETERS = {
    "objective": "binary",
    "learning_rate": 0.1,
    "num_leaves": 24,
    "min_data_in_leaf": 60,
    "feature_fraction": 0.4,
    "lambda_l2": 30,
    "max_bin": 63,
    "monotone_constraints_method": "basic",
    "force_col_wise": True,
    "deterministic": True,
    "verbose": -1,
}
_TABLE_SPECIFIC = re.compile(r"left|right|label|weight|(agree|sharers)_\d+")
# Common sense, which carries over to new tables better than any one set's quirks.
_SPEAKS_AGAINST = re.compile(r".*unshared.*|.*lost_.*|rarest_lost.*|far_.*|odd.*|.*_sharers")
_UNCONSTRAINED = re.compile(r"same_source|sides_with_codes|other_friends.*|rival_logit.*")


def train(lessons: Sequence[Lesson]) -> prior.Prior:
    first = _boost([_thinned(lesson, lesson.pairs, "record_trigrams") for lesson in lessons], 120)
    second = _boost(
        [_thinned(lesson, _in_context(lesson, first), "hardness") for lesson in lessons], 150
    )
    return prior.Prior(first, second)


def _in_context(lesson: Lesson, first: lightgbm.Booster) -> pl.DataFrame:
    logits = prior.logits(first, lesson.pairs)
    habits = building.fit_habits(lesson.index, lesson.pairs, logits)
    pairs = prior.with_table_context(lesson.index.records, lesson.pairs, logits, habits)
    hopeful = pairs.filter(pl.col("first_logit") > prior.HOPELESS)
    return hopeful.with_columns(hardness=(-pl.col("first_logit").abs() / 8).exp())


def _thinned(lesson: Lesson, pairs: pl.DataFrame, hardness: str) -> pl.DataFrame:
    """Keep hard pairs more often than easy ones, and weigh each by what it stands for."""
    pairs = pairs.drop_nulls("label")
    interest = np.nan_to_num(pairs[hardness].to_numpy()) ** 3 + 0.005
    chance = np.minimum(1, interest * _PER_LESSON * lesson.weight * 2 / interest.sum())
    kept = np.random.default_rng(0).random(pairs.height) < chance
    # Lessons count by their weight and not their size, but a tiny one is not blown up.
    weight = 2000 * lesson.weight / max(300, pairs["label"].sum()) / chance
    features = [
        name for name in pairs.columns if not _TABLE_SPECIFIC.fullmatch(name) and name != "hardness"
    ]
    return pairs.select(*features, "label", weight=weight).filter(kept)


def _boost(parts: list[pl.DataFrame], trees: int) -> lightgbm.Booster:
    table = pl.concat(parts, how="vertical_relaxed")
    features = table.drop("label", "weight")
    data = lightgbm.Dataset(
        features.to_numpy(),
        table["label"].to_numpy(),
        weight=table["weight"].to_numpy(),
        feature_name=features.columns,
    )
    directions = [
        0 if _UNCONSTRAINED.fullmatch(name) else -1 if _SPEAKS_AGAINST.fullmatch(name) else 1
        for name in features.columns
    ]
    return lightgbm.train(_PARAMETERS | {"monotone_constraints": directions}, data, trees)
