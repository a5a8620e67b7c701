import json
import logging

from django.db import OperationalError, connection
from django.urls import reverse
from prometheus_client.parser import text_string_to_metric_families

from webapp.jobs import presence
from webapp.jobs.models import Job, State
from webapp.logs import JsonFormatter


def test_readiness_names_the_part_that_is_missing(client, db, settings, tmp_path):
    assert client.get("/readyz").status_code == 200

    settings.SCRATCH_DIR = tmp_path / "unmounted"

    response = client.get("/readyz")
    assert response.status_code == 503
    assert response.json() == {"database": True, "broker": True, "storage": False}
    assert client.get("/healthz").status_code == 200


def test_metrics_need_the_token(client, project, settings):
    Job.objects.create(project=project, queue="long")
    presence.announce("quick@here:1/0")
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 403

    settings.METRICS_TOKEN = "let-me-in"
    assert client.get("/metrics", headers={"Authorization": "Bearer wrong"}).status_code == 403
    text = client.get("/metrics", headers={"Authorization": "Bearer let-me-in"}).text

    values = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert values["matchdesk_jobs", "long", "queued"] == 1
    assert values["matchdesk_workers", "quick"] == 1
    assert values["matchdesk_workers", "gpu"] == 0


def test_an_admin_sees_missing_workers_and_retries_a_failed_job(sign_in, admin):
    job = Job.objects.create(queue="long", state=State.FAILED, error="The disk is full.")
    client = sign_in(admin)

    page = client.get(reverse("operations:status")).text
    client.post(reverse("operations:retry", args=[job.pk]))

    assert "The disk is full." in page
    assert "matchdesk worker gpu" in page
    assert Job.objects.get().state == State.QUEUED


def test_logs_hold_neither_searches_nor_the_text_of_exceptions(sign_in, admin, caplog):
    caplog.handler.setFormatter(JsonFormatter())
    with caplog.at_level(logging.INFO, "webapp"):
        sign_in(admin).get("/?q=Lovelace")
        try:
            float("Lovelace")
        except ValueError:
            logging.getLogger("webapp").exception("It failed")

    request, failure = map(json.loads, caplog.text.splitlines())
    assert (request["view"], failure["error"]) == ("projects:list", "ValueError")
    assert "Lovelace" not in caplog.text


def test_a_write_to_a_full_disk_is_refused_with_that_reason(sign_in, admin):
    def refuse_inserts(execute, sql, *rest):
        if sql.startswith("INSERT"):
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    client = sign_in(admin)
    with connection.execute_wrapper(refuse_inserts):
        response = client.post(reverse("projects:list"), {"name": "Leads"})

    assert (response.status_code, "disk is full" in response.text) == (507, True)
