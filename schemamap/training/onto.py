"""Fitting the weights for mapping a table onto a table."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from schemamap import onto
from schemamap.attributes import AttributeMapper
from schemamap.decision import Evidence, Weights, crowding, weigh
from schemamap.pairing import pair_evidence
from schemamap.training.fitting import Case, fit
from schemamap.training.hardships import opaque_name
from schemamap.training.labelled import LabelledPair

Lesson = tuple[LabelledPair, Evidence]

_ROUGH = {"whole_meaning": 8.0, "shortened": 3.0, "same_consonants": 3.0, "value_outline": 2.0}
_WEIGHT_OF_A_FAMILY = 300
_LARGEST_HIDDEN = 100


def prepare(pairs: Sequence[LabelledPair], builtin: AttributeMapper) -> list[Lesson]:
    """Small pairs come a second time with the target's names hidden, to teach what values say."""
    dice, hidden = random.Random(0), []
    for pair in pairs:
        if len(pair.target.columns) <= _LARGEST_HIDDEN and min(map(len, pair.target.cells)) > 10:
            columns = [replace(column, name=opaque_name(dice)) for column in pair.target.columns]
            hidden.append(replace(pair, target=replace(pair.target, columns=columns)))
    return [
        (pair, onto.with_none(pair_evidence(pair.source, pair.target, builtin)))
        for pair in [*pairs, *hidden]
    ]


def fit_onto(lessons: Sequence[Lesson]) -> Weights:
    weights = _ROUGH
    # Crowding and the choice of rivals depend on the weights.
    for _ in range(3):
        weights = fit(cases_of(lessons, weights), weights, rivals=40)
    return weights


def cases_of(lessons: Sequence[Lesson], weights: Weights) -> list[Case]:
    matches: Counter[str] = Counter()
    for pair, _ in lessons:
        matches[pair.family] += int(pair.right[:, :-1].any(axis=1).sum())
    cases = []
    for pair, evidence in lessons:
        scores = weigh(evidence, weights)
        offset, likely = crowding(scores, onto.real(scores)), scores + 100 * evidence["none"]
        weight = _WEIGHT_OF_A_FAMILY / matches[pair.family]
        cases.append(Case(evidence, _balanced(pair.right), offset, likely, weight))
    return cases


def with_preferences(
    lessons: Sequence[Lesson], weights: Weights, builtin: AttributeMapper
) -> list[Lesson]:
    asked = []
    for pair, evidence in lessons:
        scores = weigh(evidence, weights)
        preferred = onto.ask_about(pair.source, pair.target, scores, builtin.settings)
        asked.append((pair, evidence | {"preferred": preferred}))
    return asked


def _balanced(right: np.ndarray) -> np.ndarray:
    """Benchmarks leave many columns unlabelled, so "no target" teaches no more than matches do."""
    right, unmatched = right.copy(), np.flatnonzero(right[:, -1])
    step = 1 + len(unmatched) // max(1, len(right) - len(unmatched))
    right[np.setdiff1d(unmatched, unmatched[::step]), -1] = False
    return right
