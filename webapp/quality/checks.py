"""What a check's answers so far come to."""

from dataclasses import dataclass
from functools import lru_cache

import polars as pl

from matching.quality import Design, Estimate, Stratum, estimate
from webapp.quality.models import Check
from webapp.review.labels import labels

FEWEST_ANSWERS = 50  # with fewer, an estimate would mostly repeat the model's own opinion


@dataclass(frozen=True)
class Reading:
    check: Check
    answered: int
    unsure: int
    estimate: Estimate | None

    @property
    def size(self) -> int:
        return len(self.check.sample)

    @property
    def waiting(self) -> int:
        return self.size - self.answered - self.unsure

    @property
    def needed(self) -> int:
        return _needed(self.size, self.unsure)


def read(check: Check, decisions: pl.DataFrame | None = None) -> Reading:
    decisions = labels(check.project) if decisions is None else decisions
    sample = pl.DataFrame(check.sample, schema=["left", "right", "stratum"], orient="row")
    answers = sample.join(decisions, on=["left", "right"]).select("stratum", "label")
    answered = answers["label"].count()
    strata = tuple(Stratum(**stratum) for stratum in check.design["strata"])
    design = Design(strata, check.design["decided_matches"])
    unsure = answers.height - answered
    enough = answered >= _needed(sample.height, unsure)
    figures = _estimate(design, tuple(answers.sort(pl.all()).iter_rows())) if enough else None
    return Reading(check, answered, unsure, figures)


def _needed(size: int, unsure: int) -> int:
    """A small sample needs all its pairs but the unsure ones, as long as those are the fewer."""
    return min(FEWEST_ANSWERS, max(size - unsure, size // 2 + 1))


@lru_cache(maxsize=64)
def _estimate(design: Design, answers: tuple[tuple[int, int | None], ...]) -> Estimate:
    return estimate(design, pl.DataFrame(answers, schema=["stratum", "label"], orient="row"))
