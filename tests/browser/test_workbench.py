import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.workbench import matched_project, pair_on_screen
from tests.live.stack import until
from webapp.entities.services import merge
from webapp.projects.models import Role
from webapp.review.services import decide

LAPTOP, TABLET = {"width": 1366, "height": 768}, {"width": 768, "height": 1024}


@pytest.fixture
def result(stack):
    return matched_project(stack)


def standing(project):
    return {d.pair: d.verdict for d in project.decisions.filter(standing=True)}


def test_review_by_keyboard_with_undo_and_a_lost_connection(result, page):
    project = result.project
    page.goto(f"/projects/{project.pk}/review/")
    first = pair_on_screen(page)
    page.keyboard.press("c")
    page.keyboard.type("maybe a nickname")  # these letters are not answers
    page.keyboard.press("Enter")
    expect(page.locator(".pair:visible")).to_contain_text("maybe a nickname")

    page.keyboard.press("m")
    second = pair_on_screen(page)
    for key in "nzz":
        page.keyboard.press(key)
    assert pair_on_screen(page) == first
    for key in "nm":
        page.keyboard.press(key)
    until(lambda: standing(project) == {first: "not-match", second: "match"})
    expect(page.get_by_text("2 answered by you")).to_be_visible()
    expect(page.locator(".pair")).to_have_count(3)

    third = pair_on_screen(page)
    page.context.set_offline(True)
    page.keyboard.press("m")
    expect(page.get_by_role("alert")).to_contain_text("That answer was not saved")
    assert pair_on_screen(page) == third
    page.context.set_offline(False)
    page.get_by_role("textbox", name="Comment").fill("not yet entered")
    page.get_by_role("button", name="Unsure").click()
    until(lambda: standing(project).get(third) == "unsure")
    assert until(project.comments.filter(text="not yet entered").first).pair == third


def test_two_stewards_share_the_queue_and_settle_a_disagreement(stack, result, open_page):
    project = result.project
    ann, bob = (open_page(stack.new_member(project, name, Role.STEWARD)) for name in ["ann", "bob"])
    ann.goto(f"/projects/{project.pk}/review/")
    hard = pair_on_screen(ann)
    bob.goto(f"/projects/{project.pk}/review/")
    assert pair_on_screen(bob) != hard

    ann.keyboard.press("u")
    expect(ann.get_by_text("Saved: Unsure")).to_be_visible()
    bob.reload()
    assert pair_on_screen(bob) == hard
    expect(bob.get_by_text("Another steward was unsure")).to_be_visible()
    bob.keyboard.press("m")
    expect(bob.get_by_text("Saved: Match")).to_be_visible()
    ann.keyboard.press("z")
    ann.keyboard.press("n")
    expect(ann.get_by_text("Another steward answered differently")).to_be_visible()

    bob.get_by_role("link", name="Disagreements", exact=True).click()
    bob.get_by_role("link", name="Open").click()
    bob.get_by_role("button", name="Match", exact=True).click()
    expect(bob.get_by_text("1 answer saved")).to_be_visible()
    stack.settle(project)
    assert result.homes[hard[0]] == result.homes[hard[1]]
    bob.get_by_role("link", name="Disagreements", exact=True).click()
    expect(bob.get_by_text("Nothing to settle")).to_be_visible()


def test_split_and_merge(stack, result, page):
    project, number = result.project, result.entities(size=3)[0]
    members = result.members(number)
    page.goto(f"/projects/{project.pk}/entities/{number}/")
    page.get_by_label("Select record 1").check()
    page.get_by_role("button", name="Split off the selected").click()
    expect(page.get_by_text("Split into entities")).to_be_visible()
    stack.settle(project)
    parted = result.homes[members[0]]
    assert parted != number

    page.get_by_label("Another entity's id").fill(str(parted))
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(page.get_by_text(f"came from entity {parted}")).to_be_visible()
    stack.settle(project)
    assert set(members) <= set(result.members(number))
    page.goto(f"/projects/{project.pk}/entities/{parted}/")
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Entity {number}")


def test_pages_are_accessible_fit_the_window_and_load_nothing_from_elsewhere(
    stack, result, open_page
):
    project, (a, b, c) = result.project, result.strangers(3)
    [large] = merge(stack.actor, project, result.entities(size=3)[:2]).entities
    decide(stack.actor, project, [(a, b, "match"), (b, c, "match"), (a, c, "not-match")])
    stack.settle(project)
    small = result.entities(size=2)[0]
    places = ["", "matching/", "review/", "review/pairs/?band=30-70", f"review/pairs/{a}-{b}/"]
    places += ["review/answers/", "review/disagreements/", "review/team/", "entities/?size=5"]
    places += [f"entities/{large.number}/", f"entities/{small}/", "entities/rules/"]
    places += [f"entities/changes/{project.changes.first().pk}/"]
    places += ["quality/", "models/", "models/templates/", "models/llm/"]

    faults, requested = [], []
    for scheme, viewport in [("light", LAPTOP), ("dark", TABLET)]:
        page = open_page(stack.admin, color_scheme=scheme, viewport=viewport)
        page.on("request", lambda request: requested.append(request.url))
        for place in places:
            assert page.goto(f"/projects/{project.pk}/{place}").ok
            if place == "review/":
                pair_on_screen(page)
            assert page.locator("html").get_attribute("data-bs-theme") == scheme
            if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
                faults.append((place, scheme, "wider than the window"))
            faults += [
                (place, scheme, fault["id"], fault["nodes"][0]["html"])
                for fault in Axe().run(page).response["violations"]
                if fault["impact"] in ("serious", "critical")
            ]
    assert not faults
    assert all(url.startswith((stack.url, "data:")) for url in requested)
