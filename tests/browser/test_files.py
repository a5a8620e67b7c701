from pathlib import Path

from playwright.sync_api import expect

from core.tables import read_table
from tests.browser.workbench import go_to
from tests.webapp.contacts import CRM
from webapp.demo.services import NAME
from webapp.projects.models import Project
from webapp.tables.services import set_key


def file(name, text):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode()}


def test_the_demo_leads_to_an_export(page, stack):
    page.goto("/")
    page.get_by_role("button", name="Load a demo project").click()
    page.wait_for_url("**/projects/*/**")
    project = Project.objects.filter(name=NAME).first()
    stack.settle(project)
    go_to(page, "Export")
    with page.expect_download() as download:
        page.get_by_role("form", name="Golden records").get_by_text("Excel").click()
    golden = read_table(Path(download.value.path())).frame
    assert 800 < golden.height < 1100  # 1,500 records of about 940 people


def test_a_file_is_previewed_corrected_imported_and_later_updated(page, stack):
    project = stack.new_project()
    page.goto(f"/projects/{project.pk}/tables/")
    files = [file("crm.csv", "My contacts\n\n" + CRM), file("bad.csv", 'a,b\n1,"x\n')]
    page.get_by_label("Add your tables").set_input_files(files)
    bad, good = (page.get_by_role("region", name=name) for name in ("bad.csv", "crm.csv"))
    bad.get_by_text("Line 2 has a quote that is never closed").wait_for()
    good.get_by_text("Row 3 was taken as the header").wait_for()
    bad.get_by_role("button", name="Discard").click()
    good.get_by_label("Separator").select_option("tab")
    good.get_by_text("· 1 column").wait_for()
    good.get_by_label("Separator").select_option("comma")
    good.get_by_role("button", name="Import").wait_for()
    good.get_by_text("· 5 columns").wait_for()
    good.get_by_role("button", name="Import").click()
    page.wait_for_url("**/columns/*/")

    source = project.sources.get()
    set_key(stack.actor, source, ["id"])
    page.goto(source.get_absolute_url())
    page.get_by_label("Upload a newer file").set_input_files(
        file("june.csv", CRM.replace("York", "Hull"))
    )
    page.get_by_text("Rows are recognised by id").wait_for()
    page.get_by_role("button", name="Import").click()
    page.get_by_role("heading", name="What changed").wait_for()
    expect(page.locator("ins")).to_have_text("Hull")


def test_the_api_reference_is_drawn_from_local_files(page, stack):
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    page.goto("/api/v1/docs/")
    page.get_by_text("Look up record").click()
    page.get_by_text("Try it out").wait_for()
    assert all(address.startswith((stack.url, "data:")) for address in addresses)
