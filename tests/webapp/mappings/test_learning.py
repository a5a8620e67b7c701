import json

from django.core import serializers

from webapp.audit.models import Event
from webapp.jobs.models import Job
from webapp.mappings import selectors, services, store
from webapp.mappings.models import Mapping, StoredExample

OTHER = "ZQ 7,city,last name\nbronze,Lyon,Martin\n"


def test_a_correction_counts_on_the_next_upload_and_the_newest_wins(upload, confirm):
    confirm(upload(), zq_7="Profile.JobTitle")
    second = upload(OTHER)
    assert second.targets["ZQ 7"] == "Profile.JobTitle"
    confirm(second, **{"ZQ 7": None})
    assert upload("zq7,email\ngold,a@example.com\n").targets["zq7"] is None


def test_a_layout_seen_before_maps_with_no_job(upload, confirm, import_table, people):
    first = upload()
    confirm(first, zq_7="Profile.Notes")
    twin = import_table(people.replace("surname", "SURNAME")).mapping
    assert list(twin.targets.values()) == list(first.targets.values())
    assert twin.key == first.key
    assert Job.objects.filter(kind="mappings.predict").count() == 1


def test_a_retired_example_no_longer_counts(upload, confirm, actor):
    confirm(upload(), fax="Profile.Website")
    store.mark_examples(actor, StoredExample.objects.filter(header="fax"), retired=True)
    assert upload().targets["fax"] is None


def test_examples_stay_in_their_project_until_shared(upload, confirm, actor, outsider):
    elsewhere = outsider.memberships.get().project
    mapping = upload()
    confirm(mapping, zq_7="Profile.Notes")
    assert selectors.examples_for(elsewhere) == []

    store.mark_examples(actor, StoredExample.objects.filter(header="zq_7"), shared=True)
    assert [example.target for example in selectors.examples_for(elsewhere)] == ["Profile.Notes"]

    confirm(mapping, zq_7="Profile.JobTitle")
    assert selectors.examples_for(elsewhere) == []


def test_no_cell_value_is_kept(upload, confirm):
    confirm(upload())
    assert "Okafor" not in json.dumps([*Mapping.objects.values_list("columns", flat=True)])
    confirm(upload("Okafor,maria@example.com,1984-02-11\nAlvarez,chen@example.net,1990-03-01\n"))
    events = Event.objects.filter(action__regex="^(mapping|example)")
    kept = serializers.serialize("json", [*StoredExample.objects.all(), *events])
    assert not any(value in kept for value in ("Okafor", "example.com", "1984-02"))


def test_with_headers_only_values_play_no_part(upload, confirm, actor, project):
    services.change_preferences(actor, project, headers_only=True, key_rules=["!cust*"])
    emails = upload("surname,zq_7\nOkafor,maria@example.com\n")
    cities = upload("surname,zq_7\n12,Lisbon\n")
    assert emails.columns == cities.columns
    assert upload().key == ["e-mail"]
    confirm(emails)
    assert set(StoredExample.objects.values_list("shape", flat=True)) == {""}
