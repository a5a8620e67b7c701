import io

from playwright.sync_api import expect

from webapp.mappings.selectors import confirmed_fields
from webapp.tables.services import add_upload

TABLE = b"""\
cust_no,Vorname,surname,e-mail,zq_7,<b>fax</b>
C001,Maria,Okafor,maria@example.com,gold,555-0101
C002,James,Lindqvist,james@example.org,silver,555-0102
"""


def test_a_steward_corrects_and_confirms_a_mapping(stack, page):
    project = stack.new_project()
    source = add_upload(stack.actor, project, io.BytesIO(TABLE), "crm.csv", preview=False).source
    stack.settle(project)
    page.goto(f"/projects/{project.pk}/columns/")
    expect(page.get_by_role("rowheader", name="<b>fax</b>")).to_be_visible()

    page.get_by_role("button", name="Accept all").click()
    expect(page.get_by_role("row", name="surname")).to_contain_text("Accepted")
    page.get_by_role("row", name="e-mail").get_by_role("button", name="No target").click()
    expect(page.get_by_role("row", name="e-mail")).to_contain_text("Corrected")

    page.get_by_role("button", name="change the target of Vorname").click()
    page.get_by_role("searchbox").fill("surname")
    page.keyboard.press("Enter")
    page.get_by_label("Name.LastName from Vorname, surname").select_option("first")
    expect(page.get_by_text("The columns themselves are kept too.")).to_be_visible()

    page.get_by_role("button", name="Confirm and match").click()
    page.wait_for_url(lambda url: "columns" not in url)
    source.refresh_from_db()
    assert source.key_columns == ["cust_no"]
    assert confirmed_fields(source)["Vorname"] == "Profile.Name.LastName"
    assert "e-mail" not in confirmed_fields(source)
