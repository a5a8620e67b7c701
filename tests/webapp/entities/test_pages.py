import pytest

from webapp.entities import golden
from webapp.entities.services import merge


@pytest.fixture
def get(sign_in, steward, project):
    client = sign_in(steward)
    return lambda page="", **query: client.get(f"/projects/{project.pk}/entities/{page}", query)


def listed(reply):
    return [entity for entity, *_ in reply.context["lines"]]


def test_doubtful_entities_come_first_and_filters_narrow_the_list(matched, get):
    doubts = [entity.doubt for entity in listed(get())]
    assert doubts == sorted(doubts, reverse=True)
    assert doubts[0] > doubts[-1]
    assert {entity.size for entity in listed(get(size="1"))} == {1}
    assert min(entity.size for entity in listed(get(size="2", order="id"))) == 2


def test_next_in_doubt_follows_the_order_of_the_list(matched, project, get):
    project.entities.update(doubt=0)
    for doubt, numbers in [(80, [3, 5, 9]), (30, [2, 4])]:
        project.entities.filter(number__in=numbers).update(doubt=doubt)
    order = listed(get())[:5]
    walk = [
        get(f"{number}/").context["next_doubtful"] for number in [1, *(e.number for e in order)]
    ]
    assert walk == [*order, None]


def test_search_finds_values_and_old_ids(matched, actor, project, get):
    keys = sorted(matched.homes)
    assert [entity.number for entity in listed(get(q="c0007"))] == [matched.homes[keys[7]]]
    small, large = matched.homes[matched.strangers(1)[0]], matched.entities(size=3)[0]
    merge(actor, project, [small, large])
    assert get(q=small).context["named"].number == large
    assert "No entities to show" in get(q="9" * 30).text


def test_a_large_entity_shows_its_weakest_links_and_its_history(matched, actor, project, get):
    [entity] = merge(actor, project, matched.entities(size=3)[:5]).entities
    page = get(f"{entity.number}/")
    assert len(page.context["graph"].edges) == 8
    assert "came from entity" in page.text
    assert "Merge by steward" in page.text


def test_rules_and_typed_values_are_set_from_their_pages(matched, sign_in, steward, project, get):
    client, entities = sign_in(steward), f"/projects/{project.pk}/entities/"
    client.post(f"{entities}rules/", {"rule:city": "Longest", "rule:email": "Most frequent"})
    assert list(golden.rules(project)) == ["city"]
    client.post(f"{entities}1/value/", {"field": "city", "value": "<Atlantis>"})
    assert "&lt;Atlantis&gt;" in get("1/value/", field="city").text
    assert "typed by steward" in get("1/").text


def test_unknown_things_are_not_found(matched, get):
    for page in ["99999/", f"{10**30}/", "1/value/", "changes/99999/"]:
        assert get(page).status_code == 404
