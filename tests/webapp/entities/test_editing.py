import pytest

from core.errors import InputError
from webapp.entities import editing, selectors, services
from webapp.review.labels import disagreements
from webapp.review.services import decide, undo
from webapp.runs.results import current_fit


@pytest.mark.parametrize("every_pair_up_to", [400, 0])
def test_a_split_shows_at_once_and_outlasts_a_rerun(
    matched, actor, project, match, monkeypatch, every_pair_up_to
):
    monkeypatch.setattr(editing, "_EVERY_PAIR_UP_TO", every_pair_up_to)
    number = matched.entities(size=3)[0]
    leaving, *staying = matched.members(number)
    new, old = services.split(actor, project, number, [leaving]).entities
    assert (matched.members(new.number), matched.members(number)) == ([leaving], staying)
    assert old.number == number
    match(afresh=True)
    assert matched.homes[leaving] == new.number
    assert matched.homes[leaving] not in [matched.homes[key] for key in staying]


def test_a_merge_outlasts_a_rerun_and_the_old_id_resolves(matched, actor, project, match, sign_in):
    small, large = matched.entities(size=2)[0], matched.entities(size=4)[0]
    everyone = matched.members(small) + matched.members(large)
    services.merge(actor, project, [small, large])
    match(afresh=True)
    assert {matched.homes[key] for key in everyone} == {large}
    assert (small, large) in selectors.successors(project).rows()
    reply = sign_in(actor.user).get(f"/projects/{project.pk}/entities/{small}/")
    assert reply.url.endswith(f"/entities/{large}/")


def test_undoing_a_merge_restores_both_ids(matched, actor, project, refit):
    before = matched.homes
    edit = services.merge(actor, project, matched.entities(size=2)[:2])
    refit()
    undo(actor, project, edit.batch)
    refit()
    assert matched.homes == before


def test_edits_overrule_the_answers_in_their_way(matched, actor, colleague, project, refit):
    a, b, c = matched.strangers(3)
    decide(colleague, project, [(b, c, "not-match")])
    [entity] = services.merge(actor, project, [matched.homes[key] for key in (a, b, c)]).entities
    refit()
    assert {a, b, c} <= set(matched.members(entity.number))
    services.split(colleague, project, entity.number, [a])
    refit()
    assert matched.homes[a] != matched.homes[b] == matched.homes[c]
    assert not disagreements(project).exists()
    assert not current_fit(project).conflicts


def test_confirming_binds_only_what_the_steward_saw(matched, actor, project):
    number = matched.entities(size=2)[-1]
    size = len(matched.members(number))
    with pytest.raises(InputError, match="changed"):
        services.confirm(actor, project, number, size - 1)
    [entity] = services.confirm(actor, project, number, size).entities
    assert entity.doubt < 10
    assert project.decisions.filter(verdict="match").count() == size - 1


def test_impossible_edits_are_refused(matched, actor, project):
    number = matched.entities(size=2)[0]
    for keys in [[], matched.members(number), matched.strangers(1)]:
        with pytest.raises(InputError):
            services.split(actor, project, number, keys)
    for numbers in [[number], [number, number], [number, 99_999]]:
        with pytest.raises(InputError):
            services.merge(actor, project, numbers)
    assert not project.decisions.exists()
