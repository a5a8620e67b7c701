"""The soft-token matcher's F1 alone and blended with the fast model, trained on low_0.csv.

    python -m benchmarks.softtoken SET... [--priors FOLDER] [--on valid] [--option NAME=JSON]...

The ablations are --option soft_tokens=0, orthogonal_weight=0 and natural_language=false.
"""

import argparse
import json
import math
import time
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from benchmarks.entity_sets import EntitySet, prior_without
from benchmarks.truth import f1_of_listed
from matching import Run, Scores
from matching.pairs import PAIR
from matching.softtoken.blend import Say
from matching.softtoken.calibration import f1_alone
from matching.softtoken.cascade import Cascade
from matching.softtoken.lessons import shortfall
from matching.softtoken.options import Options
from matching.softtoken.records import Records


@dataclass(frozen=True)
class Trial:
    cascade: Cascade
    scores: Scores
    judged: pl.DataFrame  # left, right, label

    @classmethod
    def prepare(cls, folder: Path, priors: Path | None, split: str) -> "Trial":
        data = EntitySet.read(folder)
        labels, judged = data.pairs("low_0"), data.pairs(split).unique(PAIR, maintain_order=True)
        also = pl.concat([labels, judged]).select(PAIR)
        run = Run.build(data.sources, also=also, prior=prior_without(folder, priors))
        scores = run.score(labels)
        return cls(Cascade(run, Records(data.sources), scores.pairs, labels), scores, judged)

    def f1(self, scored: pl.DataFrame) -> float:
        scores = replace(self.scores, pairs=scored)
        return f1_of_listed(self.cascade.run, scores, self.cascade.decisions, self.judged)


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--priors", type=Path, help="holds SET.json, a prior that left SET out")
    parser.add_argument("--on", default="test", choices=["valid", "test"])
    parser.add_argument("--option", action="append", default=[], metavar="NAME=JSON")
    return parser


def options_from(settings: list[str]) -> Options:
    changes = {name: json.loads(value) for name, value in (s.split("=", 1) for s in settings)}
    return replace(Options.for_this_machine(), training_seconds=math.inf, **changes)


def main() -> None:
    args = arguments(__doc__).parse_args()
    print(f"{'set':<16} alone  fast  full  weight  band  CPU s training")
    for folder in args.sets:
        trial = Trial.prepare(folder, args.priors, args.on)
        cascade, fast = trial.cascade, trial.f1(trial.scores.pairs)
        if reason := shortfall(cascade.answers):
            print(f"{folder.name:<22}{fast:6.1f}{fast:6.1f}  {reason}", flush=True)
            continue
        started = time.process_time()
        matcher, held_out = cascade.train(options_from(args.option))
        seconds = time.process_time() - started
        alone = 100 * f1_alone(held_out, matcher.score(cascade.records, trial.judged))
        opinions = matcher.score(cascade.records, cascade.band(matcher, trial.judged))
        say = Say.learn(held_out, opinions)
        full = trial.f1(say.revise(cascade.scored, opinions))
        print(
            f"{folder.name:<16}{alone:6.1f}{fast:6.1f}{full:6.1f}{say.weight:8.2f}"
            f"{opinions.height / trial.judged.height:6.0%}{seconds:8.0f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
