import pytest

from tests.webapp.contacts import CRM, SHOP
from webapp.jobs.services import cancel


@pytest.fixture
def tables(match_tables):
    return match_tables(crm=CRM, shop=SHOP)


def rows(reply):
    assert reply.status_code == 200, reply.text
    return reply.json()["results"]


def send(api, text, query=""):
    return api.generic("POST", f"uploads/?name=crm.csv&{query}", text, "text/csv").json()


def test_a_file_is_previewed_overridden_and_imported(api, run_jobs):
    upload = f"uploads/{send(api, '1:Ann', 'then=preview')['id']}/"
    assert api.patch(upload, {"separator": ":", "header_row": 0}).status_code == 202
    run_jobs("tables.preview")
    assert api.get(upload).json()["preview"] == [["1", "Ann"]]
    job = api.post(f"{upload}import/")["Location"]
    run_jobs("tables.import")
    assert api.get(job).json()["state"] == "done"
    assert rows(api.get("tables/"))[0]["columns"] == ["column 1", "column 2"]


def test_a_broken_file_fails_its_job_with_the_cause(api, run_jobs):
    send(api, 'a,b\n1,"x\n', "then=match")
    assert api.get("matching/").json()["state"] == "working"
    run_jobs("tables.import")
    status = api.get("matching/").json()
    assert status["state"] == "failed"
    assert "Line 2" in status["jobs"][0]["error"]
    assert rows(api.get("tables/")) == []


def test_a_mapping_is_corrected_and_confirmed(api, import_table, actor):
    source = import_table(CRM)
    cancel(actor, source.mapping.job)
    address = f"tables/{source.pk}/mapping/"
    target = rows(api.get(f"{address}targets/"))[0]
    assert api.patch(address, {"targets": {"name": "Nothing"}}).status_code == 400
    mapping = api.patch(
        address, {"targets": {"name": target}, "key": ["id"], "confirm": True}
    ).json()
    assert (mapping["status"], mapping["columns"][1]["target"]) == ("confirmed", target)
    assert api.patch(f"tables/{source.pk}/", {"name": "New", "key": []}).status_code == 400
    renamed = api.patch(f"tables/{source.pk}/", {"name": "New"}).json()
    assert (renamed["name"], renamed["key"]) == ("New", ["id"])
    assert "runs.match" in [job["kind"] for job in api.get("matching/").json()["jobs"]]


def test_one_call_updates_a_table_and_matches_it(api, tables, run_jobs):
    before = api.get("matching/").json()["result"]
    later = SHOP.replace("Hull", "Goole") + "004,Cyril Diaz,cdiaz@example.net,+44 1225 496 333,\n"
    upload = send(api, later, f"table={tables[1].pk}&mode=replace&then=match")
    run_jobs("tables.import", "runs.match", "runs.refit")
    status = api.get("matching/").json()
    assert status["state"] == "current"
    assert (status["result"]["records"], status["result"]["entities"]) == (8, before["entities"])
    (change,) = rows(api.get(f"uploads/{upload['id']}/changes/"))
    assert (change["before"]["city"], change["after"]["city"]) == ("Hull", "Goole")
    (added,) = rows(api.get(f"tables/{tables[1].pk}/records/", {"added_by": upload["id"]}))
    assert len(api.get(f"entities/{added['entity']}/").json()["members"]) == 2


def test_answers_are_given_disputed_and_undone(api, api_of, project_admin, tables):
    question = rows(api.post("questions/", {"count": 1}))[0]
    pair = {side: question[side]["id"] for side in ("left", "right")}
    batch = api.post("questions/answer/", pair | {"verdict": "match"}).json()["batch"]
    assert rows(api.get("decisions/", {"disputed": True})) == []
    api_of(project_admin).post("decisions/", {"answers": [pair | {"verdict": "not-match"}]})
    assert len(rows(api.get("decisions/", {"disputed": True}))) == 2
    api.post("comments/", pair | {"text": "Twins?"})
    assert rows(api.get("comments/"))[0]["text"] == "Twins?"
    assert api.delete(f"decisions/batches/{batch}/").status_code == 204
    assert [decision["user"] for decision in rows(api.get("decisions/"))] == ["owner"]


def test_entities_are_split_merged_and_edited(api, tables):
    assert len(rows(api.get("pairs/"))) == 2
    entity = rows(api.get("entities/", {"min_size": 2}))[0]
    leaving = {"records": [entity["members"][1]["record"]]}
    parts = api.post(f"entities/{entity['id']}/split/", leaving).json()["entities"]
    (new,) = set(parts) - {entity["id"]}
    assert len(api.get(f"entities/{new}/").json()["members"]) == 1
    (merged,) = api.post("entities/merge/", {"entities": parts}).json()["entities"]
    assert api.get(f"entities/{new}/").json()["id"] == merged

    field = rows(api.get("golden-rules/"))[-1]["field"]
    api.patch("golden-rules/", {"field": field, "strategy": "longest"})
    assert rows(api.get("golden-rules/"))[-1]["strategy"] == "longest"
    api.patch(f"entities/{merged}/golden/", {"field": field, "value": "Typed"})
    assert api.get(f"entities/{merged}/").json()["golden"][field] == "Typed"


def test_a_quality_check_is_drawn_answered_and_read(api, tables, run_jobs):
    assert api.post("quality/checks/", {"size": 100}).status_code == 202
    run_jobs("quality.draw")
    (check,) = rows(api.get("quality/checks/"))
    for question in rows(api.post("questions/", {"check": check["id"], "count": 100})):
        left, right = question["left"], question["right"]
        verdict = "match" if left["values"]["name"] == right["values"]["name"] else "not-match"
        answer = {"left": left["id"], "right": right["id"], "verdict": verdict}
        api.post("questions/answer/", answer | {"check": check["id"]})
    (check,) = rows(api.get("quality/checks/"))
    assert (check["waiting"], check["estimate"]["precision"]["value"]) == (0, 1)
    assert api.get("quality/threshold/", {"threshold": 0.9}).json()["gained"] == 0


def test_the_matcher_is_set_up(api, tables):
    assert api.patch("matcher/", {"automatic": False}).json()["automatic"] is False
    assert api.patch("matcher/", {"version": 3}).status_code == 400
    address = f"tables/{tables[0].pk}/template/"
    api.put(address, {"template": "{name} lives in {city}."})
    assert api.get(address).json() == {"template": "{name} lives in {city}."}


def test_a_lookup_gives_the_best_entity_first(api_of, viewer, tables):
    api = api_of(viewer, can_write=False)
    record = {"Name": "Anne Whitlock", "email": "ann.whitlock@example.com", "phone": 441134960101}
    reply = api.post("lookup/", {"record": record | {"shoe": {"size": 5}}})
    best = rows(reply)[0]
    assert best["match"]
    assert [member["key"] for member in best["entity"]["members"]] == ["001", "002"]
    assert reply.json()["ignored"] == ["shoe.size"]
    strangers = rows(api.post("lookup/", {"record": {"name": "Quentin Zabriskie"}}))
    assert not any(found["match"] for found in strangers)
    assert api.post("lookup/", {"record": {"shoe": 5}}).status_code == 400


def test_an_export_is_streamed_once_it_is_ready(api, tables, run_jobs):
    download = api.post("exports/", {"kind": "crosswalk"}).json()["download"]
    assert api.get(download).status_code == 409
    run_jobs("exports.write")
    reply = api.get(download, headers={"Accept": "text/csv"})
    assert reply.streaming
    assert reply.getvalue().startswith(b"entity_id,table,id,record\n")
