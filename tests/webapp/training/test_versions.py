import polars as pl
import pytest

from core.errors import InputError
from webapp import storage
from webapp.jobs import presence, runner, sharing
from webapp.jobs.models import Job
from webapp.runs import results
from webapp.runs.services import request_refit
from webapp.tables.erasure import erase_records
from webapp.training import scoring, services
from webapp.training.models import Training, Version


def probabilities(project):
    pairs = results.scored_pairs(results.current_fit(project))
    return pairs.sort("left", "right").collect()["probability"]


def stored(project):
    folder = storage.project_folder(project.pk)
    return [name for kind in services.STORED for name in storage.names_under(f"{folder}/{kind}")]


def test_a_version_is_trained_unasked_used_rolled_back_and_erased(
    answered, actor, project, work, sign_in, django_capture_on_commit_callbacks
):
    fast, client = probabilities(project), sign_in(actor.user)
    work()
    version = project.matcher_versions.get()
    assert version.answers == 62
    assert (Training.of(project).version == version) == version.took_over

    client.post(f"/projects/{project.pk}/models/versions/{version.pk}/use/")
    work()
    opinions = pl.read_parquet(storage.local(Training.of(project).opinions))
    # So brief a training earns no say of its own.
    Training.objects.update(say={"weight": 1, "trend": [0, opinions["logit"].min() - 1, 1]})
    request_refit(project)
    work()
    assert (probabilities(project) > fast).sum() == opinions.height > 0
    attention = project.attentions.first()
    page = client.get(f"/projects/{project.pk}/review/pairs/{attention.left}-{attention.right}/")
    assert f'data-attended="{attention.words[0]}' in page.text
    assert "In use" in client.get(f"/projects/{project.pk}/models/").text

    client.post(f"/projects/{project.pk}/models/versions/none/use/")
    work()
    assert probabilities(project).equals(fast)
    assert project.matcher_versions.count() == 1

    with django_capture_on_commit_callbacks(execute=True):
        erase_records(actor, answered, [attention.left])
    assert stored(project) == []
    with pytest.raises(InputError, match="no longer kept"):
        services.use_version(actor, project, project.matcher_versions.get())


def test_two_workers_give_the_opinions_that_one_does(answered, actor, project, work, monkeypatch):
    def opinions():
        services.use_version(actor, project, project.matcher_versions.get())
        work()
        return pl.read_parquet(storage.local(Training.of(project).opinions))

    def offer_and_be_helped(*arguments):
        shared = offer(*arguments)
        helpers.append(Job.objects.get(kind="training.help").pk)
        runner.perform(runner.claim(helpers[0], "training@elsewhere:1/0"))
        return shared

    work()
    alone, offer, helpers = opinions(), sharing._offer, []
    presence.announce("training@elsewhere:1/0")
    monkeypatch.setattr(scoring, "PAIRS_AT_ONCE", alone.height // 3)
    monkeypatch.setattr(sharing, "_offer", offer_and_be_helped)
    shared = opinions()
    assert Job.objects.get(pk=helpers[0]).result["chunks"] >= 3
    assert shared.drop("logit").equals(alone.drop("logit"))
    assert shared["logit"].to_list() == pytest.approx(alone["logit"].to_list(), abs=0.05)


@pytest.mark.parametrize(
    ("weight", "loss", "takes_over"), [(0.5, 0.3, True), (0.5, 0.31, False), (0, 0.2, False)]
)
def test_a_version_takes_over_only_if_it_is_no_worse(weight, loss, takes_over):
    assert Version(weight=weight, loss=loss, loss_to_beat=0.3).took_over is takes_over


def test_training_waits_for_answers_and_can_be_turned_off(shop, actor, project, request):
    with pytest.raises(InputError, match="Match the tables first"):
        services.start_training(actor, project)
    services.set_automatic(actor, project, False)
    request.getfixturevalue("answered")
    assert not services.active_jobs(project).exists()


def test_a_template_is_checked_shown_as_a_sentence_and_reset(shop, project, steward, sign_in):
    client, url = sign_in(steward), f"/projects/{project.pk}/models/templates/{shop.pk}/"
    field = f"{shop.pk}-template"
    refused = client.post(url, {field: "Call <b>{fax}</b>"})
    assert "not one of the columns" in refused.text
    assert "Call &lt;b&gt;{fax}" in refused.text
    assert "Ring (212) 555-0000" in client.post(url, {field: "Ring {notes}"}, follow=True).text
    assert "Ring" not in client.post(url, {"action": "reset"}, follow=True).text
