from uuid import uuid4

import pytest

from webapp.review.services import comment, decide
from webapp.tables.models import Record


@pytest.fixture
def client(sign_in, steward):
    return sign_in(steward)


def url(project, page=""):
    return f"/projects/{project.pk}/review/{page}"


def test_before_a_run_the_page_says_what_to_do(client, project):
    assert "Upload a table" in client.get(url(project)).text


def test_an_answer_brings_the_next_card(matched, client, project):
    assert client.post(url(project, "deal/")).json()["cards"].count("data-pair") == 3
    first, *held = ("-".join(map(str, q.pair)) for q in project.questions.all()[:4])
    answer = {"pair": first, "verdict": "match", "batch": uuid4(), "holding": held[:2]}
    cards = client.post(url(project, "answer/"), answer).json()["cards"]
    assert cards.count("data-pair") == 1
    assert f'data-pair="{held[2]}"' in cards
    assert "likely to match" in cards


def test_a_mere_row_id_is_not_shown_as_a_difference(matched, client, project):
    left, right = project.questions.first().pair
    lines = client.get(url(project, f"pairs/{left}-{right}/")).context["card"].lines
    assert (lines[0].label, lines[0].state) == ("id", "ignored")


def test_values_and_comments_stay_text(matched, actor, client, project):
    left, right = project.questions.first().pair
    Record.objects.filter(pk=left).update(cells='["<img>", "<img>", "<img> x"]')
    comment(actor, project, (left, right), "<img>")
    decide(actor, project, [(left, right, "unsure")])
    for page in [f"pairs/{left}-{right}/", "answers/", "disagreements/", "pairs/?answered=yes"]:
        content = client.get(url(project, page)).text.partition("<main")[2]
        assert "&lt;" in content
        assert "<img" not in content


def test_filtered_pairs_can_be_answered_in_bulk_and_undone(matched, client, project):
    listing = url(project, "pairs/?show=matches&band=90-100")
    cards = list(client.get(listing).context["cards"])
    assert min(card.probability for card in cards) >= 0.9
    chosen = {"pair": [f"{c.pair[0]}-{c.pair[1]}" for c in cards], "verdict": "match"}
    client.post(url(project, "decide/"), chosen)
    assert project.decisions.filter(standing=True).count() == len(cards) == 50
    assert not {c.pair for c in cards} & {c.pair for c in client.get(listing).context["cards"]}
    client.post(url(project, "undo/"), {"batch": project.decisions.first().batch})
    assert not project.decisions.filter(standing=True).exists()


def test_a_viewer_reads_and_cannot_answer(matched, sign_in, viewer, project):
    assert sign_in(viewer).get(url(project)).url == url(project, "pairs/")
    assert sign_in(viewer).post(url(project, "deal/")).status_code == 403


def test_another_projects_records_cannot_be_opened(matched, admin, outsider, sign_in, project):
    left, right = matched.strangers(2)
    Record.objects.filter(pk=right).update(
        source=outsider.memberships.get().project.sources.create(name="theirs", version=1)
    )
    assert sign_in(admin).get(url(project, f"pairs/{left}-{right}/")).status_code == 404


def test_nonsense_gets_a_sentence_or_is_ignored(matched, client, project):
    for page in ["pairs/?band=x&page=99999&q=%00", "answers/?user=x&verdict=y", "pairs/?q=nobody"]:
        assert client.get(url(project, page)).status_code == 200
    for page in ["answer/", "decide/", "undo/", "comment/"]:
        reply = client.post(url(project, page), {"pair": "1-x"}, headers={"HX-Request": "true"})
        assert reply.status_code == 400
