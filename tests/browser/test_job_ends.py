"""A page shows a job's result by loading again, which must cost its user nothing."""

import pytest
from playwright.sync_api import expect

from tests.webapp.contacts import CRM
from webapp.jobs.models import State


@pytest.fixture
def project(stack):
    return stack.new_project()


@pytest.fixture
def job(project):
    """It runs on no worker, and so until the test ends it."""
    return project.jobs.create(kind="training.paraphrase", title="Waiting", state=State.RUNNING)


@pytest.fixture
def tables_page(page, project, job):
    project.sources.create(name="slow").uploads.create(name="slow.csv", size=1, job=job)
    page.goto(f"/projects/{project.pk}/tables/")
    return page


def end(job):
    job.state, job.error = State.FAILED, "No luck."
    job.save()


def outlast(job, page):
    end(job)
    page.wait_for_timeout(1500)  # three polls; what counts is that nothing happens


def hold_back(page, address):
    """Requests to the address wait in the list, as on a slow network."""
    held = []
    page.route(address, lambda route: held.append(route))
    return held


def test_an_idle_page_shows_the_result(tables_page, job):
    end(job)
    tables_page.get_by_text("No luck.").wait_for()


def test_a_click_whose_page_is_slow_to_come_still_arrives(tables_page, job):
    held = hold_back(tables_page, "**/exports/")
    tables_page.get_by_role("link", name="Export", exact=True).click(no_wait_after=True)
    outlast(job, tables_page)
    held[0].continue_()
    expect(tables_page.get_by_role("heading", level=1)).to_have_text("Export")


def test_an_upload_goes_on(tables_page, job):
    held = hold_back(tables_page, "**/tables/add/")
    file = {"name": "crm.csv", "mimeType": "text/csv", "buffer": CRM.encode()}
    tables_page.get_by_label("Add another table").set_input_files(file)
    outlast(job, tables_page)
    expect(tables_page.get_by_label("Uploading")).to_be_visible()
    held[0].continue_()
    tables_page.get_by_role("region", name="crm.csv").wait_for()


def test_typed_text_stays_and_the_result_is_offered(page, project, job):
    source = project.sources.create(columns=["name"], slots=["name"], version=1, row_count=1)
    upload = source.uploads.create(size=1, imported_at=job.created_at)
    source.records.create(cells='["Ann"]', added_by=upload, upload=upload)
    page.goto(f"/projects/{project.pk}/models/templates/")
    page.get_by_role("textbox").fill("Half a sent")
    page.get_by_role("heading", level=1).click()
    outlast(job, page)
    expect(page.get_by_role("textbox")).to_have_value("Half a sent")
    page.get_by_role("link", name="Show the result").click()
    page.get_by_text("No luck.").wait_for()
