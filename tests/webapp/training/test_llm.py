import json
import re

import pytest

from core.errors import InputError
from matching.augment.server import Server
from tests.live.llm import KEY, completion
from webapp.accounts.actor import Actor, Interface
from webapp.audit.models import Event
from webapp.entities.golden import golden
from webapp.tables.erasure import erase_records
from webapp.training import consent, llm_services, services
from webapp.training.models import Training, Wording


@pytest.fixture
def owner(admin):
    return Actor(admin, Interface.BROWSER)


@pytest.fixture
def page(project, admin, sign_in):
    client = sign_in(admin)
    return lambda: client.get(f"/projects/{project.pk}/models/llm/").text


@pytest.fixture
def turn_on(llm, project, owner, page):
    return lambda: llm_services.turn_on(
        owner, project, re.search(r'"seen" value="(\w+)"', page())[1]
    )


def test_records_are_sent_as_previewed_paid_for_once_and_kept_out_of_golden_records(
    llm, answered, project, owner, page, turn_on, work
):
    llm_services.set_questions(owner, answered, attributes=["colour"])
    preview = page()
    turn_on()
    work()
    sent = json.dumps(llm.requests)
    first = llm.requests[0]["messages"]
    assert first[0]["content"].replace("'", "&#x27;") in preview
    assert "555-0" not in sent + preview
    assert Training.of(project).spent == 40 * len(llm.requests) > 0
    assert project.llm_batches.last().every_pair_tokens > Training.of(project).spent
    assert project.additions.first().values == {"colour": "invented colour"}
    assert "invented" not in golden(project).write_csv()
    assert KEY not in page() + "".join(Event.objects.values_list("details", flat=True))

    services.start_training(owner, project)
    work()
    assert len({json.dumps(request) for request in llm.requests}) == len(llm.requests)

    key = project.paid_replies.first().record
    erase_records(owner, answered, [key])
    assert not project.paid_replies.filter(record=key).exists()
    assert not project.additions.filter(record=key).exists()


def test_training_finishes_without_what_the_llm_or_the_budget_withheld_and_says_so(
    llm, answered, project, owner, page, turn_on, work
):
    llm.answer = lambda request: completion("Sorry!")
    llm_services.set_limits(owner, project, budget=5500, threshold=0.8)
    turn_on()
    work()
    assert project.matcher_versions.exists()
    assert 0 < Training.of(project).spent <= 1500
    assert "not the JSON asked for" in page()
    assert "the budget is spent" in page()


def test_it_is_off_until_an_admin_has_seen_what_is_sent(
    llm, shop, project, owner, page, turn_on, monkeypatch
):
    with pytest.raises(InputError, match="is off"):
        llm_services.ask_llm(owner, shop, "training.suggest")
    with pytest.raises(InputError, match="changed since you saw it"):
        llm_services.turn_on(owner, project, "")
    turn_on()
    assert consent.approved_server(project)

    llm_services.set_questions(owner, shop, sent_columns=["notes"])
    assert not consent.approved_server(project)
    assert "555-0000" in page()
    turn_on()
    monkeypatch.setenv("MATCHDESK_LLM_MODEL", "another")
    assert not consent.approved_server(project)
    assert llm.requests == []


def test_a_project_admin_cannot_spend_the_installations_money(llm, shop, project, project_admin):
    actor = Actor(project_admin, Interface.BROWSER)
    seen = consent.terms(Server.from_environment(), consent.proposed_policy(project))
    with pytest.raises(InputError, match="site admin"):
        llm_services.turn_on(actor, project, seen)
    llm_services.set_limits(actor, project, budget=1000, threshold=0.8)
    with pytest.raises(InputError, match="site admin"):
        llm_services.set_limits(actor, project, budget=1001, threshold=0.8)


def test_the_llm_suggests_attributes_and_drafts_a_template_from_column_names(
    llm, shop, project, owner, turn_on, run_jobs
):
    turn_on()
    column = shop.columns[0]
    reply = {"attributes": ["size", "size", "x" * 99, 7], "template": f"This {{{column}}} sells."}
    llm.answer = lambda request: completion(json.dumps(reply))
    for kind in ("training.suggest", "training.draft"):
        llm_services.ask_llm(owner, shop, kind)
        run_jobs(kind)
    wording = Wording.objects.get(source=shop)
    assert (wording.attributes, wording.template) == (["size", "7"], reply["template"])
    for request in llm.requests:
        assert json.loads(request["messages"][1]["content"]) == {"columns": shop.columns[:-1]}
