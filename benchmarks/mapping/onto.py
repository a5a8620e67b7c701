"""Mean reciprocal rank of tables onto tables, with each pair, and each family, left out.

python -m benchmarks.mapping.onto TABLES.jsonl PAIR...
"""

import sys
from pathlib import Path

import numpy as np

from schemamap.attributes import AttributeMapper
from schemamap.builtin import builtin_schema
from schemamap.decision import CANDIDATES, Weights, weigh
from schemamap.onto import probabilities
from schemamap.training.fitting import fit_preference
from schemamap.training.labelled import pairs_among, read_pair, read_tables
from schemamap.training.onto import Lesson, cases_of, fit_onto, prepare, with_preferences


def reciprocal_rank(lesson: Lesson, weights: Weights) -> float:
    pair, evidence = lesson
    ranked = np.argsort(-probabilities(weigh(evidence, weights))[:, :-1])[:, :CANDIDATES]
    hits = np.take_along_axis(pair.right, ranked, axis=1)[pair.right[:, :-1].any(axis=1)]
    return 100 * np.mean(hits.any(axis=1) / (hits.argmax(axis=1) + 1))


def main(tables: str, *folders: str) -> None:
    builtin = AttributeMapper(builtin_schema())
    pairs = [read_pair(Path(folder)) for folder in folders]
    lessons = prepare([*pairs, *pairs_among(read_tables(Path(tables)))], builtin)
    # FLAN-T5 reads each pair once, with the shortlists of weights that have not seen it.
    first = {p.name: fit_onto([x for x in lessons if x[0].name != p.name]) for p in pairs}
    asked = [
        with_preferences([lesson], first[pair.name], builtin)[0]
        for pair, lesson in zip(pairs, lessons, strict=False)
    ]
    families = {pair.family for pair in pairs}
    foreign = {name: fit_onto([x for x in lessons if x[0].family != name]) for name in families}

    def completed(weights: Weights, others: list[Lesson]) -> Weights:
        return fit_preference(cases_of(others, weights), weights)

    print(f"{'':42} pair out   no T5  family out")
    for pair, lesson in zip(pairs, asked, strict=True):
        choices = (
            completed(first[pair.name], [x for x in asked if x is not lesson]),
            first[pair.name],
            completed(foreign[pair.family], [x for x in asked if x[0].family != pair.family]),
        )
        print(f"{pair.name:42}", *(f"{reciprocal_rank(lesson, w):8.1f}" for w in choices))


if __name__ == "__main__":
    main(*sys.argv[1:])
