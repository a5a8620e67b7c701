import random
from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from core.errors import InputError
from webapp.accounts.actor import Actor, Interface
from webapp.audit.models import Event
from webapp.review import services
from webapp.review.labels import disagreements, labels
from webapp.runs.results import current_fit


@pytest.fixture
def keys(import_table):
    source = import_table("name\nAda\nAlan\nGrace\n")
    return list(source.records.order_by("pk").values_list("pk", flat=True))


def label(project):
    return labels(project)["label"].to_list()


def test_a_new_answer_replaces_ones_own_and_undo_brings_that_back(actor, project, keys):
    a, b, _ = keys
    services.decide(actor, project, [(a, b, "match")])
    batch = services.decide(actor, project, [(b, a, "not-match")])
    assert (label(project), project.decisions.count()) == ([0], 2)
    services.undo(actor, project, batch)
    assert (label(project), project.decisions.count()) == ([1], 2)
    actions = Event.objects.filter(mentions__reference=f"record:{a}").order_by("pk")
    assert [e.action for e in actions] == ["decision.made", "decision.made", "decision.undone"]


def test_a_request_sent_twice_counts_once(actor, project, keys):
    batch = uuid4()
    for _ in range(2):
        services.decide(actor, project, [(*keys[:2], "match")], batch=batch)
    assert project.decisions.count() == 1


def test_no_answer_silently_overwrites_another(actor, colleague, project, keys):
    services.decide(colleague, project, [(*keys[:2], "not-match")])
    services.decide(actor, project, [(*keys[:2], "match")])
    assert (label(project), disagreements(project).count()) == ([0], 1)

    seen = project.decisions.last().pk
    ruling = services.decide(actor, project, [(*keys[:2], "match")], overrule_through=seen)
    assert (label(project), disagreements(project).count()) == ([1], 0)
    services.undo(actor, project, ruling)
    assert disagreements(project).count() == 1


def test_an_answer_that_the_ruler_had_not_seen_is_not_overruled(actor, colleague, project, keys):
    services.decide(actor, project, [(*keys[:2], "unsure")])
    seen = project.decisions.last().pk
    services.decide(colleague, project, [(*keys[:2], "not-match")])
    services.decide(actor, project, [(*keys[:2], "match")], overrule_through=seen)
    assert disagreements(project).count() == 1


def test_unsure_gives_way_to_a_definite_answer(actor, colleague, project, keys):
    services.decide(actor, project, [(*keys[:2], "unsure")])
    assert label(project) == [None]
    services.decide(colleague, project, [(*keys[:2], "match")])
    assert (label(project), disagreements(project).count()) == ([1], 0)


def test_only_the_author_can_undo(actor, colleague, project, keys):
    batch = services.decide(actor, project, [(*keys[:2], "match")])
    with pytest.raises(InputError):
        services.undo(colleague, project, batch)


def test_reverting_takes_one_stewards_period_and_nothing_else(actor, colleague, project, keys):
    a, b, c = keys
    services.decide(colleague, project, [(a, c, "match")])
    project.decisions.update(created_at=timezone.now() - timedelta(days=2))
    since = timezone.now()
    services.decide(actor, project, [(a, b, "match")])
    wrong = [(a, b, "not-match"), (a, c, "not-match"), (b, c, "not-match")]
    services.decide(colleague, project, wrong, overrule_through=project.decisions.last().pk)
    assert services.revert(actor, project, colleague.user, since, timezone.now()) == 3
    assert labels(project).rows() == [(a, b, 1), (a, c, 1)]


def test_undoing_in_any_order_leaves_no_trace(actor, colleague, project, keys):
    chance, made = random.Random(0), []
    services.decide(actor, project, [(*keys[:2], "match")])
    for _ in range(25):
        who = chance.choice([actor, colleague])
        answer = (*chance.sample(keys, 2), chance.choice(["match", "not-match", "unsure"]))
        seen = chance.choice([0, project.decisions.last().pk])
        made.append((who, services.decide(who, project, [answer], overrule_through=seen)))
    for who, batch in chance.sample(made, len(made)):
        services.undo(who, project, batch)
    assert list(project.decisions.filter(standing=True)) == [project.decisions.first()]


def test_bad_answers_are_refused_whole(actor, outsider, project, keys):
    a, b, c = keys
    for bad in [(a, a, "match"), (a, 2**70, "match"), (a, c, "yes"), (b, a, "not-match")]:
        with pytest.raises(InputError):
            services.decide(actor, project, [(a, b, "match"), bad])
    with pytest.raises(InputError, match="no record"):
        theirs = outsider.memberships.get().project
        services.decide(Actor(outsider, Interface.API), theirs, [(a, b, "match")])
    assert not project.decisions.exists()


def test_a_contradiction_is_reported_and_not_a_match_holds(matched, actor, project, refit, sign_in):
    a, b, c = matched.strangers(3)
    services.decide(actor, project, [(a, b, "match"), (b, c, "match"), (a, c, "not-match")])
    refit()
    assert matched.homes[a] != matched.homes[c]
    assert current_fit(project).conflicts == [[a, b, c]]
    page = sign_in(actor.user).get(f"/projects/{project.pk}/review/disagreements/")
    assert len(page.context["chains"][0]) == 3
