import os
from contextlib import closing
from http.client import HTTPConnection

import pytest
import yaml
from django.db import connection

from tests.live.scene import Scene
from tests.live.stack import ROOT, until
from webapp import storage
from webapp.jobs.models import Queue

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def test_compose_publishes_only_the_web_port_and_works_every_queue():
    started = [service for service in SERVICES.values() if "profiles" not in service]
    workers = [service["command"][2:] for service in started if "worker" in service["command"]]

    assert [name for name, service in SERVICES.items() if "ports" in service] == ["web"]
    assert sorted(queue for queues in workers for queue in queues) == sorted(Queue.values)
    assert all("healthcheck" in service for service in SERVICES.values())


@pytest.mark.skipif(not os.environ.get("DATABASE_URL"), reason="It is PostgreSQL's setting.")
def test_the_servers_default_isolation_does_not_apply(db, monkeypatch):
    monkeypatch.setenv("PGOPTIONS", "-c default_transaction_isolation=serializable")
    with closing(connection.copy()) as fresh:
        fresh.set_autocommit(False)
        level = fresh.cursor().execute("SHOW transaction_isolation").fetchone()

    assert level == ("read committed",)


def test_behind_a_tls_proxy(new_stack):
    with new_stack(MATCHDESK_URL="https://matchdesk.example.com") as stack:
        stack.start("web")
        (listener,) = [end for end in stack.server.net_connections() if end.status == "LISTEN"]

        def get(path, host="matchdesk.example.com", **headers):
            with closing(HTTPConnection(*listener.laddr)) as server:
                server.request("GET", path, headers={"Host": host, **headers})
                return server.getresponse()

        page = get("/sign-in/", **{"X-Forwarded-Proto": "https"})
        assert page.status == 200
        assert "max-age" in page.headers["Strict-Transport-Security"]
        assert get("/sign-in/").headers["Location"] == "https://matchdesk.example.com/sign-in/"
        assert get("/sign-in/", host="other.example.com").status == 400
        assert get("/readyz", host="localhost").status == 200
        assert "https://matchdesk.example.com/welcome/" in stack.log.read_text()


@pytest.mark.skipif(not os.environ.get("DATABASE_URL"), reason="SQLite is for one machine.")
def test_machines_that_share_only_postgresql_redis_and_s3(running, bucket, tmp_path):
    with running(services=["web"], MATCHDESK_S3_BUCKET=bucket) as stack:
        assert stack.command("alive").returncode == 1
        for queue in ("quick", "long"):
            stack.spawn("worker", queue, MATCHDESK_DATA_DIR=str(tmp_path / queue))
        until(lambda: stack.command("alive").returncode == 0)

        scene = Scene(stack, rows=200)

        scene.assert_sound()
        assert any(storage.names_under(storage.project_folder(scene.project.pk)))
        assert not list((stack.folder / "files").iterdir())
        assert stack.command("backup", tmp_path / "backup.zip").returncode == 0
