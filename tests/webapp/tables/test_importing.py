import io
import random

import polars as pl
import pytest

from webapp import storage
from webapp.audit.models import Event
from webapp.jobs import runner
from webapp.jobs.services import cancel
from webapp.tables import hooks, importing, records, services
from webapp.tables.models import Mode, Record

JANUARY = "id,name,city\n1,Ann Lee,Leeds\n2,Bo Chan,York\n3,Cy Diaz,Bath\n"


def by_name(source):
    keys, frame = records.load(source)
    return dict(zip(frame["name"], keys, strict=True))


def summary(source, *names):
    return [source.uploads.last().summary[name] for name in names]


@pytest.fixture
def keyed(import_table, actor):
    source = import_table(JANUARY)
    services.set_key(actor, source, ["ID"])
    return source


def test_cells_are_stored_exactly(import_table):
    cells = ["007", "NA", ' a "b" \\ ', "two\nlines", "é😀\x00\t", ',""]', "1" * 30, "}"]
    frame = pl.DataFrame({"value": cells, "last": ["", *cells[1:]]})
    source = import_table(frame.write_ndjson(), "values.jsonl")
    keys, stored = records.load(source)
    assert stored.equals(frame)
    assert list(map(records.values(keys).get, keys)) == frame.to_dicts()


def test_the_file_is_deleted_once_imported(import_table, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        source = import_table(JANUARY)
    assert not list(storage.names_under(f"projects/{source.project_id}/uploads"))
    assert Event.objects.filter(action="table.imported").count() == 1


def test_a_new_version_is_upserted_by_key(keyed, import_table):
    before = by_name(keyed)
    february = "CITY,ID,Name\nHull,2,Bo Chan\nLeeds,1,Ann Lee\nEly,4,Di Eze\n"
    source = import_table(february, source=keyed)
    after = by_name(source)
    assert (after["Ann Lee"], after["Bo Chan"]) == (before["Ann Lee"], before["Bo Chan"])
    assert set(after) == {"Ann Lee", "Bo Chan", "Di Eze"}
    assert summary(source, "added", "changed", "removed", "unchanged") == [1, 1, 1, 1]
    version = Record.objects.get(pk=after["Bo Chan"]).versions.get()
    assert [source.unpack(c)["city"] for c in (version.previous, version.cells)] == ["York", "Hull"]


def test_more_rows_keep_the_other_records_and_columns(keyed, import_table):
    source = import_table("id,phone\n2,555\n4,777\n", source=keyed, mode=Mode.APPEND)
    assert source.row_count == 4
    assert records.load(source)[1].rows() == [
        ("1", "Ann Lee", "Leeds", ""),
        ("2", "Bo Chan", "York", "555"),
        ("3", "Cy Diaz", "Bath", ""),
        ("4", "", "", "777"),
    ]


def test_without_a_key_rows_are_known_by_the_columns_that_both_files_have(import_table):
    source = import_table("name,city\nAnn,Leeds\nAnn,Leeds\nBo,York\n")
    before = records.load(source)[0].to_list()
    later = "name,city,tier\nBo,York,gold\n" + "Ann,Leeds,\n" * 3
    source = import_table(later, source=source)
    assert records.load(source)[0].to_list()[:3] == before
    assert summary(source, "added", "changed", "removed") == [1, 1, 0]


def test_a_removed_record_comes_back_as_itself(keyed, import_table):
    before = by_name(keyed)
    import_table("id,name,city\n9,Wrong,File\n", source=keyed)
    source = import_table(JANUARY, source=keyed)
    assert by_name(source) == before
    assert summary(source, "restored", "removed") == [3, 1]


def test_repeated_and_blank_keys_lose_no_row_and_pair_only_when_equal(keyed, import_table):
    before = by_name(keyed)
    later = "id,name,city\n1,Al Ng,Ely\n1,Ann Lee,Leeds\n2,X,Y\n2,Z,W\n,No Key,\n,Nor Here,\n"
    source = import_table(later, source=keyed)
    after = by_name(source)
    assert (source.row_count, source.repeated_keys) == (6, 2)
    assert set(after.values()) & set(before.values()) == {after["Ann Lee"]}


def test_a_key_is_trusted_when_rows_merely_trade_common_values(import_table, actor):
    source = import_table("id,status\n1,on\n2,on\n3,off\n4,off\n")
    services.set_key(actor, source, ["id"])
    source = import_table("id,status\n1,off\n2,off\n3,on\n4,on\n", source=source)
    assert records.load(source)[1]["id"].to_list() == ["1", "2", "3", "4"]


@pytest.mark.parametrize("deleted", [0, 96])
def test_a_key_that_was_numbered_afresh_is_not_trusted(import_table, actor, deleted):
    names = [f"Person {n}" for n in range(100)]
    source = import_table(pl.DataFrame({"name": names}).with_row_index("id"))
    services.set_key(actor, source, ["id"])
    before = by_name(source)
    del names[deleted]
    source = import_table(pl.DataFrame({"name": names}).with_row_index("id"), source=source)
    assert by_name(source) == {name: before[name] for name in names}
    assert summary(source, "key_renumbered") == [True]


def test_other_people_counted_from_one_again_overwrite_nobody(keyed, import_table):
    before = by_name(keyed)
    february = "id,name,city\n1,Di Eze,Hull\n2,Ed Fox,Ely\n"
    source = import_table(february, source=keyed, mode=Mode.APPEND)
    assert by_name(source).items() > before.items()
    assert summary(source, "added", "changed", "key_renumbered") == [2, 0, True]


def test_a_change_to_every_row_keeps_the_key(keyed, import_table):
    moved = "id,name,city\n1,ANN LEE,Hull\n2,BO CHAN,Ely\n3,CY DIAZ,Rye\n"
    assert summary(import_table(moved, source=keyed), "added", "changed") == [0, 3]


@pytest.mark.parametrize(
    ("text", "reason"),
    [('id,name\n1,Ann\n2,"Bo\n', "Line 3 has a quote"), ("name,city\nAnn,Ely\n", "no column “id”")],
)
def test_a_bad_file_changes_nothing(keyed, actor, run_jobs, text, reason):
    before = records.load(keyed)[1]
    content = io.BytesIO(text.encode())
    upload = services.add_upload(
        actor, keyed.project, content, "x.csv", source=keyed, preview=False
    )
    run_jobs("tables.import")
    upload.refresh_from_db()
    assert upload.status == "failed"
    assert reason in upload.job.error
    assert records.load(keyed)[1].equals(before)


def test_an_interrupted_import_shows_nothing_and_can_be_repeated(
    keyed, actor, run_jobs, monkeypatch
):
    before = records.load(keyed)[1]
    content = io.BytesIO(b"id,name,city\n1,Ann Lee,Hull\n4,Di,Ely\n")
    upload = services.add_upload(
        actor, keyed.project, content, "x.csv", source=keyed, preview=False
    )
    stage = importing.stage
    with monkeypatch.context() as patch:
        patch.setattr(importing, "stage", lambda *a: (stage(*a), cancel(actor, upload.job)))
        runner.perform(runner.claim(upload.job.pk))
    assert upload.added_records.count() == 1
    assert records.load(keyed)[1].equals(before)

    services.start_import(actor, upload)
    run_jobs("tables.import")
    assert records.load(keyed)[1]["city"].to_list() == ["Hull", "Ely"]
    assert keyed.records.count() == 4


def test_other_apps_hear_of_an_import(import_table, monkeypatch):
    heard = []
    monkeypatch.setattr(
        hooks, "after_import", [lambda _, source, __: heard.append(source.row_count)]
    )
    import_table(JANUARY)
    assert heard == [3]


def test_any_series_of_files_leaves_exactly_the_last_one(import_table, actor):
    dice, source = random.Random(1), None
    for turn in range(12):
        rows = [(dice.choice("1234567 "), dice.choice("abc")) for _ in range(dice.randint(1, 9))]
        source = import_table(pl.DataFrame(rows, ["id", "name"], orient="row"), source=source)
        assert sorted(records.load(source)[1].rows()) == sorted(rows)
        assert source.row_count == len(rows)
        services.set_key(actor, source, ["id"] if turn % 3 else [])
