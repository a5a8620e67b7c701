"""python -m benchmarks.accuracy SET... [--priors FOLDER] [--plot FILE.svg]

For sets with complete truth: candidate recall, and the entities' pairwise F1 as a simulated steward
answers the product's own questions. For sets with test pairs: their F1 from 10% of the labels.
"""

import time
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.entity_sets import EntitySet, prior_without
from benchmarks.truth import Truth, answering, f1_of_listed
from matching import Run

_MOST_ANSWERS = 300


def learning_curve(run: Run, truth: Truth) -> Iterator[tuple[int, float, float]]:
    """The number of answers, the F1, and the seconds that the refit and the new queue took."""
    started = time.perf_counter()
    for answers, _, outcome in answering(run, truth.labelled, _MOST_ANSWERS):
        seconds = time.perf_counter() - started
        yield answers, truth.f1(outcome.clusters["cluster"].to_numpy()), seconds
        started = time.perf_counter()


def f1_of_test_pairs(data: EntitySet, prior: str | None) -> float:
    test, samples = data.pairs("test"), [data.pairs(f"low_{seed}") for seed in range(3)]
    run = Run.build(data.sources, also=pl.concat([test, *samples]), prior=prior)
    return float(np.mean([f1_of_listed(run, run.score(low), low, test) for low in samples]))


def plot(curves: dict[str, dict[int, float]], path: Path) -> None:
    from matplotlib import pyplot

    pyplot.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "matchdesk"}
    figure, axes = pyplot.subplots(figsize=(8, 4.2), layout="constrained")
    for name, curve in curves.items():
        axes.plot(list(curve), list(curve.values()), label=name)
    axes.set(xlabel="Answers", ylabel="Pairwise F1", xlim=(0, _MOST_ANSWERS))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--priors", type=Path, help="holds SET.json, built without that set")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    curves = {}
    for folder in options.sets:
        data, figures = EntitySet.read(folder), []
        prior = prior_without(folder, options.priors)
        if data.has("clusters") or data.has("matches"):
            run, truth = Run.build(data.sources, prior=prior), Truth(data)
            steps, pairs = list(learning_curve(run, truth)), run.score().pairs
            curves[folder.name] = curve = {answers: f1 for answers, f1, _ in steps}
            figures += [
                f"candidates {pairs.height:,} ({pairs.height / len(data.ids):.1f} a record)",
                f"recall {100 * truth.labelled(pairs)['label'].sum() / truth.count:.1f}",
                *(f"F1@{answers} {curve[answers]:.1f}" for answers in (0, 20, 100, 300)),
                f"slowest refit {max(seconds for *_, seconds in steps[1:]):.1f} s",
            ]
        if data.has("test"):
            figures.append(f"test pairs {f1_of_test_pairs(data, prior):.1f}")
        print(f"{folder.name:16}", ", ".join(figures), flush=True)
    if options.plot:
        plot(curves, options.plot)


if __name__ == "__main__":
    main()
