import polars as pl
import pytest

from tests.webapp.matched import customers
from webapp.quality import checks, rounds, services, tradeoff
from webapp.review.services import decide
from webapp.runs import results
from webapp.tables import records


def test_a_check_is_drawn_answered_and_read(matched, actor, project, run_jobs, sign_in):
    client, url = sign_in(actor.user), f"/projects/{project.pk}/quality/"
    entity = dict(zip(records.load(project.sources.get())[0], customers()[1], strict=True))
    pairs = results.scored_pairs(results.current_fit(project)).filter("match").collect()
    right = sum(entity[a] == entity[b] for a, b in pairs.select("left", "right").iter_rows())
    assert "never candidates" in client.get(url).text

    client.post(f"{url}check/", {"size": 200})
    run_jobs("quality.draw")
    check = project.quality_checks.get()
    assert project.questions.filter(check_id=check.pk).count() == 200
    assert checks.read(check).estimate is None

    answers = [
        (a, b, "match" if entity[a] == entity[b] else "not-match") for a, b, _ in check.sample
    ]
    decide(actor, project, answers[:150])
    precision = checks.read(check).estimate.precision
    assert precision.value == pytest.approx(right / pairs.height, abs=0.06)
    page = client.get(url).text
    assert f"{precision.low:.1%} to {precision.high:.1%}" in page
    assert "Answer 50 pairs" in page

    services.start_check(actor, project, 100)
    run_jobs("runs.refit", "quality.draw")
    newer = project.quality_checks.first()
    assert not {tuple(row[:2]) for row in newer.sample} & {row[:2] for row in answers[:150]}
    assert not project.questions.filter(check_id=check.pk).exists()


def test_one_unsure_answer_does_not_deny_a_small_check_its_estimate(
    matched, actor, project, run_jobs
):
    services.start_check(actor, project, 100)
    run_jobs("quality.draw")
    check = project.quality_checks.get()
    check.sample = check.sample[:20]  # all the candidates of a small table
    first, *rest = (pair[:2] for pair in check.sample)

    decide(actor, project, [(*pair, "not-match") for pair in rest])
    assert checks.read(check).estimate is None
    decide(actor, project, [(*first, "unsure")])
    assert checks.read(check).estimate


def test_a_threshold_is_previewed_before_it_is_used(matched, actor, project, refit, sign_in):
    client, url = sign_in(actor.user), f"/projects/{project.pk}/quality/threshold/"
    before = results.current_fit(project)
    assert "would go" in client.get(f"{url}preview/", {"position": 99}).text
    client.post(url, {"position": "NaN"})
    refit()
    assert results.current_fit(project) == before
    client.post(url, {"position": 99})
    refit()
    assert results.current_fit(project).matches < before.matches


def test_the_preview_leaves_answered_and_overruled_pairs_alone():
    pairs = pl.DataFrame(
        [(1, 0.9, True), (2, 0.6, True), (3, 0.6, True), (4, 0.7, False), (5, 0.4, False)],
        schema=["left", "probability", "match"],
        orient="row",
    ).with_columns(right=pl.lit(9, pl.Int64))
    decisions = pl.DataFrame({"left": [3], "right": [9], "label": [1]})
    stricter, looser = (tradeoff.effect(pairs, decisions, 0.5, new) for new in (0.8, 0.3))
    assert (stricter.lost, stricter.examples) == (1, [(2, 9, 0.6)])
    assert (looser.gained, looser.examples) == (1, [(5, 9, 0.4)])
    assert stricter.precision == pytest.approx(0.95)
    assert stricter.recall < looser.recall


def test_rounds_count_only_what_answers_to_questions_changed():
    steps = [
        rounds.Step(run=1, threshold=0.5, answers=0, flipped=0, checked=0),
        rounds.Step(run=1, threshold=0.5, answers=12, flipped=5, checked=0),
        rounds.Step(run=1, threshold=0.9, answers=13, flipped=70, checked=0),
        rounds.Step(run=2, threshold=0.9, answers=14, flipped=80, checked=0),
        rounds.Step(run=2, threshold=0.9, answers=64, flipped=1, checked=50),
        rounds.Step(run=2, threshold=0.9, answers=72, flipped=2, checked=50),
    ]
    assert rounds.in_rounds(steps) == [(72, 20, 7)]


@pytest.mark.parametrize(
    ("flips", "questions_left", "go_on"),
    [([0], True, True), ([90, 30, 20], True, True), ([90, 1, 0], True, False), ([], False, False)],
)
def test_more_answers_are_advised_while_the_result_moves(flips, questions_left, go_on):
    recent = [rounds.Round(20 * number, 20, flipped) for number, flipped in enumerate(flips)]
    assert rounds.advise(recent, 1000, questions_left).go_on is go_on
