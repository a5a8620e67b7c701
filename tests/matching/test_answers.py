"""Answers bind the result, teach the model, and steer the questions."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from core.synthetic import Mess, people
from matching import NO_DECISIONS, Run, Scores, Settings, households
from matching.listed import best_for_f1
from tests.matching.helpers import decided, pairwise_f1, source, truthful

SAMPLE = people(1500, 920, Mess(typos=0.2, blanks=0.3, outdated=0.3))
SOME_RECORDS = np.flatnonzero(SAMPLE.entity < 8).tolist()


@pytest.fixture(scope="module")
def run():
    return Run.build([source(SAMPLE.frame)])


def outcome_of(run, decisions):
    return run.resolve(run.score(decisions), decisions)


def f1_of(outcome):
    return pairwise_f1(outcome.clusters["cluster"], SAMPLE.entity)


def test_answering_the_questions_improves_the_result(run):
    decisions, scores = NO_DECISIONS, []
    for _ in range(5):
        outcome = outcome_of(run, decisions)
        scores.append(f1_of(outcome))
        assert outcome.questions.join(decisions, ["left", "right"]).is_empty()
        decisions = pl.concat([decisions, truthful(outcome.questions.head(20), SAMPLE.entity)])
    assert min(scores) > scores[0] - 0.005
    assert 1 - scores[-1] < 0.8 * (1 - scores[0])


@pytest.mark.parametrize("label", [0, 1])
def test_answers_of_one_kind_only_do_no_harm(run, label):
    before = outcome_of(run, NO_DECISIONS)
    decisions = truthful(before.pairs, SAMPLE.entity).filter(label=label).sample(300, seed=1)
    assert f1_of(outcome_of(run, decisions)) > f1_of(before) - 0.005


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(*[st.sampled_from(SOME_RECORDS)] * 2, st.integers(0, 1)), max_size=12))
def test_any_decisions_are_obeyed_or_reported(run, answers):
    outcome = run.resolve(run.score(), decided(*answers))
    cluster = outcome.clusters["cluster"]
    disputed = {record for conflict in outcome.conflicts for record in conflict.chain}
    for left, right, label in answers:
        if label == 0 and left != right:
            assert cluster[left] != cluster[right]
        elif not disputed:
            assert cluster[left] == cluster[right]


def test_a_contradiction_is_reported_with_its_chain(run):
    outcome = outcome_of(run, decided((1, 2, 1), (2, 3, 1), (3, 1, 0)))
    assert [conflict.chain for conflict in outcome.conflicts] == [[1, 2, 3]]
    assert outcome.clusters["cluster"][1] != outcome.clusters["cluster"][3]


def scored(*pairs):
    schema = {"left": pl.Int64, "right": pl.Int64, "probability": pl.Float64}
    return Scores(pl.DataFrame(list(pairs), schema, orient="row"), model=None)


TWO_TRIOS = [(a + trio, b + trio, 0.9) for trio in (0, 3) for a, b in ((0, 1), (0, 2), (1, 2))]


def test_one_false_pair_does_not_chain_two_entities(run):
    outcome = run.resolve(scored(*TWO_TRIOS, (2, 3, 0.85)))
    assert outcome.clusters["cluster"][:6].to_list() == [0, 0, 0, 3, 3, 3]


def test_a_match_between_two_entities_joins_them_whole(run):
    outcome = run.resolve(scored(*TWO_TRIOS), decided((2, 3, 1)))
    assert outcome.clusters["cluster"][:6].to_list() == [0] * 6


def test_implied_and_unsure_pairs_are_not_asked(run):
    doubtful = scored((0, 2, 0.5), (0, 3, 0.45), (4, 5, 0.5), (6, 7, 0.5))
    outcome = run.resolve(doubtful, decided((0, 1, 1), (1, 2, 1), (2, 3, 0), (4, 5, None)))
    assert outcome.questions.select("left", "right").rows() == [(6, 7)]


def test_a_question_with_more_records_at_stake_comes_first(run):
    between = [(a, b, 0.4) for a in range(3) for b in range(3, 6)]
    first, second = run.resolve(scored(*TWO_TRIOS, *between, (6, 7, 0.5))).questions["left"][:2]
    assert first < 3 and second == 6


def test_held_out_probabilities_do_not_know_their_own_labels(run):
    asked = outcome_of(run, NO_DECISIONS).questions.head(30)
    decisions = truthful(asked, SAMPLE.entity)
    flipped = decisions.with_columns(
        decisions["label"].clone().scatter(0, 1 - decisions["label"][0])
    )
    one, other = run.held_out(decisions)["probability"], run.held_out(flipped)["probability"]
    assert one[0] == other[0]
    assert one[1] != other[1]


def test_the_forest_moves_doubtful_pairs_but_not_the_number_of_matches(run):
    every = truthful(run.score().pairs, SAMPLE.entity)
    doubtful = every.filter(run.score().pairs["probability"].is_between(0.01, 0.99))
    model = run.score(doubtful.sample(150, seed=1)).model
    with_forest, without = (
        own.probabilities(run.index.records, run.pairs)
        for own in (model, replace(model, forest=None))
    )
    assert (abs(with_forest - without) > 0.05).sum() > 20
    assert with_forest.sum() == pytest.approx(without.sum(), rel=0.02)
    errors = [((own - every["label"].to_numpy()) ** 2).sum() for own in (with_forest, without)]
    assert errors[0] < 1.02 * errors[1]


def test_a_list_is_cut_lower_only_if_it_is_long_and_doubtful():
    assert best_for_f1(np.array([0.4])) > 0.48
    assert best_for_f1(np.repeat([0.999, 0.001], 500)) > 0.49
    doubtful = np.random.default_rng(0).beta(1, 1, 5000)
    labels = np.random.default_rng(1).random(5000) < doubtful

    def f1(cut):
        return 2 * (labels & (doubtful >= cut)).sum() / (labels.sum() + (doubtful >= cut).sum())

    assert f1(best_for_f1(doubtful)) > f1(0.5) + 0.005


def test_no_list_is_cut_low_enough_to_join_housemates():
    assert best_for_f1(np.full(10_000, 0.05)) > expit(households._DOUBTFUL)


def test_a_pair_that_lost_to_a_rival_is_asked_after_those_in_real_doubt():
    run = Run.build([source(SAMPLE.frame[:3], "a"), source(SAMPLE.frame[3:6], "b", start=3)])
    scores = scored((0, 3, 0.99), (0, 4, 0.9), (1, 5, 0.35))
    questions = run.resolve(scores, settings=Settings(link="one-to-one")).questions
    assert questions.select("left", "right").rows()[:2] == [(1, 5), (0, 4)]
