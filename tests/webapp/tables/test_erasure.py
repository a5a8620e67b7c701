import io
import uuid

from django.db import connection
from django.urls import reverse

from tests.webapp.contacts import CRM, SHOP
from webapp import storage
from webapp.audit.models import Event
from webapp.exports.services import start_export
from webapp.review.services import decide
from webapp.tables import erasure, records, services
from webapp.tables.models import Record


def test_only_an_admin_erases_and_decisions_stay(
    import_table, sign_in, steward, project_admin, actor
):
    source = import_table(CRM)
    first, second, *_ = records.load(source)[0]
    decide(actor, source.project, [(first, second, "not-match")])
    address = reverse("tables:erase", args=[source.project_id, first])
    assert sign_in(steward).post(address).status_code == 403
    assert "This record was erased" in sign_in(project_admin).post(address, follow=True).text
    source.refresh_from_db()
    assert first not in records.load(source)[0]
    assert (source.row_count, source.project.decisions.count()) == (3, 1)
    assert f"record:{first}" in Event.objects.get(action="record.erased").details


def test_deleting_a_table_leaves_the_others_matched(match_tables, project, actor, run_jobs):
    crm, shop = match_tables(crm=CRM, shop=SHOP)
    decide(actor, project, [(crm.records.first().pk, shop.records.first().pk, "not-match")])
    erasure.delete_source(actor, shop)
    assert list(project.sources.imported()) == [crm]
    run_jobs("tables.delete", "runs.match", "runs.refit")
    assert list(project.sources.all()) == [crm]
    assert Record.objects.count() == project.entity_members.count() == 4
    connection.check_constraints()


def test_erasing_finds_a_file_that_a_crash_left_unrecorded(import_table, project, actor, run_jobs):
    source = import_table(CRM)
    with storage.writing(storage.new_name(project.pk, "uploads")) as path:
        path.write_text(CRM)
    waiting = services.add_upload(actor, project, io.BytesIO(SHOP.encode()), "shop.csv")
    erasure.erase_records(actor, source, [source.records.earliest("pk").pk])
    run_jobs("tables.scrub")
    assert list(storage.names_under(storage.project_folder(project.pk))) == [waiting.file]


def test_erased_values_leave_the_database_and_every_file(stack):
    project, actor = stack.new_project(), stack.actor
    old, new = (f"q{uuid.uuid4().hex[:11]}" for _ in range(2))

    def upload(name, **options):
        content = io.BytesIO(CRM.replace("Whitlock", name).encode())
        sent = services.add_upload(
            actor, project, content, "crm.csv", match_at_once=True, **options
        )
        stack.settle(project)
        return project.sources.get(pk=sent.source_id)

    def traces():
        found = [
            file.relative_to(stack.folder).parts[0]
            for file in stack.folder.rglob("*")
            if file.is_file() and any(name.encode() in file.read_bytes() for name in (old, new))
        ]
        with connection.cursor() as cursor:
            for table in connection.introspection.table_names():
                rows = str(cursor.execute(f'SELECT * FROM "{table}"').fetchall())
                found += [table] * (old in rows or new in rows)
        return set(found)

    source = upload(old, preview=False)
    services.set_key(actor, source, ["id"])
    upload(new, source=source, preview=False)
    upload(new, source=source, preview=True)
    start_export(actor, project, "entities", "csv")
    stack.settle(project)
    assert traces() >= {"files", "tables_record", "tables_recordversion", "tables_upload"}

    erasure.erase_records(actor, source, [source.records.earliest("pk").pk])
    stack.settle(project)
    assert traces() == set()
    assert project.entity_members.count() == 3
    assert stack.command("audit", "verify").returncode == 0


def test_a_record_taken_for_a_header_stays_out_of_the_audit_log(import_table, actor):
    source = import_table("Okafor,maria@example.com\nAlvarez,chen@example.net\n")
    services.set_key(actor, source, ["maria@example.com"])
    assert Event.objects.get(action="table.key_set").after == {"key": ["column 2"]}


def test_a_deletion_that_waits_for_a_worker_holds_up_no_import(import_table, actor):
    deletion = erasure.delete_source(actor, import_table("name\nAnn\n"))

    assert import_table("name\nBo\n", "again.csv").row_count == 1
    deletion.refresh_from_db()
    assert deletion.state == "queued"
