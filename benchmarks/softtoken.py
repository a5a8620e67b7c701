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
from matching import Run
from matching.pairs import PAIR
from matching.softtoken.blend import Say
from matching.softtoken.calibration import f1_alone
from matching.softtoken.cascade import Cascade
from matching.softtoken.options import Options
from matching.softtoken.records import Records


@dataclass(frozen=True)
class Trial:
    cascade: Cascade
    judged: pl.DataFrame  # left, right, label, and the fast model's probability

    @classmethod
    def prepare(cls, folder: Path, priors: Path | None, split: str) -> "Trial":
        data = EntitySet.read(folder)
        labels, judged = data.pairs("low_0"), data.pairs(split).unique(PAIR, maintain_order=True)
        also = pl.concat([labels, judged]).select(PAIR)
        run = Run.build(data.sources, also=also, prior=prior_without(folder, priors))
        scored = run.score(labels).pairs
        cascade = Cascade(run, Records(data.sources), scored, labels)
        return cls(cascade, judged.join(scored, on=PAIR))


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
        started = time.process_time()
        matcher, held_out = trial.cascade.train(options_from(args.option))
        seconds = time.process_time() - started
        judged = matcher.score(trial.cascade.records, trial.judged)
        say = Say.learn(held_out, judged)
        figures = f1_alone(held_out, judged), Say().f1(judged), say.f1(judged)
        band = trial.cascade.band(matcher, judged).height / judged.height
        print(
            f"{folder.name:<16}{''.join(f'{100 * figure:6.1f}' for figure in figures)}"
            f"{say.weight:8.2f}{band:6.0%}{seconds:8.0f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
