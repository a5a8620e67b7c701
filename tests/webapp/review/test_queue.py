from datetime import timedelta

from django.utils import timezone

from webapp.review import cards, queue, services
from webapp.review.agreement import agreement
from webapp.review.labels import disagreements
from webapp.runs.layout import Layout
from webapp.runs.results import current_fit
from webapp.runs.services import change_settings, request_refit


def take(actor, project, count=1, **options):
    return [question.pair for question in queue.take(actor.user, project, count, **options)]


def test_two_stewards_get_different_pairs_until_a_lease_ends(matched, actor, colleague, project):
    mine = take(actor, project, 2)
    assert not set(mine) & set(take(colleague, project, 2))
    assert take(actor, project, 2) == mine
    assert take(actor, project, holding=mine)[0] not in mine
    project.questions.update(leased_until=timezone.now() - timedelta(seconds=1))
    assert take(colleague, project, 2) == mine


def test_a_refit_keeps_leases_and_drops_answered_pairs(matched, actor, colleague, project, refit):
    answered, held = take(actor, project, 2)
    services.answer(actor, project, answered, "match")
    refit()
    assert not {answered, held} & set(take(colleague, project, 500))
    assert take(actor, project) == [held]


def test_unsure_goes_first_to_another_steward(matched, actor, colleague, project, refit):
    [pair] = take(actor, project)
    services.answer(actor, project, pair, "unsure")
    refit()
    assert take(actor, project) != [pair]
    assert take(colleague, project) == [pair]


def test_an_undone_answer_is_asked_again(matched, actor, project):
    [pair] = take(actor, project)
    services.undo(actor, project, services.answer(actor, project, pair, "match"))
    assert take(actor, project) == [pair]


def test_second_opinions_are_blind_and_measured(matched, actor, colleague, project, refit):
    change_settings(actor, project, second_opinions=100)
    pairs = take(actor, project, 4)
    services.comment(actor, project, pairs[0], "Surely the same")
    for pair, verdict in zip(pairs, ["match", "match", "not-match", "not-match"], strict=True):
        services.answer(actor, project, pair, verdict)
    request_refit(project)
    refit()

    dealt = cards.full(Layout(current_fit(project).run), queue.take(colleague.user, project, 4))
    assert [card.pair for card in dealt] == pairs
    assert not any(card.comments or card.decisions or card.note for card in dealt)
    for pair, verdict in zip(pairs, ["match", "match", "not-match", "match"], strict=True):
        services.answer(colleague, project, pair, verdict)
    overall, by_user = agreement(project)
    assert (overall.pairs, overall.share, overall.kappa) == (4, 0.75, 0.5)
    assert by_user[actor.user.pk].share == 0.75
    assert disagreements(project).count() == 1


def test_a_quality_check_has_a_queue_of_its_own_without_scores(matched, actor, project, refit):
    a, b, c = matched.strangers(3)
    services.decide(actor, project, [(a, c, "not-match")])
    queue.ask_for_check(project, 7, [(b, a), (a, c)])
    refit()
    assert (a, b) not in take(actor, project, 500)
    [card] = cards.full(
        Layout(current_fit(project).run), queue.take(actor.user, project, 5, check_id=7)
    )
    assert (card.pair, card.probability, card.reasons) == ((a, b), None, [])
    services.answer(actor, project, (a, b), "not-match", check_id=7)
    assert project.decisions.get(check_id=7).origin == "quality-check"
    assert not take(actor, project, check_id=7)
