"""schemathesis sends valid and invalid requests to every operation of a matched project."""

import os

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.webapp.contacts import CRM, SHOP
from webapp.api.schema import document

EXAMPLES = int(os.environ.get("MATCHDESK_FUZZ_EXAMPLES", "3"))
CHECKS = [not_a_server_error, response_schema_conformance, status_code_conformance]


@pytest.fixture
def application():
    """The WSGI application, kept from closing the connection that holds the test's data."""
    handler = WSGIHandler()

    def serve(environ, start_response):
        for signal in (request_started, request_finished):
            signal.disconnect(close_old_connections)
        return handler(environ, start_response)

    yield serve
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_no_request_causes_a_server_error(project, api_of, admin, match_tables, application):
    table = match_tables(crm=CRM, shop=SHOP)[0]
    api = api_of(admin)
    known = {
        "project_id": project.pk,
        "source_id": table.pk,
        "upload_id": table.uploads.get().pk,
        "record_id": table.records.first().pk,
        "job_id": table.mapping.job_id,
        "number": project.entities.filter(size=2).first().number,
        "export_id": api.post("exports/", {"kind": "golden"}).json()["id"],
    }

    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.data())
    def fuzz(operation, mode, data):
        ids = {p.name: known[p.name] for p in operation.path_parameters if p.name in known}
        case = data.draw(operation.as_strategy(mode))
        case.path_parameters.update(ids)
        with transaction.atomic():
            headers = {"Authorization": f"Bearer {api.token}"}
            case.validate_response(case.call(headers=headers, app=application), checks=CHECKS)
            transaction.set_rollback(True)

    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", application)
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) == sum(map(len, document()["paths"].values()))
    for operation in operations:
        fuzz(operation, schemathesis.GenerationMode.POSITIVE)
        if operation.body or operation.query:
            fuzz(operation, schemathesis.GenerationMode.NEGATIVE)
