import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from django.db import connection, transaction

from tests.live.scene import NEURAL, people_csv, upload
from tests.live.stack import until
from webapp.audit import chain
from webapp.audit.models import Event
from webapp.jobs import broker, presence
from webapp.jobs.models import Job, State
from webapp.jobs.services import cancel
from webapp.runs import results, sharding
from webapp.runs.models import Matching
from webapp.runs.services import start_match
from webapp.tables.models import Record


def test_a_worker_killed_in_mid_import(scene):
    stack, rows = scene.stack, 300_000
    project = stack.new_project()
    content = "name\n" + "".join(f"person {number}\n" for number in range(rows))
    file = upload(stack.actor, project, content.encode())
    written = Record.objects.filter(source=file.source)
    until(written.exists, pause=0.005)

    for process in scene.worker_of(file.job):
        process.kill()

    assert not written.current().exists()
    stack.settle(project, ignoring=NEURAL)
    assert Job.objects.get(pk=file.job_id).attempt == 2
    assert written.count() == written.current().count() == rows


@pytest.mark.parametrize("victims", [slice(1, None), slice(None)], ids=["pool", "whole worker"])
def test_a_worker_killed_in_mid_match(scene, victims):
    expected = scene.entities()
    job = scene.rerun_under_way()

    for process in scene.worker_of(job)[victims]:
        process.kill()

    scene.assert_readable()
    scene.assert_sound()
    scene.assert_done_once(job, attempts=2)
    assert scene.entities() == expected


def test_a_worker_that_freezes_and_wakes(scene):
    fits = scene.events("model.fitted")
    job = scene.rerun_under_way()
    with ExitStack() as frozen:
        with transaction.atomic():  # so that it is not caught holding a lock on its job
            Job.objects.select_for_update().get(pk=job.pk)
            frozen.enter_context(scene.paused(job))
        spare = scene.stack.spawn("worker", "long")
        scene.settle()
        spare.terminate()
        spare.wait()

    # The woken worker takes the next job only after it has dropped the old one.
    scene.assert_done_once(job, attempts=2)
    scene.rerun()
    scene.assert_sound()
    assert scene.events("model.fitted") == fits + 2


def test_a_message_delivered_twice(scene):
    built = scene.events("run.built")
    job = scene.rerun()

    broker.send(job)
    scene.settle()
    broker.send(job)

    scene.assert_sound()
    scene.assert_done_once(job, attempts=1)
    assert scene.events("run.built") == built + 1


def test_a_cancelled_run(scene):
    before = Matching.of(scene.project).fit.run
    job = scene.rerun_under_way()

    cancel(scene.stack.actor, job)
    scene.answer()

    scene.assert_sound()
    assert job.state == State.CANCELLED
    assert Matching.of(scene.project).fit.run == before


def test_answers_while_a_rerun_replaces_the_results(scene):
    job = scene.rerun_under_way()

    def answer_until_it_ends():
        scene.answer()
        return not Job.objects.filter(pk=job.pk).active().exists()

    until(answer_until_it_ends, pause=0.1)

    scene.assert_sound()
    scene.assert_done_once(job, attempts=1)


def test_writers_in_many_projects_share_one_audit_chain(scene):
    def create_projects(_):
        for _ in range(10):
            scene.stack.new_project()
        connection.close()

    with ThreadPoolExecutor(8) as writers:
        list(writers.map(create_projects, range(8)))

    assert not Event.objects.filter(position=None).exists()
    assert chain.verify().position == Event.objects.count()


@pytest.mark.skipif(
    not os.environ.get("REDIS_URL"), reason="Several workers on a queue need Redis."
)
def test_a_run_shared_by_two_workers_equals_that_of_one(scene):
    stack = scene.stack
    project = stack.new_project()
    upload(stack.actor, project, people_csv(sharding.FEWEST_RECORDS))
    stack.settle(project, ignoring=NEURAL)

    def scored_pairs():
        start_match(stack.actor, project, afresh=True)
        stack.settle(project, ignoring=NEURAL)
        return results.scored_pairs(results.current_fit(project)).collect()

    alone = scored_pairs()
    second = stack.spawn("worker", "long")
    until(lambda: presence.alive().filter(queue="long").count() == 2)
    shared = scored_pairs()
    second.terminate()

    assert shared.equals(alone)
    helpers = Job.objects.filter(kind="runs.shard")
    assert sum(job.result.get("chunks", 0) for job in helpers) > 0
