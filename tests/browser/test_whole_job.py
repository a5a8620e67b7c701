"""From sign-in to export and on to next month's file, with real workers and a real FLAN-T5."""

import polars as pl
from django.contrib.auth.hashers import PBKDF2PasswordHasher, make_password
from playwright.sync_api import expect

from tests.browser.workbench import csv_file, go_to, pair_on_screen
from tests.live.stack import until
from tests.webapp.matched import customers
from webapp.accounts.models import User
from webapp.projects.models import Project

PASSWORD = "correct horse battery"


def export(page, kind):
    go_to(page, "Export")
    with page.expect_download() as download:
        page.locator(f"form:has([name=kind][value={kind}])").get_by_role(
            "button", name="CSV"
        ).click()
    return pl.read_csv(download.value.path(), infer_schema=False)


def test_the_whole_job(stack, open_page):
    table, truth = customers()
    # The server's hasher, not the quick one of the tests' own settings.
    hashed = make_password(PASSWORD, hasher=PBKDF2PasswordHasher())
    User.objects.create(username="maria", password=hashed, is_admin=True)
    page, requested = open_page(), []
    page.on("request", lambda request: requested.append(request.url))

    page.goto("/")
    page.get_by_label("Username").fill("maria")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(stack.url + "/")
    page.get_by_label("Name").fill("Members")
    page.get_by_role("button", name="Create project").click()
    go_to(page, "Tables")
    project = Project.objects.get(name="Members")

    page.get_by_label("Add your tables").set_input_files(csv_file("march.csv", table[:230]))
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("rowheader", name="first_name").wait_for()
    page.get_by_role("button", name="Confirm and match").click()
    page.get_by_text("230 records formed").wait_for()
    mapping = project.sources.get().mapping
    assert mapping.confirmed_targets["first_name"] == "Profile.Name.FirstName"

    page.get_by_role("link", name="Review pairs").click()
    first, answers = project.sources.get().records.order_by("pk").first().pk, {}
    for _ in range(6):
        page.locator(".pair:visible").wait_for()
        left, right = (key - first for key in pair_on_screen(page))
        answers[table["id"][left], table["id"][right]] = same = truth[left] == truth[right]
        page.keyboard.press("m" if same else "n")
    until(lambda: project.decisions.count() == 6)

    march = dict(export(page, "entities").select("id", "entity_id").iter_rows())
    assert len(march) == 230
    assert {(a, b): march[a] == march[b] for a, b in answers} == answers
    golden = export(page, "golden")
    assert sorted(golden["entity_id"]) == sorted(set(march.values()))
    assert set(golden["last_name"].drop_nulls()) <= set(table["last_name"])

    go_to(page, "Tables")
    page.get_by_role("link", name="Upload a newer file").click()
    page.get_by_label("Upload a newer file").set_input_files(csv_file("april.csv", table))
    page.get_by_role("button", name="Import", exact=True).click()
    until(lambda: project.runs.filter(incremental=True).exists())
    stack.settle(project)
    go_to(page, "Overview")
    page.get_by_role("listitem").filter(has_text="10 records added").get_by_role("link").click()
    expect(page.get_by_role("row").filter(has_text="Added")).to_have_count(10)

    april = dict(export(page, "entities").select("id", "entity_id").iter_rows())
    assert len(april) == 240
    assert {(a, b): april[a] == april[b] for a, b in answers} == answers
    moved = project.changes.get(added=10).moved
    assert sum(april[row] != march[row] for row in march) == moved < 5

    go_to(page, "Audit")
    expect(page.get_by_role("row").filter(has_text="maria").first).to_be_visible()
    assert all(url.startswith((stack.url, "data:")) for url in requested)
