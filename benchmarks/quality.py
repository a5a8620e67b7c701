"""How often the quality check's 90% intervals hold the truth, on sets where it is complete.

python -m benchmarks.quality SET... [--priors FOLDER] [--answers 0 100] [--runs 1000]
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.entity_sets import EntitySet, prior_without
from benchmarks.truth import Truth, answering, labelled
from matching import Run
from matching.quality import SAMPLE_SIZE, draw_sample, estimate


def report(pairs: pl.DataFrame, decisions: pl.DataFrame, entity: np.ndarray, runs: int) -> str:
    truth = labelled(pairs, entity)
    right = truth.filter("match")["label"].sum()
    true = np.array([right / truth["match"].sum(), right / truth["label"].sum()])
    intervals = []
    for seed in range(runs):
        design, sample = draw_sample(pairs, decisions, SAMPLE_SIZE, seed)
        intervals.append(estimate(design, labelled(sample, entity))[:2])
    low, _, high = np.moveaxis(np.array(intervals), -1, 0)
    held = ((low <= true + 1e-9) & (true <= high + 1e-9)).mean(axis=0)
    columns = np.column_stack([true, held, (high - low).mean(axis=0)])
    return "".join(f"{100 * figure:8.1f}" for figure in columns.ravel())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--priors", type=Path, help="holds SET.json, a prior that left SET out")
    parser.add_argument("--answers", type=int, nargs="+", default=[0, 100])
    parser.add_argument("--runs", type=int, default=1000)
    args = parser.parse_args()
    print(f"{'set':<16}answers  precision  held   width  recall    held   width")
    for folder in args.sets:
        data = EntitySet.read(folder)
        entity = Truth(data).entities
        run = Run.build(data.sources, prior=prior_without(folder, args.priors))
        judge = partial(labelled, entities=entity)
        for answers, decisions, outcome in answering(run, judge, max(args.answers)):
            if answers in args.answers:
                figures = report(outcome.pairs, decisions, entity, args.runs)
                print(f"{folder.name:<16}{decisions.height:7} {figures}", flush=True)


if __name__ == "__main__":
    main()
