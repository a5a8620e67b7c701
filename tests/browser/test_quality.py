from playwright.sync_api import expect

from tests.browser.workbench import matched_project, pair_on_screen
from tests.live.stack import until
from webapp.runs.results import current_fit
from webapp.tables import records


def test_a_threshold_is_tried_and_a_check_is_answered_blind(stack, page):
    project = matched_project(stack).project
    page.goto(f"/projects/{project.pk}/quality/")
    page.get_by_role("slider").fill("99")
    page.get_by_role("button", name="Use 99%").click()
    until(lambda: current_fit(project).threshold == 0.99)

    page.reload()
    page.get_by_role("button", name="Start a check").click()
    page.get_by_role("link", name="Answer 200 pairs").click()
    assert list(pair_on_screen(page)) == project.quality_checks.get().sample[0][:2]
    expect(page.get_by_text("likely to match")).to_have_count(0)
    page.keyboard.press("n")
    until(lambda: project.decisions.exists())
    page.goto(f"/projects/{project.pk}/quality/")
    expect(page.get_by_text("1 of 200 pairs are answered")).to_be_visible()

    # The review page underlines the words that the matcher attended to, once asked.
    left, right = project.questions.filter(check_id=None).first().pair
    word = next(value for value in records.values([left])[left].values() if value.isalpha())
    project.attentions.create(left=left, right=right, words=[word])
    page.goto(f"/projects/{project.pk}/review/pairs/{left}-{right}/")
    underlined = "[...CSS.highlights.get('attended')].map(String)"
    assert page.evaluate(underlined) == []
    page.get_by_label("Underline what").check()
    assert set(page.evaluate(underlined)) == {word}
