from datetime import timedelta

import pytest

from webapp import storage
from webapp.entities.services import split
from webapp.jobs.services import cancel
from webapp.review.services import decide
from webapp.runs import cleanup, hooks, results, services
from webapp.runs.models import Fit, Matching


@pytest.fixture
def meanwhile(monkeypatch):
    """Do something once, in the middle of the next fit."""

    def arrange(action):
        pending = [action]

        def reviser(project, scores):
            if pending:
                pending.pop()()
            return scores

        monkeypatch.setattr(hooks, "revisers", [reviser])

    return arrange


def stored(project, kind):
    names = storage.names_under(f"{storage.project_folder(project.pk)}/{kind}")
    return {"/".join(name.split("/")[:4]) for name in names}


def test_answers_share_one_refit_which_records_how_much_moved(matched, actor, project, refit):
    a, b, c, d = matched.strangers(4)
    decide(actor, project, [(a, b, "match")])
    decide(actor, project, [(c, d, "match")])
    assert project.jobs.filter(kind="runs.refit").count() == 1
    assert Matching.of(project).refit_due
    refit()
    fit = results.current_fit(project)
    assert (fit.answers, Fit.objects.count(), Matching.of(project).refit_due) == (2, 2, False)
    assert fit.moved == project.moves.count() >= 2
    assert fit.flipped >= 2


def test_a_higher_threshold_gives_fewer_matches(matched, actor, project, refit):
    before = results.current_fit(project)
    services.change_settings(actor, project, threshold=0.999)
    refit()
    assert results.current_fit(project).matches < before.matches


def test_an_answer_during_a_rerun_survives(matched, actor, project, match, meanwhile):
    question, before = project.questions.first(), matched.homes
    together = before[question.left_id] == before[question.right_id]

    def answer():
        assert matched.homes == before
        decide(actor, project, [(*question.pair, "not-match" if together else "match")])

    meanwhile(answer)
    match(afresh=True)
    homes = matched.homes
    assert (homes[question.left_id] == homes[question.right_id]) != together
    assert not project.questions.filter(left=question.left_id, right=question.right_id).exists()


def test_a_refit_does_not_undo_a_split_made_meanwhile(matched, actor, project, refit, meanwhile):
    number = matched.entities(size=3)[0]
    key = matched.members(number)[0]
    meanwhile(lambda: split(actor, project, number, [key]))
    services.request_refit(project)
    refit()
    assert project.moves.filter(record=key).count() == 1
    assert matched.homes[key] != number
    assert len(stored(project, "fits")) == Fit.objects.count()


def test_a_cancelled_run_leaves_the_result_as_it_was(matched, actor, project, refit, meanwhile):
    fit = results.current_fit(project)
    job = services.start_match(actor, project, afresh=True)
    meanwhile(lambda: cancel(actor, job))
    refit()
    assert results.current_fit(project) == fit
    services.request_refit(project)
    refit()
    assert results.current_fit(project).run == fit.run
    assert stored(project, "runs") == {fit.run.folder}


def test_only_the_current_files_are_kept(matched, project, match, monkeypatch):
    monkeypatch.setattr(cleanup, "GRACE", timedelta(0))
    match(afresh=True)
    fit = results.current_fit(project)
    assert stored(project, "runs") == {fit.run.folder}
    assert stored(project, "fits") == {fit.folder}
