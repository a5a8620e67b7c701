"""Precision and recall with intervals, from a stratified random sample of a result's pairs."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import expit, log_expit, logit, softmax

SAMPLE_SIZE = 200
CONFIDENCE = 0.9
EDGES = (0.001, 0.005, 0.02, 0.08, 0.25, 0.5, 0.75, 0.92, 0.98, 0.995)
FEWEST_PER_STRATUM = 4
DRAWS = 4000

# The prior. A stratum's true log odds lie near a line through the model's log odds; the
# answers settle the line, so that strata with no error in their sample borrow from the rest.
LOG_ODDS = np.linspace(-16, 16, 257)
SLOPES = np.geomspace(0.35, 3, 11)
OFFSETS = np.linspace(-3, 3, 13)
SCATTER = 1.1


@dataclass(frozen=True)
class Stratum:
    match: bool  # what the result says of its pairs
    size: int
    probability: float  # the model's mean


@dataclass(frozen=True)
class Design:
    """The result as it stood when the sample was drawn."""

    strata: tuple[Stratum, ...]
    decided_matches: int  # a steward's own matches count as right, and are not sampled


class Interval(NamedTuple):
    low: float
    value: float
    high: float


class Estimate(NamedTuple):
    precision: Interval
    recall: Interval
    wrong: Interval  # numbers of pairs
    missed: Interval


def draw_sample(
    pairs: pl.DataFrame, decisions: pl.DataFrame, size: int = SAMPLE_SIZE, seed: int | None = None
) -> tuple[Design, pl.DataFrame]:
    """From left, right, probability, match: a design, and left, right, stratum to check.

    The sample is shuffled, so that a check that is left unfinished is a random sample too.
    """
    random = np.random.default_rng(seed)
    decided = decisions.drop_nulls("label")
    undecided = pairs.join(decided, on=["left", "right"], how="anti").sort("left", "right")
    is_match = undecided["match"].cast(pl.Boolean).to_numpy()
    # Where clustering went against a pair's own probability, the odds are nearer to even.
    own = undecided["probability"].to_numpy()
    probability = np.where(is_match, own.clip(min=0.5), own.clip(max=0.5))
    kinds = np.searchsorted(EDGES, probability) + is_match * (len(EDGES) + 1)
    members = [np.flatnonzero(kinds == kind) for kind in np.unique(kinds)]
    strata = [
        Stratum(bool(is_match[rows[0]]), len(rows), float(probability[rows].mean()))
        for rows in members
    ]
    chosen = [
        (int(row), number)
        for number, count in enumerate(_allocate(strata, size))
        for row in random.choice(members[number], count, replace=False)
    ]
    rows, numbers = random.permutation(np.array(chosen, dtype=np.int64).reshape(-1, 2)).T
    sample = undecided.select("left", "right")[rows].with_columns(stratum=numbers)
    return Design(tuple(strata), int((decided["label"] == 1).sum())), sample


def _allocate(strata: list[Stratum], size: int) -> np.ndarray:
    """Neyman's allocation, a pair at a time, with half the sample on each side of the result."""
    sizes = np.array([stratum.size for stratum in strata])
    is_match = np.array([stratum.match for stratum in strata], dtype=bool)
    chances = np.array([stratum.probability for stratum in strata]).clip(1e-5, 0.98)
    spreads = sizes * np.sqrt(chances * (1 - chances))
    for side in (is_match, ~is_match):
        spreads[side] /= spreads[side].sum()
    counts = np.zeros(len(strata), dtype=int)
    for _ in range(min(size, int(sizes.sum()))):
        need = spreads / (counts + 0.5) + 10 * (FEWEST_PER_STRATUM - counts).clip(0)
        counts[np.where(counts < sizes, need, -1).argmax()] += 1
    return counts


def estimate(design: Design, answers: pl.DataFrame) -> Estimate:
    """From the sample's stratum and label (1, 0, or null). Recall counts candidate pairs only."""
    random = np.random.default_rng(0)
    answered = answers.drop_nulls("label")
    numbers, count = answered["stratum"].to_numpy().astype(int), len(design.strata)
    checked = np.bincount(numbers, minlength=count)
    found = np.bincount(numbers[answered["label"].to_numpy() == 1], minlength=count)
    sizes = np.array([stratum.size for stratum in design.strata], dtype=int)
    chances = np.array([stratum.probability for stratum in design.strata])
    is_match = np.array([stratum.match for stratum in design.strata], dtype=bool)

    def true_matches(side: np.ndarray) -> np.ndarray:
        rates = _posterior_rates(chances[side], checked[side], found[side], random)
        return (found[side] + random.binomial(sizes[side] - checked[side], rates)).sum(axis=1)

    right, missed = design.decided_matches + true_matches(is_match), true_matches(~is_match)
    claimed = design.decided_matches + sizes[is_match].sum()
    none_wrong, none_missed = (found == checked)[is_match].all(), not found[~is_match].any()
    return Estimate(
        precision=_interval(_share(right, np.full(DRAWS, claimed)), 1 if none_wrong else None),
        recall=_interval(_share(right, right + missed), 1 if none_missed else None),
        wrong=_interval(claimed - right, 0 if none_wrong else None),
        missed=_interval(missed, 0 if none_missed else None),
    )


def _posterior_rates(
    chances: np.ndarray, checked: np.ndarray, found: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Draws of each stratum's share of true matches, by summing over a grid."""
    slopes, offsets = (grid.reshape(-1, 1) for grid in np.meshgrid(SLOPES, OFFSETS))
    centres = slopes * logit(chances.clip(1e-5, 1 - 1e-5)) + offsets  # line, stratum
    prior = softmax(-(((LOG_ODDS - centres[..., None]) / SCATTER) ** 2) / 2, axis=-1)
    fit = np.outer(found, log_expit(LOG_ODDS)) + np.outer(checked - found, log_expit(-LOG_ODDS))
    joint = prior * softmax(fit, axis=-1) + 1e-300
    line_prior = -((np.log(slopes) / 0.5) ** 2 + (offsets / 1.5) ** 2) / 2
    evidence = np.log(joint.sum(axis=-1)).sum(axis=1) + line_prior.ravel()
    rates = []
    for line, draws in zip(joint, random.multinomial(DRAWS, softmax(evidence)), strict=True):
        picks = [random.choice(LOG_ODDS, draws, p=weights / weights.sum()) for weights in line]
        rates.append(expit(np.array(picks).reshape(len(line), draws).T))
    return np.concatenate(rates)


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Of nothing, all is right."""
    return np.divide(part, whole, out=np.ones(len(part)), where=whole > 0)


def _interval(draws: np.ndarray, flawless: float | None) -> Interval:
    """The shortest that holds 90% of the draws. A sample without one error cannot rule out
    that there is none, so its interval reaches the `flawless` value."""
    ordered, span = np.sort(draws), round(CONFIDENCE * len(draws))
    start = (ordered[span:] - ordered[:-span]).argmin()
    ends = [ordered[start], ordered[start + span], *([] if flawless is None else [flawless])]
    return Interval(float(min(ends)), float(np.median(draws)), float(max(ends)))
