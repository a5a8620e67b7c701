import io

import pytest
from django.urls import reverse

from core.errors import InputError
from core.tables import read_table
from tests.webapp.contacts import CRM, SHOP
from webapp.audit.models import Event
from webapp.entities.services import merge
from webapp.exports import services
from webapp.exports.models import Format, Kind
from webapp.jobs import runner
from webapp.mappings import services as mappings
from webapp.review.services import decide, undo
from webapp.runs.models import Matching
from webapp.tables import records


@pytest.fixture
def tables(match_tables):
    return match_tables(crm=CRM, shop=SHOP)


@pytest.fixture
def export(project, sign_in, steward, run_jobs, tmp_path):
    """Ask for an export in the browser, download it, and read it."""

    def run(kind, format="csv", **more):
        browser = sign_in(steward)
        form = {"kind": kind, "format": format, **more}
        page = browser.post(reverse("exports:start", args=[project.pk]), form).url
        run_jobs("runs.refit", "exports.write")
        assert "data-awaited" in browser.get(page).text
        reply = browser.get(
            reverse("exports:download", args=[project.pk, project.exports.first().pk])
        )
        (tmp_path / f"export.{format}").write_bytes(reply.getvalue())
        return read_table(tmp_path / f"export.{format}").frame

    return run


@pytest.fixture
def import_decisions(project, actor, run_jobs):
    def run(text):
        job = services.import_decisions(actor, project, io.BytesIO(text.encode()), "known.csv")
        run_jobs("exports.import_decisions")
        job.refresh_from_db()
        return job

    return run


def standing(project):
    return set(project.decisions.filter(standing=True).values_list("left", "right", "verdict"))


def keys(source):
    return records.load(source)[0].to_list()


def test_entities_have_every_cell_as_uploaded_in_every_format(tables, export):
    for format in Format.values:
        frame = export(Kind.ENTITIES, format)
        assert frame.height == 7
        assert frame["entity_id"].n_unique() == 5
        cyril = frame.filter(name="Cyril Diaz").select("table", "id", "phone", "city")
        assert cyril.row(0) == ("crm", "003", "+44 1225 496 333", "NA")
        formula = frame.filter(city="Ely")["id"].item()
        assert formula == ("'=1+1" if format == "csv" else "=1+1")
    assert Event.objects.filter(action="export.downloaded").count() == len(Format.values)


def test_golden_records_and_the_crosswalk_have_the_newest_answers(tables, project, actor, export):
    decide(actor, project, [(keys(tables[0])[2], keys(tables[1])[2], "match")])
    crosswalk = export(Kind.CROSSWALK)
    assert crosswalk.filter(id="003")["entity_id"].n_unique() == 1
    golden = export(Kind.GOLDEN)
    assert sorted(golden["entity_id"]) == sorted(set(crosswalk["entity_id"]))


def test_former_ids_lead_to_the_merged_entity(tables, project, actor, export):
    lone = set(project.entities.filter(size=1).values_list("number", flat=True)[:2])
    kept = merge(actor, project, lone).entities[0].number
    assert export(Kind.FORMER_IDS).rows() == [(str((lone - {kept}).pop()), str(kept))]


def test_mappings_and_the_mapped_table(tables, actor, export):
    mappings.choose(actor, tables[0], {"name": "Profile.Name.FirstName"})
    with pytest.raises(InputError, match="Confirm the columns"):
        services.start_export(actor, tables[0].project, Kind.MAPPED_TABLE, "csv", tables[0])
    mappings.confirm(actor, tables[0])
    listed = export(Kind.MAPPINGS).filter(table="crm", column="name")
    assert listed["target"].item() == "Profile.Name.FirstName"
    assert (
        export(Kind.MAPPED_TABLE, source=tables[0].pk)["Profile.Name.FirstName"][0]
        == "Ann Whitlock"
    )


def test_there_are_no_entities_before_a_run(import_table, actor, project):
    import_table(CRM)
    with pytest.raises(InputError, match="Match the tables first"):
        services.start_export(actor, project, Kind.GOLDEN, "csv")


@pytest.mark.parametrize("id_column", ["id", "ref"])
def test_decisions_come_back_as_they_went_out(
    import_table, project, actor, export, import_decisions, id_column
):
    crm, shop = (keys(import_table(text.replace("id", id_column, 1))) for text in (CRM, SHOP))
    answers = [(crm[0], shop[1], "match"), (crm[3], shop[0], "not-match"), (*crm[1:3], "unsure")]
    batch = decide(actor, project, answers)
    file = export(Kind.DECISIONS)
    undo(actor, project, batch)
    # Another installation would have other record numbers.
    job = import_decisions(file.drop("left_record", "right_record").write_csv())
    assert job.result["decisions"] == 3
    assert standing(project) == set(answers)


def test_known_matches_need_only_ids_and_unknown_ones_are_reported(
    import_table, project, import_decisions
):
    crm, shop = keys(import_table(CRM)), keys(import_table(SHOP))
    job = import_decisions("Left_ID;Right_ID\n001;002\n999;001\n")
    assert standing(project) == {(crm[0], shop[1], "match")}
    assert job.result["first_skipped_rows"] == [2]


def test_a_repeated_id_needs_its_record_number(import_table, project, import_decisions):
    _, second, third = keys(import_table("id,name\n1,Ann\n1,Bo\n2,Cy\n"))
    job = import_decisions(f"left_id,left_record,right_id\n1,,2\n1,{second},2\n")
    assert standing(project) == {(second, third, "match")}
    assert job.result["skipped"] == 1


def test_where_a_file_contradicts_itself_not_a_match_holds(import_table, project, import_decisions):
    first, second, *_ = keys(import_table(CRM))
    import_decisions("left_id,right_id,label\n001,002,yes\n002,001,0\n001,003,\n")
    assert standing(project) == {(first, second, "not-match")}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("a,b\n001,002\n", "needs a column named left_id"),
        ("left_id,right_id,label\n001,002,1\n001,003,perhaps\n", "label in row 2"),
        ("left_id,right_id\nx,y\n", "No row of the file"),
    ],
)
def test_a_bad_file_of_decisions_imports_none(
    import_table, project, import_decisions, text, reason
):
    import_table(CRM)
    assert reason in import_decisions(text).error
    assert not standing(project)


def test_a_large_export_follows_earlier_refits_and_holds_up_no_later_one(
    tables, project, actor, run_jobs, monkeypatch
):
    monkeypatch.setattr(services, "LARGE_TABLE_ROWS", 0)
    crm, shop = map(keys, tables)

    def answer_is_learned(row):
        decide(actor, project, [(crm[row], shop[row], "match")])
        run_jobs("runs.refit")
        return not Matching.of(project).refit_due

    decide(actor, project, [(crm[0], shop[0], "match")])
    job = services.start_export(actor, project, Kind.GOLDEN, "csv").job
    assert job.queue == "long"
    assert runner.claim(job.pk) is None
    run_jobs("runs.refit")

    assert answer_is_learned(1)  # while the export waits for a worker
    assert runner.claim(job.pk)
    assert answer_is_learned(2)  # and while it is written
