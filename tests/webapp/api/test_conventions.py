"""Keys, errors, idempotency, paging and rate limits: what holds for every operation."""

import re
import uuid

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from drf_spectacular.validation import validate_schema
from rest_framework.throttling import UserRateThrottle

from tests.webapp.contacts import CRM
from webapp.api.schema import document
from webapp.audit.models import Event
from webapp.projects.services import create_project
from webapp.tables.models import Upload

ADMIN_ONLY = {"rename_project", "delete_table", "erase_record"}


def operations(project):
    for template, methods in document()["paths"].items():
        path = template.replace("{project_id}", str(project.pk))
        path = re.sub(r"\{\w+\}", "1", path.replace("{batch}", str(uuid.uuid4())))
        for method, described in methods.items():
            if "{project_id}" in template:
                yield described["operationId"], method.upper(), path


def code(reply):
    return reply.json()["error"]["code"]


def test_the_schema_is_valid_and_public_and_has_a_page(client, sign_in, viewer):
    validate_schema(client.get("/api/v1/schema/").json())
    assert "swagger-ui-bundle.js" in sign_in(viewer).get("/api/v1/docs/").text


def test_every_operation_checks_the_key_and_the_role(
    project, api_of, sign_in, outsider, viewer, steward, actor
):
    elsewhere = api_of(steward, project=create_project(actor, "Other"))
    strangers, readers = (
        [api_of(outsider), elsewhere],
        [api_of(viewer), api_of(steward, can_write=False)],
    )
    browser, writer = sign_in(steward), api_of(steward)
    for name, method, path in operations(project):
        assert code(browser.generic(method, path)) == "unauthenticated", name
        assert {code(api.generic(method, path)) for api in strangers} == {"not_found"}, name
        changes = method != "GET" and name != "look_up_record"
        assert {api.generic(method, path).status_code == 403 for api in readers} == {changes}, name
        assert (writer.generic(method, path).status_code == 403) == (name in ADMIN_ONLY), name


def test_a_key_for_one_project_sees_and_creates_no_other(api_of, steward, project, actor):
    create_project(actor, "Other")
    api = api_of(steward, project=project)
    assert [p["id"] for p in api.get("/api/v1/projects/").json()["results"]] == [project.pk]
    assert code(api.post("/api/v1/projects/", {"name": "More"})) == "forbidden"


def test_every_failure_has_one_form(api):
    def post(body, content_type="application/json"):
        return api.generic("POST", "decisions/", body, content_type)

    failures = {
        "invalid": [
            post("{"),
            post("[" * 100_000),
            post("[]"),
            post(" " * 3_000_000),
            api.post("runs/"),
        ],
        "not_found": [api.get("jobs/999/"), api.get("nothing/"), api.get("tables")],
        "method_not_allowed": [api.delete("runs/")],
        "conflict": [api.get("entities/")],
        "unsupported_media_type": [post("a,b", "text/csv")],
    }
    for expected, replies in failures.items():
        for reply in replies:
            assert reply.json()["error"].keys() == {"code", "message", "fields"}
            assert code(reply) == expected


def test_errors_name_the_field(api):
    reply = api.post("decisions/", {"answers": [{"left": 1, "right": 2, "verdict": "yes"}]})
    assert list(reply.json()["error"]["fields"]) == ["answers.0.verdict"]
    assert list(api.patch("matching/", {"treshold": 0.7}).json()["error"]["fields"]) == ["treshold"]


def test_a_request_with_an_idempotency_key_acts_once(api):
    def upload(text, key="may"):
        form = {"file": SimpleUploadedFile("crm.csv", text.encode())}
        return api.post("uploads/", form, "multipart", headers={"Idempotency-Key": key})

    first, second = upload(CRM), upload(CRM)
    assert (second.status_code, second.json()) == (202, first.json())
    assert (second["Location"], second["Idempotent-Replayed"]) == (first["Location"], "true")
    assert code(upload(CRM + "5,Eve,,,\n")) == "conflict"
    assert Upload.objects.count() == 1
    assert Event.objects.get(action="upload.received").interface == "api"


def test_a_refused_request_does_not_use_up_its_key(api, import_table):
    assert api.post("runs/", headers={"Idempotency-Key": "k"}).status_code == 400
    import_table(CRM)
    assert api.post("runs/", headers={"Idempotency-Key": "k"}).status_code == 202


@pytest.mark.parametrize("limit", [1, 2, 4, 5])
def test_pages_hold_every_row_once(api, import_table, limit):
    address, ids = f"tables/{import_table(CRM).pk}/records/?limit={limit}", []
    while address:
        page = api.get(address).json()
        assert page["results"]
        ids += [record["values"]["id"] for record in page["results"]]
        address = page["next"]
    assert ids == ["001", "002", "003", "=1+1"]


def test_requests_past_the_rate_are_told_when_to_come_back(api, monkeypatch):
    monkeypatch.setitem(UserRateThrottle.THROTTLE_RATES, "user", "2/hour")
    *allowed, refused = (api.get("") for _ in range(3))
    assert [reply.status_code for reply in allowed] == [200, 200]
    assert code(refused) == "rate_limited"
    assert int(refused["Retry-After"]) > 0
