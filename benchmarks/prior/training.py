import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import lightgbm
import numpy as np
import polars as pl

from benchmarks.prior.lessons import Lesson
from matching import scoring
from matching.prior import HOPELESS, Prior, predict

_TREES = (100, 100, 80)
_PER_LESSON = 7000  # pairs for each unit of a lesson's weight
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
_SPEAKS_AGAINST = re.compile(
    r".*unshared.*|.*lost_.*|rarest_lost.*|far_.*|odd.*|.*_sharers|lookalikes"
)
_UNCONSTRAINED = re.compile(r"same_source|sides_with_codes")
_RIVALS = re.compile(
    r"other_friends.*|rival_logit.*"
)  # in a link; within a table they cut both ways


def train(lessons: Sequence[Lesson]) -> Prior:
    nearness = [
        np.nan_to_num(lesson.pairs["record_trigrams"].to_numpy()) ** 3 for lesson in lessons
    ]
    alone = _boost(list(map(_thinned, lessons, nearness)), _TREES[0])
    within = [lesson for lesson in lessons if lesson.index.finder.within]
    linking = [lesson for lesson in lessons if _is_fair_link(lesson)]
    return Prior(alone, list(_steps(within, alone)), list(_steps(linking, alone)))


def _is_fair_link(lesson: Lesson) -> bool:
    """Where most records stand in both tables, each true match loses to a record's own copy."""
    ids = lesson.index.records.ids
    in_both = ids.select(pl.n_unique("source").over("twin") > 1).to_series()
    return not lesson.index.finder.within and in_both.sum() < ids.height / 2


def _steps(lessons: list[Lesson], model: lightgbm.Booster) -> Iterator[lightgbm.Booster]:
    logits: list[Any] = [None] * len(lessons)
    for trees in _TREES[1:]:
        logits = [
            predict(model, seen.pairs, old) for seen, old in zip(lessons, logits, strict=True)
        ]
        lessons = list(map(_in_context, lessons, logits))
        doubts = [np.exp(-np.abs(before) / 2.7) * (before > HOPELESS) for before in logits]
        model = _boost(
            list(map(_thinned, lessons, doubts)),
            trees,
            rivalry=0 if lessons[0].index.finder.within else -1,
        )
        yield model


def _in_context(lesson: Lesson, logits: np.ndarray) -> Lesson:
    records = lesson.index.records
    habits = scoring.fit_habits(records, lesson.pairs, logits, scoring.strangers(lesson.index))
    pairs = scoring.with_context(
        records, scoring.with_rivals(records, lesson.pairs), logits, habits
    )
    return replace(lesson, pairs=pairs)


def _thinned(lesson: Lesson, interest: np.ndarray) -> pl.DataFrame:
    """Keep hard pairs more often than easy ones, and weigh each by what it stands for."""
    interest = (interest + 0.005) * (interest > 0) * lesson.pairs["label"].is_not_null().to_numpy()
    chance = np.minimum(1, interest * _PER_LESSON * lesson.weight / interest.sum())
    kept = np.flatnonzero(np.random.default_rng(0).random(len(chance)) < chance)
    # Lessons count by their weight and not their size, but a tiny one is not blown up.
    weight = 2000 * lesson.weight / max(300, lesson.pairs["label"].sum()) / chance[kept]
    features = [name for name in lesson.pairs.columns if not _TABLE_SPECIFIC.fullmatch(name)]
    return lesson.pairs.select(*features, "label")[kept].with_columns(weight=weight)


def _boost(parts: list[pl.DataFrame], trees: int, rivalry: int = 0) -> lightgbm.Booster:
    table = pl.concat(parts, how="vertical_relaxed")
    features = table.drop("label", "weight")
    data = lightgbm.Dataset(
        features.to_numpy(),
        table["label"].to_numpy(),
        weight=table["weight"].to_numpy(),
        feature_name=features.columns,
    )
    rules = ((_UNCONSTRAINED, 0), (_RIVALS, rivalry), (_SPEAKS_AGAINST, -1))
    directions = [
        next((sign for rule, sign in rules if rule.fullmatch(name)), 1) for name in features.columns
    ]
    return lightgbm.train(_PARAMETERS | {"monotone_constraints": directions}, data, trees)
