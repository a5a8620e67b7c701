"""The matcher's saved logits. A refit blends them in, and so never waits for a neural model."""

from dataclasses import replace
from typing import TYPE_CHECKING

import polars as pl

from matching.learning.trend import Trend
from matching.softtoken.blend import Say
from webapp import storage
from webapp.projects.models import Project
from webapp.training.models import Training

if TYPE_CHECKING:
    from matching import Scores


def revise(project: Project, scores: "Scores") -> "Scores":
    training = Training.of(project)
    if not training.opinions:
        return scores
    try:
        opinions = pl.read_parquet(storage.local(training.opinions))
    except FileNotFoundError:
        if Training.of(project).opinions == training.opinions:
            raise
        return revise(project, scores)  # newer ones have just replaced them
    say = Say(training.say["weight"], Trend(*training.say["trend"]))
    return replace(scores, pairs=say.revise(scores.pairs, opinions))
