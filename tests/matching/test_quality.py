import numpy as np
import polars as pl
import pytest
from scipy.special import expit

from matching import NO_DECISIONS
from matching.quality import draw_sample, estimate


def result(slope=1.0, offset=0.0, size=6000):
    """Pairs whose true log odds are `slope` times the model's, plus `offset`."""
    random = np.random.default_rng(0)
    log_odds = np.where(random.random(size) < 0.2, 4, -6) + 2.5 * random.normal(size=size)
    truth = random.random(size) < expit(slope * log_odds + offset)
    columns = {"probability": expit(log_odds), "match": log_odds > 0, "label": truth.astype(int)}
    return pl.DataFrame({"left": range(size), "right": size, **columns})


def checked(pairs, decisions=NO_DECISIONS, **options):
    design, sample = draw_sample(pairs.drop("label"), decisions, **options)
    return estimate(design, sample.join(pairs, on=["left", "right"]))


@pytest.mark.parametrize(("slope", "offset"), [(1, 0), (0.5, 0), (1, -2), (1.3, 1.5)])
def test_intervals_hold_the_truth_even_when_the_model_is_miscalibrated(slope, offset):
    pairs = result(slope, offset)
    right = pairs.filter("match")["label"].sum()
    truths = right / pairs["match"].sum(), right / pairs["label"].sum()
    held = [
        [
            interval.low <= truth <= interval.high
            for interval, truth in zip(found, truths, strict=False)
        ]
        for found in (checked(pairs, seed=seed) for seed in range(20))
    ]
    assert np.mean(held) >= 0.8


def test_the_sample_leaves_out_answered_pairs_and_takes_from_every_stratum():
    pairs = result()
    decisions = pairs.filter(pl.col("probability").is_between(0.3, 0.7))
    design, sample = draw_sample(pairs, decisions, seed=1)
    assert sample.height == sample["left"].n_unique() == 200
    assert sample.join(decisions, on="left").is_empty()
    assert sample["stratum"].n_unique() == len(design.strata)
    assert sum(stratum.size for stratum in design.strata) == pairs.height - decisions.height


def test_checking_every_pair_gives_the_exact_figures():
    pairs = result(offset=-3, size=150)
    precision = pairs.filter("match")["label"].mean()
    assert checked(pairs).precision == pytest.approx((precision,) * 3)


def test_a_result_with_no_matches_or_no_open_pairs_has_figures_too():
    pairs = result(size=100)
    assert checked(pairs.with_columns(match=False)).recall == (0, 0, 0)
    assert checked(pairs, pairs).precision == (1, 1, 1)
