"""One table's columns onto another table's."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from schemamap.attributes import AttributeMapper
from schemamap.decision import ColumnMapping, conclude, crowding, weigh
from schemamap.examples import Example, Memory
from schemamap.pairing import Side, pair_evidence
from schemamap.retrieval import Evidence
from schemamap.validators import shape_of

SHARING_COST = 2.0


def map_onto(
    source: Side, target: Side, builtin: AttributeMapper, examples: Sequence[Example] = ()
) -> list[ColumnMapping]:
    targets = [*target.names, None]
    evidence = with_none(pair_evidence(source, target, builtin))
    scores = weigh(evidence, builtin.weights["onto"])
    memory, remembered = Memory(examples, target.names), set()
    for row, column in enumerate(source.columns):
        if example := memory.recall([column.name], shape_of(column.values), ""):
            scores[row, targets.index(example.target)] += 100
            remembered.add(row)
    return [
        conclude(name, shares, targets, remembered=row in remembered)
        for row, (name, shares) in enumerate(zip(source.names, probabilities(scores), strict=True))
    ]


def with_none(evidence: Evidence) -> Evidence:
    """Add a last option, "no target"."""
    rows, targets = evidence["meaning"].shape
    none = np.zeros((rows, targets + 1))
    none[:, -1] = 1
    padded = {name: np.pad(values, ((0, 0), (0, 1))) for name, values in evidence.items()}
    return padded | {"none": none, "none_among_many": none * np.log(targets)}


def rivalry(scores: np.ndarray) -> np.ndarray:
    return crowding(scores, np.arange(scores.shape[1]) < scores.shape[1] - 1, SHARING_COST)


def probabilities(scores: np.ndarray) -> np.ndarray:
    return softmax(scores + rivalry(scores), axis=1)
