import numpy as np
import polars as pl
import pytest
from scipy.special import expit

from matching.softtoken.blend import Say
from matching.softtoken.lessons import shortfall, split, taught_pairs


def simulated(rows, seed, skill):
    """A calibrated fast model, and a matcher that sees `skill` of what that model cannot."""
    random = np.random.default_rng(seed)
    labels = random.integers(0, 2, rows)
    fast, neural = (random.normal(d * (labels - 0.5), 1) for d in (2, skill))
    return pl.DataFrame({"label": labels, "probability": expit(2 * fast), "logit": 3 * neural})


@pytest.mark.parametrize("skill", [0, -2])
def test_a_useless_matcher_does_not_drag_the_result_down(skill):
    unseen = simulated(20_000, 99, skill)
    fast = Say().f1(unseen)
    blended = [Say.learn(simulated(60, seed, skill)).f1(unseen) for seed in range(20)]
    assert min(blended) > fast - 0.02
    assert np.mean(blended) > fast - 0.003


def test_a_good_matcher_gets_a_say_and_helps():
    say, unseen = Say.learn(simulated(200, 0, 2.5)), simulated(20_000, 99, 2.5)
    assert say.weight > 1
    assert say.f1(unseen) > Say().f1(unseen) + 0.05


def test_only_the_uncertain_band_is_revised():
    scored = pl.DataFrame({"left": [1, 2, 3], "right": 9, "probability": [0.999, 0.5, 0.4]})
    opinions = scored.head(2).with_columns(logit=-4.0)
    revised = Say(0.5).revise(scored, opinions)
    assert revised["probability"].to_list() == pytest.approx([0.999, expit(-2), 0.4])


def answers(count, matches):
    labels = [int(row < matches) for row in range(count)]
    return pl.DataFrame({"left": range(count), "right": range(500, 500 + count), "label": labels})


def test_a_held_out_pair_stays_held_out_as_answers_grow():
    _, early = split(answers(100, 50))
    trained_later, _ = split(answers(300, 50).rename({"left": "right", "right": "left"}))
    assert early.height > 10
    assert not set(early["left"]) & set(trained_later["right"])


def test_too_few_answers_are_named():
    assert "has 59" in shortfall(answers(59, 30))
    assert "“match”" in shortfall(answers(200, 3))
    assert shortfall(answers(200, 80)) == ""


def test_answered_pairs_are_never_among_the_fast_models_lessons():
    scored = pl.DataFrame({"left": range(4), "right": 9, "probability": [0.99, 0.9, 0.5, 0.3]})
    taught = taught_pairs(scored, scored.head(1)).rows()
    assert {(min(a, b), label) for a, b, label in taught} == {(1, 0.9), (2, 0.5), (3, 0.3)}


def test_the_fast_models_lessons_are_mostly_the_pairs_with_some_hope():
    chances = np.repeat([0.9, 0.0001], [100, 20_000])
    scored = pl.DataFrame({"left": range(len(chances)), "right": -1, "probability": chances})
    taught = taught_pairs(scored, scored.clear())
    assert (taught["label"] == 0.9).sum() == 100
    assert taught.height < 400
