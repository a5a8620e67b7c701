from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import torch

from core.synthetic import products
from matching import Source, match
from matching.softtoken.calibration import f1_alone
from matching.softtoken.lessons import Lessons, split
from matching.softtoken.matcher import Matcher
from matching.softtoken.network import orthogonal_loss
from matching.softtoken.options import Options
from matching.softtoken.records import Records
from matching.softtoken.training import train

OPTIONS = Options(record_tokens=24, training_tokens=10_000, batch_size=8)
SAMPLE = products(200, seed=3)
RECORDS = Records([Source("shop", SAMPLE.frame, np.arange(200))])


@pytest.fixture(scope="module")
def lessons():
    rows = pl.DataFrame({"left": range(200), "entity": SAMPLE.entity})
    pairs = rows.join(rows.rename({"left": "right", "entity": "other"}), how="cross")
    pairs = pairs.filter(pl.col("left") < pl.col("right"))
    pairs = pairs.select("left", "right", label=pl.col("entity") == pl.col("other"))
    chosen = [pairs.filter(label=label).sample(50, seed=0) for label in (True, False)]
    answered, held_out = split(pl.concat(chosen))
    return Lessons(answered, answered.clear(), held_out)


class Checkpoint:
    def __init__(self, path):
        self.path = path

    def latest(self):
        return self.path if self.path.exists() else None

    @contextmanager
    def writing(self):
        yield self.path


def test_it_learns_and_scores_the_same_after_saving(lessons, tmp_path):
    matcher = Matcher(OPTIONS)
    held_out = train(matcher, RECORDS, lessons)
    assert f1_alone(held_out, held_out) > 0.85

    matcher.save(tmp_path)
    loaded = Matcher.load(tmp_path)
    assert loaded.score(RECORDS, lessons.held_out).equals(held_out)
    left, right, _ = lessons.held_out.row(0)
    [words] = loaded.attended(RECORDS, lessons.held_out.head(1))
    assert words
    assert all(word in str(SAMPLE.frame[[left, right]].rows()) for word in words)


def test_training_goes_on_from_its_checkpoint_to_the_same_result(lessons, tmp_path):
    few = Lessons(lessons.answered.gather_every(8), lessons.taught, lessons.held_out.head(4))
    options, checkpoint = replace(OPTIONS, training_tokens=1000), Checkpoint(tmp_path / "saved")
    unbroken = train(Matcher(options), RECORDS, few)

    def crash(share, step):
        if checkpoint.latest():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(Matcher(options), RECORDS, few, checkpoint, crash)
    shares = []
    resumed = train(Matcher(options), RECORDS, few, checkpoint, lambda at, _: shares.append(at))
    assert shares[0] > 0.2
    assert resumed.equals(unbroken)


def test_the_time_limit_stops_training_in_mid_epoch(lessons):
    steps, matcher = [], Matcher(replace(OPTIONS, training_seconds=0))
    held_out = train(matcher, RECORDS, lessons, progress=lambda at, _: steps.append(at))
    assert steps == [0]
    assert held_out["logit"].is_finite().all()


@pytest.mark.parametrize(
    "shape",
    [
        {"soft_tokens": 0, "natural_language": False},
        {"soft_tokens": 2, "encoder_layers": 1, "positions": "column"},
        {"positions": "none"},
    ],
)
def test_a_score_does_not_depend_on_the_rest_of_its_batch_and_blank_records_get_one(shape):
    frame = pl.DataFrame({"title": ["", "red kettle", "a very long name for a small red kettle"]})
    records, matcher = Records([Source("shop", frame, range(3))]), Matcher(Options(**shape))
    pairs = pl.DataFrame({"left": [0, 1], "right": [1, 2]})
    together, alone = (matcher.score(records, some)["logit"] for some in (pairs, pairs.head(1)))
    assert together.is_finite().all()
    assert together[0] == pytest.approx(alone[0], abs=0.05)


def test_the_orthogonal_loss_punishes_soft_tokens_that_repeat_each_other():
    assert orthogonal_loss(5 * torch.eye(4, 8)[None]) == pytest.approx(0)
    assert orthogonal_loss(torch.ones(1, 4, 8)) > 0.8


def test_full_effort_without_labels_is_the_fast_result_and_says_why():
    said = []
    full = match(SAMPLE.frame, effort="full", warn=said.append)
    assert full.pairs.equals(match(SAMPLE.frame).pairs)
    assert "needs 60 answers" in said[0]
