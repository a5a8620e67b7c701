import weakref

import pytest

from tests.live.stack import until
from webapp import storage
from webapp.entities.selectors import living
from webapp.entities.services import type_value
from webapp.review.services import comment
from webapp.runs import hooks, results, services
from webapp.runs.models import Run
from webapp.tables.erasure import delete_source, erase_records


@pytest.fixture
def erase(actor, project, django_capture_on_commit_callbacks):
    def run(key):
        with django_capture_on_commit_callbacks(execute=True):
            erase_records(actor, project.sources.get(), [key])

    return run


def test_erasure_takes_whatever_may_hold_the_values(matched, actor, project, erase, refit, sign_in):
    number = matched.entities(size=2)[0]
    key, other, *_ = matched.members(number)
    comment(actor, project, (key, other), "Her maiden name")
    type_value(actor, project, number, "city", "Paris")
    folder = results.current_fit(project).run.folder

    erase(key)
    assert not list(storage.names_under(folder))
    assert not project.comments.exists()
    assert not project.typed_values.exists()
    for page in ["", "entities/", f"entities/{number}/", f"review/pairs/{key}-{other}/"]:
        assert sign_in(actor.user).get(f"/projects/{project.pk}/{page}").status_code == 200

    refit()
    assert key not in matched.homes
    assert matched.homes[other] == number


def test_a_loaded_run_is_let_go_once_its_files_are_erased(matched, project, erase):
    loaded = weakref.ref(results.load_run(results.current_fit(project).run))
    assert loaded()
    erase(matched.strangers(1)[0])
    until(lambda: loaded() is None)


def test_a_run_under_way_during_an_erasure_is_dropped(
    matched, actor, project, erase, refit, monkeypatch
):
    pending = matched.strangers(1)
    monkeypatch.setattr(hooks, "revisers", [lambda _, s: (pending and erase(pending.pop())) or s])
    services.start_match(actor, project, afresh=True)
    refit()
    assert [run.records for run in project.runs.filter(files=Run.Files.READY)] == [239]
    assert len(matched.homes) == 239


def test_deleting_the_last_table_ends_every_entity(matched, actor, project, run_jobs, sign_in):
    delete_source(actor, project.sources.get())
    for kind in ["tables.delete", "runs.match"]:
        for page in ["", "entities/", "entities/1/", "review/pairs/"]:
            assert sign_in(actor.user).get(f"/projects/{project.pk}/{page}").status_code == 200
        run_jobs(kind)
    assert not living(project).exists()
    assert results.current_fit(project) is None
