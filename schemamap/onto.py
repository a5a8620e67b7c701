"""One table's columns onto another table's."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.special import softmax

from core.progress import Progress, silent
from schemamap.attributes import AttributeMapper
from schemamap.chooser import Question
from schemamap.decision import DECIDED, ColumnMapping, Evidence, conclude, crowding, weigh
from schemamap.examples import Example, Memory
from schemamap.pairing import Side, pair_evidence
from schemamap.shortlist import Settings, about_column, answer, preferences
from schemamap.validators import shape_of


def map_onto(
    source: Side,
    target: Side,
    builtin: AttributeMapper,
    examples: Sequence[Example] = (),
    progress: Progress = silent,
) -> list[ColumnMapping]:
    targets = [*target.names, None]
    memory = Memory(examples, target.names)
    familiar = memory.familiar_type(source.names) == ""
    decided = np.zeros((len(source.columns), len(targets)))
    for row, column in enumerate(source.columns):
        example = memory.recall([column.name], shape_of(column.values), "")
        # "No target" may have been said of another table, so it counts only in a known layout.
        if example and (example.target or familiar):
            decided[row, targets.index(example.target)] = DECIDED
    evidence = with_none(pair_evidence(source, target, builtin))
    scores = weigh(evidence, builtin.weights["onto"]) + decided
    evidence["preferred"] = ask_about(source, target, scores, builtin.settings, progress)
    scores = weigh(evidence, builtin.weights["onto"]) + decided
    return [
        conclude(source.names[row], shares, targets, bool(decided[row].any()))
        for row, shares in enumerate(probabilities(scores))
    ]


def with_none(evidence: Evidence) -> Evidence:
    """Add a last option, "no target"."""
    rows, targets = evidence["meaning"].shape
    none = np.broadcast_to(np.arange(targets + 1) == targets, (rows, targets + 1))
    padded = {name: np.pad(values, ((0, 0), (0, 1))) for name, values in evidence.items()}
    return padded | {"none": none, "none_among_many": none * np.log(targets)}


def ask_about(
    source: Side, target: Side, scores: np.ndarray, settings: Settings, progress: Progress = silent
) -> np.ndarray:
    question = partial(_question, source, target)
    return preferences(probabilities(scores), real(scores), question, settings, progress)


def probabilities(scores: np.ndarray) -> np.ndarray:
    return softmax(scores + crowding(scores, real(scores)), axis=1)


def real(scores: np.ndarray) -> np.ndarray:
    return np.arange(scores.shape[1]) < scores.shape[1] - 1


def _question(source: Side, target: Side, row: int, shortlist: Sequence[int]) -> Question:
    answers = [
        answer(target.phrases[n], target.columns[n].description, target.columns[n].values[:2])
        for n in shortlist
    ]
    return about_column(source.phrases[row], source.columns[row], answers)
