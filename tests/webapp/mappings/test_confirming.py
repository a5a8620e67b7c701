import pytest

from core.errors import InputError
from webapp.audit.models import Event
from webapp.jobs.models import Job
from webapp.mappings import selectors, services
from webapp.mappings.models import CONFIDENT, Mapping, StoredExample


def matches_started():
    return Event.objects.filter(action="run.started").count()


def test_an_import_is_predicted_and_counts_only_once_confirmed(upload, confirm):
    mapping = upload()
    assert mapping.targets["Vorname"] == "Profile.Name.FirstName"
    assert mapping.targets["fax"] is None
    assert (mapping.status, mapping.key) == ("draft", ["cust_no"])
    assert selectors.confirmed_fields(mapping.source) == {}

    confirm(mapping)
    assert selectors.confirmed_fields(mapping.source)["surname"] == "Profile.Name.LastName"
    assert mapping.source.key_columns == ["cust_no"]


def test_a_doubtful_prediction_stays_a_guess_until_it_is_chosen(upload, confirm, actor):
    films = "title,director,rating\nThe Salt Road,Ada Okafor,7.1\nNine Lanterns,Ben Weber,6.4\n"
    mapping = upload(films)
    doubtful = [c["name"] for c in mapping.columns if c["target"] and c["confidence"] < CONFIDENT]
    assert doubtful
    confirm(mapping)
    assert selectors.guessed_columns(mapping.source) == doubtful
    assert set(upload(films, name="more.csv").guessed) >= set(doubtful)

    services.choose(actor, mapping.source, {doubtful[0]: mapping.targets[doubtful[0]]})
    assert selectors.guessed_columns(mapping.source) == doubtful[1:]


def test_matching_starts_with_the_last_confirmation(upload, confirm):
    first, second = upload(), upload("name,phone\nAda Byron,555-0199\n", name="leads.csv")
    confirm(first)
    assert matches_started() == 0
    confirm(second)
    assert matches_started() == 1


def test_next_months_file_keeps_the_mapping_and_is_matched(upload, confirm, people):
    mapping = upload()
    confirm(mapping, zq_7="Profile.Notes")
    again = upload(people + "C004,Ada,Byron,ada@example.com,gold,\n", source=mapping.source)
    assert (again.status, again.targets) == ("confirmed", mapping.targets)
    assert matches_started() == 2


def test_a_new_column_is_predicted_and_decisions_stay(upload, confirm, people):
    mapping = upload()
    confirm(mapping, surname=None)
    wider = people.replace("fax\n", "fax,mobile\n")
    again = upload(wider, source=mapping.source)
    assert again.status == "draft"
    assert again.targets["mobile"] == "Profile.Phone.MobilePhoneNumber"
    assert again.targets["surname"] is None
    assert again.confirmed_targets == mapping.confirmed_targets


def test_an_unattended_upload_is_matched_and_teaches_nothing(upload):
    assert upload(match_at_once=True).status == "confirmed"
    assert matches_started() == 1
    assert not StoredExample.objects.exists()
    assert not Job.objects.filter(kind="mappings.learn").exists()


def test_a_table_mapped_onto_another_shares_its_fields(upload, confirm, actor, run_jobs):
    first = upload()
    second = upload("last,zq 7\nOkafor,gold\nAlvarez,silver\n", name="b.csv").source
    services.predict(actor, second, onto=first.source)
    run_jobs("mappings.predict")
    confirm(first, zq_7=None)
    confirm(Mapping.objects.get(source=second))

    assert selectors.confirmed_fields(second) == {"last": "Profile.Name.LastName", "zq 7": "zq_7"}
    assert selectors.confirmed_fields(first.source)["zq_7"] == "zq_7"
    with pytest.raises(InputError, match="cannot be mapped onto"):
        services.predict(actor, first.source, onto=second)


def test_tables_that_no_object_type_explains_are_mapped_onto_each_other(upload):
    first = upload("genus,petal_mm,habitat\nIris,14,marsh\nRosa,31,hedge\n")
    second = upload("Habitat,Genus,petal length\nhedge,Rosa,30\nmarsh,Iris,15\n", name="b.csv")
    assert second.onto == first.source
    assert second.targets == {"Habitat": "habitat", "Genus": "genus", "petal length": "petal_mm"}


def test_the_mapped_table_loses_no_value(upload, confirm, actor):
    mapping = upload()
    confirm(mapping, Vorname="Profile.Name.FullName", surname="Profile.Name.FullName")
    row = selectors.mapped_table(mapping.source).row(0, named=True)
    assert (row["Profile.Name.FullName"], row["fax"]) == ("Maria Okafor", "555-0101")

    services.set_combine_rule(actor, mapping.source, "Profile.Name.FullName", "first")
    row = selectors.mapped_table(mapping.source).row(0, named=True)
    assert (row["Profile.Name.FullName"], row["surname"]) == ("Maria", "Okafor")


def test_a_table_can_be_mapped_by_hand_when_the_model_is_missing(
    upload, confirm, monkeypatch, tmp_path
):
    monkeypatch.setenv("MATCHDESK_MAPPER_MODEL", str(tmp_path))
    mapping = upload()
    assert "could not be loaded" in mapping.job.error
    confirm(mapping, surname="Profile.Name.LastName")
    assert mapping.confirmed_targets == {"surname": "Profile.Name.LastName"}


@pytest.mark.parametrize("choice", [{"nope": None}, {"fax": "Profile.Nope"}])
def test_unknown_columns_and_targets_are_refused(upload, actor, choice):
    with pytest.raises(InputError, match=r"(?i)nope"):
        services.choose(actor, upload().source, choice)
