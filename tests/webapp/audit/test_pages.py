import csv
import io
import json
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from webapp.accounts.actor import SYSTEM
from webapp.audit import export
from webapp.audit import log as audit
from webapp.audit.models import Event


@pytest.fixture
def url(project, actor, outsider):
    change = {"before": {"threshold": 0.5}, "after": {"threshold": 0.75}}
    audit.record(actor, "setting.changed", project=project, **change)
    audit.record(actor, "decision.made", project=project, about=["record:1", "record:2"])
    audit.record(SYSTEM, "entity.split", project=project, subject="=1+1", about=["entity:7"])
    return reverse("audit:project", args=[project.pk])


def actions(page):
    return [event.action for event, _ in page.context["rows"]]


def test_a_project_admin_sees_only_that_projects_rows(sign_in, project_admin, url):
    page = sign_in(project_admin).get(url)

    assert actions(page) == ["entity.split", "decision.made", "setting.changed", "project.created"]
    assert "0.5</del> → 0.75" in " ".join(page.text.split())
    assert "Suppliers" not in page.text


def test_filters(sign_in, admin, steward, project, url):
    def found(**filters):
        return actions(sign_in(admin).get(reverse("audit:list"), filters))

    today = timezone.localdate()
    assert found(person=steward.pk) == ["decision.made", "setting.changed"]
    assert found(through="people") == found(through="browser") == found(person=steward.pk)
    assert found(action="project.created") == ["project.created"] * 2
    assert found(action="project.created", project=project.pk) == ["project.created"]
    assert found(about="entity:7 record:1 record:2") == ["entity.split", "decision.made"]
    assert len(found(since=today, until=today)) == 5
    assert found(until=today - timedelta(days=1)) == []
    assert found(until="9999-12-31") == found(person="nobody") == []


def test_paging_reaches_every_row_once(sign_in, project_admin, project, url):
    for _ in range(70):
        audit.record(SYSTEM, "model.refitted", project=project)
    client = sign_in(project_admin)

    first = client.get(url).context
    second = client.get(url, {"before": first["older"]}).context

    assert len({event.pk for event, _ in first["rows"] + second["rows"]}) == 74
    assert second["older"] is None


def test_an_export_is_whole_guarded_and_itself_logged(sign_in, project_admin, url, monkeypatch):
    monkeypatch.setattr(export, "BATCH_ROWS", 2)

    text = sign_in(project_admin).post(url, {"format": "csv"}).getvalue().decode("utf-8-sig")

    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["action"] for row in rows[-2:]] == ["entity.split", "audit.exported"]
    assert len(rows) == 5
    assert rows[-2]["subject"] == "'=1+1"


def test_an_export_follows_the_filters(sign_in, project_admin, url):
    response = sign_in(project_admin).post(f"{url}?action=decision.made", {"format": "jsonl"})

    (row,) = map(json.loads, response.getvalue().splitlines())
    assert row["details"] == Event.objects.get(action="decision.made").details


@pytest.mark.parametrize(
    ("head", "verdict"), [("", "are intact"), ("1:" + "a" * 64, "rewritten"), ("x", "A head is")]
)
def test_verifying_in_the_browser(sign_in, admin, url, head, verdict):
    page = sign_in(admin).post(reverse("audit:verify"), {"head": head}, follow=True)

    assert verdict in page.text
