"""What the tests of the steward's pages share."""

import io

from playwright.sync_api import expect

from tests.webapp.matched import Result, customers
from webapp.mappings.services import confirm
from webapp.tables.services import add_upload


def matched_project(stack):
    project = stack.new_project()
    content = io.BytesIO(customers()[0].write_csv().encode())
    source = add_upload(stack.actor, project, content, "customers.csv", preview=False).source
    stack.settle(project)
    source.refresh_from_db()
    confirm(stack.actor, source)
    stack.settle(project)
    return Result(project)


def pair_on_screen(page):
    card = page.locator(".pair:visible")
    expect(card).to_have_count(1)
    return tuple(map(int, card.get_attribute("data-pair").split("-")))


def csv_file(name, frame):
    return {"name": name, "mimeType": "text/csv", "buffer": frame.write_csv().encode()}


def go_to(page, tab):
    # A page reloads when its job ends, and a click in the instant of the change would miss both.
    expect(page.locator(".job")).to_have_count(0, timeout=60_000)
    page.get_by_role("navigation", name="Project").get_by_role("link", name=tab, exact=True).click()
