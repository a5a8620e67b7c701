import ssl
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from webapp.jobs import broker


@pytest.fixture
def embedded(settings, tmp_path):
    settings.DATA_DIR, settings.REDIS_URL = tmp_path, ""
    (tmp_path / "broker").mkdir()
    broker.celery_app.cache_clear()
    yield broker.celery_app()
    broker.celery_app.cache_clear()


def test_a_reader_that_never_pauses_gets_every_message_whole(embedded):
    def send_all():
        for number in range(300):
            embedded.send_task(broker.RUN_JOB, [number], queue="quick")

    received = []
    with ThreadPoolExecutor() as background, embedded.connection_for_read() as connection:
        sending = background.submit(send_all)
        while not sending.done() or broker.backlog("quick"):
            if message := connection.default_channel.basic_get("quick", no_ack=True):
                received += message.decode()[0]

    assert sorted(received) == list(range(300))


def test_another_applications_broker_in_the_environment_is_not_used(embedded, monkeypatch):
    monkeypatch.setenv("CELERY_BROKER_URL", "memory://elsewhere")
    broker.celery_app.cache_clear()

    assert broker.celery_app().connection_for_write().hostname == "localhost"


@pytest.mark.parametrize("options", ["", "?ssl_ca_certs=/etc/ours.pem"])
def test_redis_over_tls_checks_the_certificate(embedded, settings, options):
    settings.REDIS_URL = f"rediss://localhost/0{options}"
    broker.celery_app.cache_clear()

    tls = broker.celery_app().connection_for_write().ssl  # this does not connect

    assert redis.SSLConnection(**tls).cert_reqs == ssl.CERT_REQUIRED
    assert redis.SSLConnection(**tls).check_hostname
    assert ("ssl_ca_certs" in tls) == bool(options)
