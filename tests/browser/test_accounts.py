from playwright.sync_api import expect

from webapp.projects.models import Project

PASSWORD = "correct horse battery"


def test_an_invited_colleague_joins_a_project_and_is_later_deactivated(stack, page, open_page):
    page.goto("/users/")
    page.get_by_label("Username").fill("Noor")
    page.get_by_role("button", name="Make an invitation link").click()
    link = page.locator("#link").inner_text()

    page.goto("/")
    page.get_by_label("Name").fill("Donors")
    page.get_by_role("button", name="Create project").click()
    page.wait_for_url("**/projects/*/**")
    page.goto(f"/projects/{Project.objects.get(name='Donors').pk}/settings/")
    page.get_by_role("link", name="Members").click()
    page.get_by_label("User").select_option(label="noor")
    page.get_by_role("button", name="Add member").click()

    colleague = open_page()
    colleague.goto(link)
    for box in colleague.locator("[type=password]").all():
        box.fill(PASSWORD)
    colleague.get_by_role("button", name="Set password").click()
    expect(colleague.get_by_role("link", name="Donors")).to_be_visible()

    page.goto("/users/")
    page.get_by_role("row", name="noor").get_by_role("button", name="Deactivate").click()
    expect(page.get_by_text("Deactivated", exact=True)).to_be_visible()
    colleague.reload()
    expect(colleague.get_by_role("heading", name="Sign in")).to_be_visible()
