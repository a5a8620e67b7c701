from concurrent.futures import ThreadPoolExecutor

import pytest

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
