import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from webapp.tables import records, services
from webapp.tables.models import Source, Upload

PEOPLE = "id,name\n1,<b>Ann</b>\n2,Bo\n"


@pytest.fixture
def browser(sign_in, steward):
    return sign_in(steward)


@pytest.fixture
def send(browser, project, run_jobs):
    """Post to one of the app's pages, let the workers finish, and return the list of tables."""

    def post(view, *ids, **data):
        reply = browser.post(reverse(f"tables:{view}", args=[project.pk, *ids]), data)
        assert reply.status_code == 302
        run_jobs("tables.preview", "tables.import")
        return browser.get(reverse("tables:list", args=[project.pk])).text

    return post


def file(text, name="people.csv"):
    return SimpleUploadedFile(name, text.encode())


def test_files_are_previewed_and_then_imported(send):
    page = send("add", file=[file(PEOPLE), file("Export of May\n\nid;city\n7;Ely\n")])
    assert "&lt;b&gt;Ann&lt;/b&gt;" in page
    assert "Semicolon (detected)" in page
    assert "Row 3 was taken as the header" in page
    assert not Source.objects.imported().exists()
    send("import", upload=list(Upload.objects.values_list("pk", flat=True)))
    assert [(s.name, s.row_count) for s in Source.objects.all()] == [("people", 2), ("people 2", 1)]


def test_overrides_change_the_preview_and_the_import(send):
    assert "The header looks like data" in send("add", file=file("1,Ann\n2,Bo\n"))
    upload = Upload.objects.get()
    assert "column 2" in send("read_again", upload.pk, header_row=0)
    send("import", upload=upload.pk)
    assert records.load(Source.objects.get())[1].rows() == [("1", "Ann"), ("2", "Bo")]


def test_a_broken_file_says_why_and_can_be_discarded(send):
    assert "Line 2 has a quote that is never closed" in send("add", file=file('a,b\n1,"x\n'))
    send("discard", Upload.objects.get().pk)
    assert not Source.objects.exists()


def test_a_newer_file_says_what_it_changes(send, browser, import_table, actor):
    source = import_table(PEOPLE)
    services.set_key(actor, source, ["id"])
    page = send("add_version", source.pk, file=file("id,name\n2,Bob\n3,Cy\n"))
    assert "<dt>Removed</dt><dd>1</dd>" in page
    upload = source.uploads.last()
    send("import", upload=upload.pk)
    listing = reverse("tables:list", args=[source.project_id])
    changes = browser.get(listing, {"after": upload.pk}, follow=True).text
    assert "<del>Bo</del> <ins>Bob</ins>" in changes
    assert "Ann" in browser.get(upload.get_absolute_url(), {"show": "removed"}).text
    assert "Cy" in browser.get(upload.get_absolute_url(), {"show": "added"}).text
    record = upload.versions.get(change="changed").record
    assert "<del>Bo</del>" in browser.get(record.get_absolute_url()).text


def test_records_are_searched_in_a_fixed_number_of_queries(
    browser, import_table, django_assert_max_num_queries
):
    source = import_table("name\n" + "".join(f'"Person ""{n}"""\n' for n in range(120)))
    with django_assert_max_num_queries(20):
        page = browser.get(source.get_absolute_url(), {"q": 'person "11'}).text
    assert page.count("<td>Person ") == 11


def test_another_projects_table_is_out_of_reach(sign_in, outsider, import_table):
    source = import_table(PEOPLE)
    own = outsider.memberships.get().project_id
    ids = {
        "source": source.pk,
        "upload": source.uploads.get().pk,
        "record": source.records.first().pk,
    }
    for view, pk in ids.items():
        assert sign_in(outsider).get(reverse(f"tables:{view}", args=[own, pk])).status_code == 404
