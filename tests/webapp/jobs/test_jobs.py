import errno
import os
from datetime import timedelta
from importlib import import_module
from pathlib import Path

import pytest
from django.urls import reverse
from django.utils import timezone

import webapp
from core.errors import InputError
from webapp.accounts.actor import SYSTEM
from webapp.jobs import broker, presence, registry, runner, sweeper
from webapp.jobs.models import Job, State
from webapp.jobs.registry import handler
from webapp.jobs.services import cancel, enqueue, retry
from webapp.projects.models import Project
from webapp.projects.services import create_project, erase_project

ERRORS = {
    "input": InputError("The file has no rows."),
    "bug": ValueError("could not convert 'Ada Lovelace'"),
    "disk": OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)),
}


@handler("test.mark", title="Marking", lock="name")
def mark(task, error=None):
    if error:
        raise ERRORS[error]
    with task.finishing():
        name = Project.objects.get(pk=task.project.pk).name
        Project.objects.filter(pk=task.project.pk).update(name=name + "!")


@handler("test.read", title="Reading", queue="long", after="name")
def read(task):
    pass


@pytest.fixture
def job(project):
    return enqueue(SYSTEM, "test.mark", project)


@pytest.fixture
def sent(monkeypatch):
    jobs = []
    monkeypatch.setattr(broker, "send", jobs.append)
    return jobs


def outcome(job):
    job = Job.objects.get(pk=job.pk)
    return job.state, job.project.name


def fall_silent(job):
    Job.objects.filter(pk=job.pk).update(heartbeat_at=timezone.now() - timedelta(hours=1))
    sweeper.recover_lost_jobs()


def test_a_job_is_sent_only_when_its_transaction_commits(
    project, sent, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        job = enqueue(SYSTEM, "test.mark", project)
        assert not sent

    assert sent == [job]


def test_a_doubled_message_does_nothing(job):
    runner.execute(job.pk, "one")
    runner.execute(job.pk, "two")

    assert outcome(job) == (State.DONE, "Customers!")


def test_a_worker_that_was_given_up_on_cannot_write(job, sent):
    frozen = runner.claim(job.pk)
    fall_silent(job)
    replacement = runner.claim(job.pk)

    runner.perform(frozen)
    assert outcome(job) == (State.RUNNING, "Customers")
    runner.perform(replacement)
    assert outcome(job) == (State.DONE, "Customers!")
    assert sent == [job]


def test_a_job_that_keeps_killing_its_worker_fails(job, sent):
    for _ in range(3):
        assert runner.claim(job.pk)
        fall_silent(job)

    job.refresh_from_db()
    assert (job.state, "tried 3 times" in job.error) == (State.FAILED, True)


def test_stopping_the_workers_uses_up_no_attempt(job):
    for _ in range(4):
        assert runner.claim(job.pk, "quick@here:1/0")
        presence.retire("quick@here:1/")

    assert Job.objects.get().losses == 0


def test_a_cancelled_job_writes_nothing_and_can_be_tried_again(job, run_jobs):
    task = runner.claim(job.pk)
    cancel(SYSTEM, job)
    runner.perform(task)
    assert outcome(job) == (State.CANCELLED, "Customers")

    retry(SYSTEM, job)
    run_jobs()
    assert outcome(job) == (State.DONE, "Customers!")
    with pytest.raises(InputError):
        retry(SYSTEM, job)


def test_an_erasure_cannot_be_stopped_half_way(project):
    with pytest.raises(InputError, match="cannot be cancelled"):
        cancel(SYSTEM, erase_project(SYSTEM, project))


def test_a_lock_orders_one_projects_jobs_and_not_anothers(project, job, sent):
    second = enqueue(SYSTEM, "test.mark", project)
    elsewhere = enqueue(SYSTEM, "test.mark", create_project(SYSTEM, "Suppliers"))
    assert runner.claim(second.pk) is None

    first = runner.claim(job.pk)
    assert runner.claim(second.pk) is None
    assert runner.claim(elsewhere.pk)

    runner.perform(first)
    assert runner.claim(second.pk)


def test_a_job_that_ends_wakes_the_next_on_its_lock(project, job, sent):
    second = enqueue(SYSTEM, "test.mark", project)

    runner.execute(job.pk, "one")

    assert sent == [second]


def test_a_job_that_comes_after_a_lock_is_woken_and_holds_nothing_up(project, job, sent):
    reader = enqueue(SYSTEM, "test.read", project)
    later = enqueue(SYSTEM, "test.mark", project)
    assert runner.claim(reader.pk) is None

    runner.execute(job.pk, "one")

    assert sent == [reader, later]
    assert runner.claim(later.pk)
    assert runner.claim(reader.pk)


def test_no_lock_spans_queues():
    for module in Path(webapp.__file__).parent.glob("*/jobs.py"):
        import_module(f"webapp.{module.parent.name}.jobs")
    places = {(each.lock, each.queue) for each in registry._handlers.values() if each.lock}

    assert len(places) == len(dict(places)) > 5


def test_merging_stops_once_a_job_has_started(project, job):
    assert enqueue(SYSTEM, "test.mark", project, merge=True) == job
    assert enqueue(SYSTEM, "test.mark", project, {"error": "bug"}, merge=True) != job

    runner.claim(job.pk)
    assert enqueue(SYSTEM, "test.mark", project, merge=True) != job


@pytest.mark.parametrize(
    ("error", "reason"), [("input", "has no rows"), ("bug", "ValueError"), ("disk", "disk is full")]
)
def test_a_failure_gives_its_reason_and_no_cell_value(sign_in, project, steward, error, reason):
    job = enqueue(SYSTEM, "test.mark", project, {"error": error})

    runner.execute(job.pk, "one")

    page = sign_in(steward).get(reverse("jobs:list", args=[project.pk])).text
    assert reason in page
    assert "Lovelace" not in page


def test_the_progress_bar_tells_the_page_when_its_job_ends(sign_in, project, steward, job):
    client, url = sign_in(steward), reverse("jobs:progress", args=[project.pk, job.pk])
    assert "Waiting" in client.get(url).text

    client.post(reverse("jobs:cancel", args=[project.pk, job.pk]))

    assert "job-ended" in client.get(url)["HX-Trigger"]
